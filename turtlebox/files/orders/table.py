"""Finds the orders in a file or in pasted text: a table under a header, or a typed list."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from turtlebox.common.disk import read_bytes
from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, between, no_progress
from turtlebox.common.text import tr
from turtlebox.files.decoding import ENCODINGS, decode_text, detect_encoding
from turtlebox.files.orders import limits, typed_list
from turtlebox.files.orders.layouts import ChosenColumns, Field, Header
from turtlebox.files.orders.records import HeaderRow, Record, clean_cell, table_records
from turtlebox.files.orders.sheet import Rows, Sheet
from turtlebox.files.orders.text_file import LINES, SPACES, text_sheets
from turtlebox.files.orders.typed_line import has_count

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(r"\W*\d[\d.,]*\W*")
_NOT_A_NAME = re.compile(r"\d{3}|^\W*\d+\W*$")
_PROGRAMS_WRITE = ("", ",", "\t", ";", "|")

_Head = list[tuple[int, list[str]]]  # A sheet's first rows.


@dataclass(frozen=True)
class OrderTable:
    """A typed list has no `header`. `other_sheets` also hold orders, and were not read."""

    header: Header | None
    records: list[Record]
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()
    encoding: str = ""  # Of a text file.

    @property
    def shop(self) -> str:
        """The name of the shop whose export this is, if any."""
        return self.header.layout.name if self.header else ""

    @property
    def is_export(self) -> bool:
        """Whether it is surely a shop's list of orders, so that it may be imported unseen."""
        needed = {Field.REF, Field.STATUS}
        return bool(self.shop and self.header and needed <= self.header.columns.keys())

    @property
    def missing(self) -> str:
        """Why no row can be an order with these columns; empty if they will do."""
        if not self.header:
            return ""
        fields = self.header.columns.keys()
        if fields.isdisjoint({Field.PACKS, Field.QUANTITY, Field.SPEC}):
            return tr("No column holds the packs. Name one “packs”, or choose it under Columns.")
        if fields.isdisjoint({Field.BUYER, Field.REF}):
            return tr("No column holds the buyer. Name one “buyer”, or choose it under Columns.")
        return ""


class _Kind(IntEnum):
    """The ways to read a sheet. Where several fit, the later one is right."""

    LIST = auto()
    UNKNOWN_HEADER = auto()
    TYPED_HEADER = auto()  # Split by spaces or Chinese punctuation; a 接龙's notice may have one.
    NUMBERED_LIST = auto()
    HEADER = auto()


class _Found(NamedTuple):
    rank: tuple[_Kind, int]
    sheet: Sheet
    header: Header | None
    records: Callable[[Rows], Iterator[Record]]
    header_row: int = 0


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
    loading, reading = between(progress, 0, 0.5), between(progress, 0.5, 1)
    if isinstance(content, str) or content.startswith(_WORKBOOK_SIGNATURES):
        encoding = ""
    else:
        encoding = encoding or detect_encoding(content, [*ENCODINGS, "cp1252"])
        content = decode_text(content, encoding)
    sheets = sheets_in(content, loading)
    tables = [found for each in sheets for found in _tables(each, chosen, reading)]
    if not tables:
        raise _no_orders(sheets)
    best = max(tables, key=lambda each: (each.sheet.name == sheet, each.rank))
    name, most = best.sheet.name, limits.MAX_ROWS
    if isinstance(content, str) and max(content.count("\n"), content.count("\r")) >= most:
        # Rows are first counted and not kept, so that a refusal is quick and takes no memory.
        below = (1 for at, _ in best.sheet.rows(lambda _: reading(0)) if at > best.header_row)
        limits.check_rows(sum(islice(below, most + 1)))
    records = list(islice(best.records(best.sheet.rows(reading)), most + 1))
    limits.check_rows(len(records))
    others = {each.sheet.name: None for each in tables if each.rank[0] != _Kind.UNKNOWN_HEADER}
    others.pop(name, None)
    return OrderTable(best.header, records, name, tuple(others), encoding)


def sheets_in(content: bytes | str, progress: Progress) -> list[Sheet]:
    """A workbook's sheets, or a text as each separator would split it. Raises BadInputError."""
    if isinstance(content, bytes) and content.startswith(_WORKBOOK_SIGNATURES):
        from turtlebox.files.orders.workbook import read_sheets  # Slow to load.

        return read_sheets(content, progress)
    return text_sheets(content if isinstance(content, str) else decode_text(content), progress)


def _tables(sheet: Sheet, chosen: ChosenColumns, progress: Progress) -> Iterator[_Found]:
    """Each way in which a sheet may hold orders."""
    head = _head(sheet, progress)
    if sheet.separator in ("", LINES):
        lines = [typed_list.line_of(cells) for _, cells in head]
        records = partial(typed_list.list_records, sheet, lines)
        if typed_list.is_numbered(lines):
            yield _Found((_Kind.NUMBERED_LIST, 0), sheet, None, records)
        elif typed_list.is_list(lines):
            yield _Found((_Kind.LIST, 0), sheet, None, records)
    if sheet.separator == LINES:
        return
    head = [(number, [*map(clean_cell, cells[: limits.MAX_COLUMNS])]) for number, cells in head]
    if row := _known_header(sheet, head, chosen):
        kind = _Kind.HEADER if sheet.separator in _PROGRAMS_WRITE else _Kind.TYPED_HEADER
        rank = kind, row.header.score
    elif row := _unknown_header(sheet, head, chosen):
        rank = _Kind.UNKNOWN_HEADER, 0
    if row:
        yield _Found(rank, sheet, row.header, partial(table_records, row), row.number)


def _head(sheet: Sheet, progress: Progress) -> _Head:
    """A fault in a text is left for the full read, as this may be the wrong separator."""
    head: _Head = []
    try:
        head += islice(sheet.rows(lambda _: progress(0)), limits.HEAD_ROWS)
    except BadInputError:
        if not sheet.separator:
            raise
    return head


def _known_header(sheet: Sheet, head: _Head, chosen: ChosenColumns) -> HeaderRow | None:
    head = [(at, cells) for at, cells in head if len(cells) > 1]
    rows = [HeaderRow(sheet, at, cells, Header(cells, chosen), len(cells)) for at, cells in head]
    best = max(rows, key=lambda row: row.header.score, default=None)
    if not best or best.header.score < 2:
        return None
    if best.header.is_own_table:  # Of several, the first; the rest are found below it.
        own = (row for row in rows if row.header.is_own_table)
        best = next((row for row in own if not any(map(_NUMBER.fullmatch, row.cells))), best)
    # `Bo 5 packs wish blue` has two names of columns, but is an order.
    few = best.header.score == 2 or sheet.separator == SPACES
    if few and any(map(_NUMBER.fullmatch, best.cells)):
        return None
    below = [len(cells) for at, cells in head if at > best.number]
    return best._replace(width=max(best.width, min(below, default=0)))


def _unknown_header(sheet: Sheet, head: _Head, chosen: ChosenColumns) -> HeaderRow | None:
    """Names that no layout has, for the operator to assign: the first row as wide as the table."""
    if sheet.separator not in (*_PROGRAMS_WRITE, "，") or not head:
        return None
    number, names = max(head, key=lambda row: sum(map(bool, row[1])))
    if sum(map(bool, names)) < 2 or any(map(_NOT_A_NAME.search, names)):
        return None
    with_numbers = [any(map(_NUMBER.fullmatch, cells)) for at, cells in head if at > number]
    if 2 * sum(with_numbers) <= len(with_numbers) or has_count("\t".join(names), with_unit=True):
        return None
    return HeaderRow(sheet, number, names, Header(names, chosen), len(names))


def _no_orders(sheets: list[Sheet]) -> BadInputError:
    # Reading again raises the fault, if any, that `_head` let pass.
    firsts = [next(sheet.rows(no_progress), None) for sheet in sheets]
    if not any(firsts):
        return BadInputError(tr("There is nothing to import: it is empty."))
    return BadInputError(
        tr(
            "No table of orders was found. It needs a row of column names, such as "
            "“buyer, packs, lucky”, or lines such as “Sam 10 red”."
        )
    )
