"""The strip under the preview, where the operator settles the selected row."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from turtlebox.common.errors import BadInputError, TurtleboxError
from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import Card, ElidedLabel, button, label, row
from turtlebox.console.widgets.forms import MoneyEdit
from turtlebox.control.purchases import clean_buyer, clean_ref
from turtlebox.files.orders.cells import read_ref
from turtlebox.files.orders.lines import Answer, Line, Reason, Verdict
from turtlebox.files.orders.preview import Preview
from turtlebox.files.orders.specs import product_key
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.rules import CLASSIC

_OF_THE_PRODUCT = (Reason.SPEC, Reason.NOT_PACKS)


def _packs_box(name: str) -> QSpinBox:
    """At 0 it shows a question mark, so that no count is taken by default."""
    box = QSpinBox()
    box.setRange(0, MAX_PACKS)
    box.setSpecialValueText("?")
    box.setMinimumWidth(84)
    box.setAccessibleName(name)
    return box


def _strip(*items: QWidget | None) -> QWidget:
    strip = QWidget()
    strip.setLayout(row(*items))
    return strip


class PackCountEditor(QWidget):
    """Says how many packs one item of a product holds."""

    chosen = Signal(str, object)  # A product's key with its count: 0 for none, None to forget.

    def __init__(self) -> None:
        super().__init__()
        self._key = ""
        self.count = _packs_box(tr("Packs in one item"))
        self.remember = button(tr("Remember"), self._remember)
        self.not_packs = button(
            tr("Not packs: always skip"), lambda: self.chosen.emit(self._key, 0)
        )
        self.forget = button(tr("Forget my answer"), lambda: self.chosen.emit(self._key, None))
        self.count.valueChanged.connect(lambda packs: self.remember.setEnabled(packs > 0))
        name = label(tr("Packs in one item"))
        self.setLayout(row(name, self.count, self.remember, self.not_packs, self.forget, None))

    def edit(self, key: str, packs: int | None, *, remembered: bool) -> None:
        self._key = key
        self.count.setValue(packs or 0)
        self.remember.setEnabled(bool(packs))
        self.forget.setVisible(remembered)

    def _remember(self) -> None:
        self.chosen.emit(self._key, self.count.value())


class DecisionBar(Card):
    answered = Signal(object)  # Answers by row. None takes one back.
    tables_chosen = Signal(object, bool)  # A line, and whether its product gets a table an item.
    refund_asked = Signal(int)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._line: Line | None = None
        self._rules = CLASSIC
        self.why = ElidedLabel("warning")
        self.pack_count = PackCountEditor()

        self.buyer, self.ref = QLineEdit(), QLineEdit()
        self.packs, self.amount = _packs_box(tr("Packs")), MoneyEdit("")
        self.ref.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 23)
        self.amount.setFixedWidth(104)
        self.wishes = QLineEdit()
        self.wishes.setFixedWidth(104)
        self.editors = self.buyer, self.ref, self.packs, self.wishes, self.amount
        self.queue = button(tr("Queue this row"), self._queue)
        fields: list[QWidget] = []
        names = tr("Buyer"), tr("Order ref"), tr("Packs"), tr("Wish"), tr("Amount")
        for name, field in zip(names, self.editors, strict=True):
            field.setAccessibleName(name)
            fields += [label(name), field]
        self._fields = _strip(*fields)
        self.change = button(clicked=lambda: self._settle(Verdict.LINK))
        self.one_table = button(clicked=lambda: self._choose_tables(own=False))
        self.own_tables = button(clicked=lambda: self._choose_tables(own=True))
        self.keep = button(clicked=lambda: self._answer(Answer(Verdict.LINK)))
        self.refund = button(tr("Void or refund it…"), self._refund)

        self.to_match = button(
            tr("Match it in To do"), lambda: self._answer(Answer(Verdict.REVIEW))
        )
        self.skip = button(tr("Skip this row"), lambda: self._answer(Answer(Verdict.SKIP)))
        self.take_back = button(tr("Undo my decision"), lambda: self._answer(None))
        self.other_buyer = button(
            tr("Another person: own parcel"), lambda: self._settle(Verdict.QUEUE, other_buyer=True)
        )
        choices = row(
            *(self.change, self.one_table, self.own_tables, self.queue, self.keep, self.refund),
            *(self.other_buyer, self.to_match, self.take_back, self.skip, None),
        )
        self.fill(self.why, self._fields, self.pack_count, choices)

    def offer(
        self, line: Line, preview: Preview, why: str, *, answered: bool, hide_money: bool
    ) -> None:
        self._line = line
        self._rules = preview.terms.rules
        self.why.setText(joined(tr("Row {row}", row=line.shown_row) if line.shown_row else "", why))
        open_ = line.verdict in (Verdict.QUEUE, Verdict.REVIEW)
        came_back, product = (
            line.reason is Reason.CANCELLED_AFTER_IMPORT,
            line.reason in _OF_THE_PRODUCT,
        )
        tables, edited, removed = (
            line.reason is each for each in (Reason.TABLES, Reason.EDITED, Reason.REMOVED)
        )
        self.skip.setVisible(open_ and not (came_back or edited or removed))
        self.take_back.setVisible(answered)
        could_match = line.verdict is Verdict.QUEUE or line.reason is Reason.DECLINED
        self.to_match.setVisible(could_match and line.source.startswith("shop:") and not answered)
        self.other_buyer.setVisible(bool(line.namesake))

        self.pack_count.setVisible(product)
        key = product_key(line.product, line.spec)
        self.pack_count.edit(key, None, remembered=key in preview.terms.pack_counts)

        number = next(iter(line.orders), 0)
        self.change.setVisible(edited and line.row in preview.changeable)
        self.change.setText(tr("Change order #{number} to this", number=number))
        self.keep.setVisible(edited or removed)
        self.keep.setText(tr("Keep order #{number} as it is", number=number))
        self.refund.setVisible(edited or removed)
        self.one_table.setVisible(tables)
        self.one_table.setText(tr("One table of {packs}", packs=line.packs))
        self.own_tables.setVisible(tables)
        each = (line.packs or 0) // line.quantity
        self.own_tables.setText(tr("{count} tables of {packs}", count=line.quantity, packs=each))

        has_fields = open_ and not (came_back or product or tables or removed)
        self._fields.setVisible(has_fields)
        self.queue.setVisible(has_fields)
        self.queue.setText(
            tr("Change this row") if line.verdict is Verdict.QUEUE else tr("Queue this row")
        )
        self.buyer.setText(line.buyer)
        self.ref.setText("" if line.reason is Reason.ROUNDED else line.ref)
        self.packs.setValue(line.packs or 0)
        self.wishes.setText(preview.wish_labels(line))
        self.amount.currency = preview.terms.prices.currency
        self.amount.setPlaceholderText(tr("List price"))
        self.amount.set_amount(line.amount)
        self.amount.conceal(hide_money)

    def _queue(self) -> None:
        self._settle(Verdict.QUEUE, other_buyer=bool(self._line and self._line.other_buyer))

    def _choose_tables(self, *, own: bool) -> None:
        if self._line and self._line.goods:
            self.tables_chosen.emit(self._line, own)
        elif self._line:
            self._settle(Verdict.QUEUE, tables=self._line.quantity if own else 1)

    def _settle(self, verdict: Verdict, *, other_buyer: bool = False, tables: int = 0) -> None:
        """Answers with what the fields hold."""
        packs, line = self.packs.value(), self._line
        tables = tables or (line.tables if line and line.packs == packs else 1)
        try:
            if not packs:
                raise BadInputError(tr("Enter the number of packs."))
            buyer, ref = clean_buyer(self.buyer.text()), clean_ref(read_ref(self.ref.text()))
            wishes = self._rules.parse_wishes(self.wishes.text(), packs // tables)
            amount = self.amount.amount()
        except TurtleboxError as error:
            self.refused.emit(str(error))
        else:
            self._answer(Answer(verdict, buyer, ref, packs, amount, wishes, other_buyer, tables))

    def _refund(self) -> None:
        if self._line:
            self.refund_asked.emit(self._line.orders[0])

    def _answer(self, answer: Answer | None) -> None:
        if self._line:
            self.answered.emit({self._line.row: answer})
