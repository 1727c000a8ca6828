"""The rows below a header, with only the cells that make an order."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from turtlebox.common.text import fold
from turtlebox.files.orders.cells import clean, read_count
from turtlebox.files.orders.layouts import (
    Field,
    Header,
    is_about_payment,
    is_yes,
    second_table,
    status_kind,
)
from turtlebox.files.orders.lines import Reason
from turtlebox.files.orders.sheet import BESIDE, Marks, Rows, Sheet
from turtlebox.files.orders.words import matcher, pattern

TOTAL = r"(?i:合计|总计|小计|汇总|总数|(?:grand |sub)?totals?|sum)\s*[:：]?"

_TOTAL = re.compile(TOTAL)
_MAX_CELL = 1_000
# A merged amount or count belongs to its first row only.
_BELOW_MERGED = {Field.AMOUNT: "0", Field.PACKS: "", Field.QUANTITY: ""}
_FEW_COLUMNS = 12
_UNMARKED = Marks()
_CAPTION = re.compile(r"(?:以下|下面|[是为还已的款人]|名单|订单|below|list|orders|\W)*")
_NOT_PAID = re.compile(rf"(?<![未无没不])(?<!申请)(?<!支持)(?<!no )(?<!not ){pattern('not_paid')}")


class Record(Struct, gc=False):
    """One row: a cell for each `Field`, in its order, or a typed `line`.

    `other_refunds` has the name and text of other cells that are about refunds.
    `not_paid` is a word such as 未付款 or 取消 from any other cell. A chat's `line` has a `buyer`.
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
    payment: str | None = None  # None in a table without such a column.
    other_refunds: tuple[tuple[str, str], ...] = ()
    not_paid: str = ""
    line: str = ""
    hidden: bool = False
    struck: bool = False
    reason: Reason | None = None

    def take(self, marks: Marks) -> None:
        self.hidden, self.struck = marks.hidden, marks.struck
        if comment := marks.comment:
            self.not_paid = self.not_paid or _not_paid("", comment) or _about_money(comment)

    @property
    def is_empty(self) -> bool:
        return self == Record(self.row, payment=self.payment, currency=self.currency)

    @property
    def content(self) -> str:
        """What a row without a ref is known by. Stored sources depend on its exact form."""
        cells = (
            *(self.ref, self.buyer, self.packs, self.lucky, self.amount, self.note),
            *(self.product, self.spec, self.quantity, self.status, self.refund, self.refunded),
        )
        return f"{self.buyer}\t{self.line}".lstrip("\t") if self.line else "\t".join(cells)


class HeaderRow(NamedTuple):
    """`width` is the header's cells, or the shortest row's if all end in a separator."""

    sheet: Sheet
    number: int
    cells: list[str]
    header: Header
    width: int


def clean_cell(cell: str) -> str:
    return clean(cell[:_MAX_CELL])


def table_records(head: HeaderRow, rows: Rows, beside: int = 0) -> Iterator[Record]:
    """A seller's own sheet may have further tables, below the first and beside it.

    `beside` counts the tables to the left of this one.
    """
    table, aside, is_own = _Table(head), [], not head.header.layout.name
    for number, row in rows:
        if is_own and number > head.number and (new := _own_header(head, number, row)):
            table = _Table(new, table.caption)
        if is_own and any(row[table.end :]):
            aside.append((number, [""] * table.end + row[table.end :]))
        if record := table.record(number, row):
            record.row += beside * BESIDE
            yield record
    found = (_own_header(head, number, row) for number, row in aside)
    if other := next(filter(None, found), None):
        yield from table_records(other, iter(aside), beside + 1)


def _own_header(first: HeaderRow, number: int, row: list[str]) -> HeaderRow | None:
    if any(map(read_count, row[:_FEW_COLUMNS])) or sum(map(bool, row)) < 2:
        return None
    cells = [*map(clean_cell, row)]
    header = Header(cells, first.header.chosen)
    return (
        HeaderRow(first.sheet, number, cells, header, len(cells)) if header.is_own_table else None
    )


class _Table:
    """Reads the rows under one header. `end` is the column after its last.

    `caption` is a word such as 未付款 that stood alone in a row above.
    """

    def __init__(self, head: HeaderRow, caption: str = "") -> None:
        self._named = max(at for at, name in enumerate(head.cells) if name) + 1
        self._second = None if head.header.layout.name else second_table(head.cells)
        if self._second:
            head = head._replace(header=Header(head.cells[: self._second], head.header.chosen))
        self.head, self.caption, self.end = head, caption, self._second or self._named
        columns = head.header.columns
        self._columns = [columns.get(field, -1) for field in Field]
        self._below_merged = {columns.get(field): text for field, text in _BELOW_MERGED.items()}
        self._names = [head.cells[at] if at >= 0 else "" for at in self._columns]
        # Equal cells come back as one string, which saves most of the time and the memory.
        self._cell = lru_cache(maxsize=4096)(clean_cell)
        self._not_paid = lru_cache(maxsize=4096)(_not_paid)

    def record(self, number: int, row: list[str]) -> Record | None:
        head, header, cell = self.head, self.head.header, self._cell
        row = row[: self._second]
        first = next(filter(None, map(cell, row)), "")
        if not header.layout.name and sum(map(bool, row)) == 1:
            self.caption = caption_in(first)
        if not first or (number <= head.number and not _is_order(row, header)):
            return None
        cells = _lined_up(row, head, self._named) if head.sheet.separator else row
        if cells is None or number < head.number:
            return Record(number, reason=Reason.COLUMN_MISMATCH)
        cells += [""] * (self._named - len(cells))
        marks = head.sheet.marks.get(number, _UNMARKED)
        for at, text in marks.merged.items():
            cells[at : at + 1] = [self._below_merged.get(at, text)]
        values = [cell(cells[at]) if at >= 0 else "" for at in self._columns]
        if values == self._names:  # The header again, where two exports were joined.
            return None
        record = Record(number, *values)  # type: ignore[arg-type]
        if _TOTAL.fullmatch(first) and not (record.lucky or (record.ref and record.buyer)):
            return Record(number, reason=Reason.TOTAL)
        self._add_other_cells(record, cells)
        shown_in = marks.currencies.get(header.columns.get(Field.AMOUNT, -1), "")
        record.currency = f"{record.currency or header.currency} {shown_in}".strip()
        record.take(marks)
        return record

    def _add_other_cells(self, record: Record, cells: list[str]) -> None:
        header = self.head.header
        if Field.PAYMENT not in header.columns:
            record.payment = None
        refunds = ((self.head.cells[at], self._cell(cells[at])) for at in header.other_refunds)
        record.other_refunds = tuple((name, text) for name, text in refunds if text)
        for at in header.more_wishes:
            record.lucky = f"{record.lucky} {self._cell(cells[at])}".strip()
        said = (
            self._not_paid(header.names.get(at, ""), text)
            for at, text in enumerate(cells)
            if text and at not in header.unsearched
        )
        in_note = "" if header.layout.name else _about_money(record.note)
        record.not_paid = next(filter(None, said), in_note or self.caption)


def caption_in(line: str) -> str:
    """The word in a heading such as 以下未付款, which holds for the rows below it."""
    word = _not_paid("", line)
    return word if _CAPTION.fullmatch(fold(line).replace(word, "", 1)) else ""


def _not_paid(name: str, cell: str) -> str:
    """The word in a cell that says so, or in the name of its column, as with 欠款: 19.9."""
    text = fold(clean_cell(cell))
    if is_yes(text) is False:
        return f"{name} {text}" if is_about_payment(name) else ""
    if not text or status_kind(text) == "no_refund":
        return ""
    found = _NOT_PAID.search(text) or _NOT_PAID.search(fold(name))
    return found[0] if found else ""


def _about_money(note: str) -> str:
    """A seller's own note that speaks of paying, but does not just say that it is done."""
    found = note and matcher("paying").search(matcher("paid").sub(" ", fold(note)))
    return found[0] if found else ""


def _is_order(row: list[str], header: Header) -> bool:
    """Whether a row above the header has a buyer and packs where orders do. A title has not."""
    buyer, packs = (
        clean_cell("".join(row[header.columns.get(field, len(row)) :][:1]))
        for field in (Field.BUYER, Field.PACKS)
    )
    return bool(buyer and read_count(packs)) and not buyer.endswith((":", "："))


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
