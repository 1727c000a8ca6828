"""The rows of an xlsx file, as text, a few at a time.

Calamine builds a sheet's whole rectangle, which one stray cell makes gigabytes large, and cannot
be interrupted; openpyxl is several times too slow for a shop's 60 columns. Only values are
needed here, so the XML is streamed through expat.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice, product
from string import ascii_uppercase
from xml.parsers import expat

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.orders import limits
from turtlebox.files.orders.limits import Rows

_CHUNK = 1 << 15
_LONGEST_CELL = 32_767
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_VALUE_END = re.compile(rb"</(?<!></)(?:\w+:)?[vt]>")
_UNPLACED = re.compile(rb'<c(?:[/>]| (?!r="))')
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    OSError,
    LookupError,
    ValueError,
    RuntimeError,
)

_Start = Callable[[str, dict[str, str]], None]


class Workbook:
    """Raises BadInputError for a file that is damaged, or too large unpacked."""

    def __init__(self, data: bytes, progress: Progress) -> None:
        self._progress = progress
        with _refusing_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            # zipfile never unpacks more than a part declares.
            if sum(part.file_size for part in self._zip.infolist()) > limits.MAX_UNPACKED:
                raise BadInputError(
                    tr(
                        "Unpacked, the workbook is larger than the limit of {size} MiB.",
                        size=limits.MAX_UNPACKED >> 20,
                    )
                )
            book = next(iter(self._related("", "officeDocument").values()))
            parts = self._related(book, "worksheet")
            self.sheets = [  # Each one's name and part.
                (sheet["name"], parts[sheet["id"]])
                for sheet in self._elements(book, "sheet")
                if sheet["id"] in parts and sheet.get("state", "visible") == "visible"
            ]
            self.lengths = {name: self._count_rows(part) for name, part in self.sheets}
            self._strings: list[str] = []
            for part in self._related(book, "sharedStrings").values():
                self._read_strings(part)

    def rows(self, part: str, progress: Progress, needed: Collection[int] = ()) -> Rows:
        """With `needed` columns, the cells of all others may come back empty."""
        sheet, thin = _Sheet(self._strings), _thinner(needed) if needed else bytes
        with _refusing_damage():
            for share in self._parse(part, sheet.start, sheet.characters, thin):
                progress(share)
                yield from sheet.take()
            sheet.end_row()
            yield from sheet.take()

    def _read_strings(self, part: str) -> None:
        strings = _Strings()
        for _ in self._parse(part, strings.start, strings.characters):
            self._progress(0)
        strings.start("si", {})
        self._strings = strings.found[1:]

    def _count_rows(self, part: str) -> int:
        """Without parsing them, so that a refusal is quick and takes no memory."""
        rows, filled, tail = 0, False, b""
        with self._zip.open(part) as file:
            while chunk := file.read(_CHUNK * 4):
                self._progress(0)
                *ended, rest = _ROW_END.split(tail + chunk)
                for row in ended:
                    rows += filled or bool(_VALUE_END.search(row))
                    filled = False
                filled, tail = filled or bool(_VALUE_END.search(rest)), rest[-32:]
                if rows > limits.MAX_ROWS + limits.HEAD_ROWS:
                    raise limits.too_many_rows()
        return rows

    def _related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that `part` points to, by their ids."""
        folder, name = posixpath.split(part)
        links = self._elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
        return {
            link["Id"]: posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/")
            for link in links
            if link["Type"].endswith(f"/{kind}")
        }

    def _elements(self, part: str, wanted: str) -> list[dict[str, str]]:
        found: list[dict[str, str]] = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            if _local(tag) == wanted and len(found) < limits.MAX_COLUMNS:
                found.append({_local(name): value for name, value in attributes.items()})

        for _ in self._parse(part, start, None):
            self._progress(0)
        return found

    def _parse(
        self,
        part: str,
        start: _Start,
        characters: Callable[[str], None] | None,
        thin: Callable[[bytes], bytes] = bytes,
    ) -> Iterator[float]:
        """Feeds a part to the handlers, and yields the share that is done after each chunk."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = start
        parser.CharacterDataHandler = characters
        parser.StartDoctypeDeclHandler = _refuse_doctype
        size, fed = self._zip.getinfo(part).file_size, 0
        with self._zip.open(part) as file:
            while chunk := file.read(_CHUNK):
                parser.Parse(chunk := thin(chunk), False)
                fed += len(chunk)
                if fed - parser.CurrentByteIndex > _CHUNK * 32:
                    raise ValueError("a tag without end")
                yield file.tell() / size
        parser.Parse(b"", True)


class _Strings:
    """Collects shared strings. No handler for end tags, as each call costs."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self._text = ""
        self._wanted = self._phonetic = False

    def start(self, tag: str, _attributes: dict[str, str]) -> None:
        tag = _local(tag)
        self._wanted = tag == "t" and not self._phonetic
        if tag == "si":
            self.found.append(_unescape(self._text))
            self._text, self._phonetic = "", False
        elif tag == "rPh":
            self._phonetic = True

    def characters(self, text: str) -> None:
        if self._wanted and len(self._text) < _LONGEST_CELL:
            self._text += text


class _Sheet:
    """Collects a sheet's rows. A cell or a row ends where the next one starts."""

    def __init__(self, strings: list[str]) -> None:
        self._strings = strings
        self._rows: list[tuple[int, list[str]]] = []
        self._cells: list[str] = []
        self._number = 0
        self._column = -1
        self._kind = self._text = ""
        self._wanted = self._phonetic = False

    def take(self) -> list[tuple[int, list[str]]]:
        rows, self._rows = self._rows, []
        return rows

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = _local(tag)
        if tag == "c":
            if self._text:
                self._end_cell()
            place = attributes.get("r")
            self._column = _column(place.rstrip("0123456789")) if place else self._column + 1
            self._kind = attributes.get("t", "n")
            self._wanted = self._phonetic = False
        elif tag == "v" or tag == "t":
            self._wanted = not self._phonetic
        else:
            self._wanted = False
            if tag == "row":
                self.end_row()
                self._number = int(attributes.get("r", self._number + 1))
            elif tag == "rPh":
                self._phonetic = True

    def characters(self, text: str) -> None:
        if self._wanted and len(self._text) < _LONGEST_CELL:
            self._text += text

    def end_row(self) -> None:
        if self._text:
            self._end_cell()
        if self._cells:
            self._rows.append((self._number, self._cells))
        self._cells, self._column = [], -1

    def _end_cell(self) -> None:
        text, self._text = self._text, ""
        if text.isspace():
            return
        if self._kind == "s":
            text = self._strings[int(text)]
        elif self._kind == "n":
            text = _number(text.strip()) if len(text) > 15 else text
        elif self._kind == "b":
            text = "TRUE" if text.strip() == "1" else "FALSE"
        else:
            text = _unescape(text)
        if not text:
            return
        if self._column >= limits.MAX_COLUMNS:
            raise limits.too_wide(self._number)
        if (gap := self._column - len(self._cells)) < 0:
            raise ValueError("cells out of order")
        if gap:
            self._cells += [""] * gap
        self._cells.append(text)


def _thinner(needed: Collection[int]) -> Callable[[bytes], bytes]:
    """Cuts other columns' cells out of the XML, which is far quicker than parsing them."""
    letters = (
        "".join(name) for size in (1, 2, 3) for name in product(ascii_uppercase, repeat=size)
    )
    kept = "|".join(
        name for at, name in enumerate(islice(letters, max(needed) + 1)) if at in needed
    )
    cell = rf'<c r="(?!(?:{kept})\d)[^>]*+(?:(?<=/)>|>(?:<v>[^<]*+</v>|<is><t>[^<]*+</t></is>)</c>)'
    unneeded = re.compile(f"(?:{cell})++".encode())
    # A cell that does not name its place is found by counting those before it.
    return lambda xml: xml if _UNPLACED.search(xml) else unneeded.sub(b"", xml)


def _number(text: str) -> str:
    """As a spreadsheet holds it, to 15 digits: a longer ref shows as the rounded number it is."""
    if len(text) == 16 and text.isdecimal() and text[-1] != "0" and int(text) < 2**53:
        return text
    try:
        return f"{float(text):.15G}"
    except ValueError:
        return text


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def _local(name: str) -> str:
    return name.rpartition(":")[2]


@cache
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError("not a cell")
    return sum(26**place * (ord(each) - 64) for place, each in enumerate(reversed(letters))) - 1


def _refuse_doctype(*_details: object) -> None:
    raise ValueError("a workbook has no document type")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BadInputError:
        raise
    except (*_DAMAGE, StopIteration) as error:
        raise BadInputError(
            tr("The file is damaged, or is not an xlsx workbook. Export it again, or unzip it.")
        ) from error
