"""Adding to a parcel or taking from it, after play."""

from PySide6.QtWidgets import QComboBox, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr
from turtlebox.console.widgets.basic import Note, row
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import MoneyEdit, WholeNumber, form
from turtlebox.console.widgets.icons import icon, turtle_icon
from turtlebox.console.widgets.money import money_is_hidden
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.files.packing import PackingList
from turtlebox.ledger.parcels import Parcel, ParcelChange, other_goods
from turtlebox.ledger.stock import StockItem


class ChangeDialog(Dialog):
    """A swap of colours takes one item out and puts another in."""

    def __init__(
        self, controller: Controller, parcel: Parcel, packing: PackingList, parent: QWidget
    ) -> None:
        title = tr("Change parcel {number}", number=parcel.number)
        super().__init__(title, parent, action=tr("Change the parcel"))
        self._controller, self._number = controller, parcel.number
        sales = controller.settings.get(SalesSettings)
        colours = packing.colours
        in_use = [colour.id for colour in sales.rules.colours if colour.id in colours]
        prizes = [prize.name for prize in sales.rules.prizes]
        self._priced = {*prizes, *sales.costs.prizes}
        others = dict.fromkeys([*prizes, *other_goods(controller.shown_ledger)])
        self._held = [
            *(StockItem(colour.id) for colour, _ in packing.turtles(parcel.goods)),
            *(StockItem(name, prize=True) for name in parcel.goods.prizes),
        ]
        self._offered = [*map(StockItem, in_use), *(StockItem(n, prize=True) for n in others)]
        self.reason, self.put_in = QComboBox(editable=True), QComboBox(editable=True)
        self.reason.addItems(
            [tr("A gift"), tr("A swap of colours"), tr("A missed turtle"), tr("Other goods")]
        )
        self.take_out = QComboBox()
        for choice, items in ((self.put_in, self._offered), (self.take_out, self._held)):
            choice.addItem("")
            for item in items:
                if item.prize:
                    choice.addItem(icon("gift"), item.name)
                else:
                    choice.addItem(turtle_icon(colours[item.name]), colours[item.name].label)
        self.put_in.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if typed := self.put_in.lineEdit():
            typed.setPlaceholderText(tr("Choose, or type the name of other goods"))
        self.count_in, self.count_out = (WholeNumber(tr("How many"), 1, 1, 9999) for _ in range(2))
        self.cost = MoneyEdit(sales.prices.currency, concealed=money_is_hidden(controller.settings))
        self.cost.setEnabled(False)
        self.put_in.setAccessibleName(tr("Put in"))
        self.take_out.setAccessibleName(tr("Take out"))
        fields = form(
            (tr("Put in"), row((self.put_in, 1), self.count_in)),
            (tr("Take out"), row((self.take_out, 1), self.count_out)),
            (tr("Reason"), self.reason),
            (tr("Cost of one"), self.cost),
        )
        about = tr("Stock and cost follow. No money changes hands: turtles are never bought back.")
        self.fill(fields, Note(about))
        self.setMinimumWidth(480)
        self.put_in.currentTextChanged.connect(self._offer_cost)

    def apply(self) -> None:
        reason, changes = self.reason.currentText(), []
        if at := self.take_out.currentIndex():
            changes.append(ParcelChange(self._held[at - 1], -self.count_out.value(), reason))
        if item := self._item_to_add():
            cost = self.cost.amount() if self.cost.isEnabled() else None
            changes.append(ParcelChange(item, self.count_in.value(), reason, cost))
        if not changes:
            raise BadInputError(tr("Say what changes, and why."))
        self._controller.shipping.change(self._number, changes)

    def _item_to_add(self) -> StockItem | None:
        typed = self.put_in.currentText().strip()
        for at, item in enumerate(self._offered, 1):
            if fold(self.put_in.itemText(at)) == fold(typed):
                return item
        return StockItem(typed, prize=True) if typed else None

    def _offer_cost(self) -> None:
        """Turtles and prizes have their costs in the settings."""
        item = self._item_to_add()
        self.cost.setEnabled(bool(item and item.prize and item.name not in self._priced))
