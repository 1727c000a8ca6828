"""What calamine gives as empty in xls and ods: errors, merged cells, and that a row is hidden."""

import io
import re
import zipfile
from xml.etree import ElementTree

import xlrd

from turtlebox.files.orders.xlsx_scan import SheetScan

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_WORTH_PARSING = re.compile(rb'rows-spanned|:formula=|"error"|:visibility=')
_ERROR = re.compile(r"#[A-Z/0]+[!?]?|Err:\d+|错误:\d+")
_MOST_REPEATS = 1_000


def overlooked_in(data: bytes) -> dict[str, SheetScan]:
    """By sheet name; none for an xlsx file."""
    if not data.startswith(b"PK"):
        book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), ignore_workbook_corruption=True
        )
        return {sheet.name: _in_xls(sheet) for sheet in book.sheets()}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    if not _WORTH_PARSING.search(content):
        return {}
    tables = ElementTree.fromstring(content).iter(f"{_TABLE}table")
    return {table.get(f"{_TABLE}name", ""): _in_ods(table) for table in tables}


def _in_xls(sheet: xlrd.sheet.Sheet) -> SheetScan:
    scan = SheetScan()
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_ERROR:
                error = xlrd.error_text_from_code.get(sheet.cell_value(row, column), "#VALUE!")
                scan.errors.setdefault(row + 1, {})[column] = error
    return scan


def _in_ods(table: ElementTree.Element) -> SheetScan:
    def count(element: ElementTree.Element, name: str) -> int:
        return int(element.get(f"{_TABLE}number-{name}", 1))

    scan, top = SheetScan(), 0
    for row in table.iter(f"{_TABLE}table-row"):
        column, errors = 0, dict[int, str]()
        for cell in row:
            if (height := count(cell, "rows-spanned")) > 1:
                scan.merges.append(((top, column), (top + height - 1, column)))
            text, width = "".join(cell.itertext()).strip(), count(cell, "columns-repeated")
            without_result = cell.get(f"{_TABLE}formula") and len(cell) == 0
            if without_result or _ERROR.fullmatch(text):
                columns = range(column, column + min(width, _MOST_REPEATS))
                errors |= dict.fromkeys(columns, text if text.startswith("#") else "#VALUE!")
            column += width
        numbers = range(top + 1, top + 1 + min(count(row, "rows-repeated"), _MOST_REPEATS))
        if errors:
            scan.errors |= dict.fromkeys(numbers, errors)
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            scan.hidden_rows.update(numbers)
        top += count(row, "rows-repeated")
    return scan
