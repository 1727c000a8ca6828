"""The 3x3 table. Cells are numbered 0 to 8, row by row, and hold colour ids."""

from collections.abc import Iterable
from typing import ClassVar

CELLS = 9
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

Cells = tuple[int, ...]
Table = tuple[str | None, ...]

EMPTY_TABLE: Table = (None,) * CELLS


class Grid:
    """A table and its operations. The `find_` methods change nothing, and give () for no match."""

    def __init__(self, cells: Iterable[str | None] = EMPTY_TABLE) -> None:
        self.load(cells)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._cells})"

    @property
    def cells(self) -> Table:
        """A snapshot of the nine cells, with None for an empty one."""
        return tuple(self._cells)

    def load(self, cells: Iterable[str | None]) -> None:
        """Set all the cells. Raises ValueError unless there are nine."""
        loaded = list(cells)
        if len(loaded) != CELLS:
            raise ValueError(f"a table has {CELLS} cells, not {len(loaded)}")
        self._cells = loaded

    def dispatch(self, colour: str) -> int:
        """Put a turtle on the lowest empty cell, and return that. Raises ValueError if full."""
        if None not in self._cells:
            raise ValueError("the table is full")
        cell = self._cells.index(None)
        self._cells[cell] = colour
        return cell

    def clear_cell(self, cell: int) -> None:
        """Empty one cell. Raises IndexError outside 0 to 8."""
        if not 0 <= cell < CELLS:
            raise IndexError(f"there is no cell {cell}")
        self._cells[cell] = None

    def clear_cells(self, cells: Iterable[int]) -> None:
        for cell in cells:
            self.clear_cell(cell)

    def clear_all(self) -> None:
        self.load(EMPTY_TABLE)

    def count_empty(self) -> int:
        return self._cells.count(None)

    def is_empty(self) -> bool:
        return self.count_empty() == CELLS

    def find_colour(self, colour: str | None) -> Cells:
        """The cells with a turtle of `colour`: the lucky-colour check."""
        return tuple(
            cell for cell, held in enumerate(self._cells) if held is not None and held == colour
        )

    def find_pair(self) -> Cells:
        """The first turtle that has an earlier one of its colour, with that one."""
        for cell, colour in enumerate(self._cells):
            if colour is not None and (earlier := self._cells.index(colour)) < cell:
                return earlier, cell
        return ()

    def find_lines(self) -> tuple[Cells, ...]:
        """Every three of a colour in a line: rows, then columns, then diagonals."""
        held = self._cells
        return tuple(
            (a, b, c) for a, b, c in LINES if held[a] is not None and held[a] == held[b] == held[c]
        )

    def find_line(self) -> Cells:
        """The first of `find_lines`."""
        return next(iter(self.find_lines()), ())

    def find_family(self) -> Cells:
        """All nine cells, if they hold nine colours."""
        return tuple(range(CELLS)) if len(set(self._cells) - {None}) == CELLS else ()


class GridHandler(Grid):
    """The live table, which holds the order on stage. Replays and checks use a plain `Grid`."""

    _instance: ClassVar["GridHandler | None"] = None

    def __init__(self) -> None:
        if GridHandler._instance is not None:
            raise TypeError("there is one live table: use GridHandler.instance()")
        super().__init__()
        GridHandler._instance = self

    @classmethod
    def instance(cls) -> "GridHandler":
        """The process's one live table."""
        return GridHandler._instance or cls()
