"""The shop's rows that wait, side by side with the typed orders that they may be."""

import re
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined, packs_text
from turtlebox.common.text import fold, tr, tr_count
from turtlebox.console.importing.preview_tabs import why_of
from turtlebox.console.importing.row_editor import RowEditor
from turtlebox.console.widgets.basic import GAP, ElidedLabel, card, column, pane, row
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.page import EmptyState
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.answers import Answers, Pair
from turtlebox.files.orders.lines import Line, Reason
from turtlebox.files.orders.matching import Fit, Who
from turtlebox.files.orders.typed_orders import WaitingRow
from turtlebox.game.colours import built_in_label
from turtlebox.ledger.payments import Part

_MAX_OTHER_ORDERS = 200


class ShopRowsTab(QStackedWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._answers = Answers(host.controller)
        self._unpaid: Sequence[Part] = ()
        self._edited: tuple[WaitingRow, bool] | None = None  # And whether money was hidden.
        self.table = ListTable[WaitingRow](tr("Shop rows to match"), role="padded")
        self.table.selectionModel().currentRowChanged.connect(self._edit)
        self.link_all = button(clicked=self._link_single_fits, role="primary")
        self.queue_all = button(clicked=self._queue_new_rows)
        hint = tr("These rows are not queued. Equal fits are left for you to choose.")
        top = row((ElidedLabel("muted", hint), 1), self.queue_all, self.link_all)
        filled = pane(column(top, (self.table, 1), self._editor(), margins=(0, GAP, 0, 0)))
        advice = tr("Import the shop's file, and rows that may be orders you typed will wait here.")
        self.addWidget(EmptyState(tr("No shop row is waiting"), advice))
        self.addWidget(filled)

    def fill(self, rows: Sequence[WaitingRow], unpaid: Sequence[Part]) -> None:
        self._unpaid = unpaid
        self.setCurrentIndex(bool(rows))
        headings: list[Heading[WaitingRow]] = [
            Heading(tr("In the shop"), 20, lambda each: _who(each.line.buyer, each.line.ref)),
            Heading("", 29, lambda each: self._bought(each.line)),
            Heading(tr("Typed on air"), 18, _typed_who),
            Heading("", 29, lambda each: self._typed(each.fit.parts) if each.fit else ""),
            Heading(tr("Why"), 24, self._why, ink=_ink, grows=True),
        ]
        self.table.fill(headings, rows)
        if rows and self.table.current is None:
            self.table.selectRow(0)
        single, new = sum(each.is_single for each in rows), sum(each.is_new for each in rows)
        self.link_all.setText(tr_count("Link {n} single fit", "Link {n} single fits", single))
        self.link_all.setVisible(single > 0)
        self.queue_all.setText(tr_count("Queue {n} new row", "Queue {n} new rows", new))
        self.queue_all.setVisible(new > 0)
        self._edit()

    def _editor(self) -> QWidget:
        self.orders = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.orders.setAccessibleName(tr("Order to link to"))
        self.orders.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.orders.setCompleter(None)  # type: ignore[arg-type]
        if typed := self.orders.lineEdit():
            typed.setPlaceholderText(tr("Choose an order, or type its number"))
        self.editor = editor = RowEditor(self._host.settings, with_ref=False)
        answers = self._answers
        self.link = button(tr("Link to this order"), self._link, icon_name="link")
        self.queue = button(tr("Queue it as new"), self._queue, icon_name="plus")
        self.leave_out = button(tr("Leave it out"), lambda: answers.leave_out([editor.line]))
        self.not_packs = button(
            tr("Other goods, not packs"), lambda: answers.not_packs(editor.line)
        )
        self.about = ElidedLabel("heading")
        width = max(each.sizeHint().width() for each in (self.link, self.queue, self.leave_out))
        for each in (self.link, self.queue, self.leave_out):
            each.setMinimumWidth(width)
        return card(
            row((self.about, 1), self.not_packs, self.leave_out),
            row((self.orders, 1), self.link),
            row((self.editor, 1), self.queue),
        )

    def _edit(self) -> None:
        waiting, hide_money = self.table.current, self._host.hide_money
        if waiting is None:
            return
        if (waiting, hide_money) == self._edited:
            self._offer_other_orders(waiting)  # Her choice stays.
            return
        is_same_row = self._edited and self._edited[0].line == waiting.line
        self._edited, line = (waiting, hide_money), waiting.line
        self.about.setText(joined(line.ref, line.goods, line.note))
        self.orders.clear()
        for fit in waiting.match.fits:
            self._offer(fit.parts, _signs(line, fit))
        # Of several fits, none is chosen for her.
        is_clear = waiting.match.single or len(waiting.match.fits) == 1
        self.orders.setCurrentIndex(0 if is_clear else -1)
        self._offer_other_orders(waiting)
        if not is_same_row:
            self.not_packs.setVisible(line.reason is Reason.SPEC)
            self.editor.edit(line)
        self.editor.amount.conceal(hide_money)

    def _offer_other_orders(self, waiting: WaitingRow) -> None:
        text, fits = self.orders.currentText(), [fit.parts[0] for fit in waiting.match.fits]
        self.orders.model().removeRows(len(fits), self.orders.count() - len(fits))
        for part in self._unpaid[-_MAX_OTHER_ORDERS:]:
            if part not in fits:
                self._offer([part], "")
        self.orders.setCurrentIndex(self.orders.findText(text))
        self.orders.setEditText(text)

    def _offer(self, parts: Sequence[Part], signs: str) -> None:
        order = parts[0].order
        text = joined(f"#{order.number} {order.buyer}", self._typed(parts), signs)
        self.orders.addItem(text, (order.number, parts[0].part))

    # Answers

    def _link_single_fits(self) -> None:
        pairs = [
            Pair(each.line, each.fit.number, each.fit.parts[0].part)
            for each in self.table.list.items
            if each.fit and each.is_single
        ]
        self._answers.link(pairs)

    def _queue_new_rows(self) -> None:
        self._answers.queue([each.line for each in self.table.list.items if each.is_new])

    def _link(self) -> None:
        text = self.orders.currentText()
        if (at := self.orders.findText(text)) >= 0:
            number, part = self.orders.itemData(at)
        elif typed := re.fullmatch(r"\s*#?(\d{1,9})\s*号?", fold(text)):
            number, part = int(typed[1]), None
        else:
            raise BadInputError(tr("Choose an order, or type its number"))
        self._answers.link([Pair(self.editor.line, number, part)])
        done = tr("Order #{number} now has ref {ref}.", number=number, ref=self.editor.line.ref)
        self._host.notice.show_message(done)

    def _queue(self) -> None:
        answer = self.editor.answer()
        self._answers.queue([replace(self.editor.line).take(answer)])
        self.editor.remember(answer)

    # Texts

    def _bought(self, line: Line) -> str:
        currency = self._host.terms.prices.currency
        paid = "" if line.amount is None else self._host.money(line.amount, currency)
        return self._purchase(line.packs or 0, line.wishes, paid, line.paid_at)

    def _typed(self, parts: Sequence[Part]) -> str:
        packs, amount = sum(part.packs for part in parts), sum(part.amount for part in parts)
        paid = self._host.money(amount, parts[0].order.currency)
        return self._purchase(packs, parts[0].order.wishes, paid, parts[0].at)

    def _purchase(self, packs: int, wishes: Sequence[str], paid: str, at: datetime | None) -> str:
        labels = {each.id: each.label for each in self._host.terms.rules.colours}
        colours = ", ".join(labels.get(wish) or built_in_label(wish) for wish in wishes)
        time = f"{at.astimezone():%H:%M}" if at else ""
        return joined(packs_text(packs) if packs else "", colours, paid, time)

    def _why(self, waiting: WaitingRow) -> str:
        line, fits = waiting.line, waiting.match.fits
        if line.reason is not Reason.TYPED and not waiting.is_single:
            return why_of(line, hide_money=self._host.hide_money)
        state = replace(line, reason=line.state, detail=tr("In the shop")).why if line.state else ""
        if len(fits) > 1 and not waiting.is_single:
            return joined(state, tr("{n} orders fit: choose one", n=len(fits)))
        return joined(state, _signs(line, fits[0]) if fits else tr("No typed order fits"))


def _who(buyer: str, ref: str) -> str:
    return joined("" if buyer.startswith("#") else buyer, f"…{ref[-4:]}" if ref else "")


def _typed_who(waiting: WaitingRow) -> str:
    if not waiting.fit:
        orders = (fit.parts[0].order for fit in waiting.match.fits)
        return " / ".join(dict.fromkeys(f"#{each.number} {each.buyer}" for each in orders))
    numbers = " + ".join(f"#{number}" for number in waiting.fit.numbers)
    return f"{numbers} {waiting.fit.parts[0].order.buyer}"


def _ink(waiting: WaitingRow) -> str:
    if waiting.is_single:
        return tones().good
    return tones().muted if waiting.is_new else tones().warning


def _signs(line: Line, fit: Fit) -> str:
    """What speaks for a fit, and then what speaks against it."""
    order = fit.parts[0].order
    agree = {
        tr("ref"): fit.who is Who.SAME_REF,
        tr("buyer as before"): fit.who is Who.SAME_BUYER,
        tr("name"): fit.who is Who.SAME_NAME,
        tr("part of the name"): fit.who is Who.SIMILAR_NAME,
        tr("time"): fit.near,
        tr("pack count"): fit.packs == line.packs,
        tr("amount"): fit.amount == line.amount,
        tr("wish"): bool(line.wishes) and line.wishes == order.wishes,
    }
    same = tr(", ").join(name for name, agrees in agree.items() if agrees)
    return joined(
        "" if fit.packs == line.packs else tr("Other packs"),
        tr("Same {signs}", signs=same),
        tr("Top-up") if fit.parts[0].part else "",
        "" if order.takings else order.status.label,
    )
