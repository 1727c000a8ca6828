"""The console's one route to a result card. It never holds up the stage."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.events import Event
from turtlebox.game.order import Order
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.result_card import ResultCard, check_has_card

_WAIT_MS = 50


class CardMaker(QObject):
    """Waits for an order's odds, then paints a part of its card at each turn of the event loop."""

    made = Signal(QImage)
    failed = Signal(str)

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._replay = TaskRunner(self)
        self._replay.failed.connect(self.failed)
        self._step: Callable[[], None] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._go_on)

    def make(self, number: int, canvas: Canvas | None = None) -> None:
        """Replaces a card that is under way. Raises NotNowError unless the order is over."""
        self.stop()
        check_has_card(self._controller.playback.view_of(number))
        order = self._controller.shown_ledger.order(number)
        self._replay.run(lambda _: list(order.events()), partial(self._lay_out, order, canvas))

    def stop(self) -> None:
        self._replay.drop()
        self._timer.stop()
        self._step = None

    def _lay_out(self, order: Order, canvas: Canvas | None, events: list[Event]) -> None:
        playback = self._controller.playback
        view = playback.view_of(order.number)
        if view.state != order.state:
            self.failed.emit(tr("The order changed while its card was being made."))
        elif view.percentile is None and playback.scenes.simulating:  # For the fortune stamp.
            self._later(partial(self._lay_out, order, canvas, events), _WAIT_MS)
        else:
            card = ResultCard(order, events, view, self._controller.settings, canvas)
            self._later(partial(self._paint, card))

    def _paint(self, card: ResultCard) -> None:
        card.paint_next()
        if card.done:
            self.made.emit(card.image)
        else:
            self._later(partial(self._paint, card))

    def _later(self, step: Callable[[], None], ms: int = 0) -> None:
        self._step = step
        self._timer.start(ms)

    def _go_on(self) -> None:
        step, self._step = self._step, None
        if step:
            step()
