"""The controller, which every button, key, HTTP call and import goes through.

A command plays its step on a copy and commits that. Only then does the live table change, and
only then are listeners told. A command that raises TurtleboxError has changed nothing.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError, TurtleboxError
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.auto_play import AutoPlay
from turtlebox.control.order_manager import OrderManager
from turtlebox.control.play import Play
from turtlebox.control.playback import Playback
from turtlebox.control.sales import Sales
from turtlebox.control.task import Task
from turtlebox.control.writer import LedgerWriter
from turtlebox.game.grid import Grid
from turtlebox.ledger.lock import FolderLock
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.shown import ShownLedger
from turtlebox.ledger.store import Ledger


class Controller(QObject):
    """Holds the parts that take commands, and runs the timer for playback and auto-play."""

    error_reported = Signal(str)  # Something failed that no caller is waiting for.

    def __init__(
        self,
        folder: DataFolder,
        ledger: Ledger,
        shown_ledger: ShownLedger,
        settings: Settings,
        table: Grid,
        clock: Callable[[], float],
    ) -> None:
        super().__init__()
        self.folder = folder
        self.ledger = ledger
        self.shown_ledger = shown_ledger
        self.settings = settings
        self.clock = clock
        self.queue = Queue(ledger)
        self.playback = Playback(shown_ledger, settings, clock)
        self.writer = LedgerWriter(folder, ledger, self.playback, table)
        self.sales = Sales(self.writer, settings)
        self.orders = OrderManager(self.writer, self.playback, settings)
        self.play = Play(self.writer, self.playback, settings)
        self.auto = AutoPlay(self.play, self.writer, self.playback, settings)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        self.playback.changed.connect(self._schedule_tick)
        self.orders.failed.connect(self.error_reported)
        self.orders.stream_ended.connect(self.auto.pause)

    def shown_reader(self) -> Callable[[], ShownLedger]:
        """Opens `shown_ledger` as it is now, on the thread of a background task."""
        return partial(ShownLedger.as_far_as, self.folder, self.playback.shown_row)

    def replay(self, number: int) -> None:
        """Show a past order again. The live one pauses, and any play command returns to it."""
        order = self.ledger.order(number)
        if not (order.over and order.draws):
            raise NotNowError(tr("Only an order that has been played can be replayed."))
        self.auto.pause()
        self.playback.start_replay(order)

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
        self.playback.changed.disconnect(self._schedule_tick)
        self._timer.stop()
        self.playback.close()
        Task.stop_all()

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
    with (
        FolderLock(folder),
        Ledger.open(folder) as ledger,
        ShownLedger.as_far_as(folder, None) as shown,
    ):
        settings = Settings(folder.settings)
        controller = Controller(folder, ledger, shown, settings, table or Grid(), clock)
        try:
            yield controller
        finally:
            controller.close()
