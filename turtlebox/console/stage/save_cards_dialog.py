"""Saves the result cards of one buyer, or of a whole stream, into a folder."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from turtlebox.common.formatting import stream_name
from turtlebox.common.text import tr, tr_count
from turtlebox.console.stage.card_saver import CardSaver
from turtlebox.console.widgets.basic import button, label
from turtlebox.console.widgets.choice import Choice
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import form
from turtlebox.console.widgets.progress import ProgressBar
from turtlebox.control.controller import Controller
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter, StatusFilter


class SaveCardsDialog(Dialog):
    """Starts on the stream and the buyer of `order`, or else on the latest stream with cards."""

    def __init__(
        self, controller: Controller, order: OrderRow | None = None, parent: QWidget | None = None
    ) -> None:
        super().__init__(tr("Save result cards"), parent)
        self._controller = controller
        self.saver = CardSaver(controller, self)
        self._rows: list[OrderRow] = []
        self._chosen: list[OrderRow] = []
        self._stream = Choice()
        self._stream.setObjectName("stream")
        self._stream.chosen.connect(self._choose_stream)
        self._buyer = Choice()
        self._buyer.setObjectName("buyer")
        self._buyer.chosen.connect(self._choose_buyer)
        self._status = label(wrap=True)
        self._save = button(tr("Save in a folder…"), self._choose_folder, "primary", "save")
        self._save.setObjectName("save")
        self.buttons.addButton(self._save, self.buttons.ButtonRole.ActionRole)
        self.body.addLayout(form((tr("Stream"), self._stream), (tr("Buyer"), self._buyer)))
        self.body.addWidget(self._status)
        self.body.addWidget(ProgressBar(self.saver))
        self.body.addStretch()
        self.setMinimumSize(440, 220)
        self.saver.changed.connect(self._show_progress)
        self.saver.failed.connect(self.report)

        streams = {
            each.number: stream_name(each.number, each.started)
            for each in reversed(controller.ledger.streams())
        }
        stream = (
            order.stream if order else next((n for n in streams if self._finished(n)), max(streams))
        )
        self._stream.set_items(streams, stream)
        self._choose_stream(stream, order.buyer_id if order else None)

    def done(self, result: int) -> None:
        self.saver.stop()
        super().done(result)

    def _finished(self, stream: int) -> list[OrderRow]:
        return list(
            Filter(stream=stream, state=StatusFilter.FINISHED).rows(self._controller.shown_ledger)
        )

    def _choose_stream(self, stream: int, buyer_id: int | None = None) -> None:
        self._rows = self._finished(stream)
        names = {None: tr("Everyone")} | {row.buyer_id: row.buyer for row in self._rows}
        self._buyer.set_items(names, buyer_id)
        self._choose_buyer(buyer_id)

    def _choose_buyer(self, buyer_id: int | None) -> None:
        self._chosen = [row for row in self._rows if buyer_id in (None, row.buyer_id)]
        count = len(self._chosen)
        self._status.setText(tr_count("{n} finished order", "{n} finished orders", count))
        self._save.setEnabled(count > 0)

    def _choose_folder(self) -> None:
        start = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        if folder := QFileDialog.getExistingDirectory(self, self.windowTitle(), start):
            self.report("")
            self.saver.start(self._chosen, Path(folder))

    def _show_progress(self) -> None:
        saved, busy = self.saver.saved, self.saver.busy
        for control in (self._stream, self._buyer, self._save):
            control.setEnabled(not busy)
        self._status.setText(tr("Saved {n} of {total}", n=saved, total=len(self._chosen)))
