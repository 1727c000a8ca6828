"""The ledger table's rows: which orders, in what sequence, kept up to date one at a time."""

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
_MAX_READ = 500


class Listed(NamedTuple):
    row: OrderRow
    lucky: Colour | None


class _ShownRow(NamedTuple):
    """The order on stage, while the ledger is ahead of the picture."""

    stored: OrderRow
    shown: OrderRow


class Listing(QAbstractTableModel):
    """Holds only sort keys, a page more as the view scrolls, and reads a row when it is painted.

    The order on stage is filtered, sorted and counted as it has been shown, not as it is stored.
    """

    totals_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.wanted = Filter()
        self.sorting = Sort()
        self._keys: list[Key] = []
        self._edge: Key | None = None  # The last key read, or None if there are no more.
        self._shown_row: _ShownRow | None = None
        self._read: dict[int, Listed | None] = {}
        self._tally = RunningTotals(controller, self)
        self._tally.counted.connect(self.totals_changed)
        self._reload()
        controller.writer.recorded.connect(self._recorded)
        controller.playback.changed.connect(self._unveil)
        controller.writer.reordered.connect(self._reordered)

    @property
    def totals(self) -> Totals | None:
        """None for the moment that it takes to add up a search of a large ledger."""
        return self._tally.totals(self._shown_row)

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
        if number not in self._read:
            if len(self._read) >= _MAX_READ:
                self._read.clear()
            self._read[number] = self._read_row(number)
        found = self._read[number]
        if found and self._shown_row and self._shown_row.shown.number == number:
            return found._replace(row=self._shown_row.shown)
        return found

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._keys)

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return not parent.isValid() and self._edge is not None

    def fetchMore(self, parent: Index = ROOT) -> None:
        if self.canFetchMore(parent) and (keys := self._next_page(self._edge)):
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
            row = self.controller.ledger.row(number)
            rules = self.controller.ledger.rules_of(number)
            return Listed(row, rules.colour(row.lucky) if row.lucky else None)
        return None

    def _reordered(self) -> None:
        self._read.clear()
        self._reload(through=self._keys[-1] if self._keys else None)

    def _reload(self, *, recount: bool = True, through: Key | None = None) -> None:
        self.beginResetModel()
        self._keys, self._edge, self._shown_row = [], None, None
        if self.controller.playback.committed_order:
            stored = OrderRow.of(self.controller.playback.committed_order)
            self._shown_row = _ShownRow(stored, self.controller.playback.as_shown(stored))
        if through:
            with self._reporting():
                keys = find_keys(self.controller.ledger, self.wanted, self.sorting, through=through)
                self._keys = self._as_shown(keys, None, through)
        self._keys += self._next_page(through)
        self.endResetModel()
        if recount:
            self._tally.count(self.wanted)
        self.totals_changed.emit()

    def _next_page(self, after: Key | None) -> list[Key]:
        self._edge = None
        with self._reporting():
            keys = find_keys(
                self.controller.ledger, self.wanted, self.sorting, after=after, limit=PAGE
            )
            self._edge = keys[-1] if len(keys) == PAGE else None
            return self._as_shown(keys, after, self._edge)
        return []

    def _as_shown(self, keys: list[Key], after: Key | None, through: Key | None) -> list[Key]:
        """A stretch of stored keys, with the order on stage where the picture puts it."""
        if not self._shown_row:
            return keys
        keys = [key for key in keys if key[1] != self._shown_row.shown.number]
        key = self._key(self._shown_row.shown, through)
        if key and (after is None or self.sorting.precedes(after, key)):
            keys.insert(self._place(keys, key), key)
        return keys

    # Following the show

    def _recorded(self, was: OrderRow | None, row: OrderRow) -> None:
        self._tally.change(was, row)
        shown = self.controller.playback.as_shown(row)
        if self._shown_row and self._shown_row.stored.number == row.number:
            was = self._shown_row.shown
            self._shown_row = _ShownRow(row, shown)
        elif shown != row:
            self._unveil()
            self._shown_row = _ShownRow(row, shown)
        self._read.pop(row.number, None)
        self._change(was, shown)

    def _unveil(self) -> None:
        if self._shown_row:
            stored, was = self._shown_row
            shown = self.controller.playback.as_shown(stored)
            self._shown_row = _ShownRow(stored, shown) if shown != stored else None
            self._change(was, shown)

    def _change(self, was: OrderRow | None, row: OrderRow) -> None:
        if was == row:
            return
        self._move(self._key(was, self._edge), self._key(row, self._edge))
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

    def _key(self, row: OrderRow | None, edge: Key | None) -> Key | None:
        """None for a row that is not wanted, or is past `edge` and so comes with a later page."""
        if row is None or not self.wanted.matches(self.controller.ledger, row):
            return None
        key = self.sorting.key(row)
        return None if edge and self.sorting.precedes(edge, key) else key

    def _place(self, keys: list[Key], key: Key) -> int:
        return bisect_left(keys, True, key=lambda other: not self.sorting.precedes(other, key))
