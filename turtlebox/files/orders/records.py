"""The rows below a header, with only the cells that make an order."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from turtlebox.files.orders.cells import clean, read_count
from turtlebox.files.orders.layouts import Field, Header, status_kind
from turtlebox.files.orders.lines import Reason
from turtlebox.files.orders.sheet import Rows, Sheet

TOTAL = r"(?i:合计|总计|小计|汇总|总数|(?:grand |sub)?totals?|sum)\s*[:：]?"

_TOTAL = re.compile(TOTAL)
_MAX_CELL = 1_000
# A merged amount or count belongs to its first row only.
_BELOW_MERGED = {Field.AMOUNT: "0", Field.PACKS: "", Field.QUANTITY: ""}
_FEW_COLUMNS = 12


class Record(Struct, frozen=True, gc=False):
    """One row: a cell for each `Field`, in its order, or a typed `line`.

    `other_refunds` has the name and text of other cells that are about refunds.
    `reason` is what already shows that the row is no plain order.
    """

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
    main_ref: str = ""
    account: str = ""
    currency: str = ""
    shipping: str = ""
    items: str = ""
    paid_at: str = ""
    courier: str = ""
    tracking: str = ""
    other_refunds: tuple[tuple[str, str], ...] = ()
    line: str = ""
    hidden: bool = False
    reason: Reason | None = None

    @property
    def content(self) -> str:
        """What a row without a ref is known by. Stored sources depend on its exact form."""
        cells = (
            *(self.ref, self.buyer, self.packs, self.lucky, self.amount, self.note),
            *(self.product, self.spec, self.quantity, self.status, self.refund, self.refunded),
        )
        return self.line or "\t".join(cells)


class HeaderRow(NamedTuple):
    """`width` is the header's cells, or the shortest row's if all end in a separator."""

    sheet: Sheet
    number: int
    cells: list[str]
    header: Header
    width: int


def clean_cell(cell: str) -> str:
    return clean(cell[:_MAX_CELL])


def table_records(head: HeaderRow, rows: Rows) -> Iterator[Record]:
    # Equal cells come back as one string, which saves most of the time and the memory.
    cell = lru_cache(maxsize=4096)(clean_cell)
    sheet, header = head.sheet, head.header
    columns = [header.columns.get(field, -1) for field in Field]
    names = [head.cells[at] if at >= 0 else "" for at in columns]
    named = max(at for at, name in enumerate(head.cells) if name) + 1
    for number, row in rows:
        first = next(filter(None, map(cell, row)), "")
        if not first or (number <= head.number and not _is_order(row, header)):
            continue
        cells = _lined_up(row, head, named) if sheet.separator else row
        if cells is None or number < head.number:
            yield Record(number, reason=Reason.COLUMN_MISMATCH)
            continue
        size = len(cells)
        values = [cell(cells[at]) if 0 <= at < size else "" for at in columns]
        if values == names:  # The header again, where two exports were joined.
            continue
        merged = sheet.merged.get(number, {})
        if merged:
            values = _with_merged(values, columns, merged)
        refunds = tuple(
            (header.names[at], text)
            for at in header.other_refunds
            if (text := cell(merged.get(at, cells[at] if at < size else "")))
        )
        record = Record(number, *values)  # type: ignore[arg-type]
        if refunds or number in sheet.hidden_rows:
            record = replace(record, other_refunds=refunds, hidden=number in sheet.hidden_rows)
        is_total = _TOTAL.fullmatch(first) and not (record.lucky or (record.ref and record.buyer))
        yield Record(number, reason=Reason.TOTAL) if is_total else record


def _is_order(row: list[str], header: Header) -> bool:
    """Whether a row above the header has a buyer and packs where orders do. A title has not."""
    buyer, packs = (
        clean_cell("".join(row[header.columns.get(field, len(row)) :][:1]))
        for field in (Field.BUYER, Field.PACKS)
    )
    return bool(buyer and read_count(packs)) and not buyer.endswith((":", "："))


def _with_merged(values: list[str], columns: list[int], merged: Mapping[int, str]) -> list[str]:
    return [
        _BELOW_MERGED.get(field, clean_cell(merged[at])) if at in merged else value
        for field, at, value in zip(Field, columns, values, strict=True)
    ]


def _lined_up(cells: list[str], head: HeaderRow, named: int) -> list[str] | None:
    """None where a stray separator has shifted cells, perhaps a recipient's into the note."""
    if len(cells) == 1 and named <= _FEW_COLUMNS:
        cells = _split_again(cells[0])
    at = head.header.columns.get(Field.STATUS, len(cells))
    if len(cells) > max(named, at + 1) and status_kind(joined := f"{cells[at]},{cells[at + 1]}"):
        cells = [*cells[:at], joined, *cells[at + 2 :]]
    # A shop writes as many cells as names, so one more is a shift even if the last is empty.
    shifted = bool(head.header.layout.name) and len(cells) > head.width
    return None if shifted or any(map(clean, cells[named:])) else cells


def _split_again(line: str) -> list[str]:
    """A line in which the typist used another separator than in the rest."""
    cells = re.split(r"\s*[,，;；、\t]\s*", line)
    return cells if len(cells) > 1 else line.split()
