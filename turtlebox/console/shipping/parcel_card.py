"""The open parcel: what goes in it, where it came from, and what she can do with it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.text import fold, tr
from turtlebox.console.shipping.label import Label, LabelSize, save_label
from turtlebox.console.shipping.label_printer import LabelSettings
from turtlebox.console.shipping.papers import ShippingSettings
from turtlebox.console.shipping.parcel_table import GoodsView
from turtlebox.console.widgets.basic import (
    CENTRE,
    ElidedLabel,
    Note,
    column,
    label,
    pane,
    row,
    set_role,
)
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.controls import Command, Menu, allow, below, button, icon_button
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import WholeNumber, form, line_edit
from turtlebox.console.widgets.icons import icon, turtle_icon
from turtlebox.console.widgets.money import MoneyEdit, money_is_hidden
from turtlebox.console.widgets.page import scrolling
from turtlebox.console.window.host import Host
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.files.packing import PackingList
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.buyers import buyer_with_id
from turtlebox.ledger.parcels import Goods, Parcel, ParcelChange, ParcelStatus, other_goods
from turtlebox.ledger.shipping import MAX_NOTE
from turtlebox.ledger.stock import StockItem


class ParcelCard(QWidget):
    """The page that it is on saves its notes before each command, and then takes the focus."""

    ship_wanted = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.parcel: Parcel | None = None
        self._host = host
        self._shipping = host.controller.shipping
        self._packing = PackingList([], {})
        self.number = label(role="basket", align=CENTRE)
        self.number.setAccessibleName(tr("Parcel"))
        self.buyer, self.state = ElidedLabel("title"), ElidedLabel("muted")
        self.flags = Note(role="flag")
        self.goods = GoodsView(tr("What goes in it"))
        self.sources = label(role="muted", wrap=True)
        self.note = line_edit(tr("Parcel note"), entered=self.save_notes)
        self.buyer_note = line_edit(tr("Buyer's lasting note"), entered=self.save_notes)
        for field in (self.note, self.buyer_note):
            field.setMaxLength(MAX_NOTE)
            field.editingFinished.connect(self.save_notes)
        self.ship = button(clicked=self._on_parcel(self._ship), role="primary")
        self.hold = button(clicked=self._on_parcel(self._hold), icon_name="pause")
        self.change = button(tr("Add or take"), self._on_parcel(self._change), icon_name="gift")
        self.print_label = button(tr("Label"), self._on_parcel(self._print), icon_name="print")
        more = self._on_parcel(lambda parcel: self.menu(parcel).popup(below(self.more)))
        self.more = icon_button("more", more, tr("More for this parcel"))

        names = column(None, self.buyer, self.state, None, gap=0)
        head = row(self.number, (names, 1), self.more, gap=12)
        contents = scrolling(pane(column(self.flags, self.goods, self.sources, None, gap=10)))
        notes = row(self.note, self.buyer_note, gap=6)
        commands = row(self.print_label, self.change, self.hold, gap=6)
        self.setLayout(column(head, (contents, 1), notes, commands, self.ship))

    def show_parcel(self, parcel: Parcel | None, packing: PackingList) -> None:
        if not (parcel and self.parcel and parcel.number == self.parcel.number):
            self.save_notes()
            self.note.setModified(False)
            self.buyer_note.setModified(False)
        self.parcel, self._packing = parcel, packing
        if not parcel:
            return
        is_shipped = parcel.status is ParcelStatus.SHIPPED
        total = turtles_text(parcel.goods.turtles.total())
        self.number.setText(str(parcel.number))
        self.buyer.setText(parcel.buyer)
        state = joined(total, parcel.status.label, parcel.courier, parcel.tracking)
        self.state.say(state, "good" if is_shipped else "muted")
        self.flags.setText("\n".join(parcel.flags))
        self.goods.show_goods(parcel.goods, packing)
        lines = [*map(parcel.order_text, parcel.orders), *map(packing.change_text, parcel.changes)]
        lines = [self._known_as(parcel), *parcel.message_texts, *lines, parcel.merged_text]
        self.sources.setText("\n".join(filter(None, lines)))
        for field, text in ((self.note, parcel.note), (self.buyer_note, parcel.buyer_note)):
            if not field.isModified() and field.text() != text:
                field.setText(text)
        gone = tr("Parcel {number} is already shipped.", number=parcel.number) if is_shipped else ""
        empty = tr("Parcel {number} has nothing to send yet.", number=parcel.number)
        self.ship.setText(tr("Mark as not shipped") if is_shipped else tr("Mark as shipped"))
        set_role(self.ship, "" if is_shipped else "primary")
        allow(self.ship, empty if parcel.goods == Goods() and not is_shipped else "")
        self.hold.setText(tr("Release it") if parcel.status is ParcelStatus.HELD else tr("Hold it"))
        allow(self.hold, gone, tr("A held parcel waits, and gathers the buyer's later orders."))
        allow(self.change, gone)

    def save_notes(self) -> None:
        """Store what was typed, for the parcel that it was typed for."""
        if parcel := self.parcel:
            for field, save in (
                (self.note, partial(self._shipping.set_note, parcel.number)),
                (self.buyer_note, partial(self._shipping.set_buyer_note, parcel.buyer_id)),
            ):
                if field.isModified():
                    with self._host.notice.reporting():
                        save(field.text())
                        field.setModified(False)

    def menu(self, parcel: Parcel) -> Menu:
        menu, shipping = Menu(self), self._shipping
        is_shipped = parcel.status is ParcelStatus.SHIPPED
        menu.add(tr("Save the label…"), partial(self._save_label, parcel))
        courier = self._host.settings.get(ShippingSettings).courier
        if is_shipped and parcel.tracking and courier not in ("", parcel.courier):
            change = partial(shipping.ship_with, parcel.number, parcel.tracking, courier)
            menu.add(tr("Change the courier to {courier}", courier=courier), change)
        for order in () if is_shipped else parcel.orders:
            menu.addSeparator()
            n = order.number
            if len(parcel.orders) > 1:
                menu.add(tr("Send #{number} separately", number=n), partial(shipping.split, [n]))
                menu.add(
                    tr("#{number} is someone else's", number=n), partial(shipping.give, n, None)
                )
            if order.mode is Mode.MANUAL and order.opened and order.status is not Status.VOID:
                correct = partial(self._host.correction_wanted.emit, n)
                menu.add(tr("Correct a bag of #{number}…", number=n), correct)
        return menu

    def _known_as(self, parcel: Parcel) -> str:
        buyer = buyer_with_id(self._host.ledger, parcel.buyer_id)
        others = ", ".join(name for name in buyer.names[:5] if fold(name) not in fold(parcel.buyer))
        in_shop = ", ".join(parcel.shop_names)
        return joined(
            in_shop and tr("In the shop: {names}", names=in_shop),
            others and tr("Has also bought as {names}", names=others),
            buyer.viewer and tr("Linked to a viewer"),
        )

    def _on_parcel(self, command: Callable[[Parcel], object]) -> Command:
        return lambda: self.parcel and command(self.parcel)

    def _ship(self, parcel: Parcel) -> None:
        if parcel.status is ParcelStatus.SHIPPED:
            self._shipping.unship(parcel.number)
        else:
            self.ship_wanted.emit()

    def _hold(self, parcel: Parcel) -> None:
        self._shipping.hold(parcel.number, parcel.status is ParcelStatus.OPEN)

    def _change(self, parcel: Parcel) -> None:
        ChangeDialog(self._host.controller, parcel, self._packing, self).open()

    def _print(self, parcel: Parcel) -> None:
        if self._host.settings.get(LabelSettings).printer:
            self._host.labels.print([parcel.number])
        else:
            self._save_label(parcel)

    def _save_label(self, parcel: Parcel) -> None:
        name, kinds = f"P{parcel.number}.pdf", "PDF (*.pdf);;PNG (*.png)"
        if path := file_to_save(self, tr("Label"), name, kinds):
            size = LabelSize.parse(self._host.settings.get(LabelSettings).size)
            save_label(path, Label.of(parcel, self._packing), size)
            self._host.notice.show_message(tr("Saved {name}", name=path.name))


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
        reasons = tr("A gift"), tr("A swap of colours"), tr("A missed turtle"), tr("Other goods")
        self.reason.addItems(reasons)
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
