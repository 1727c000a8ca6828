"""Makes orders' result cards with their links, and saves many of them in the background."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from turtlebox.common.disk import safe_file_name
from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.console.widgets.pictures import save_png
from turtlebox.control.checker import card_link
from turtlebox.control.controller import Controller
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.cards import card_canvas, result_card
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.settings import StageSettings

_RETRY_MS = 100


def order_card(controller: Controller, number: int, canvas: Canvas | None = None) -> QImage:
    """Raises BadInputError if there is no such order, and NotNowError if it is not finished."""
    view, settings = controller.playback.view_of(number), controller.settings
    if view.status is not Status.FINISHED:
        raise NotNowError(tr("Only a finished order has a result card."))
    link = card_link(settings, controller.ledger.order(number))
    return result_card(view, settings.get(StageSettings), link, canvas)


def card_file_name(row: OrderRow) -> str:
    return safe_file_name(f"{row.number} {row.buyer}") + ".png"


class CardSaver(QObject):
    """Paints one card at a time on the GUI thread, and compresses and writes it in a task."""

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
        self._timer = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._timer.timeout.connect(self._save_next)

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
        self._timer.stop()
        self._writer.drop()
        self._waiting.clear()
        self._canvas = None
        self.changed.emit()

    def _save_next(self) -> None:
        if not self._waiting:
            self.stop()
            return
        self.changed.emit()
        (number, path), playback = self._waiting[0], self._controller.playback
        view = playback.view_of(number)
        if view.status is not Status.FINISHED:  # Voided or undone meanwhile.
            self._waiting.popleft()
            self._timer.start()
        elif view.percentile is None and playback.scenes.simulating:  # The fortune stamp needs it.
            self._timer.start()
        else:
            card = order_card(self._controller, number, self._canvas)
            self._writer.run(lambda _: save_png(path, card), self._card_saved)

    def _card_saved(self, _: None) -> None:
        self._waiting.popleft()
        self.saved += 1
        self.progressed.emit(self.saved / (self.saved + len(self._waiting)))
        self._save_next()

    def _fail(self, message: str) -> None:
        self.stop()
        self.failed.emit(message)
