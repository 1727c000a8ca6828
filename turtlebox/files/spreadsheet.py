"""Writes a table as xlsx, or as CSV that Excel opens correctly, a row at a time."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from turtlebox.common.disk import replacing
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr

Cell = str | int | Decimal | datetime | None

_MAX_ROWS = 1_048_575  # Excel's, below a header.
_FORMULA_STARTS = ("=", "+", "-", "@")
# In much of Europe, Excel starts a new cell at a semicolon.
_FORMULA_WITHIN = re.compile(r'(?<=;)(?=[\s"]*[=+@-]\w)')
# Text that Excel would make a number, a date, a time or a truth value of.
_CONVERTED = re.compile(
    r"[\d\s.,:/%$¥€£()e+年月日时分秒-]*\d[\d\s.,:/%$¥€£()e+年月日时分秒-]*(?:[ap]m?)?|true|false"
    r"|[\d\s,/-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s,./-]*\d[\d\s,/-]*"
    r"|\d+[\s/-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
)


class Column(NamedTuple):
    name: str
    width: int = 10


def write_table(
    path: Path,
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Cell]],
    *,
    filtered: bool = True,
) -> None:
    """Replaces `path` wholly or not at all. Raises BadInputError or StorageError.

    `filtered` gives the first row of an xlsx Excel's filter buttons.
    """
    ending = path.suffix.lower()
    if ending not in (".csv", ".xlsx"):
        raise BadInputError(tr("End the name {name} in .xlsx or .csv.", name=path.name))
    with replacing(path) as draft:
        if ending == ".csv":
            _write_csv(draft, columns, rows)
        else:
            _write_xlsx(draft, title, columns, rows, filtered)


def _write_csv(path: Path, columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> None:
    # Without the byte-order mark, Excel reads the system's code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_csv_cell(column.name) for column in columns)
        writer.writerows([_csv_cell(cell) for cell in row] for row in rows)


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M:%S}"
    if not isinstance(cell, str) or not cell:
        return cell
    cell = _FORMULA_WITHIN.sub("'", cell)
    folded = fold(cell)
    if folded.startswith(_FORMULA_STARTS):
        return f"'{cell}"
    # A tab keeps digits as text and does not show, which is what shops do too.
    return f"\t{cell}" if _CONVERTED.fullmatch(folded) else cell


class _DeferringFile(io.FileIO):
    """Keeps a write's error for later: XlsxWriter's ZipFile would repeat it as it is collected."""

    error: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.error = error
            return len(data)


def _write_xlsx(
    path: Path,
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Cell]],
    filtered: bool,
) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as spool,
        io.BufferedWriter(raw := _DeferringFile(path, "w")) as file,
    ):
        options = {"constant_memory": True, "tmpdir": spool, "remove_timezone": True}
        book = xlsxwriter.Workbook(file, options)
        sheet = book.add_worksheet(title)
        try:
            last = _fill(book, sheet, columns, rows)
            if filtered:
                sheet.autofilter(0, 0, last, len(columns) - 1)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError, for `replacing` to explain.
        finally:
            with suppress(OSError):
                sheet.row_data_fh.close()
    if raw.error:
        raise raw.error


def _fill(book: Any, sheet: Any, columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> int:
    heading = book.add_format({"bold": True, "bg_color": "#e4f1e6", "bottom": 1})
    text = book.add_format({"num_format": "@"})  # So that editing a ref does not round it.
    money = book.add_format({"num_format": "#,##0.00"})
    moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def write_text(row: int, at: int, cell: str, style: object) -> None:
        if cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter takes such a string for its own rich-text XML, and writes it unescaped.
            sheet.write_rich_string(row, at, cell[0], cell[1], cell[2:], style)
        else:
            sheet.write_string(row, at, cell, style)

    for at, column in enumerate(columns):
        sheet.set_column(at, at, column.width)
        write_text(0, at, column.name, heading)
    sheet.freeze_panes(1, 0)
    row = 0
    for row, cells in enumerate(rows, 1):
        if row > _MAX_ROWS:
            raise BadInputError(tr("That is more rows than xlsx can hold. Export as CSV."))
        for at, cell in enumerate(cells):
            if isinstance(cell, int):
                sheet.write_number(row, at, cell)
            elif isinstance(cell, Decimal):
                sheet.write_number(row, at, float(cell), money)
            elif isinstance(cell, datetime):
                sheet.write_datetime(row, at, cell, moment)
            elif cell:
                write_text(row, at, cell, text)
    return row
