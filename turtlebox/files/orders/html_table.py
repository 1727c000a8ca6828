"""The rows of a web page or of Excel 2003's XML, which some shops export under the name .xls."""

import re
from html.parser import HTMLParser

from turtlebox.common.progress import Progress
from turtlebox.files.orders import limits
from turtlebox.files.orders.sheet import Marks, Sheet, SheetMarks, marked

_PAGE = re.compile(
    r"\s*<(?:!doctype html|\?xml|html|head|meta|style|body|table|workbook)\b", re.IGNORECASE
)
_CHUNK = 1 << 16


def html_sheet(text: str, progress: Progress) -> Sheet | None:
    """All of the page's tables, one below the other. None if the text is no page."""
    if not _PAGE.match(text):
        return None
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
