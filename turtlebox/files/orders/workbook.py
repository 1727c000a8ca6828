"""The sheets of an xlsx, xls or ods file.

Calamine reads them in a child process, as it cannot be interrupted and aborts without memory.
"""

import gc
import io
import multiprocessing
import pickle
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection

from python_calamine import CalamineSheet, SheetTypeEnum, SheetVisibleEnum, load_workbook

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.orders.marks import DAMAGE, marks_in_ods, marks_in_xls, marks_in_xlsx
from turtlebox.files.orders.sheet import Marks, Rows, Sheet, SheetMarks, marked

_BATCH_ROWS = 256

# A sheet's rows in pickled batches: that is compact, and unpickling one holds the GIL only briefly.
_Batches = list[bytes]
_Book = list[tuple[str, _Batches, SheetMarks]]


def read_sheets(data: bytes, progress: Progress) -> list[Sheet]:
    """The visible sheets. Raises BadInputError for a file that is damaged, locked or too large."""
    try:
        with _child_process() as child:
            in_xlsx = marks_in_xlsx(data, progress)  # It checks the size, so it comes first.
            child.send((data, in_xlsx))
            while not child.poll(0.05):
                progress(0)  # It may raise, to cancel.
            book: _Book = child.recv()
    except BadInputError:
        raise
    except DAMAGE as error:
        raise BadInputError(
            tr("The workbook has a password, or is damaged. Save it again without a password.")
        ) from error
    return [Sheet(partial(_rows, batches, marks), marks, name) for name, batches, marks in book]


def _rows(batches: _Batches, marks: SheetMarks, progress: Progress) -> Rows:
    def unpickled() -> Rows:
        for at, batch in enumerate(batches):
            progress(at / len(batches))
            yield from pickle.loads(batch)

    return marked(unpickled(), marks)


@contextmanager
def _child_process() -> Iterator["Connection[object, _Book]"]:
    context = multiprocessing.get_context("spawn")  # Forking is not safe beside Qt's threads.
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(theirs,), daemon=True)
    with ours:
        with theirs:
            child.start()
        try:
            yield ours
        finally:
            child.kill()
            child.join()


def _serve(parent: "Connection[_Book, tuple[bytes, dict[str, SheetMarks]]]") -> None:
    """The child process. If it cannot read the workbook, it ends without an answer."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends this process.
    gc.disable()  # Rows make no cycles, and looking for them is slow.
    with suppress(BaseException):  # A Rust panic is not an Exception.
        data, found = parent.recv()
        book, sheets = load_workbook(io.BytesIO(data)), []
        is_ods = data.startswith(b"PK") and not found
        found = found or (marks_in_ods if is_ods else marks_in_xls)(data)
        for each in book.sheets_metadata:
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet:
                # Calamine has no merges for ods, so there they are among the marks already.
                sheet = book.get_sheet_by_name(each.name, load_merged_cells=not is_ods)
                marks = found.get(each.name) or SheetMarks(Marks)
                for (top, column), (bottom, _) in () if is_ods else sheet.merged_cell_ranges:
                    marks[top + 1].heights[column] = bottom - top + 1
                sheets.append((each.name, _batches(sheet), marks))
        parent.send(sheets)


def _batches(sheet: CalamineSheet) -> _Batches:
    if not sheet.start:
        return []
    indent = [""] * sheet.start[1]
    rows = [
        (number, indent + [cell if type(cell) is str else _text(cell) for cell in row])
        for number, row in enumerate(sheet.iter_rows(), 1)
        if row.count("") < len(row)
    ]
    return [pickle.dumps(rows[at : at + _BATCH_ROWS]) for at in range(0, len(rows), _BATCH_ROWS)]


def _text(cell: object) -> str:
    """Spreadsheets keep 15 digits, so a longer id in a number cell is written as `6.9179E+18`."""
    if not isinstance(cell, int | float) or isinstance(cell, bool):
        return str(cell).upper()
    # A 16th digit that is not 0 was not rounded away, and a float holds it exactly.
    if 1e15 <= cell < 2**53 and cell % 10:
        return str(int(cell))
    return f"{cell:.15G}"
