"""What can be done to one order: its menu, and the commands that buttons share with it."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QDialog, QWidget

from turtlebox.common.disk import safe_file_name, write_bytes
from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.controls import Command, Menu
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.icons import icon
from turtlebox.console.window.host import Host
from turtlebox.control.controller import Controller
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.rows import OrderRow

DialogName = Literal["edit", "top_up", "refund", "correct"]


def confirm_spending_cap(
    host: Host, buyer: str, amount: int, sell: Command, buyer_id: int | None = None
) -> None:
    """Calls `sell`, after asking if `amount` more takes the buyer past the spending cap."""
    if warning := host.controller.sales.cap_warning(buyer, amount, buyer_id):
        ask(host.window, warning, tr("Sell anyway"), sell)
    else:
        sell()


def go_on(host: Host, number: int) -> None:
    sales, order = host.controller.sales, host.ledger.row(number)

    def sell() -> None:
        _announce(host, sales.continue_order(number))

    confirm_spending_cap(host, order.buyer, sales.go_on_offer(number).amount, sell, order.buyer_id)


def on_the_house(host: Host, number: int) -> None:
    _announce(host, host.controller.sales.gift_one_pack(number))


def goes_on_text(number: int, earlier: int | None) -> str:
    return tr("Order #{number} goes on from #{earlier}.", number=number, earlier=earlier)


def _announce(host: Host, continuation: OrderRow) -> None:
    host.controller.bring_on(continuation)
    host.notice.show_message(goes_on_text(continuation.number, continuation.continues))


class OrderActions(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host.window)
        self._host = host
        self._controller, self._ledger = host.controller, host.ledger
        host.order_menu_wanted.connect(self._pop_up)
        host.edit_wanted.connect(partial(self.open, "edit"))
        host.refund_wanted.connect(partial(self.open, "refund"))
        host.correction_wanted.connect(partial(self.open, "correct"))

    def fill(self, menu: Menu, number: int) -> None:
        """Only with what can be done to an order in its state."""
        controller, order = self._controller, self._ledger.row(number)
        over, is_void = not order.is_open, order.status is Status.VOID

        def add(text: str, picture: str, run: Callable[[int], object], to: Menu = menu) -> None:
            to.add(text, partial(run, number), picture)

        menu.add(f"#{number}  {order.buyer[:24]}")
        add(tr("Edit order") + "…", "edit", partial(self.open, "edit"))
        if not is_void:
            add(tr("Add packs") + "…", "plus", partial(self.open, "top_up"))
        if order.status is Status.FINISHED:
            add(tr("On the house"), "gift", partial(on_the_house, self._host))
        if over:
            add(tr("Result card") + "…", "picture", self._card)
        else:
            hold = partial(controller.orders.hold, held=not order.held)
            add(tr("Back in the queue") if order.held else tr("Pass over"), "hold", hold)
        if not (over or self._ledger.on_stage == number):
            add(tr("Play now"), "play", controller.play.resume)
            add(tr("Move to the front"), "up", partial(controller.orders.move, place=0))
        if over and order.opened:
            add(tr("Replay on stage"), "replay", controller.replay)
        if order.mode is Mode.MANUAL and order.opened and not (order.shipped or is_void):
            add(tr("Correct an earlier bag") + "…", "undo", partial(self.open, "correct"))
        add(tr("Void or refund") + "…", "void", partial(self.open, "refund"))
        menu.addSeparator()
        if order.buyer_id:
            parcel = partial(self._host.show_page, "shipping", str(order.parcel))
            buyer = partial(self._host.show_page, "accounts", f"buyer:{order.buyer_id}")
            menu.add(tr("Parcel {number}", number=order.parcel), parcel, "gift")
            menu.add(tr("This buyer's orders"), buyer, "search")
        proof = menu.submenu(tr("For checking"))
        proof.setIcon(icon("receipt"))
        if order.source.startswith("shop:"):
            add(tr("Unlink from its shop order"), "link", self._unlink, proof)
        if order.mode is not Mode.MANUAL:
            add(tr("Copy seal"), "copy", self._copy_seal, proof)
        add(tr("Copy receipt"), "copy", self._copy_receipt, proof)
        add(tr("Save receipt") + "…", "save", self._save_receipt, proof)

    def _pop_up(self, number: int, point: QPoint) -> None:
        menu = Menu(self._host.window)
        with self._host.notice.reporting():
            self.fill(menu, number)
            menu.popup(point)

    def _unlink(self, number: int) -> None:
        from turtlebox.control.answers import Answers

        Answers(self._controller).unlink(number)
        self._host.show_page("todo")

    def open(self, name: DialogName, number: int) -> None:
        """The dialogs are imported when one is first wanted, which keeps start-up quick."""
        from turtlebox.console.playing.correction_dialog import CorrectionDialog
        from turtlebox.console.selling.order_dialogs import EditDialog, RefundDialog, TopUpDialog

        kinds: dict[DialogName, Callable[[Controller, int, QWidget], QDialog]] = {
            "edit": EditDialog,
            "top_up": TopUpDialog,
            "refund": RefundDialog,
            "correct": CorrectionDialog,
        }
        with self._host.notice.reporting():
            kinds[name](self._controller, number, self._host.window).open()

    def _card(self, number: int) -> None:
        from turtlebox.console.ledger.cards import CardDialog

        CardDialog(self._controller, number, self._host.window).open()

    def _receipt(self, number: int) -> str:
        from turtlebox.files.receipt import receipt_json

        # A receipt holds every committed draw, so it waits for the stage.
        if self._ledger.on_stage == number and not self._controller.playback.scene.settled:
            raise NotNowError(tr("Wait until the stage has shown every pack that is open."))
        return receipt_json(self._ledger.order(number))

    def _copy_seal(self, number: int) -> None:
        self._host.copy(self._ledger.order(number).seal or "", tr("The seal is on the clipboard."))

    def _copy_receipt(self, number: int) -> None:
        self._host.copy(self._receipt(number), tr("The receipt is on the clipboard."))

    def _save_receipt(self, number: int) -> None:
        receipt = self._receipt(number)
        name = safe_file_name(f"{number}-{self._ledger.row(number).buyer}") + ".json"
        if path := file_to_save(self._host.window, tr("Save receipt"), name, "JSON (*.json)"):
            write_bytes(path, receipt.encode())
            self._host.notice.show_message(tr("Saved {path}.", path=path))
