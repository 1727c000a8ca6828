"""The limits of an order file."""

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr

MAX_BYTES = 50 << 20
MAX_UNPACKED = 200 << 20
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 16_000_000  # Rows times columns of a sheet. Calamine takes 32 bytes for each.
HEAD_ROWS = 50  # The header is among so many first rows that are not empty.


def too_many_rows() -> BadInputError:
    return BadInputError(
        tr("The file has more than {limit} rows. Split it up.", limit=f"{MAX_ROWS:,}")
    )


def too_wide(row: int) -> BadInputError:
    return BadInputError(
        tr("Row {row} reaches beyond column {limit}.", row=row, limit=f"{MAX_COLUMNS:,}")
    )
