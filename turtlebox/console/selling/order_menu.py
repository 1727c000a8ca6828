"""The menu of actions on one order."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from turtlebox.common.disk import safe_file_name, write_bytes
from turtlebox.common.text import tr
from turtlebox.console.selling.continuations import on_the_house
from turtlebox.console.selling.order_dialogs import EditDialog, RefundDialog, TopUpDialog
from turtlebox.console.widgets.basic import plain_caption
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.icons import icon
from turtlebox.console.window.actions import Host
from turtlebox.control.controller import Controller
from turtlebox.game.order import Mode, Status


class OrderActions(QObject):
    def __init__(self, host: Host, show_buyer: Callable[[str, int | None], None]) -> None:
        super().__init__(host.window)
        self._host = host
        self._controller = host.controller
        self._window = host.window
        self._notice = host.notice
        self._show_buyer = show_buyer

    def fill(self, menu: QMenu, number: int) -> None:
        committed = self._controller.ledger.row(number)
        order = self._controller.shown_ledger.row(number)
        over = order.status in (Status.FINISHED, Status.VOID)
        finished = order.status is Status.FINISHED
        on_stage = self._controller.ledger.on_stage == number
        queued = not (over or on_stage)

        def add(
            text: str, picture: str, run: Callable[[int], object], enabled: bool = True
        ) -> None:
            action = menu.addAction(icon(picture), text)
            action.setEnabled(enabled)
            action.triggered.connect(partial(self._run, run, number))

        menu.addAction(plain_caption(f"#{number}  {order.buyer[:24]}")).setEnabled(False)
        add(tr("Edit order") + "…", "edit", self.edit)
        if finished:
            add(tr("Go on") + "…", "plus", partial(self._open, TopUpDialog))
            add(tr("One more on the house"), "gift", partial(on_the_house, self._host))
        else:
            add(tr("Top up") + "…", "plus", partial(self._open, TopUpDialog), not over)
        if on_stage and order.mode is Mode.MANUAL:
            add(tr("Correct an earlier bag") + "…", "undo", self.correct, order.opened > 0)
        hold = partial(self._controller.orders.hold, held=not order.held)
        if order.held:
            add(tr("Release from hold"), "hold", hold, not over)
        else:
            add(tr("Park for later") if order.opened else tr("Hold"), "hold", hold, not over)
        if queued:
            text = tr("Resume on stage") if order.opened else tr("Put on stage now")
            add(text, "play", self._controller.play.resume)
        add(tr("Move to the front"), "up", partial(self._controller.orders.move, place=0), queued)
        add(tr("Void or refund") + "…", "void", self.refund)
        menu.addSeparator()
        add(tr("Result card") + "…", "picture", self._card, finished)
        add(tr("Replay on stage"), "replay", self._controller.replay, over and order.opened > 0)
        add(tr("Copy seal"), "copy", self._copy_seal, order.mode is not Mode.MANUAL)
        # A receipt holds every committed draw, so it waits for the stage.
        add(tr("Copy receipt"), "copy", self._copy_receipt, order == committed)
        add(tr("Save receipt") + "…", "save", self._save_receipt, order == committed)
        menu.addSeparator()
        if order.buyer_id:
            add(
                tr("This buyer's orders"),
                "search",
                lambda _: self._show_buyer(order.buyer, order.buyer_id),
            )

    def edit(self, number: int) -> None:
        self._run(partial(self._open, EditDialog), number)

    def refund(self, number: int) -> None:
        self._run(partial(self._open, RefundDialog), number)

    def correct(self, number: int) -> None:
        from turtlebox.console.playing.correction_dialog import CorrectionDialog

        self._run(partial(self._open, CorrectionDialog), number)

    def _run(self, run: Callable[[int], object], number: int) -> None:
        with self._notice.reporting():
            run(number)

    def _open(self, kind: Callable[[Controller, int, QWidget], Dialog], number: int) -> None:
        kind(self._controller, number, self._window).open()

    def _card(self, number: int) -> None:
        from turtlebox.console.stage.card_dialog import CardDialog

        self._open(CardDialog, number)

    def _receipt(self, number: int) -> str:
        from turtlebox.files.receipt import receipt_json

        return receipt_json(self._controller.ledger.order(number))

    def _copy_seal(self, number: int) -> None:
        QApplication.clipboard().setText(self._controller.ledger.order(number).seal or "")
        self._notice.show_message(tr("The seal is on the clipboard."))

    def _copy_receipt(self, number: int) -> None:
        QApplication.clipboard().setText(self._receipt(number))
        self._notice.show_message(tr("The receipt is on the clipboard."))

    def _save_receipt(self, number: int) -> None:
        receipt = self._receipt(number)
        name = safe_file_name(f"{number}-{self._controller.ledger.row(number).buyer}")
        if path := file_to_save(self._window, tr("Save receipt"), f"{name}.json", "JSON (*.json)"):
            write_bytes(path, receipt.encode())
            self._notice.show_message(tr("Saved {path}.", path=path))
