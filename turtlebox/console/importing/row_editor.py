"""The fields in which the operator settles an imported row, in the preview and in To do."""

from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import label, row, stretched
from turtlebox.console.widgets.choice import Choice
from turtlebox.console.widgets.forms import MoneyEdit, WholeNumber
from turtlebox.console.widgets.money import money_is_hidden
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
        self.packs = WholeNumber("", 0, 0, MAX_PACKS)
        self.packs.setSpecialValueText("?")  # So that no count is taken by default.
        self.packs.valueChanged.connect(self._offer_tables)
        self.amount = MoneyEdit("")
        self.tables = Choice(tr("One table or several?"))
        self.tables.setPlaceholderText(tr("One table or several?"))
        self._packs_name = label(tr("Packs"), "muted")
        layout = row()
        for name, field, stretch in (
            (label(tr("Buyer"), "muted"), self.buyer, 2),
            *([(label(tr("Order ref"), "muted"), self.ref, 3)] if with_ref else []),
            (self._packs_name, self.packs, 1),
            (label(tr("Wish"), "muted"), self.wishes, 1),
            (label(tr("Amount"), "muted"), self.amount, 1),
        ):
            field.setAccessibleName(name.text())
            stretched(layout, (name, 0), (field, stretch))
        self.setLayout(stretched(layout, (self.tables, 0)))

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
