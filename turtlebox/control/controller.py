"""The controller, which every button, key, HTTP call and import goes through.

A command is committed before it is shown or announced. One that raises TurtleboxError has changed
nothing. Views read `shown_ledger` and `playback`, and listen to `changed`.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError, TurtleboxError
from turtlebox.common.progress import Progress
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.order_manager import OrderManager, Shipping
from turtlebox.control.play import AutoPlay, Play
from turtlebox.control.playback import Playback
from turtlebox.control.sales import Sales
from turtlebox.control.settings import SalesSettings
from turtlebox.control.task_runner import Task
from turtlebox.control.writer import LedgerWriter
from turtlebox.game.grid import Grid
from turtlebox.ledger.opening import locked_ledger
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.shown import ShownLedger
from turtlebox.ledger.store import Ledger

Query = Callable[[ShownLedger, Progress], object]


class Controller(QObject):
    """Holds the parts that take commands, and runs the timer for playback and auto-play."""

    changed = Signal(Change)
    error_reported = Signal(str)  # Something failed that no caller is waiting for.
    ledger_rescued = Signal(str)  # Its file was deleted and is saved again. It must be reopened.

    def __init__(
        self,
        ledger: Ledger,
        shown_ledger: ShownLedger,
        settings: Settings,
        table: Grid,
        clock: Callable[[], float],
    ) -> None:
        super().__init__()
        self.folder = ledger.folder
        self.ledger = ledger
        self.shown_ledger = shown_ledger
        self.require_ledger_in_place = ledger.require_in_place
        self.settings = settings
        self.clock = clock
        self.queue = Queue(ledger)
        self.playback = Playback(shown_ledger, self.queue, settings, clock)
        self.writer = LedgerWriter(ledger, self.queue, self.playback, table)
        self.sales = Sales(self.writer, settings)
        self.orders = OrderManager(self.writer, settings)
        self.shipping = Shipping(self.writer)
        self.play = Play(self.writer, self.playback, settings)
        self.auto = AutoPlay(self.play, self.writer, self.playback, settings)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        self.playback.changed.connect(self._follow)
        self.playback.refresh()
        self.writer.failed.connect(self.error_reported)

    def reading(self, query: Query) -> Callable[[Progress], object]:
        """The work for one task: `query` on the shown ledger as it is now. Raises StorageError."""
        ledger = self.shown_ledger.snapshot()

        def work(progress: Progress) -> object:
            with ledger:
                return query(ledger, progress)

        return work

    def replay(self, number: int) -> None:
        """Show a past order again. The live one pauses, and any play command returns to it."""
        order = self.shown_ledger.order(number)
        if not (order.over and order.draws):
            raise NotNowError(tr("Only an order that has been played can be replayed."))
        self.auto.pause()
        self.playback.start_replay(order)

    def bring_on(self, continuation: OrderRow) -> None:
        """Put a continuation on stage at once, if the stage shows the end of the one before it."""
        shown = self.playback.shown_order
        if shown and shown.number == continuation.continues and shown.state.finished:
            self.play.resume(continuation.number)

    def stand_by(self) -> None:
        """Pause and end all animation, so that another game can use the stage."""
        self.auto.pause()
        self.playback.jump_to_end()

    def tick(self) -> None:
        """Do all that is due by the clock. The controller's own timer calls this."""
        self.playback.tick()
        due = self.auto.due()
        if due is not None and due <= self.clock():
            try:
                self.auto.step()
            except Exception as error:
                self.auto.pause()
                if not isinstance(error, TurtleboxError):
                    raise
                self.error_reported.emit(str(error))
        self._schedule_tick()

    def close(self) -> None:
        """Stop all work that could still touch the ledger."""
        self.playback.changed.disconnect(self._follow)
        self._timer.stop()
        self.playback.forecast.close()
        Task.stop_all()

    def _follow(self, change: Change) -> None:
        self._schedule_tick()
        self.changed.emit(change)
        if change.stream_ended:
            self.auto.pause()

    def _schedule_tick(self) -> None:
        due = min(
            (t for t in (self.playback.due(), self.auto.due()) if t is not None), default=None
        )
        if due is None:
            self._timer.stop()
        else:
            self._timer.start(math.ceil(max(due - self.clock(), 0) * 1000))


@contextmanager
def open_controller(
    folder: DataFolder, table: Grid | None = None, clock: Callable[[], float] = time.perf_counter
) -> Iterator[Controller]:
    """Locks the folder and resumes where it was left. Raises FolderInUseError or StorageError."""

    def rescued(message: str) -> None:
        settings.keep_as_last_good()
        controller.ledger_rescued.emit(message)

    with locked_ledger(folder, rescued) as ledger, ShownLedger.as_far_as(folder, None) as shown:
        settings = Settings(folder.settings)
        settings.get(SalesSettings)  # Only what has been checked is kept as good.
        settings.keep_as_last_good()
        controller = Controller(ledger, shown, settings, table or Grid(), clock)
        try:
            yield controller
        finally:
            controller.close()
            settings.keep_as_last_good()
