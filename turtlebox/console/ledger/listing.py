"""The rows of a table of orders: which orders, in what order, and their totals."""

from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, Signal

from turtlebox.common.errors import TurtleboxError
from turtlebox.console.widgets.table import ROOT, Index
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.live_query import LiveQuery
from turtlebox.game.colours import Colour
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter, Sort, find_numbers
from turtlebox.ledger.totals import Totals, totals_of

PAGE = 200
_MAX_CACHED = 500


class Listed(NamedTuple):
    row: OrderRow
    wishes: tuple[Colour, ...]


class Listing(QAbstractTableModel):
    """Lists a page more each time the view scrolls to its end, and reads a row when painted."""

    totals_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.wanted = Filter()
        self.sorting = Sort()
        self.answered = (self.wanted, self.sorting)  # What the rows are the answer to.
        self.totals: Totals | None = None  # None until they are added up.
        self._numbers: list[int] = []
        self._limit = PAGE
        self._cache: dict[int, Listed | None] = {}
        self._finding = LiveQuery(controller, self, self._show_numbers, interval_ms=200)
        self._adding = LiveQuery(controller, self, self._show_totals)
        for query in (self._finding, self._adding):
            query.failed.connect(controller.error_reported)
        controller.changed.connect(self._follow)
        self.filter(self.wanted)

    def filter(self, wanted: Filter) -> None:
        self.wanted = wanted
        self._find(PAGE)
        self._show_totals(None)
        self._adding.watch(lambda ledger, _: totals_of(ledger, wanted))

    def sort_by(self, sorting: Sort) -> None:
        self.sorting = sorting
        self._find(PAGE)

    def number_at(self, place: int) -> int:
        return self._numbers[place]

    def place_of(self, number: int | None) -> int | None:
        """Among the rows that are loaded."""
        return self._numbers.index(number) if number in self._numbers else None

    def listed(self, number: int) -> Listed | None:
        """An order as it has been shown, or None if it cannot be read."""
        if number not in self._cache:
            if len(self._cache) >= _MAX_CACHED:
                self._cache.clear()
            self._cache[number] = self._read_row(number)
        return self._cache[number]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._numbers)

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return not (parent.isValid() or self._finding.busy) and len(self._numbers) == self._limit

    def fetchMore(self, parent: Index = ROOT) -> None:
        self._find(self._limit + PAGE)

    def _find(self, limit: int) -> None:
        wanted, sorting, self._limit = self.wanted, self.sorting, limit
        self._finding.watch(lambda ledger, _: find_numbers(ledger, wanted, sorting, limit))

    def _read_row(self, number: int) -> Listed | None:
        ledger = self.controller.shown_ledger
        try:
            row = ledger.row(number)
            return Listed(row, tuple(map(ledger.rules_of(number).colour, row.wishes)))
        except TurtleboxError as error:
            self.controller.error_reported.emit(str(error))
            return None

    def _follow(self, change: Change) -> None:
        if not (change.many or change.rows):
            return
        self._cache = {n: each for n, each in self._cache.items() if not change.touches(n)}
        if self._numbers:
            last = self.index(len(self._numbers) - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)

    def _show_numbers(self, numbers: list[int]) -> None:
        if (numbers, (self.wanted, self.sorting)) != (self._numbers, self.answered):
            self.beginResetModel()
            self._numbers, self.answered = numbers, (self.wanted, self.sorting)
            self.endResetModel()

    def _show_totals(self, totals: Totals | None) -> None:
        self.totals = totals
        self.totals_changed.emit()
