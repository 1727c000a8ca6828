"""The totals under the ledger table."""

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.errors import TurtleboxError
from turtlebox.control.controller import Controller
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter
from turtlebox.ledger.totals import Totals, add_range, all_totals

# Orders added up between two turns of the event loop, so that a search never waits for its sums.
BATCH_SIZE = 1_000


class RunningTotals(QObject):
    """Adds up the matching orders, and then follows each change."""

    counted = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._wanted = Filter()
        self._totals = Totals()
        self._reached: int | None = 0  # The last number counted, or None once all are.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._count_batch)

    def count(self, wanted: Filter) -> None:
        self._wanted, self._totals, self._reached = wanted, Totals(), 0
        self._count_batch()

    def change(self, was: OrderRow | None, row: OrderRow) -> None:
        if self._reached is None or row.number <= self._reached:
            for each, times in ((was, -1), (row, 1)):
                if each and self._wanted.matches(self._controller.shown_ledger, each):
                    self._totals.add(each, times)

    @property
    def totals(self) -> Totals | None:
        """None while counting."""
        return self._totals if self._reached is None else None

    def _count_batch(self) -> None:
        ledger, start = self._controller.shown_ledger, self._reached
        if start is None:
            return
        try:
            if self._wanted == Filter():
                self._totals = all_totals(ledger)
            else:
                add_range(self._totals, ledger, self._wanted, start + 1, start + BATCH_SIZE)
                if start + BATCH_SIZE < ledger.last_number:
                    self._reached = start + BATCH_SIZE
                    self._timer.start()
                    return
        except TurtleboxError as error:
            self._controller.error_reported.emit(str(error))
            return
        self._reached = None
        self.counted.emit()
