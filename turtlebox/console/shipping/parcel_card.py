"""The open parcel: what goes in it, where it came from, and what she can do with it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.text import fold, tr
from turtlebox.console.shipping.change_dialog import ChangeDialog
from turtlebox.console.shipping.label import Label, LabelSize, save_label
from turtlebox.console.shipping.label_printer import LabelSettings
from turtlebox.console.shipping.papers import ShippingSettings
from turtlebox.console.shipping.parcel_table import GoodsView
from turtlebox.console.widgets.basic import (
    CENTRE,
    ElidedLabel,
    Menu,
    Note,
    allow,
    below,
    button,
    column,
    icon_button,
    label,
    pane,
    plain_caption,
    row,
    set_role,
)
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.forms import line_edit
from turtlebox.console.widgets.page import scrolling
from turtlebox.console.window.host import Host
from turtlebox.files.packing import PackingList
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.buyers import buyer_with_id
from turtlebox.ledger.parcels import Goods, Parcel, ParcelStatus
from turtlebox.ledger.shipping import MAX_NOTE


class ParcelCard(QWidget):
    ship_wanted = Signal()
    done = Signal()  # A command is over, so the scanner should have the keyboard again.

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
        self.note = line_edit(tr("Parcel note"), entered=self.done.emit)
        self.buyer_note = line_edit(tr("Buyer's lasting note"), entered=self.done.emit)
        for field in (self.note, self.buyer_note):
            field.setMaxLength(MAX_NOTE)
            field.editingFinished.connect(self.save_notes)
        self.ship = button(clicked=self._ship, role="primary")
        self.hold = button(clicked=self._hold, icon_name="pause")
        self.change = button(tr("Add or take"), self._change, icon_name="gift")
        self.print_label = button(tr("Label"), self._print, icon_name="print")
        self.more = icon_button("more", self._more, tr("More for this parcel"))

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
        self.sources.setText(
            "\n".join(
                filter(
                    None,
                    [self._known_as(parcel), *parcel.message_texts, *lines, parcel.merged_text],
                )
            )
        )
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
        menu = Menu(self)

        def add(text: str, command: Callable[..., object], *values: object) -> None:
            menu.add(text, lambda: self._run(lambda _: command(*values)))

        add(tr("Save the label…"), self._choose_label_file, parcel)
        courier = self._host.controller.settings.get(ShippingSettings).courier
        if (
            parcel.tracking
            and parcel.status is ParcelStatus.SHIPPED
            and courier not in ("", parcel.courier)
        ):
            text = plain_caption(tr("Change the courier to {courier}", courier=courier))
            add(text, self._shipping.ship_with, parcel.number, parcel.tracking, courier)
        for order in parcel.orders if parcel.status is not ParcelStatus.SHIPPED else ():
            menu.addSeparator()
            number = order.number
            if len(parcel.orders) > 1:
                add(tr("Send #{number} separately", number=number), self._shipping.split, [number])
                text = tr("#{number} is someone else's", number=number)
                add(text, self._shipping.give, number, None)
            if order.mode is Mode.MANUAL and order.opened and order.status is not Status.VOID:
                add(
                    tr("Correct a bag of #{number}…", number=number),
                    self._host.correction_wanted.emit,
                    number,
                )
        return menu

    def save_label(self, parcel: Parcel, path: Path) -> None:
        size = LabelSize.parse(self._host.controller.settings.get(LabelSettings).size)
        save_label(path, Label.of(parcel, self._packing), size)
        self._host.notice.show_message(tr("Saved {name}", name=path.name))

    def _known_as(self, parcel: Parcel) -> str:
        buyer = buyer_with_id(self._host.ledger, parcel.buyer_id)
        others = ", ".join(name for name in buyer.names[:5] if fold(name) not in fold(parcel.buyer))
        in_shop = ", ".join(parcel.shop_names)
        return joined(
            in_shop and tr("In the shop: {names}", names=in_shop),
            others and tr("Has also bought as {names}", names=others),
            buyer.viewer and tr("Linked to a viewer"),
        )

    def _run(self, command: Callable[[Parcel], object]) -> None:
        self.save_notes()
        if self.parcel:
            with self._host.notice.reporting():
                command(self.parcel)
        self.done.emit()

    def _ship(self) -> None:
        if self.parcel and self.parcel.status is ParcelStatus.SHIPPED:
            self._run(lambda parcel: self._shipping.unship(parcel.number))
        else:
            self.ship_wanted.emit()

    def _hold(self) -> None:
        self._run(lambda each: self._shipping.hold(each.number, each.status is ParcelStatus.OPEN))

    def _print(self) -> None:
        if self._host.controller.settings.get(LabelSettings).printer:
            self._run(lambda parcel: self._host.services.labels.print([parcel.number]))
        else:
            self._run(self._choose_label_file)

    def _change(self) -> None:
        controller = self._host.controller
        self._run(lambda parcel: ChangeDialog(controller, parcel, self._packing, self).open())

    def _more(self) -> None:
        if self.parcel:
            self.menu(self.parcel).popup(below(self.more))

    def _choose_label_file(self, parcel: Parcel) -> None:
        name, kinds = f"P{parcel.number}.pdf", "PDF (*.pdf);;PNG (*.png)"
        if path := file_to_save(self, tr("Label"), name, kinds):
            self.save_label(parcel, path)
