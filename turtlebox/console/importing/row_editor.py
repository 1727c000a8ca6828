"""Settling an imported row: its fields, in the preview and in To do, and the preview's answers."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.importing.preview_tabs import why_of
from turtlebox.console.widgets.basic import Card, ElidedLabel, Item, label, row
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.forms import Choice, WholeNumber
from turtlebox.console.widgets.money import MoneyEdit, money_is_hidden
from turtlebox.control.imports import remember_packs, remember_tables
from turtlebox.control.purchases import clean_buyer, clean_ref
from turtlebox.control.settings import SalesSettings
from turtlebox.files.orders.cells import read_ref
from turtlebox.files.orders.lines import Answer, Line, Reason, Verdict
from turtlebox.files.orders.specs import product_key, terms_differ
from turtlebox.game.play import MAX_PACKS


class RowEditor(QWidget):
    def __init__(self, settings: Settings, *, with_ref: bool) -> None:
        super().__init__()
        self._settings = settings
        self.line = Line(0)
        self.buyer, self.ref, self.wishes = QLineEdit(), QLineEdit(), QLineEdit()
        self.packs = WholeNumber("", 0, 0, MAX_PACKS, lowest="?")  # No count is taken by default.
        self.packs.valueChanged.connect(self._offer_tables)
        self.amount = MoneyEdit("")
        self.tables = Choice(tr("One table or several?"), placeholder=tr("One table or several?"))
        self._packs_name = label(tr("Packs"), "muted")
        parts: list[Item] = []
        for name, field, share in (
            (label(tr("Buyer"), "muted"), self.buyer, 2),
            *([(label(tr("Order ref"), "muted"), self.ref, 3)] if with_ref else []),
            (self._packs_name, self.packs, 1),
            (label(tr("Wish"), "muted"), self.wishes, 1),
            (label(tr("Amount"), "muted"), self.amount, 1),
        ):
            field.setAccessibleName(name.text())
            parts += [name, (field, share)]
        self.setLayout(row(*parts, self.tables))

    def edit(self, line: Line) -> None:
        self.line, terms = line, self._settings.get(SalesSettings)
        labels = {colour.id: colour.label for colour in terms.rules.colours}
        in_all = tr("Packs in all {n} items", n=line.quantity)
        self._packs_name.setText(in_all if line.goods and line.quantity > 1 else tr("Packs"))
        self.buyer.setText(line.buyer)
        self.ref.setText("" if line.reason is Reason.ROUNDED else line.ref)
        self.packs.setValue(line.packs or 0)
        self.wishes.setText(", ".join(labels.get(wish, wish) for wish in line.wishes))
        self.amount.currency = terms.prices.currency
        self.amount.setPlaceholderText("?" if line.reason is Reason.CURRENCY else tr("List price"))
        self.amount.set_amount(line.amount)
        self.amount.conceal(money_is_hidden(self._settings))
        self._offer_tables()
        is_chosen = line.tables > 1 or line.verdict is Verdict.QUEUE
        self.tables.set_value(line.tables if is_chosen else None)

    def answer(self, verdict: Verdict = Verdict.QUEUE) -> Answer:
        """What the fields hold. Raises BadInputError."""
        packs, amount = self.packs.value(), self.amount.amount()
        tables = 1 if self.tables.isHidden() else self.tables.value
        if not packs:
            raise BadInputError(tr("Enter the number of packs."))
        if not tables:
            raise BadInputError(tr("Choose whether to play one table or several."))
        if amount is None and self.line.reason is Reason.CURRENCY:
            raise BadInputError(tr("Enter what the amount was worth in your own currency."))
        rules = self._settings.get(SalesSettings).rules
        buyer, ref = clean_buyer(self.buyer.text()), clean_ref(read_ref(self.ref.text()))
        wishes = rules.parse_wishes(self.wishes.text(), packs // tables)
        return Answer(verdict, buyer, ref, packs, amount, wishes, self.line.other_buyer, tables)

    def remember(self, answer: Answer) -> None:
        """Keeps what the answer says of the row's product, for later rows. Raises StorageError."""
        line = self.line
        if line.reason is Reason.SPEC and not answer.packs % line.quantity:
            product = product_key(line.product, line.spec)
            remember_packs(self._settings, product, answer.packs // line.quantity)
        if line.goods and line.verdict is Verdict.REVIEW and not self.tables.isHidden():
            remember_tables(self._settings, line, own_tables=answer.tables > 1)

    def _offer_tables(self) -> None:
        packs, count = self.packs.value(), self.line.quantity
        rules = self._settings.get(SalesSettings).rules
        self.tables.setVisible(not packs % count and terms_differ(rules, packs, count))
        several = tr("{count} tables of {packs}", count=count, packs=packs // count)
        self.tables.set_items({1: tr("One table of {packs}", packs=packs), count: several})


class DecisionBar(Card):
    answered = Signal(object)  # The selected row's Answer. None takes it back.
    refund_asked = Signal(int)
    product_changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.why, self.editor = ElidedLabel("warning"), RowEditor(settings, with_ref=True)
        answer = self.answered.emit
        self.change = button(clicked=lambda: self._settle(Verdict.LINK))
        self.queue = button(clicked=lambda: self._settle(Verdict.QUEUE))
        self.keep = button(clicked=lambda: answer(Answer(Verdict.LINK)))
        self.refund = button(
            tr("Void or refund it…"), lambda: self.refund_asked.emit(self.editor.line.orders[0])
        )
        self.other_buyer = button(
            tr("Another person: own parcel"), lambda: self._settle(Verdict.QUEUE, other_buyer=True)
        )
        self.not_packs = button(tr("Other goods, not packs"), self._not_packs)
        self.to_match = button(tr("Match it in To do"), lambda: answer(Answer(Verdict.REVIEW)))
        self.take_back = button(tr("Undo my decision"), lambda: answer(None))
        self.skip = button(tr("Skip this row"), lambda: answer(Answer(Verdict.SKIP)))
        choices = row(
            *(self.change, self.queue, self.keep, self.refund, self.other_buyer),
            *(self.not_packs, self.to_match, self.take_back, self.skip, None),
        )
        self.fill(self.why, self.editor, choices)

    def offer(self, line: Line, *, answered: bool, changeable: bool) -> None:
        why = why_of(line, hide_money=money_is_hidden(self._settings))
        self.why.setText(joined(tr("Row {row}", row=line.shown_row) if line.shown_row else "", why))
        self.editor.edit(line)
        number, is_queued = next(iter(line.orders), 0), line.verdict is Verdict.QUEUE
        self.change.setText(tr("Change order #{number} to this", number=number))
        self.keep.setText(tr("Keep order #{number} as it is", number=number))
        self.queue.setText(tr("Change this row") if is_queued else tr("Queue this row"))
        has_order = line.reason in (Reason.EDITED, Reason.REMOVED)
        is_open = is_queued or line.verdict is Verdict.REVIEW
        is_open &= line.reason not in (Reason.CANCELLED_AFTER_IMPORT, Reason.REMOVED)
        could_match = (is_queued or line.reason is Reason.DECLINED) and not answered
        for part, is_offered in (
            (self.editor, is_open),
            (self.change, changeable and has_order),
            (self.queue, is_open),
            (self.keep, has_order),
            (self.refund, has_order),
            (self.other_buyer, bool(line.namesake)),
            (self.not_packs, line.reason is Reason.SPEC),
            (self.to_match, could_match and line.source.startswith("shop:")),
            (self.take_back, answered),
            (self.skip, is_open and not has_order),
        ):
            part.setVisible(is_offered)

    def _settle(self, verdict: Verdict, **changes: bool) -> None:
        answer = replace(self.editor.answer(verdict), **changes)
        self.editor.remember(answer)
        self.answered.emit(answer)

    def _not_packs(self) -> None:
        line = self.editor.line
        remember_packs(self._settings, product_key(line.product, line.spec), 0)
        self.product_changed.emit()
