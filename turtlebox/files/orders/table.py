"""Finds the table in a file or in pasted text, and keeps only the columns that make an order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, structs

from turtlebox.common.disk import read_bytes
from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.files.decoding import ENCODINGS, decode_text, detect_encoding
from turtlebox.files.orders import headerless, limits
from turtlebox.files.orders.cells import clean
from turtlebox.files.orders.delimited import SEPARATORS, SPACES, delimited_rows, is_longer
from turtlebox.files.orders.layouts import ChosenColumns, Field, Header, digest, status_kind
from turtlebox.files.orders.sheet import Rows, Sheet

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MAX_CELL = 1_000
_TOTAL = re.compile(r"(?:合计|总计|小计|汇总|总数|(?:grand |sub)?totals?|sum)\s*[:：]?", re.I)
_NOT_A_NAME = re.compile(r"\d{3}|^\W*\d+\W*$")


_Head = list[list[str]]


class Record(Struct, frozen=True, gc=False):
    """One row's cells, a field each. `misfit`: its cells do not line up with the header."""

    row: int
    ref: str = ""
    buyer: str = ""
    packs: str = ""
    lucky: str = ""
    amount: str = ""
    note: str = ""
    product: str = ""
    spec: str = ""
    quantity: str = ""
    status: str = ""
    refund: str = ""
    refunded: str = ""
    total: bool = False
    misfit: bool = False


@dataclass(frozen=True)
class OrderTable:
    """`other_sheets` names the workbook's sheets that also hold orders, and were not read."""

    header: Header
    records: list[Record]
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()
    encoding: str = ""  # Of a text file.

    @cached_property
    def digest(self) -> str:
        """Of the content, so it is the same in any encoding, separator or format."""
        return digest("\t".join(structs.astuple(record)[1:-2]) for record in self.records)

    @property
    def missing(self) -> str:
        """Why no row can be an order with these columns; empty if they will do."""
        fields = self.header.columns.keys()
        if fields.isdisjoint({Field.PACKS, Field.QUANTITY, Field.SPEC}):
            return tr("No column holds the packs. Name one “packs”, or choose it under Columns.")
        if fields.isdisjoint({Field.BUYER, Field.REF}):
            return tr("No column holds the buyer. Name one “buyer”, or choose it under Columns.")
        return ""


class _Found(NamedTuple):
    sheet: Sheet
    header: Header
    cells: list[str]  # The header's.
    above: int = 0  # The rows down to the header and with it; 0 if the lines have none.
    longest: int = 0  # The cells of the header, or of the shortest row if all end in a separator.


def read_file(path: Path) -> bytes:
    return read_bytes(path, limits.MAX_BYTES)


def read_table(
    content: bytes | str,
    chosen: ChosenColumns,
    progress: Progress = no_progress,
    sheet: str = "",
    encoding: str = "",
) -> OrderTable:
    """The first table of orders, or that of `sheet`. Raises BadInputError if there is none.

    A file's content says what kind it is, as shops misname files.
    """
    if isinstance(content, bytes) and content.startswith(_WORKBOOK_SIGNATURES):
        from turtlebox.files.orders.workbook import read_sheets

        sheets, encoding = read_sheets(content, progress), ""
    else:
        if isinstance(content, bytes):
            encoding = encoding or detect_encoding(content, [*ENCODINGS, "cp1252"])
            content = decode_text(content, encoding)
        if len(content) > limits.MAX_BYTES:
            raise BadInputError(tr("The pasted text is too long."))
        sheets = [Sheet(partial(delimited_rows, content, by), "", by) for by in SEPARATORS]
    found, others = _find(sheets, chosen, sheet, progress)
    limit = limits.MAX_ROWS + found.above
    if isinstance(content, str) and is_longer(content, found.sheet.separator, limit, progress):
        raise limits.too_many_rows()
    records = list(islice(_records(found, found.sheet.rows(progress)), limits.MAX_ROWS + 1))
    if len(records) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    return OrderTable(found.header, records, found.sheet.name, others, encoding)


def _find(
    sheets: list[Sheet], chosen: ChosenColumns, name: str, progress: Progress
) -> tuple[_Found, tuple[str, ...]]:
    """The best sheet with its header, and the names of other sheets that have one."""
    heads = [(sheet, _head(sheet, progress)) for sheet in sheets]
    named = [found for each in heads if (found := _named_header(*each, chosen))]
    found = (
        max(named, key=lambda each: (each.sheet.name == name, each.header.score), default=None)
        or next(filter(None, (_unknown_header(*each, chosen) for each in heads)), None)
        or next(filter(None, (_no_header(*each, chosen) for each in heads)), None)
    )
    if found:
        names = [each.sheet.name for each in named]
        return found, tuple(other for other in names if other != found.sheet.name)
    # Reading again raises the fault, if any, that `_head` let pass.
    firsts = [next(sheet.rows(no_progress), None) for sheet in sheets]
    if not any(firsts):
        raise BadInputError(tr("There is nothing to import: it is empty."))
    raise BadInputError(
        tr(
            "No table of orders was found. It needs a row of column names, such as "
            "“buyer, packs, lucky”, or lines such as “Sam 10 red”."
        )
    )


def _head(sheet: Sheet, progress: Progress) -> _Head:
    """The first rows. A fault is left for the full read, as this may be the wrong separator."""
    head: _Head = []
    try:
        for _, cells in islice(sheet.rows(lambda _: progress(0)), limits.HEAD_ROWS):
            head.append([_cell(cell) for cell in cells[: limits.MAX_COLUMNS]])
    except BadInputError:
        if not sheet.separator:
            raise
    return head


def _named_header(sheet: Sheet, head: _Head, chosen: ChosenColumns) -> _Found | None:
    rows = (_Found(sheet, Header(cells, chosen), cells, at) for at, cells in enumerate(head, 1))
    best = max(rows, key=lambda each: each.header.score, default=None)
    if not best or best.header.score < 2:
        return None
    shortest = min((len(cells) for cells in head[best.above :] if len(cells) > 1), default=0)
    return best._replace(longest=max(len(best.cells), shortest))


def _no_header(sheet: Sheet, head: _Head, chosen: ChosenColumns) -> _Found | None:
    fits = [bool(headerless.as_listed(cells, words=sheet.separator == SPACES)) for cells in head]
    if not any(fits) or sum(fits) * 2 < len(fits):
        return None
    return _Found(sheet, Header(headerless.HEADER, chosen), headerless.HEADER)


def _unknown_header(sheet: Sheet, head: _Head, chosen: ChosenColumns) -> _Found | None:
    """Names that no layout has, for the operator to assign: the first row as wide as the table."""
    if sheet.separator not in ("", ",", "\t", ";", "，"):
        return None
    widest = max((sum(map(bool, cells)) for cells in head), default=0)
    for at, cells in enumerate(head, 1):
        if sum(map(bool, cells)) == widest:
            found = _Found(sheet, Header(cells, chosen), cells, at, len(cells))
            has_orders = any(not _are_names(below) for below in head[at:])
            return found if _are_names(cells) and has_orders else None
    return None


def _are_names(cells: list[str]) -> bool:
    figures = any(map(_NOT_A_NAME.search, cells)) or headerless.as_listed(cells, words=False)
    return sum(map(bool, cells)) >= 2 and not figures


def _cell(cell: str) -> str:
    return clean(cell[:_MAX_CELL])


def _records(found: _Found, rows: Rows) -> Iterator[Record]:
    # Equal cells come back as one string, which saves most of the time and the memory.
    cell = lru_cache(maxsize=4096)(_cell)
    columns = [found.header.columns.get(field, -1) for field in Field]
    width = max(at for at, name in enumerate(found.cells) if name) + 1
    names = [cell(found.cells[at]) if at >= 0 else "" for at in columns]
    above = [number for number, _ in islice(found.sheet.rows(no_progress), found.above)]
    for number, row in dropwhile(lambda each: each[0] <= max(above, default=0), rows):
        first = next(filter(None, map(cell, row)), "")
        if not first:
            continue
        cells = _lined_up(row, found, width)
        if cells is None:
            yield Record(number, misfit=True)
            continue
        size = len(cells)
        values = [cell(cells[at]) if 0 <= at < size else "" for at in columns]
        if values != names:  # The header again, where two exports were joined.
            record = Record(number, *values)  # type: ignore[arg-type]
            named = record.lucky or (record.ref and record.buyer)
            yield Record(number, total=True) if _TOTAL.fullmatch(first) and not named else record


def _lined_up(cells: list[str], found: _Found, width: int) -> list[str] | None:
    """None where a stray separator has shifted cells, perhaps a recipient's into the note."""
    separator = found.sheet.separator
    if not found.above:
        listed = headerless.as_listed(cells, words=separator == SPACES)
        return listed or headerless.as_listed(_split_again(" ".join(cells)), words=True)
    if not separator:
        return cells
    if len(cells) == 1 and width <= len(Field):
        cells = _split_again(cells[0])
    at = found.header.columns.get(Field.STATUS, len(cells))
    if len(cells) > max(width, at + 1) and status_kind(joined := f"{cells[at]},{cells[at + 1]}"):
        cells = [*cells[:at], joined, *cells[at + 2 :]]
    # A shop writes as many cells as names, so one more is a shift even if the last is empty.
    shifted = bool(found.header.layout.name) and len(cells) > found.longest
    return None if shifted or any(map(clean, cells[width:])) else cells


def _split_again(line: str) -> list[str]:
    """A line in which the typist used another separator than in the rest."""
    return (
        re.split(r"\s*[,，;；、\t]\s*", line) if re.search("[,，;；、\t]", line) else line.split()
    )
