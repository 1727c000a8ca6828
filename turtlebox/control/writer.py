"""Owns the order on stage. It commits each command, and only then tells playback."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Signal

from turtlebox.common.errors import NotNowError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.control.playback import Playback
from turtlebox.control.task_runner import Task
from turtlebox.game.entries import Entry
from turtlebox.game.events import Event
from turtlebox.game.grid import EMPTY_TABLE, Grid
from turtlebox.game.order import Order
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

Step = Callable[[Order], list[Event]]
P = ParamSpec("P")
T = TypeVar("T")


class LedgerWriter(QObject):
    """Each step of the order on stage is played on `table`, which is first loaded from `order`.

    So nothing that is done to the table from outside can reach the ledger.
    """

    failed = Signal(str)  # A command in the background was refused.

    def __init__(self, ledger: Ledger, queue: Queue, playback: Playback, table: Grid) -> None:
        super().__init__()
        self.ledger = ledger
        self.queue = queue
        self.busy = False  # A background task is writing.
        self._playback = playback
        self._table = table
        self._message_ids: Sequence[str] = ()
        self._stream = ledger.stream
        number = ledger.on_stage
        # The order on stage as it is stored. It may hold turtles that are not shown yet.
        self.order = ledger.order(number) if number else None
        self._load_table()
        playback.set_order(self.order)

    def require_idle(self) -> None:
        if self.busy:
            raise NotNowError(tr("An import or other large change is being saved. Try again soon."))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.require_idle()
        try:
            with self.ledger.transaction():
                yield
                if self._message_ids:
                    self.ledger.remember_messages(self._message_ids)
        except BaseException:
            self._load_table()
            raise

    @contextmanager
    def for_messages(self, ids: Sequence[str]) -> Iterator[None]:
        """A command given inside stores these chat messages' ids in its own commit."""
        self._message_ids = ids
        try:
            yield
        finally:
            self._message_ids = ()

    def play(self, before: Order, step: Step, *, jump: bool, fanned: bool) -> None:
        """Play a step of the order on stage, or of one that comes on to an empty stage with it."""
        with self.transaction():
            order = before.copy(self._table)
            events = step(order)
            self.ledger.start_stream(order.entries[-1].at)
            self.ledger.put_on_stage(order.number)
            self.ledger.update(order)
        self._playback.drop_replay()
        if self.order is None:
            self._replace_order(before)
        self.order = order
        self._playback.present(order, events, jump=jump, fanned=fanned)
        self._playback.change.committed.append(order.number)
        self.publish([])

    def put_on_stage(self, order: Order | None) -> None:
        """Store any entries that `order` has gained, and show its entrance."""
        with self.transaction():
            rows = []
            if order and len(order.entries) > self.ledger.count_entries([order.number]):
                rows.append((self.ledger.row(order.number), self.ledger.update(order)))
            self._store_on_stage(order)
        self._playback.drop_replay()
        self._playback.note_commits(rows)
        self._replace_order(order)
        self._playback.show_entrance()
        self.publish([])

    def append(self, entries: Iterable[tuple[int, Entry]], *, leave: bool = False) -> None:
        """Add each entry to its order. The order on stage leaves it if held, or with `leave`."""
        rows, updated, events = [], None, list[Event]()
        with self.transaction():
            for number, entry in entries:
                if self.order and self.order.number == number:
                    order = updated = (updated or self.order).copy(self._table)
                    was = OrderRow.of(order)
                    events += order.add(entry)
                else:
                    order = self.ledger.order(number)
                    was = OrderRow.of(order)
                    order.add(entry)
                rows.append((was, self.ledger.update(order)))
            if leave := bool(updated and (leave or updated.held)):
                self._store_on_stage(None)
        if leave:
            self._replace_order(None)
        elif updated:
            self.order = updated
            self._playback.present(updated, events, jump=updated.void or not updated.begun)
        self.publish(rows)

    def commit(
        self, write: Callable[Concatenate[Ledger, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Any other change, in one transaction. Listeners then read their records again."""
        with self.transaction():
            result = write(self.ledger, *args, **kwargs)
        self._publish_all()
        return result

    def command(self, write: Callable[Concatenate[Ledger, P], T]) -> Callable[P, T]:
        """`write` as a command, which commits it."""
        return lambda *args, **kwargs: self.commit(write, *args, **kwargs)

    def commit_todo(self, write: Callable[[Ledger], object]) -> None:
        """As `commit`, for a change to the questions in To do alone."""
        with self.transaction():
            write(self.ledger)
        self._playback.change.todo = True
        self.publish([])

    def commit_large(
        self, write: Callable[[Ledger, Progress], object], *, in_background: bool
    ) -> Task | None:
        """As `commit`, for a change that may be large enough to hold up the stage."""
        if not in_background:
            self.commit(write, no_progress)
            return None
        task = self.write_in_background(write)
        task.failed.connect(self.failed)
        return task

    def write_in_background(self, write: Callable[[Ledger, Progress], object]) -> Task:
        """Start `write` on a connection of its own. Other writes are refused until it ends."""
        self.require_idle()
        self.ledger.require_in_place()

        def work(progress: Progress) -> object:
            with Ledger.open(self.ledger.folder) as ledger, ledger.transaction():
                return write(ledger, progress)

        task = Task(work)
        for ended in (task.done, task.failed, task.cancelled):
            ended.connect(self._publish_all)
        self.busy = True
        task.start()
        return task

    # After a commit

    def publish(self, rows: Sequence[tuple[OrderRow | None, OrderRow]]) -> None:
        """Announce changed orders, each as it was, or None if it is new, and as it is."""
        self._load_table()
        self._playback.note_commits(rows)
        self._playback.refresh()

    def _publish_all(self) -> None:
        """Announce that any record, the queue or the order on stage may have changed."""
        self.busy = False
        order, change = self.order, self._playback.change
        if order and self.ledger.on_stage is None:
            self._replace_order(None)
        elif order and len(order.entries) < self.ledger.count_entries([order.number]):
            self.order = order = self.ledger.order(order.number)
            self._playback.present(order, [], jump=order.void or not order.begun)
        if self._stream != self.ledger.stream:
            change.stream_ended, self._stream = self._stream, self.ledger.stream
        change.many = change.queue = True
        self.publish([])

    def _store_on_stage(self, order: Order | None) -> None:
        self.ledger.put_on_stage(order.number if order else None)
        self.queue.keep_continuations_behind()  # The last order may have gone back into it.

    def _replace_order(self, order: Order | None) -> None:
        self.order = order
        self._playback.set_order(order)

    def _load_table(self) -> None:
        self._table.load(self.order.state.table if self.order else EMPTY_TABLE)
