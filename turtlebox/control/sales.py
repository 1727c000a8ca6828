"""The commands that sell orders and keep their books, and how any command is committed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from PySide6.QtCore import Signal

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError
from turtlebox.common.progress import Progress
from turtlebox.common.settings import Settings
from turtlebox.common.text import clean_text, tr
from turtlebox.control import purchases
from turtlebox.control.playback import Screening
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.task import Task
from turtlebox.game.entries import Carry, Edit, Entry, Hold, Refund, Ship, TopUp, now
from turtlebox.game.grid import EMPTY_TABLE, Grid
from turtlebox.game.order import Status
from turtlebox.game.play import check_packs
from turtlebox.game.rules import Rules
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger


class Desk(Screening):
    """The part of `Controller` that does not play."""

    recorded = Signal(object, object)  # An OrderRow before (None if new) and after a commit.
    reordered = Signal()  # The queue, or many rows at once, changed: read them again.
    stream_ended = Signal(int)
    error_reported = Signal(str)  # Something failed that no caller is waiting for.

    def __init__(
        self,
        folder: DataFolder,
        ledger: Ledger,
        settings: Settings,
        table: Grid,
        clock: Callable[[], float],
    ) -> None:
        super().__init__(ledger, settings, clock)
        self.folder = folder
        self.queue = Queue(ledger)
        self._table = table
        self._importing = False
        number = ledger.on_stage
        self._bring_on(ledger.order(number) if number else None, entrance=False)
        self._lay_table()

    # Selling

    def buy(self, request: PurchaseRequest) -> OrderRow:
        return self.buy_together([request])[0]

    def buy_together(self, requests: Sequence[PurchaseRequest]) -> list[OrderRow]:
        """A few purchases in one commit: all of them, or none."""
        self._require_ledger()
        rows = purchases.sell(self.ledger, self.settings.get(SalesSettings), requests)
        self._views.count_purchases(len(rows))
        for row in rows:
            self.recorded.emit(None, row)
        self._settle()
        return rows

    def buy_all(
        self, requests: Sequence[PurchaseRequest], links: Mapping[int, Edit] | None = None
    ) -> Task:
        """Start buying all or none, off the GUI thread. The task's result is the list of rows."""
        self._require_ledger()
        sales_settings = self.settings.get(SalesSettings)

        def work(progress: Progress) -> list[OrderRow]:
            with Ledger.open(self.folder) as ledger:
                return purchases.sell(ledger, sales_settings, requests, links, progress)

        task = Task(work)
        for ended in (task.done, task.failed, task.cancelled):
            ended.connect(self._import_ended)
        self._importing = True
        task.start()
        return task

    def cap_warning(self, buyer: str, amount: int) -> str:
        """What to ask the operator before taking `amount` more from a buyer, or ""."""
        sales_settings, hidden = (
            self.settings.get(SalesSettings),
            self.settings.get(Preferences).hide_money,
        )
        return purchases.cap_warning(
            self.ledger, sales_settings, buyer, amount, show_money=not hidden
        )

    def upcoming_rules(self) -> Rules:
        """The rules of the order that would come on next, else those in force."""
        return (
            self.ledger.rules_of(self.next_up)
            if self.next_up
            else self.settings.get(SalesSettings).rules
        )

    def top_up(self, number: int, packs: int, amount: int | None = None) -> None:
        if amount is None:
            amount = self.settings.get(SalesSettings).prices.price(check_packs(packs))
        self._amend([number], TopUp(packs=packs, amount=amount))

    # Keeping the books

    def edit(self, number: int, edit: Edit) -> None:
        self._amend([number], purchases.clean_edit(edit, self.ledger.rules_of(number)))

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
            self.ledger.end_stream(now(), self.settings.get(SalesSettings).costs)
            self.ledger.put_on_stage(None)
            for number in self.queue.numbers():
                order = self.ledger.order(number)
                order.add(Carry(stream=stream + 1))
                self.ledger.update(order)
        self._bring_on(None, entrance=False)
        self._reread()
        self.stream_ended.emit(stream)

    # Committing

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
            self._bring_on(None, entrance=False)
        elif staged:
            cut = staged.void or staged.status is Status.WAITING
            self._present(staged, events, from_transition=0 if cut else None)
        self._publish(rows)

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
            self._present(self.ledger.order(self.order.number), [], from_transition=None)
        self._importing = False
        self._reread()

    def _lay_table(self) -> None:
        self._table.load(self.order.state.table if self.order else EMPTY_TABLE)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._require_ledger()
        with self.ledger.transaction():
            yield

    def _require_ledger(self) -> None:
        if self._importing:
            raise NotNowError(tr("An import is being saved. Try again in a moment."))
