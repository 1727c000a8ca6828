"""What the reader of each file format gives, rows of text, and the limits that it keeps to."""

from collections.abc import Callable, Collection, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr

# Each row that is not empty, with its number as a spreadsheet shows it.
Rows = Iterator[tuple[int, list[str]]]
# By row number and column, the text of a merged cell that began in a row above.
Merged = Mapping[int, Mapping[int, str]]
# Added to a row's number for each table to the left of its own, so that every row has its own.
BESIDE = 10_000_000
MAX_BYTES = 50 << 20
MAX_UNPACKED = 200 << 20
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 16_000_000  # Rows times columns of a sheet. Calamine takes 32 bytes for each.
HEAD_ROWS = 50  # The header is among so many first rows that are not empty.


class Sheet(NamedTuple):
    """A sheet of a workbook, or a text as split by one `separator`."""

    rows: Callable[[Progress], Rows]
    name: str = ""
    separator: str = ""
    merged: Merged = MappingProxyType({})
    hidden_rows: Collection[int] = ()


def too_many_rows() -> BadInputError:
    return BadInputError(
        tr("The file has more than {limit} rows. Split it up.", limit=f"{MAX_ROWS:,}")
    )


def too_wide(row: int) -> BadInputError:
    return BadInputError(
        tr("Row {row} reaches beyond column {limit}.", row=row, limit=f"{MAX_COLUMNS:,}")
    )
