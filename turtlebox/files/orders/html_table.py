"""The rows of a web page or of Excel 2003's XML, which some shops export under the name .xls."""

import re
from html.parser import HTMLParser

from turtlebox.common.progress import Progress
from turtlebox.files.orders import limits
from turtlebox.files.orders.sheet import Sheet

_PAGE = re.compile(
    r"\s*<(?:!doctype html|\?xml|html|head|meta|style|body|table|workbook)\b", re.IGNORECASE
)
_CHUNK = 1 << 16


def is_html(text: str) -> bool:
    return bool(_PAGE.match(text))


def html_sheet(text: str, progress: Progress) -> Sheet:
    """All of the page's tables, one below the other."""
    parser = _TableParser()
    for start in range(0, len(text), _CHUNK):
        progress(start / len(text))
        parser.feed(text[start : start + _CHUNK])
    parser.close()
    rows = [(number, row) for number, row in enumerate(parser.rows, 1) if any(row)]
    return Sheet(lambda _: iter(rows), merged=parser.merged)


class _TableParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self.merged: dict[int, dict[int, str]] = {}
        self._column: int | None = None  # Of the open cell.
        self._spans: dict[int, tuple[int, int]] = {}  # By column, a tall cell's first and last row.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name.removeprefix("ss:"): value for name, value in attrs}
        tag = tag.removeprefix("ss:")
        if tag in ("tr", "row"):
            self._start_row()
            while len(self.rows) < _number(attributes.get("index")):
                self._start_row()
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

    def _start_row(self) -> None:
        if len(self.rows) > limits.MAX_ROWS + limits.HEAD_ROWS:
            raise limits.too_many_rows()
        self.rows.append([])
        self._column, number = None, len(self.rows)
        self._spans = {at: span for at, span in self._spans.items() if span[1] >= number}
        if self._spans:
            self.merged[number] = {
                at: self.rows[first - 1][at] for at, (first, _) in self._spans.items()
            }

    def _start_cell(self, attributes: dict[str, str | None]) -> None:
        row, number = self.rows[-1], len(self.rows)
        place = min(_number(attributes.get("index")) - 1, limits.MAX_COLUMNS)
        while len(row) in self._spans or len(row) < place:
            row.append("")
        self._column = len(row)
        if self._column >= limits.MAX_COLUMNS:
            raise limits.too_wide(number)
        width = _number(attributes.get("colspan")) or _number(attributes.get("mergeacross")) + 1
        height = _number(attributes.get("rowspan")) or _number(attributes.get("mergedown")) + 1
        row += [""] * min(width, limits.MAX_COLUMNS)
        if height > 1:
            tall = range(self._column, len(row))
            self._spans.update(dict.fromkeys(tall, (number, number + height - 1)))


def _number(value: str | None) -> int:
    return int(value[:6]) if value and value.isdecimal() else 0
