"""The marks in a workbook that calamine does not tell of, by sheet name.

An xlsx file is searched as bytes, which is quick enough to check its size before it is loaded.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import repeat
from string import ascii_uppercase
from typing import IO, NamedTuple, TypeVar
from xml.etree.ElementTree import Element, fromstring

import xlrd

from turtlebox.common.progress import Progress
from turtlebox.files.orders import limits
from turtlebox.files.orders.cells import currency_in
from turtlebox.files.orders.sheet import Marks, SheetMarks

# What zipfile, ElementTree and the pipe to a child that has ended raise for a damaged file.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    ConnectionError,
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
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_TABLE, _STYLE, _NUMBER = (_ODF % name for name in ("table", "style", "datastyle"))
_ODS_SIGNS = (b"rows-spanned", b":formula=", b'"error"', b":visibility=", b":annotation")
_ODS_BODY = re.compile(rb"(?s)<office:body.*</office:body>")
_YEN = f"{_NUMBER}currency-symbol[@{_NUMBER}country='JP']"
_ODS_ERROR = re.compile(r"#[A-Z/0]+[!?]?|Err:\d+|错误:\d+")
_MOST_REPEATS = 1_000

_Name = TypeVar("_Name")


class _Style(NamedTuple):
    currency: str
    struck: bool

    def mark(self, row: Marks, column: int) -> None:
        row.struck |= self.struck
        if self.currency:
            row.currencies[column] = self.currency


def _marking(styles: Iterable[tuple[_Name, str, bool]]) -> dict[_Name, _Style]:
    """Takes each style's name, number format and strike, and keeps those that mark a cell."""
    marking = {}
    for name, number_format, struck in styles:
        # `[$¥-411]` is a sign and its country, which tells yen from yuan.
        named = re.sub(r"\[\$[¥￥]-(?:0*411|ja-JP)]", "JPY", number_format)
        currency = currency_in(re.sub(r'\[\$|[_*].|["\\]', "", named))
        if currency or struck:
            marking[name] = _Style(currency, struck)
    return marking


def marks_in_xls(data: bytes) -> dict[str, SheetMarks]:
    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        ignore_workbook_corruption=True,
    )
    formats = {key: each.format_str or "" for key, each in book.format_map.items()}
    struck = {at for at, font in enumerate(book.font_list) if font.struck_out}
    styles = _marking(
        (at, formats.get(each.format_key, ""), each.font_index in struck)
        for at, each in enumerate(book.xf_list)
        if not each.is_style
    )
    found = {}
    for sheet in book.sheets():
        marks = found[sheet.name] = SheetMarks(Marks)
        for row in range(sheet.nrows):
            kinds = sheet.row_types(row)
            for column, kind in enumerate(kinds if styles or xlrd.XL_CELL_ERROR in kinds else ()):
                if kind == xlrd.XL_CELL_ERROR:
                    error = xlrd.error_text_from_code.get(sheet.cell_value(row, column), "#VALUE!")
                    marks[row + 1].errors[column] = error
                is_filled = kind in (xlrd.XL_CELL_TEXT, xlrd.XL_CELL_NUMBER)
                if is_filled and (style := styles.get(sheet.cell_xf_index(row, column))):
                    style.mark(marks[row + 1], column)
            if row in sheet.rowinfo_map and sheet.rowinfo_map[row].hidden:
                marks[row + 1].hidden = True
        for (row, _), note in sheet.cell_note_map.items():
            marks[row + 1].comment += f" {note.text}"
    return found


def marks_in_ods(data: bytes) -> dict[str, SheetMarks]:
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        content, shared = (_part(book, name) for name in ("content.xml", "styles.xml"))
    styles = _ods_styles(fromstring(_ODS_BODY.sub(b"", content)), fromstring(shared))
    if not (styles or any(sign in content for sign in _ODS_SIGNS)):  # Parsing all of it is slow.
        return {}
    tables = fromstring(content).iter(f"{_TABLE}table")
    return {table.get(f"{_TABLE}name", ""): _in_ods_table(table, styles) for table in tables}


def _ods_styles(own: Element, shared: Element) -> dict[str | None, _Style]:
    formats = {
        each.get(f"{_STYLE}name", ""): "JPY" if each.findall(_YEN) else "".join(each.itertext())
        for each in (*shared.findall(f"*/{_NUMBER}*"), *own.findall(f"*/{_NUMBER}*"))
    }
    return _marking(
        (
            each.get(f"{_STYLE}name"),
            formats.get(each.get(f"{_STYLE}data-style-name", ""), ""),
            bool(each.findall(f"*[@{_STYLE}text-line-through-style!='none']")),
        )
        for each in own.iter(f"{_STYLE}style")
    )


def _in_ods_table(table: Element, styles: Mapping[str | None, _Style]) -> SheetMarks:
    columns = _placed(table.iter(f"{_TABLE}table-column"), "columns", lambda each: each.attrib)
    usual = {at: each.get(f"{_TABLE}default-cell-style-name") for at, each in columns}
    marks = SheetMarks(Marks)
    for at, row in _placed(
        table.iter(f"{_TABLE}table-row"), "rows", lambda row: any(map(_is_filled, row))
    ):
        own = marks[at + 1] = Marks(hidden=row.get(f"{_TABLE}visibility", "visible") != "visible")
        for column, cell in _placed(row, "columns", _is_filled):
            if style := styles.get(cell.get(f"{_TABLE}style-name", usual.get(column))):
                style.mark(own, column)
            if height := cell.get(f"{_TABLE}number-rows-spanned"):
                own.heights[column] = int(height)
            if len(cell) and cell[0].tag.endswith("}annotation"):
                own.comment += " ".join(["", *cell[0].itertext()])
            text = (cell[-1].text or "") if len(cell) else "#VALUE!"
            if _ODS_ERROR.fullmatch(text):
                own.errors[column] = text if text.startswith("#") else "#VALUE!"
    return marks


def _placed(
    elements: Iterable[Element], kind: str, wanted: Callable[[Element], object]
) -> Iterator[tuple[int, Element]]:
    """In ods, one element may stand for many rows or columns that are alike."""
    at, repeated = 0, f"{_TABLE}number-{kind}-repeated"
    for each in elements:
        count = int(each.get(repeated, 1))
        if wanted(each):
            yield from zip(range(at, at + min(count, _MOST_REPEATS)), repeat(each))
        at += count


def _is_filled(cell: Element) -> bool:
    return bool(len(cell) or cell.get(f"{_TABLE}formula"))


def marks_in_xlsx(data: bytes, progress: Progress) -> dict[str, SheetMarks]:
    """Nothing for a file of another kind. Raises BadInputError beyond the limits."""
    if not data.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        limits.check_unpacked(sum(part.file_size for part in book.infolist()))
        parts = {_file_name(name): name for name in book.namelist()}

        def xml(name: str) -> Element:
            return fromstring(_part(book, parts.get(name, "")))

        def links(name: str) -> dict[str, str]:
            return {e.get("Id", ""): _file_name(e.get("Target", "")) for e in xml(f"{name}.rels")}

        found, styles, targets = {}, _xlsx_styles(xml("styles.xml")), links("workbook.xml")
        for sheet in xml("workbook.xml").findall("*/{*}sheet"):
            if sheet.get("state", "visible") == "visible":
                part = "".join(targets[id] for key, id in sheet.items() if key.endswith("}id"))
                marks = _scan(_rows(book.open(parts[part]), progress), styles)
                for name in filter(re.compile(r"comment.*\.xml").match, links(part).values()):
                    for each in xml(name).findall("*/{*}comment"):
                        row = int(each.attrib["ref"].lstrip(ascii_uppercase))
                        marks[row].comment += " " + "".join(each.itertext())
                found[sheet.attrib["name"]] = marks
        return found


def _xlsx_styles(root: Element) -> dict[bytes, _Style]:
    formats = {e.get("numFmtId"): e.get("formatCode", "") for e in root.findall("*/{*}numFmt")}
    struck = {
        str(at)
        for at, font in enumerate(root.findall("{*}fonts/{*}font"))
        if any(each.get("val", "1") in ("1", "true") for each in font.findall("{*}strike"))
    }
    return _marking(
        (b"%d" % at, formats.get(each.get("numFmtId"), ""), each.get("fontId") in struck)
        for at, each in enumerate(root.findall("{*}cellXfs/{*}xf"))
    )


def _part(book: zipfile.ZipFile, name: str) -> bytes:
    return book.read(name) if name in book.namelist() else b"<missing/>"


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


def _scan(rows: Iterator[bytes], styles: Mapping[bytes, _Style]) -> SheetMarks:
    marks = SheetMarks(Marks)
    styled = re.compile(rb'<c r="([A-Z]{1,3})\d+"[^>]* s="(%s)"[^>/]*>(?!</c>)' % b"|".join(styles))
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
        limits.check_rows(filled - header)
        limits.check_cells(number, width)
        if _HIDDEN.match(row):
            marks[number].hidden = True
        if b"<f" in row or b't="e"' in row:
            marks[number].errors = {
                _column(letters): error.decode() or "#VALUE!"
                for letters, error in _NO_VALUE.findall(row)
            }
        for letters, style in styled.findall(row) if styles else ():
            styles[style].mark(marks[number], _column(letters))
    return marks


def _column(letters: bytes) -> int:
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters))) - 1
