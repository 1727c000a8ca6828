"""What the reader of each file format gives: rows of text."""

from collections.abc import Callable, Collection, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from turtlebox.common.progress import Progress

# Each row that is not empty, with its number as a spreadsheet shows it.
Rows = Iterator[tuple[int, list[str]]]
# By row number and column, the text of a merged cell that began in a row above.
Merged = Mapping[int, Mapping[int, str]]
# Added to a row's number for each table to the left of its own, so that every row has its own.
BESIDE = 10_000_000


class Sheet(NamedTuple):
    """A sheet of a workbook, or a text as split by one `separator`."""

    rows: Callable[[Progress], Rows]
    name: str = ""
    separator: str = ""
    merged: Merged = MappingProxyType({})
    hidden_rows: Collection[int] = ()
