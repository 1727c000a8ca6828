"""The show: every button, key, HTTP call and import is one of its commands.

A command plays its step on a copy and commits that. Only then does the live table change, and
only then does anyone hear of it. One that raises TurtleboxError has changed nothing.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum

from PySide6.QtCore import Qt, QTimer, Signal

from turtlebox.disk import DataFolder
from turtlebox.errors import NotNowError, TurtleboxError
from turtlebox.game.entries import Carry, Draw, Edit, Entry, Hold, Refund, Ship, TopUp, Undo, now
from turtlebox.game.events import Event
from turtlebox.game.grid import EMPTY_TABLE, Grid
from turtlebox.game.order import Order, Status
from turtlebox.game.play import check_packs
from turtlebox.game.rules import Rules
from turtlebox.ledger.lock import FolderLock
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger
from turtlebox.show import till
from turtlebox.show.house import Habits, House
from turtlebox.show.screening import Screening
from turtlebox.show.settings import Settings
from turtlebox.show.task import Progress, Task
from turtlebox.show.till import Request
from turtlebox.text import clean_text, tr

Step = Callable[[Order], list[Event]]


class Pace(StrEnum):
    BY_HAND = "by_hand"
    AUTO = "auto"  # To the end of this order.
    QUEUE = "queue"  # Order after order, unattended.


class Show(Screening):
    recorded = Signal(object, object)  # An OrderRow before (None if new) and after a commit.
    reordered = Signal()  # The queue, or many rows at once, changed: read them again.
    stream_ended = Signal(int)
    troubled = Signal(str)  # Something failed that no caller is waiting for.

    def __init__(
        self,
        folder: DataFolder,
        ledger: Ledger,
        settings: Settings,
        table: Grid,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        super().__init__(ledger, settings, clock)
        self.folder = folder
        self.queue = Queue(ledger)
        self.pace = Pace.BY_HAND
        self._table = table
        self._importing = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        number = ledger.on_stage
        self._bring_on(ledger.order(number) if number else None, entrance=False)
        self._lay_table()

    # Selling

    def buy(self, request: Request) -> OrderRow:
        self._require_ledger()
        (row,) = till.sell(self.ledger, self.settings.get(House), [request])
        self._views.count_purchase()
        self.recorded.emit(None, row)
        self._settle()
        return row

    def buy_all(self, requests: Sequence[Request], links: Mapping[int, Edit] | None = None) -> Task:
        """Start buying all or none, off the GUI thread. The task's result is the list of rows."""
        self._require_ledger()
        house = self.settings.get(House)

        def work(progress: Progress) -> list[OrderRow]:
            with Ledger.open(self.folder) as ledger:
                return till.sell(ledger, house, requests, links, progress)

        task = Task(work)
        for ended in (task.done, task.failed, task.cancelled):
            ended.connect(self._import_ended)
        self._importing = True
        task.start()
        return task

    def cap_warning(self, buyer: str, amount: int) -> str:
        """What to ask the operator before taking `amount` more from a buyer, or ""."""
        house, hidden = self.settings.get(House), self.settings.get(Habits).hide_money
        return till.cap_warning(self.ledger, house, buyer, amount, show_money=not hidden)

    def upcoming_rules(self) -> Rules:
        """The rules of the order that would come on next, else those in force."""
        queue = self.scene.queue
        return self.ledger.rules_of(queue[0].number) if queue else self.settings.get(House).rules

    def top_up(self, number: int, packs: int, amount: int | None = None) -> None:
        if amount is None:
            amount = self.settings.get(House).prices.price(check_packs(packs))
        self._amend([number], TopUp(packs=packs, amount=amount))

    # Keeping the books

    def edit(self, number: int, edit: Edit) -> None:
        self._amend([number], till.clean_edit(edit, self.ledger.rules_of(number)))

    def refund(self, number: int, *, reason: str, amount: int, ships: bool, void: bool) -> None:
        reason = clean_text(reason.strip(), tr("A reason"), 200)
        self._amend([number], Refund(reason=reason, amount=amount, ships=ships, void=void))

    def hold(self, number: int, held: bool = True) -> None:
        """Holding the buyer on stage, before the first pack, sends them back to the queue."""
        self._amend([number], Hold(held=held))

    def ship(self, numbers: Iterable[int], shipped: bool = True) -> None:
        self._amend(numbers, Ship(shipped=shipped))

    def move(self, number: int, place: int) -> None:
        """Make an order the one at `place` in the queue, counted from 0."""
        with self._writing():
            self.queue.move(number, place)
        self._reread()

    def end_stream(self) -> None:
        """Clear the stage, and carry the waiting orders over to the next stream."""
        if self.order and self.order.status is Status.PLAYING:
            raise NotNowError(tr("Finish or void the order on stage first."))
        stream = self.ledger.stream
        with self._writing():
            self.ledger.end_stream(now(), self.settings.get(House).costs)
            self.ledger.put_on_stage(None)
            for number in self.queue.numbers():
                order = self.ledger.order(number)
                order.add(Carry(stream=stream + 1))
                self.ledger.update(order)
        self.pace = Pace.BY_HAND
        self._bring_on(None, entrance=False)
        self._reread()
        self.stream_ended.emit(stream)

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
        self._play(lambda order: order.add(Undo()), from_beat=-1)

    def skip(self) -> None:
        """Unbox all that is left, and cut to the result."""
        if self._require_order().over:
            self._stop_moving()
        else:
            self._simulate(Order.finish, from_beat=-1)

    def next(self) -> None:
        """Bring on the next buyer, or with nobody waiting clear the stage. Opens nothing."""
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
                self.troubled.emit(str(error))
        self._wind()

    def close(self) -> None:
        """Stop all work that could still touch the ledger."""
        self._timer.stop()
        self._forecast.close()
        Task.stop_all()

    # Steps

    def _simulate(self, step: Step, *, from_beat: int | None = None) -> None:
        self._require_simulated()
        self._play(step, from_beat=from_beat)

    def _play(self, step: Step, *, from_beat: int | None = None) -> None:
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
        self._present(order, events, from_beat=from_beat)
        self._publish([(OrderRow.of(before), row)])

    def _amend(self, numbers: Iterable[int], entry: Entry) -> None:
        """Add the same entry to some orders, on stage or not."""
        rows, staged, events = [], None, []
        with self._writing():
            for number in numbers:
                if self.order and self.order.number == number:
                    before = self.order
                    order = staged = before.copy(Grid(self._table.cells))
                    was, events = OrderRow.of(before), order.add(entry)
                else:
                    order = self.ledger.order(number)
                    was = OrderRow.of(order)
                    order.add(entry)
                rows.append((was, self.ledger.update(order)))
            if staged and staged.held:
                self.ledger.put_on_stage(None)
        if staged and staged.held:
            self.pace = self._pace_between_orders()
            self._bring_on(None, entrance=False)
        elif staged:
            cut = staged.void or staged.status is Status.WAITING
            self._present(staged, events, from_beat=0 if cut else None)
        self._publish(rows)

    def _call(self, order: Order | None) -> None:
        """Put a waiting order, or nobody, on stage."""
        with self._writing():
            self.ledger.put_on_stage(order.number if order else None)
        self.pace = self._pace_between_orders()
        self._replay = None
        self._bring_on(order, entrance=True)
        self._publish([])

    def _stop_moving(self) -> None:
        self._replay = None
        self._catch_up()
        self._settle()

    def _publish(self, rows: Sequence[tuple[OrderRow, OrderRow]]) -> None:
        self._lay_table()
        self._scene = None
        # Most commits are one more pack of the same order, which leaves the lists as they are.
        if not rows or any({was.status, row.status} != {Status.PLAYING} for was, row in rows):
            self._views.reread()
        for was, row in rows:
            self.recorded.emit(was, row)
        self._settle()

    def _reread(self) -> None:
        self._lay_table()
        self._views.reread()
        self.reordered.emit()
        self._settle()

    def _import_ended(self) -> None:
        if self.order:  # A link may have given it an entry.
            self._present(self.ledger.order(self.order.number), [], from_beat=None)
        self._importing = False
        self._reread()

    def _lay_table(self) -> None:
        self._table.load(self.order.standing.table if self.order else EMPTY_TABLE)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._require_ledger()
        with self.ledger.transaction():
            yield

    def _require_ledger(self) -> None:
        if self._importing:
            raise NotNowError(tr("An import is being saved. Try again in a moment."))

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
        if pace is Pace.QUEUE and self.settings.get(Habits).real_bags:
            raise NotNowError(tr("Real bags cannot be opened unattended."))
        if not (self.order and self.order.over):
            self._require_simulated()
        self.pace = pace
        self._replay = None
        self._settle()

    def _pace_between_orders(self) -> Pace:
        return Pace.QUEUE if self.pace is Pace.QUEUE else Pace.BY_HAND

    def _auto_due(self) -> float | None:
        """When `_auto_step` next has something to do."""
        if self.pace is Pace.BY_HAND or self._importing or self._due() is not None:
            return None
        if self.pace is Pace.QUEUE and self.order is None and not self._first_waiting(asking=False):
            return None
        if self.pace is Pace.QUEUE and self.order and self.order.over:
            return self._free_at() + self.settings.get(Habits).pause_between_buyers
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
        """After a command: begin its first beat, and tell the listeners."""
        self._advance()
        self._announce()
        self._wind()

    def _wind(self) -> None:
        due = self._due()
        due = self._auto_due() if due is None else due
        if due is None:
            self._timer.stop()
        else:
            self._timer.start(math.ceil(max(due - self.clock(), 0) * 1000))


@contextmanager
def open_show(
    folder: DataFolder, table: Grid | None = None, clock: Callable[[], float] = time.perf_counter
) -> Iterator[Show]:
    """Locks the folder and resumes its show. Raises FolderInUseError or StorageError."""
    with FolderLock(folder), Ledger.open(folder) as ledger:
        show = Show(folder, ledger, Settings(folder.settings), table or Grid(), clock)
        try:
            yield show
        finally:
            show.close()
