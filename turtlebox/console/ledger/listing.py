"""The ledger table's rows: which orders, in what order, updated row by row."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, Signal

from turtlebox.common.errors import TurtleboxError
from turtlebox.console.ledger.totals import RunningTotals
from turtlebox.console.widgets.table import ROOT, Index
from turtlebox.control.controller import Controller
from turtlebox.game.colours import Colour
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter, Key, Sort, find_keys
from turtlebox.ledger.totals import Totals

PAGE = 200
_MAX_CACHED = 500
_MAX_NEW_ROWS = 1_000


class Listed(NamedTuple):
    row: OrderRow
    wishes: tuple[Colour, ...]


class Listing(QAbstractTableModel):
    """Loads sort keys a page at a time as the view scrolls, and reads a row when it is painted."""

    totals_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._ledger = controller.shown_ledger
        self.wanted = Filter()
        self.sorting = Sort()
        self._keys: list[Key] = []
        self._page_end: Key | None = None  # The last key read, or None if there are no more.
        self._cache: dict[int, Listed | None] = {}
        self._totals = RunningTotals(controller, self)
        self._totals.counted.connect(self.totals_changed)
        self._reload()
        controller.playback.row_changed.connect(self._row_changed)
        controller.writer.orders_reset.connect(self._orders_reset)

    @property
    def totals(self) -> Totals | None:
        """None while a search of a large ledger is being added up."""
        return self._totals.totals

    def filter(self, wanted: Filter) -> None:
        if wanted != self.wanted:
            self.wanted = wanted
            self._reload()

    def sort_by(self, sorting: Sort) -> None:
        if sorting != self.sorting:
            self.sorting = sorting
            self._reload(recount=False)

    def number_at(self, place: int) -> int:
        return self._keys[place][1]

    def place_of(self, number: int | None) -> int | None:
        """Among the rows that are loaded."""
        return next((place for place, key in enumerate(self._keys) if key[1] == number), None)

    def listed(self, number: int) -> Listed | None:
        """An order as it has been shown, or None if it cannot be read."""
        if number not in self._cache:
            if len(self._cache) >= _MAX_CACHED:
                self._cache.clear()
            self._cache[number] = self._read_row(number)
        return self._cache[number]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._keys)

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return not parent.isValid() and self._page_end is not None

    def fetchMore(self, parent: Index = ROOT) -> None:
        if self.canFetchMore(parent) and (keys := self._next_page(self._page_end)):
            self.beginInsertRows(ROOT, len(self._keys), len(self._keys) + len(keys) - 1)
            self._keys += keys
            self.endInsertRows()

    # Reading

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except TurtleboxError as error:
            self.controller.error_reported.emit(str(error))

    def _read_row(self, number: int) -> Listed | None:
        with self._reporting():
            row = self._ledger.row(number)
            rules = self._ledger.rules_of(number)
            return Listed(row, tuple(map(rules.colour, row.wishes)))
        return None

    def _orders_reset(self) -> None:
        self._cache.clear()
        self._reload(through=self._keys[-1] if self._keys else None)

    def _reload(self, *, recount: bool = True, through: Key | None = None) -> None:
        self.beginResetModel()
        # Rows that have come in above are loaded too, so that the view keeps its place.
        limit, self._keys = len(self._keys) + _MAX_NEW_ROWS, []
        if through:
            with self._reporting():
                self._keys = find_keys(
                    self._ledger, self.wanted, self.sorting, through=through, limit=limit
                )
        if len(self._keys) == limit:
            del self._keys[PAGE:]
        self._keys += self._next_page(self._keys[-1] if self._keys else None)
        self.endResetModel()
        if recount:
            self._totals.count(self.wanted)
        self.totals_changed.emit()

    def _next_page(self, after: Key | None) -> list[Key]:
        self._page_end = None
        with self._reporting():
            keys = find_keys(self._ledger, self.wanted, self.sorting, after=after, limit=PAGE)
            self._page_end = keys[-1] if len(keys) == PAGE else None
            return keys
        return []

    # Following changes

    def _row_changed(self, was: OrderRow | None, row: OrderRow) -> None:
        self._totals.change(was, row)
        self._cache.pop(row.number, None)
        self._move(self._key(was), self._key(row))
        self.totals_changed.emit()

    def _move(self, old: Key | None, new: Key | None) -> None:
        keys = self._keys
        start = self._place(keys, old) if old else 0
        if keys[start : start + 1] != [old]:
            old = None
        end = self._place(keys, new) if new else 0
        if old and new:
            moves = end not in (start, start + 1)
            if moves:
                self.beginMoveRows(ROOT, start, start, ROOT, end)
            del keys[start]
            end -= end > start
            keys.insert(end, new)
            if moves:
                self.endMoveRows()
            self.dataChanged.emit(self.index(end, 0), self.index(end, self.columnCount() - 1))
        elif old:
            self.beginRemoveRows(ROOT, start, start)
            del keys[start]
            self.endRemoveRows()
        elif new:
            self.beginInsertRows(ROOT, end, end)
            keys.insert(end, new)
            self.endInsertRows()

    def _key(self, row: OrderRow | None) -> Key | None:
        """None for a row that is filtered out, or comes with a later page."""
        if row is None or not self.wanted.matches(self._ledger, row):
            return None
        key = self.sorting.key(row)
        return None if self._page_end and self.sorting.precedes(self._page_end, key) else key

    def _place(self, keys: list[Key], key: Key) -> int:
        return bisect_left(keys, True, key=lambda other: not self.sorting.precedes(other, key))
