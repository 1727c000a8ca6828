"""Saves many orders' result cards in the background."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from turtlebox.common.disk import safe_file_name
from turtlebox.common.errors import NotNowError
from turtlebox.console.stage.card_maker import CardMaker
from turtlebox.console.widgets.pictures import save_png
from turtlebox.control.controller import Controller
from turtlebox.control.task_runner import TaskRunner
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.cards import card_canvas
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.settings import StageSettings


def card_file_name(row: OrderRow) -> str:
    return safe_file_name(f"{row.number} {row.buyer}") + ".png"


class CardSaver(QObject):
    """Makes one card at a time, and compresses and writes it in a task."""

    changed = Signal()  # `saved` or `busy` has changed.
    progressed = Signal(float)
    failed = Signal(str)

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self.saved = 0
        self._controller = controller
        self._waiting: deque[tuple[int, Path]] = deque()
        self._canvas: Canvas | None = None
        self._writer = TaskRunner(self)
        self._writer.failed.connect(self._fail)
        self._maker = CardMaker(controller, self)
        self._maker.made.connect(self._write)
        self._maker.failed.connect(self._skip)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def start(self, rows: Iterable[OrderRow], folder: Path) -> None:
        self.stop()
        self.saved = 0
        self._waiting.extend((row.number, folder / card_file_name(row)) for row in rows)
        self._canvas = card_canvas(self._controller.settings.get(StageSettings))
        self.progressed.emit(0.0)
        self._save_next()

    def stop(self) -> None:
        self._maker.stop()
        self._writer.drop()
        self._waiting.clear()
        self._canvas = None
        self.changed.emit()

    def _save_next(self) -> None:
        if not self._waiting:
            self.stop()
            return
        self.changed.emit()
        try:
            self._maker.make(self._waiting[0][0], self._canvas)
        except NotNowError:
            self._skip()

    def _skip(self) -> None:
        """The order's last pack was taken back meanwhile."""
        self._waiting.popleft()
        self._save_next()

    def _write(self, card: QImage) -> None:
        _, path = self._waiting[0]
        self._writer.run(lambda _: save_png(path, card), self._card_saved)

    def _card_saved(self, _: None) -> None:
        self._waiting.popleft()
        self.saved += 1
        self.progressed.emit(self.saved / (self.saved + len(self._waiting)))
        self._save_next()

    def _fail(self, message: str) -> None:
        self.stop()
        self.failed.emit(message)
