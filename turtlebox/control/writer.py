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

_MAX_REPLAYED = 1_500  # Entries replayed on the GUI thread in one command.
_ORDER_COST = 10  # Loading and storing an order takes as long as replaying this many entries.


class LedgerWriter(QObject):
    recorded = Signal(object, object)  # An OrderRow before (None if new) and after a commit.
    orders_reset = Signal()  # The queue or many rows changed: read them again.

    def __init__(self, folder: DataFolder, ledger: Ledger, playback: Playback, table: Grid) -> None:
        super().__init__()
        self.ledger = ledger
        self.busy = False  # A background task is writing.
        self._folder = folder
        self._playback = playback
        self._table = table
        self._message_ids: Sequence[str] = ()
        number = ledger.on_stage
        playback.set_order(ledger.order(number) if number else None)
        self._load_table()

    def require_idle(self) -> None:
        if self.busy:
            raise NotNowError(tr("An import or other large change is being saved. Try again soon."))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.require_idle()
        with self.ledger.transaction():
            yield
            if self._message_ids:
                self.ledger.remember_messages(self._message_ids)

    @contextmanager
    def for_messages(self, ids: Sequence[str]) -> Iterator[None]:
        """A command given inside stores these chat messages' ids in its own commit."""
        self._message_ids = ids
        try:
            yield
        finally:
            self._message_ids = ()

    def working_copy(self, order: Order) -> Order:
        """A copy of the order on stage, which plays on a copy of the live table."""
        return order.copy(Grid(self._table.cells))

    def append(self, numbers: Iterable[int], entry: Entry) -> None:
        """Add the same entry to some orders, on stage or not."""
        self.append_each((number, entry) for number in numbers)

    def append_each(self, entries: Iterable[tuple[int, Entry]], *, leave: bool = False) -> None:
        """The order on stage leaves it if it is now held, or with `leave`."""
        rows, updated, events = [], None, []
        on_stage = self._playback.committed_order
        with self.transaction():
            for number, entry in entries:
                if on_stage and on_stage.number == number:
                    order = updated = self.working_copy(on_stage)
                    was, events = OrderRow.of(on_stage), order.add(entry)
                else:
                    order = self.ledger.order(number)
                    was = OrderRow.of(order)
                    order.add(entry)
                rows.append((was, self.ledger.update(order)))
            if leave := bool(updated and (leave or updated.held)):
                self.ledger.put_on_stage(None)
        if leave:
            self._playback.set_order(None)
        elif updated:
            self._playback.present(updated, events, jump=updated.void or not updated.begun)
        self.publish(rows)

    def is_large(self, numbers: Sequence[int]) -> bool:
        """Whether changing all these orders would hold up the stage."""
        cost = _ORDER_COST * len(numbers)
        return len(numbers) > 1 and (
            cost > _MAX_REPLAYED or cost + self.ledger.count_entries(numbers) > _MAX_REPLAYED
        )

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
        if not rows or not all(_is_one_more_pack(was, row) for was, row in rows):
            self._playback.invalidate_lists()
        for was, row in rows:
            self._playback.note_commit(was, row)
            self.recorded.emit(was, row)
        self._playback.refresh()

    def publish_new(self, rows: Sequence[OrderRow]) -> None:
        self._playback.scenes.note_purchases(rows)
        for row in rows:
            self._playback.note_commit(None, row)
            self.recorded.emit(None, row)
        self._playback.refresh()

    def publish_all(self) -> None:
        """Announce that any order, or the queue's sequence, may have changed."""
        self._load_table()
        self._playback.invalidate_lists()
        self.orders_reset.emit()
        self._playback.refresh()

    def _background_write_ended(self) -> None:
        try:
            if order := self._playback.committed_order:  # The task may have given it an entry.
                self._playback.present(self.ledger.order(order.number), [])
        finally:
            self.busy = False
        self.publish_all()

    def _load_table(self) -> None:
        order = self._playback.committed_order
        self._table.load(order.state.table if order else EMPTY_TABLE)


def _is_one_more_pack(was: OrderRow, row: OrderRow) -> bool:
    """Most commits are, and they leave the queue and the best hauls as they are."""
    return was.status is row.status is Status.PLAYING and row.opened > was.opened
