"""What calamine does not tell about an xlsx file: its size before loading, hidden rows, errors."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.orders import limits

# What zipfile and ElementTree raise for a damaged file.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    SyntaxError,
    LookupError,
    ValueError,
    RuntimeError,
)

_CHUNK = 1 << 18
_NAMESPACE_PREFIX = re.compile(rb"<(\w+:|)worksheet\b")
_ROW_NUMBER = re.compile(rb"""[^>]*\sr=["'](\d+)""")
_HIDDEN = re.compile(rb"""[^>]*\shidden=["'][1t]""")
_VALUE = re.compile(rb"[^>]</(?:\w+:)?[vt]>")
_TO_LAST_VALUE = re.compile(rb"(?s).*" + _VALUE.pattern)
_LAST_CELL = re.compile(rb"""(?s).*\sr=["']([A-Z]{1,3})\d""")
# An error such as #N/A, or a formula that was saved without its result.
_NO_VALUE = re.compile(
    rb'<c r="([A-Z]{1,3})\d+"(?:[^>]* t="e"[^>/]*>(?:<f[^>]*>[^<]*(?:</f>)?)?(?:<v>([^<]+))?'
    rb'|(?![^>]* t="str")[^>]*><f[^>]*>[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>)'
)


@dataclass
class SheetScan:
    """`errors` has, by row and column, the text of each cell that calamine would give as empty."""

    hidden_rows: set[int] = field(default_factory=set)
    errors: dict[int, dict[int, str]] = field(default_factory=dict)
    merges: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)


def scan_sheets(data: bytes, progress: Progress) -> dict[str, SheetScan]:
    """By sheet name; none for a zip of another kind. Raises BadInputError beyond the limits."""
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        if sum(part.file_size for part in book.infolist()) > limits.MAX_UNPACKED:
            raise BadInputError(
                tr(
                    "Unpacked, the workbook is larger than the limit of {size} MiB.",
                    size=limits.MAX_UNPACKED >> 20,
                )
            )
        return {name: _scan(_rows(book.open(part), progress)) for name, part in _sheets(book)}


def _sheets(book: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each visible sheet's name and part."""
    parts = {_file_name(name): name for name in book.namelist()}
    if "workbook.xml" in parts:
        links = ElementTree.fromstring(book.read(parts["workbook.xml.rels"]))
        targets = {link.get("Id"): _file_name(link.get("Target", "")) for link in links}
        for sheet in ElementTree.fromstring(book.read(parts["workbook.xml"])).findall("*/{*}sheet"):
            for key, value in sheet.items():
                if key.endswith("}id") and sheet.get("state", "visible") == "visible":
                    yield sheet.attrib["name"], parts[targets[value]]


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1].lower()


def _rows(file: IO[bytes], progress: Progress) -> Iterator[bytes]:
    with file:
        rest = file.read(_CHUNK // 2)
        root = _NAMESPACE_PREFIX.search(rest)
        row_start = b"<%srow" % (root[1] if root else b"")
        while rest:
            progress(0)
            chunk = file.read(_CHUNK)
            *rows, rest = (rest[-_CHUNK:] + chunk).split(row_start)
            yield from rows
            if not chunk:
                break
    yield rest


def _scan(rows: Iterator[bytes]) -> SheetScan:
    scan = SheetScan()
    filled = width = header = header_cells = 0
    for number, row in enumerate(rows):
        if not (values := _TO_LAST_VALUE.match(row)):
            continue
        if found := _ROW_NUMBER.match(row):
            number = int(found[1])
        if found := _LAST_CELL.match(row, 0, values.end()):
            width = max(width, _column(found[1]) + 1)
        filled += 1
        # Titles do not count towards the limit. The header is taken to be the first fullest row.
        if filled <= limits.HEAD_ROWS and (cells := len(_VALUE.findall(row))) > header_cells:
            header, header_cells = filled, cells
        _check_size(number, filled - header, width)
        if _HIDDEN.match(row):
            scan.hidden_rows.add(number)
        if b"<f" in row or b't="e"' in row:
            scan.errors[number] = {
                _column(letters): error.decode() or "#VALUE!"
                for letters, error in _NO_VALUE.findall(row)
            }
    return scan


def _check_size(row: int, rows_below_header: int, width: int) -> None:
    if width > limits.MAX_COLUMNS:
        raise limits.too_wide(row)
    if rows_below_header > limits.MAX_ROWS:
        raise limits.too_many_rows()
    if row * width > limits.MAX_CELLS:
        raise BadInputError(
            tr(
                "A cell in row {row} makes the sheet too large. Delete it, or save as CSV.",
                row=row,
            )
        )


def _column(letters: bytes) -> int:
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters))) - 1
