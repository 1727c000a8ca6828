"""The limits of an order file."""

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr

MAX_BYTES = 50 << 20
MAX_UNPACKED = 200 << 20
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 16_000_000  # Rows times columns of a sheet. Calamine takes 32 bytes for each.
HEAD_ROWS = 50  # The header is among so many first rows that are not empty.


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise BadInputError(
            tr("The file has more than {limit} rows. Split it up.", limit=f"{MAX_ROWS:,}")
        )


def check_columns(row: int, count: int) -> None:
    if count > MAX_COLUMNS:
        raise BadInputError(
            tr("Row {row} reaches beyond column {limit}.", row=row, limit=f"{MAX_COLUMNS:,}")
        )


def check_width(row: int, cells: list[str]) -> None:
    if any(cells[MAX_COLUMNS:]):
        check_columns(row, len(cells))


def check_cells(row: int, columns: int) -> None:
    check_columns(row, columns)
    if row * columns > MAX_CELLS:
        raise BadInputError(
            tr("A cell in row {row} makes the sheet too large. Delete it, or save as CSV.", row=row)
        )


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        raise BadInputError(
            tr(
                "Unpacked, the workbook is larger than the limit of {size} MiB.",
                size=MAX_UNPACKED >> 20,
            )
        )
