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
        attributes = {name.removeprefix("ss:"): value for name, value in attrs}
        tag = tag.removeprefix("ss:")
        if tag in ("tr", "row"):
            left_out = max(_number(attributes.get("index")) - len(self.rows) - 1, 0)
            self.rows += [[] for _ in range(left_out + 1)]
            self._column = None
            limits.check_rows(len(self.rows) - limits.HEAD_ROWS)
        elif tag in ("td", "th", "cell") and self.rows:
            self._start_cell(attributes)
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

    def _start_cell(self, attributes: dict[str, str | None]) -> None:
        row, number = self.rows[-1], len(self.rows)
        place = min(_number(attributes.get("index")) - 1, limits.MAX_COLUMNS)
        while self._filled_to.get(len(row), 0) >= number or len(row) < place:
            row.append("")
        self._column = len(row)
        limits.check_columns(number, len(row) + 1)
        width = _number(attributes.get("colspan")) or _number(attributes.get("mergeacross")) + 1
        height = _number(attributes.get("rowspan")) or _number(attributes.get("mergedown")) + 1
        row += [""] * min(width, limits.MAX_COLUMNS)
        if height > 1:
            self.marks[number].heights[self._column] = height
            self._filled_to |= dict.fromkeys(range(self._column, len(row)), number + height - 1)


def _number(value: str | None) -> int:
    return int(value[:6]) if value and value.isdecimal() else 0
