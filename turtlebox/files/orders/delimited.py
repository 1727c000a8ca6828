"""The rows of a text file, or of pasted text."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.orders import limits
from turtlebox.files.orders.sheet import Rows

SPACES = " "
LINES = "\n"  # Each line is one cell.
SEPARATORS = (",", "\t", ";", "，", "；", "|", "、", SPACES)

_LINE = re.compile(r"[^\r\n]{1,100000}(?:\r\n?|\n)?|[\r\n]{1,100000}")
_MAX_LINE = 100_000
_BREAK = re.compile(r"\r\n?|\n")
_FENCE = re.compile(r"\s*```\w*\s*")


def delimited_rows(text: str, separator: str, progress: Progress) -> Rows:
    """Raises BadInputError where a stray quotation mark would swallow other rows."""
    lines = _Lines(text, progress)
    reader: Iterator[list[str]]
    if separator == LINES:
        reader = ([line.strip()] if line.strip() else [] for line in lines)
    elif separator == SPACES:
        reader = (line.split() for line in lines)
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for cells in reader:
            taken = lines.take()
            if not cells and len(taken) == 1:
                number += len(_BREAK.findall(taken[0])) or 1
                continue
            if len(taken) > 1 or cells[-1].endswith(("\n", "\r")):
                next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            number += 1
            if len(cells) > limits.MAX_COLUMNS and any(cells[limits.MAX_COLUMNS :]):
                raise limits.too_wide(number)
            if any(map(str.strip, cells)) and not _FENCE.fullmatch(cells[0]):
                yield number, cells
    except csv.Error as error:
        raise BadInputError(
            tr("Row {row} opens a quotation mark and does not close it.", row=number + 1)
        ) from error


def is_longer(text: str, separator: str, limit: int, progress: Progress) -> bool:
    """Counts rows without keeping them, so that a refusal is quick and takes no memory."""
    if text.count("\n") + text.count("\r") - text.count("\r\n") < limit:
        return False
    rows = delimited_rows(text, separator, lambda _: progress(0))
    return any(islice(rows, limit, None))


class _Lines:
    """The lines of a text, without the copy that StringIO makes. Empty ones come in a run."""

    def __init__(self, text: str, progress: Progress) -> None:
        self._text = text
        self._progress = progress
        self._taken: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for count, found in enumerate(_LINE.finditer(self._text)):
            if not count % 256:
                self._progress(found.start() / len(self._text))
            if len(line := found[0]) >= _MAX_LINE and line[0] not in "\r\n":
                raise BadInputError(tr("The file has a line that is too long for an order."))
            self._taken.append(line)
            yield line

    def take(self) -> list[str]:
        """The lines since the last call."""
        taken, self._taken = self._taken, []
        return taken
