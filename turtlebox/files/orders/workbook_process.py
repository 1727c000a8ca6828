"""The child process that runs calamine, which cannot be interrupted and aborts without memory."""

import io
import pickle
import signal
from bisect import bisect_right
from multiprocessing.connection import Connection
from typing import NamedTuple

from python_calamine import (
    CalamineSheet,
    SheetTypeEnum,
    SheetVisibleEnum,
    load_workbook,
)

from turtlebox.files.orders.overlooked import overlooked_in
from turtlebox.files.orders.xlsx_scan import SheetScan

_BATCH_ROWS = 256


class Batch(NamedTuple):
    """Some rows, still pickled: that is compact, and unpickling one holds the GIL only briefly."""

    rows: bytes
    share: float


class SheetEnd(NamedTuple):
    name: str
    merged: dict[int, dict[int, str]]
    scan: SheetScan


def send_sheets(connection: "Connection[object, bytes]") -> None:
    """Receives a workbook. Sends each visible sheet, then whether all went well."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends this process.
    try:
        data = connection.recv_bytes()
        book, scans = load_workbook(io.BytesIO(data)), overlooked_in(data)
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                scan = scans.get(sheet.name) or SheetScan()
                _send_sheet(connection, book.get_sheet_by_name(sheet.name), scan)
        connection.send(True)
    except (EOFError, ConnectionError):
        return  # The parent is gone.
    except BaseException:  # A Rust panic is not an Exception.
        connection.send(False)


def _send_sheet(
    connection: "Connection[object, bytes]", sheet: CalamineSheet, scan: SheetScan
) -> None:
    if not sheet.start or not sheet.end:
        return
    indent = [""] * sheet.start[1]
    rows = [
        (number, indent + [cell if type(cell) is str else _text(cell) for cell in row])
        for number, row in enumerate(sheet.iter_rows(), 1)
        if row.count("") < len(row)
    ]
    for start in range(0, len(rows), _BATCH_ROWS):
        connection.send(Batch(pickle.dumps(rows[start : start + _BATCH_ROWS]), start / len(rows)))
    numbers, by_number = [number for number, _ in rows], dict(rows)
    merged: dict[int, dict[int, str]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or scan.merges:
        if text := "".join(by_number.get(top + 1, [])[column : column + 1]):
            below = numbers[bisect_right(numbers, top + 1) : bisect_right(numbers, bottom + 1)]
            for number in below:
                merged.setdefault(number, {})[column] = text
    connection.send(SheetEnd(sheet.name, merged, scan))


def _text(cell: object) -> str:
    """Spreadsheets keep 15 digits, so a longer id in a number cell is written as `6.9179E+18`."""
    if not isinstance(cell, int | float) or isinstance(cell, bool):
        return str(cell).upper()
    # A 16th digit that is not 0 was not rounded away, and a float holds it exactly.
    if 1e15 <= cell < 2**53 and cell % 10:
        return str(int(cell))
    return f"{cell:.15G}"
