"""The rows of a text file, or of pasted text.

It may be a web page or Excel 2003's XML, which some shops export under the name .xls.
"""

import csv
import re
from collections.abc import Iterator
from functools import partial
from html.parser import HTMLParser

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.orders import limits
from turtlebox.files.orders.sheet import Marks, Rows, Sheet, SheetMarks, marked

SPACES = " "
LINES = "\n"  # Each line is one cell.
SEPARATORS = (",", "\t", ";", "，", "；", "|", "、", SPACES)

_LINE = re.compile(r"[^\r\n]{1,100000}(?:\r\n?|\n)?|[\r\n]{1,100000}")
_MAX_LINE = 100_000
_BREAK = re.compile(r"\r\n?|\n")
_SEPARATOR_LINE = re.compile(r"sep=.(?:\r\n?|\n)")  # Excel obeys it, and shows no row for it.
_FENCE = re.compile(r"\s*```\w*\s*")

_PAGE = re.compile(
    r"\s*<(?:!doctype html|\?xml|html|head|meta|style|body|table|workbook)\b", re.IGNORECASE
)
_CHUNK = 1 << 16


def text_sheets(text: str, progress: Progress) -> list[Sheet]:
    """A page's tables, or any other text as each separator would split it."""
    if len(text) > limits.MAX_BYTES:
        raise BadInputError(tr("The pasted text is too long."))
    if _PAGE.match(text):
        return [_page_sheet(text, progress)]
    if found := _SEPARATOR_LINE.match(text):
        text = text[found.end() :]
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


def _page_sheet(text: str, progress: Progress) -> Sheet:
    """All of the page's tables, one below the other."""
    parser = _TableParser()
    for start in range(0, len(text), _CHUNK):
        progress(start / len(text))
        parser.feed(text[start : start + _CHUNK])
    parser.close()
    rows = [(number, row) for number, row in enumerate(parser.rows, 1) if any(row)]
    return Sheet(lambda _: marked(rows, parser.marks), parser.marks)


class _TableParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self.marks = SheetMarks(Marks)
        self._column: int | None = None  # Of the open cell.
        self._filled_to: dict[int, int] = {}  # By column, the last row of a merged cell.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        numbers = {
            name.removeprefix("ss:"): int(value[:6])
            for name, value in attrs
            if value and value.isdecimal()
        }
        tag = tag.removeprefix("ss:")
        if tag in ("tr", "row"):
            left_out = max(numbers.get("index", 0) - len(self.rows) - 1, 0)
            self.rows += [[] for _ in range(left_out + 1)]
            self._column = None
            limits.check_rows(len(self.rows) - limits.HEAD_ROWS)
        elif tag in ("td", "th", "cell") and self.rows:
            self._start_cell(numbers)
        elif tag == "comment":
            self._column = None
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag.removeprefix("ss:") in ("td", "th", "cell", "tr", "row", "table"):
            self._column = None

    def handle_data(self, data: str) -> None:
        if self._column is not None:
            self.rows[-1][self._column] += data

    def _start_cell(self, numbers: dict[str, int]) -> None:
        row, number = self.rows[-1], len(self.rows)
        place = min(numbers.get("index", 0) - 1, limits.MAX_COLUMNS)
        while self._filled_to.get(len(row), 0) >= number or len(row) < place:
            row.append("")
        self._column = len(row)
        limits.check_columns(number, len(row) + 1)
        width = numbers.get("colspan", 0) or numbers.get("mergeacross", 0) + 1
        height = numbers.get("rowspan", 0) or numbers.get("mergedown", 0) + 1
        row += [""] * min(width, limits.MAX_COLUMNS)
        if height > 1:
            self.marks[number].heights[self._column] = height
            self._filled_to |= dict.fromkeys(range(self._column, len(row)), number + height - 1)
