"""Reads one row on its own, without the ledger or the other rows."""

import re
from collections.abc import Mapping
from functools import cache, partial

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import MAX_REF, MAX_TEXT
from turtlebox.files.orders import cells
from turtlebox.files.orders.layouts import Field, status_kind
from turtlebox.files.orders.lines import Line, Reason
from turtlebox.files.orders.specs import packs_in, product_key
from turtlebox.files.orders.table import OrderTable, Record
from turtlebox.files.orders.wishes import Wish, Wishes
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.rules import Rules

# A reason, with the text that it quotes.
Finding = tuple[Reason, str]

_SKIPPED = {
    "unpaid": Reason.UNPAID,
    "closed": Reason.CLOSED,
    "shipped": Reason.SHIPPED,
    "refunded": Reason.REFUNDED,
}
_KEPT_DIGITS = 15  # Of a number in a spreadsheet.
_VISIBLE = re.compile(r"[^\s\u00ad\u200b-\u200f\u2060-\u206f\ufeff]")


class RowReader:
    """`pack_counts` has the operator's count for a `product_key`; 0 for what is not packs."""

    def __init__(
        self, table: OrderTable, rules: Rules, currency: str, pack_counts: Mapping[str, int]
    ) -> None:
        self.from_shop = bool(table.header.layout.name)
        self._fields = table.header.columns.keys()
        self._currency = currency
        self._pack_counts = pack_counts
        self._wishes = Wishes(rules)
        self._zeroed = _refs_end_in_zeros(table)
        # A file says the same few things over and over.
        self._amount = cache(partial(_amount, currency=currency))
        self._foreign = cache(partial(cells.is_foreign, currency=currency))
        self._state = cache(self._read_state)
        self._packs = cache(self._read_packs)
        self._wish = cache(self._read_wish)

    def state(self, record: Record) -> Finding | None:
        """What the status and refund columns have against queueing the row."""
        return self._state(record.status, record.refund, record.refunded)

    def read(self, record: Record) -> tuple[Line, Finding | None]:
        """The row, and what keeps it from being an order."""
        ref = cells.read_ref(record.ref)
        rounded = cells.is_rounded(ref) or (self._zeroed and len(ref) > _KEPT_DIGITS)
        packs, fault = self._packs(record.packs, record.quantity, record.product, record.spec)
        wish, note = self._wish(record.lucky, record.note, record.spec)
        line = Line(
            record.row,
            ref=ref,
            buyer=record.buyer or (f"#{ref[-4:].lstrip('#')}" if ref and not rounded else ""),
            packs=packs,
            lucky=wish.colour,
            ask_wish=wish.ask,
            note=note,
            amount=self._amount(record.amount),
            product=record.product,
            spec=record.spec,
        )
        if self._foreign(record.amount):
            line.reason, line.detail = Reason.CURRENCY, self._currency
        if rounded:
            fault = Reason.ROUNDED, ref
        elif len(ref) > MAX_REF or (self.from_shop and Field.REF in self._fields and not ref):
            fault = Reason.NO_REF, ""
        elif not is_name(line.buyer):
            fault = Reason.BUYER, ""
        elif not fault and record.amount and line.amount is None:
            fault = Reason.AMOUNT, record.amount
        return line, fault

    def _read_state(self, status: str, *refunds: str) -> Finding | None:
        doubt = None
        for refund in filter(None, refunds):
            kind, amount = status_kind(refund), self._amount(refund)
            if kind == "refunded" or amount:
                return Reason.REFUNDED, refund if kind else f"{Field.REFUNDED.label} {refund}"
            if kind != "no_refund" and amount is None:
                doubt = Reason.AFTER_SALE, refund
        kind = status_kind(status) if Field.STATUS in self._fields else "queued"
        if kind in _SKIPPED:
            return _SKIPPED[kind], status
        return doubt or (None if kind == "queued" else (Reason.STATUS, status))

    def _read_packs(
        self, written: str, quantity: str, product: str, spec: str
    ) -> tuple[int | None, Finding | None]:
        if not (written or spec or product or self.from_shop):
            written = quantity
        elif not written:
            each = self._pack_counts.get(product_key(product, spec), packs_in(spec))
            if not each:
                name = f"{product} {spec}".strip()
                reason = Reason.SPEC if each is None else Reason.NOT_PACKS
                return None, (reason if name else Reason.PACKS, name)
            has_quantity = self.from_shop or Field.QUANTITY in self._fields
            times = cells.read_count(quantity) if has_quantity else 1
            if not times:
                return None, (Reason.QUANTITY, quantity)
            written = str(each * times)
        packs = cells.read_count(written)
        return (packs, None) if packs and packs <= MAX_PACKS else (None, (Reason.PACKS, written))

    def _read_wish(self, own: str, note: str, spec: str) -> tuple[Wish, str]:
        """The wish, and if it must be asked for, the words that left it open."""
        wishes = self._wishes
        if own:
            wish, words = wishes.in_column(own), own
        elif found := wishes.in_note(note):
            wish, words = found, note
        else:
            wish, words = wishes.in_text(spec) or Wish(), spec
        return wish, wishes.excerpt(words) if wish.ask else ""


def is_name(buyer: str) -> bool:
    return len(buyer) <= MAX_TEXT and bool(_VISIBLE.search(buyer))


def _amount(cell: str, currency: str) -> int | None:
    try:
        return cells.read_amount(cell, currency) if cell else None
    except BadInputError:
        return None


def _refs_end_in_zeros(table: OrderTable) -> bool:
    """Whether a spreadsheet has zeroed the digits after the 15th of every ref."""
    zeros = 0
    for record in table.records:
        ref = cells.read_ref(record.ref)
        if len(ref) > _KEPT_DIGITS:
            if not ref.isdecimal() or ref[_KEPT_DIGITS:].strip("0"):
                return False
            zeros += len(ref) - _KEPT_DIGITS
    return zeros > 4
