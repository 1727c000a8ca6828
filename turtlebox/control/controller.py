"""The show: every button, key, HTTP call and import is one of its commands.

A command plays its step on a copy and commits that. Only then does the live table change, and
only then does anyone hear of it. One that raises TurtleboxError has changed nothing.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum

from PySide6.QtCore import Qt, QTimer

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError, TurtleboxError
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.sales import Desk
from turtlebox.control.settings import Preferences
from turtlebox.control.task import Task
from turtlebox.game.entries import Draw, Undo
from turtlebox.game.events import Event
from turtlebox.game.grid import Grid
from turtlebox.game.order import Order, Status
from turtlebox.ledger.lock import FolderLock
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

Step = Callable[[Order], list[Event]]


class Pace(StrEnum):
    BY_HAND = "by_hand"
    AUTO = "auto"  # To the end of this order.
    QUEUE = "queue"  # Order after order, unattended.


class Controller(Desk):
    """Adds play, by hand and by itself, to what `Desk` sells and `Screening` shows."""

    def __init__(
        self,
        folder: DataFolder,
        ledger: Ledger,
        settings: Settings,
        table: Grid,
        clock: Callable[[], float],
    ) -> None:
        super().__init__(folder, ledger, settings, table, clock)
        self.pace = Pace.BY_HAND
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        self.stream_ended.connect(self.pause)

    # Playing. With nobody on stage, these start the first in the queue.

    def unbox(self) -> None:
        self._simulate(Order.unbox)

    def fill(self) -> None:
        """Unbox up to the next judging."""
        self._simulate(Order.fill)

    def turtle(self, colour: str) -> None:
        """Record the turtle that came out of a real bag."""
        self._play(lambda order: order.add(Draw(colour=order.rules.colour(colour).id, manual=True)))

    def undo(self) -> None:
        """Take back the last real-bag turtle."""
        self._require_order()
        self._play(lambda order: order.add(Undo()), from_transition=-1)

    def skip(self) -> None:
        """Unbox all that is left, and cut to the result."""
        if self._require_order().over:
            self._stop_moving()
        else:
            self._simulate(Order.finish, from_transition=-1)

    def next(self) -> None:
        """Bring on the next buyer, or with nobody waiting clear the stage. Opens nothing."""
        if self.order and self.order.status is Status.WAITING:
            raise NotNowError(tr("This order still has packs. If the buyer is away, hold it."))
        if self.order and not self.order.over:
            raise NotNowError(tr("This order still has packs to open."))
        self._call(self._first_waiting() if self.order else self._require_waiting())

    def auto(self) -> None:
        """Unbox pack after pack, to the end of this order."""
        if self.pace is Pace.BY_HAND:
            order = self.order or self._require_waiting()
            if order.over:
                raise NotNowError(tr("This order is over. Press Next buyer."))
            self._set_going(Pace.AUTO)

    def run_queue(self) -> None:
        """Play order after order, passing over those held or with a wish still to be asked."""
        self._set_going(Pace.QUEUE)

    def pause(self) -> None:
        self.pace = Pace.BY_HAND
        self._settle()

    def replay(self, number: int) -> None:
        """Show a past order again. The live one pauses, and any play command returns to it."""
        order = self.ledger.order(number)
        if not (order.over and order.draws):
            raise NotNowError(tr("Only an order that has been played can be replayed."))
        self.pace = Pace.BY_HAND
        self._start_replay(order)
        self._settle()

    def stop_replay(self) -> None:
        self._replay = None
        self._settle()

    def stand_by(self) -> None:
        """Pause, and finish showing at once, so that another game can have the stage."""
        self.pace = Pace.BY_HAND
        self._stop_moving()

    def tick(self) -> None:
        """Bring the show up to its clock. Its own timer calls this."""
        if self._advance():
            self._announce()
        due = self._auto_due()
        if due is not None and due <= self.clock():
            try:
                self._auto_step()
            except Exception as error:
                self.pause()
                if not isinstance(error, TurtleboxError):
                    raise
                self.error_reported.emit(str(error))
        self._wind()

    def close(self) -> None:
        """Stop all work that could still touch the ledger."""
        self._timer.stop()
        self._forecast.close()
        Task.stop_all()

    # Steps

    def _simulate(self, step: Step, *, from_transition: int | None = None) -> None:
        self._require_simulated()
        self._play(step, from_transition=from_transition)

    def _play(self, step: Step, *, from_transition: int | None = None) -> None:
        before = self.order or self._require_waiting()
        order = before.copy(Grid(self._table.cells))
        events = step(order)
        with self._writing():
            self.ledger.start_stream(order.entries[-1].at)
            self.ledger.put_on_stage(order.number)
            row = self.ledger.update(order)
        self._replay = None
        if self.order is None:
            self._bring_on(before, entrance=False)
        self._present(order, events, from_transition=from_transition)
        self._publish([(OrderRow.of(before), row)])

    def _call(self, order: Order | None) -> None:
        """Put a waiting order, or nobody, on stage."""
        with self._writing():
            self.ledger.put_on_stage(order.number if order else None)
        self._replay = None
        self._bring_on(order, entrance=True)
        self._publish([])

    def _stop_moving(self) -> None:
        self._replay = None
        self._catch_up()
        self._settle()

    def _require_simulated(self) -> None:
        # A stray Unbox would make the next order a simulated one for good.
        if self.real_bags:
            raise NotNowError(tr("This order is played with real bags: press a colour."))

    def _require_order(self) -> Order:
        if self.order is None:
            raise NotNowError(tr("Nobody is on stage."))
        return self.order

    def _first_waiting(self, *, asking: bool = True) -> Order | None:
        first = self.queue.first(1, held=False, asking=asking)
        return self.ledger.order(first[0].number) if first else None

    def _require_waiting(self) -> Order:
        if order := self._first_waiting():
            return order
        if self.queue.count():
            raise NotNowError(tr("Every waiting order is on hold."))
        raise NotNowError(tr("Nobody is waiting. Enter a purchase first."))

    # Pace

    def _set_going(self, pace: Pace) -> None:
        if pace is Pace.QUEUE and self.settings.get(Preferences).real_bags:
            raise NotNowError(tr("Real bags cannot be opened unattended."))
        if not (self.order and self.order.over):
            self._require_simulated()
        self.pace = pace
        self._replay = None
        self._settle()

    def _bring_on(self, order: Order | None, *, entrance: bool) -> None:
        if self.order and self.pace is Pace.AUTO:  # Auto never reaches into the next order.
            self.pace = Pace.BY_HAND
        super()._bring_on(order, entrance=entrance)

    def _auto_due(self) -> float | None:
        """When `_auto_step` next has something to do."""
        if self.pace is Pace.BY_HAND or self._importing or self._due() is not None:
            return None
        if self.pace is Pace.QUEUE and self.order is None and not self._first_waiting(asking=False):
            return None
        if self.pace is Pace.QUEUE and self.order and self.order.over:
            return self._free_at() + self.settings.get(Preferences).pause_between_buyers
        return self._free_at()

    def _auto_step(self) -> None:
        order = self.order
        if self.pace is Pace.QUEUE and (order is None or order.over or order.ask_wish):
            self._call(self._first_waiting(asking=False))
        elif order and order.over:
            self.pause()
        else:
            self.unbox()

    def _settle(self) -> None:
        super()._settle()
        self._wind()

    def _wind(self) -> None:
        due = self._due()
        due = self._auto_due() if due is None else due
        if due is None:
            self._timer.stop()
        else:
            self._timer.start(math.ceil(max(due - self.clock(), 0) * 1000))


@contextmanager
def open_controller(
    folder: DataFolder, table: Grid | None = None, clock: Callable[[], float] = time.perf_counter
) -> Iterator[Controller]:
    """Locks the folder and resumes its show. Raises FolderInUseError or StorageError."""
    with FolderLock(folder), Ledger.open(folder) as ledger:
        controller = Controller(folder, ledger, Settings(folder.settings), table or Grid(), clock)
        try:
            yield controller
        finally:
            controller.close()
