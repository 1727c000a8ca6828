"""The rows of a text file, or of pasted text."""

import csv
import re
from collections.abc import Iterator
from functools import partial

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.orders import limits
from turtlebox.files.orders.sheet import Rows, Sheet, SheetMarks

SPACES = " "
LINES = "\n"  # Each line is one cell.
SEPARATORS = (",", "\t", ";", "，", "；", "|", "、", SPACES)

_LINE = re.compile(r"[^\r\n]{1,100000}(?:\r\n?|\n)?|[\r\n]{1,100000}")
_MAX_LINE = 100_000
_BREAK = re.compile(r"\r\n?|\n")
_FENCE = re.compile(r"\s*```\w*\s*")


def text_sheets(text: str) -> list[Sheet]:
    """The text as each separator would split it."""
    return [Sheet(partial(_rows, text, by), SheetMarks(), "", by) for by in (*SEPARATORS, LINES)]


def _rows(text: str, separator: str, progress: Progress) -> Rows:
    """Raises BadInputError where a stray quotation mark would swallow other rows."""
    taken: list[str] = []  # The lines of the row that is being read.

    def lines() -> Iterator[str]:
        """Without the copy that StringIO makes. Empty ones come in a run."""
        for count, found in enumerate(_LINE.finditer(text)):
            if not count % 256:
                progress(found.start() / len(text))
            if len(line := found[0]) >= _MAX_LINE and line[0] not in "\r\n":
                raise BadInputError(tr("The file has a line that is too long for an order."))
            taken.append(line)
            yield line

    reader: Iterator[list[str]]
    if separator == LINES:
        reader = ([line.strip()] if line.strip() else [] for line in lines())
    elif separator == SPACES:
        reader = map(str.split, lines())
    else:
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for cells in reader:
            if cells and (len(taken) > 1 or cells[-1].endswith(("\n", "\r"))):
                next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            number += 1 if cells else len(_BREAK.findall(taken[0])) or 1
            taken.clear()
            limits.check_width(number, cells)
            if any(map(str.strip, cells)) and not _FENCE.fullmatch(cells[0]):
                yield number, cells
    except csv.Error as error:
        raise BadInputError(
            tr("Row {row} opens a quotation mark and does not close it.", row=number + 1)
        ) from error
