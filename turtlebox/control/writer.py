"""Commits a command to the ledger, and only then updates the live table and the listeners."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.control.playback import Playback
from turtlebox.control.task import Task
from turtlebox.game.entries import Entry
from turtlebox.game.grid import EMPTY_TABLE, Grid
from turtlebox.game.order import Order, Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger


class LedgerWriter(QObject):
    recorded = Signal(object, object)  # An OrderRow before (None if new) and after a commit.
    reordered = Signal()  # The queue or many rows changed: read them again.

    def __init__(self, folder: DataFolder, ledger: Ledger, playback: Playback, table: Grid) -> None:
        super().__init__()
        self.ledger = ledger
        self.busy = False  # A background task is writing.
        self._folder = folder
        self._playback = playback
        self._table = table
        number = ledger.on_stage
        playback.set_order(ledger.order(number) if number else None)
        self._load_table()

    def require_idle(self) -> None:
        if self.busy:
            raise NotNowError(tr("An import is being saved. Try again in a moment."))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.require_idle()
        with self.ledger.transaction():
            yield

    def working_copy(self, order: Order) -> Order:
        """A copy of the order on stage, which plays on a copy of the live table."""
        return order.copy(Grid(self._table.cells))

    def append(self, numbers: Iterable[int], entry: Entry) -> None:
        """Add the same entry to some orders, on stage or not."""
        rows, updated, events = [], None, []
        on_stage = self._playback.committed_order
        with self.transaction():
            for number in numbers:
                if on_stage and on_stage.number == number:
                    order = updated = self.working_copy(on_stage)
                    was, events = OrderRow.of(on_stage), order.add(entry)
                else:
                    order = self.ledger.order(number)
                    was = OrderRow.of(order)
                    order.add(entry)
                rows.append((was, self.ledger.update(order)))
            if updated and updated.held:
                self.ledger.put_on_stage(None)
        if updated and updated.held:
            self._playback.set_order(None)
        elif updated:
            cut = updated.void or updated.status is Status.WAITING
            self._playback.present(updated, events, from_transition=0 if cut else None)
        self.publish(rows)

    def write_in_background(self, write: Callable[[Ledger, Progress], object]) -> Task:
        """Start `write` on a connection of its own. Other writes are refused until it ends."""
        self.require_idle()

        def work(progress: Progress) -> object:
            with Ledger.open(self._folder) as ledger:
                return write(ledger, progress)

        task = Task(work)
        for ended in (task.done, task.failed, task.cancelled):
            ended.connect(self._background_write_ended)
        self.busy = True
        task.start()
        return task

    # After a commit

    def publish(self, rows: Sequence[tuple[OrderRow, OrderRow]]) -> None:
        """Announce changed orders, each as it was and as it is."""
        self._load_table()
        # Most commits are one more pack of the same order, which leaves the lists as they are.
        if not rows or any({was.status, row.status} != {Status.PLAYING} for was, row in rows):
            self._playback.reload_lists()
        for was, row in rows:
            self._playback.note_commit(was, row)
            self.recorded.emit(was, row)
        self._playback.refresh()

    def publish_new(self, rows: Sequence[OrderRow]) -> None:
        self._playback.count_purchases(len(rows))
        for row in rows:
            self._playback.note_commit(None, row)
            self.recorded.emit(None, row)
        self._playback.refresh()

    def publish_all(self) -> None:
        """Announce that any order, or the queue's sequence, may have changed."""
        self._load_table()
        self._playback.reload_lists()
        self.reordered.emit()
        self._playback.refresh()

    def _background_write_ended(self) -> None:
        if order := self._playback.committed_order:  # The task may have given it an entry.
            self._playback.present(self.ledger.order(order.number), [])
        self.busy = False
        self.publish_all()

    def _load_table(self) -> None:
        order = self._playback.committed_order
        self._table.load(order.state.table if order else EMPTY_TABLE)
