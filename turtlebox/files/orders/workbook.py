"""The sheets of an xlsx, xls or ods file, read by calamine in a child process."""

import multiprocessing
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.orders import limits
from turtlebox.files.orders.sheet import Rows, Sheet
from turtlebox.files.orders.workbook_process import Batch, SheetEnd, send_sheets
from turtlebox.files.orders.xlsx_scan import DAMAGE, SheetScan, scan_sheets


def read_sheets(data: bytes, progress: Progress) -> list[Sheet]:
    """The visible sheets. Raises BadInputError for a file that is damaged, locked or too large."""
    sheets: list[Sheet] = []
    batches: list[Batch] = []
    with _child_process() as child:
        scans = _scan(data, progress)  # While the child starts.
        for message in _messages(child, data, progress):
            if isinstance(message, Batch):
                batches.append(message)
            elif isinstance(message, SheetEnd):
                scan = scans.get(message.name) or message.scan
                rows = partial(_rows, batches, scan)
                sheets.append(Sheet(rows, message.name, "", message.merged, scan.hidden_rows))
                batches = []
            elif message is True:
                return sheets
    raise _unreadable()


@contextmanager
def _child_process() -> Iterator["Connection[bytes, object]"]:
    context = multiprocessing.get_context("spawn")  # Forking is not safe beside Qt's threads.
    ours, theirs = context.Pipe()
    child = context.Process(target=send_sheets, args=(theirs,), daemon=True)
    with ours:
        with theirs:
            child.start()
        try:
            yield ours
        finally:
            child.kill()
            child.join()


def _scan(data: bytes, progress: Progress) -> dict[str, SheetScan]:
    try:
        return scan_sheets(data, progress) if data.startswith(b"PK") else {}
    except BadInputError:
        raise
    except DAMAGE as error:
        raise _unreadable() from error


def _messages(
    child: "Connection[bytes, object]", data: bytes, progress: Progress
) -> Iterator[object]:
    """What the child sends until it ends. `progress` may raise, to cancel."""
    with suppress(EOFError, OSError):
        child.send_bytes(data)
        while True:
            progress(0)
            if child.poll(0.05):
                yield child.recv()


def _rows(batches: list[Batch], scan: SheetScan, progress: Progress) -> Rows:
    for batch in batches:
        progress(batch.share)
        for number, cells in pickle.loads(batch.rows):
            if any(cells[limits.MAX_COLUMNS :]):
                raise limits.too_wide(number)
            for column, text in scan.errors.get(number, {}).items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            yield number, cells


def _unreadable() -> BadInputError:
    return BadInputError(
        tr("The workbook has a password, or is damaged. Save it again without a password.")
    )
