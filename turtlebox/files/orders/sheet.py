"""What the reader of each file format gives: rows of text, and the marks on them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from turtlebox.common.progress import Progress
from turtlebox.files.orders import limits

# Each row that is not empty, with its number as a spreadsheet shows it.
Rows = Iterator[tuple[int, list[str]]]
# Added to a row's number for each table to the left of its own, so that every row has its own.
BESIDE = 10_000_000


class Marks(Struct, gc=False):
    """What a spreadsheet shows of a row, beside its values. The dicts go by column."""

    hidden: bool = False
    struck: bool = False
    comment: str = ""
    errors: dict[int, str] = {}
    currencies: dict[int, str] = {}  # Those that the cells' number formats name.
    heights: dict[int, int] = {}  # Of the merged cells that begin here.
    merged: dict[int, str] = {}  # The text of those that began above.


SheetMarks = defaultdict[int, Marks]  # By row.


class Sheet(NamedTuple):
    """A sheet of a workbook, or a text as split by one `separator`."""

    rows: Callable[[Progress], Rows]
    marks: SheetMarks
    name: str = ""
    separator: str = ""


def marked(rows: Iterable[tuple[int, list[str]]], marks: SheetMarks) -> Rows:
    """Puts errors into their cells, and notes each merged cell's text in the rows that it spans.

    Raises BadInputError for a row that is too wide.
    """
    tall: list[tuple[int, int, str]] = []  # The row after a merged cell, its column and its text.
    for number, cells in rows:
        limits.check_width(number, cells)
        if tall := [each for each in tall if each[0] > number]:
            marks[number].merged = {column: text for _, column, text in tall}
        if own := marks.get(number):
            cells += [""] * (max([0, *own.errors, *own.heights]) + 1 - len(cells))
            for column, error in own.errors.items():
                cells[column] = error
            tall += [(number + n, at, cells[at]) for at, n in own.heights.items() if cells[at]]
        yield number, cells
