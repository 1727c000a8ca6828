"""Reads one row on its own, without the ledger or the other rows."""

import re
from functools import cache, partial

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined
from turtlebox.common.text import MAX_REF, MAX_TEXT, fold
from turtlebox.files.orders import cells
from turtlebox.files.orders.layouts import Field, is_yes, status_kind
from turtlebox.files.orders.lines import Line, Reason
from turtlebox.files.orders.preview import ImportContext
from turtlebox.files.orders.records import Record
from turtlebox.files.orders.specs import packs_in, product_key, terms_differ
from turtlebox.files.orders.table import OrderTable
from turtlebox.files.orders.typed_count import Doubt
from turtlebox.files.orders.typed_line import LineReader
from turtlebox.files.orders.wishes import Wish, WishReader
from turtlebox.game.play import MAX_PACKS

# A reason, with the text that it quotes.
Finding = tuple[Reason, str]

_SKIPPED = {
    "unpaid": Reason.UNPAID,
    "closed": Reason.CLOSED,
    "shipped": Reason.SHIPPED,
    "refunded": Reason.REFUNDED,
}
_KEPT_DIGITS = 15  # Of a number in a spreadsheet.
_ERROR = re.compile(r"(?:^|\t)(#N/A|#NAME\?|#(?:VALUE|REF|DIV/0|NUM|NULL|SPILL)!|#{4,})(?:\t|$)")
_SEVERAL_REFS = re.compile(r"\d{6}\s*[;,、|]\s*\w{6}")
_SEVERAL_PRODUCTS = re.compile(r"[;；]\s*\S")
_COUNT_IN_NOTE = re.compile(r"(?<![a-z])[x×*]\d+|[\d一二两三四五六七八九十]+(?=[包份单组]|\s?pack)")
_VISIBLE = re.compile(r"[^\s\u00ad\u200b-\u200f\u2060-\u206f\ufeff]")


class RowReader:
    def __init__(self, table: OrderTable, terms: ImportContext) -> None:
        rules, prices = terms.rules, terms.prices
        self._shop = table.shop
        self._columns = table.header.columns if table.header else {}
        self._rules = rules
        self._pack_counts = terms.pack_counts
        self._own_tables = terms.own_tables
        self._wishes = WishReader(rules)
        self._line_reader = cache(partial(LineReader, rules, prices))
        self._has_names = not table.shop and any(record.buyer for record in table.records)
        self._zeroed = _refs_end_in_zeros(table)
        # A file says the same few things over and over.
        self._amount = cache(partial(_amount, currency=prices.currency))
        self._foreign = cache(partial(cells.is_foreign, currency=prices.currency))
        self._state = cache(self._read_state)
        self._packs = cache(self._read_packs)
        self._wish = cache(self._read_wish)

    def state(self, record: Record) -> Finding | None:
        """What the row says of payment, refunds and shipping that is against queueing it."""
        if record.reason:
            return record.reason, ""
        refunds = record.refund, record.refunded
        state = self._state(record.status, record.shipping, refunds, record.other_refunds)
        if not state and record.payment is not None:
            state = self._read_payment(record.payment)
        if not state and record.not_paid:
            # A buyer's note is only a request, but the seller's own word stands.
            kind = None if self._shop else status_kind(record.not_paid)
            return _SKIPPED.get(kind or "", Reason.NOT_PAID), record.not_paid
        return state or ((Reason.STRUCK, "") if record.struck else None)

    def read(self, record: Record) -> tuple[Line, Finding | None]:
        """The row, and what keeps it from being an order."""
        line, fault = self._read_line(record) if record.line else self._read_cells(record)
        if state := self.state(record):
            line.state = state[0]
        if record.hidden:
            line.reason = Reason.HIDDEN
        if record.reason:
            fault = record.reason, ""
        elif not (fault or _is_name(line.buyer)):
            fault = Reason.BUYER, ""
        elif not fault and terms_differ(self._rules, line.packs or 1, line.quantity):
            is_answered = product_key(line.product, line.spec) in self._own_tables
            each = (line.packs or 0) // line.quantity
            fault = None if is_answered else (Reason.TABLES, f"{line.quantity} × {each}")
        return line, fault

    def _read_line(self, record: Record) -> tuple[Line, Finding | None]:
        typed = self._line_reader().read(record.line, in_list=True, speaker=record.buyer)
        line = Line(
            record.row,
            ref=typed.ref,
            buyer=typed.buyer,
            packs=typed.packs if typed.packs and typed.packs <= MAX_PACKS else None,
            wishes=typed.wishes,
            ask_wish=typed.ask_wish,
            note=typed.note,
            amount=typed.amount,
            quantity=typed.times,
        )
        if not line.packs:
            return line, (Reason.PACKS, "" if typed.packs is None else str(typed.packs))
        if typed.doubt and typed.doubt is not Doubt.TABLES:
            shown = self._wishes.without_private(record.line)
            return line, (Reason.UNCLEAR, joined(typed.doubt.label, shown))
        return line, None

    def _read_cells(self, record: Record) -> tuple[Line, Finding | None]:
        ref, product, spec = cells.read_ref(record.ref), record.product, record.spec
        if spec and self._columns.get(Field.PRODUCT) == self._columns[Field.SPEC]:
            product, _, spec = spec.rpartition(" - ") if " - " in spec else (spec, "", "")
        rounded = cells.is_rounded(ref) or (self._zeroed and len(ref) > _KEPT_DIGITS)
        packs, fault = self._packs(record.packs, record.quantity, product, spec)
        quantity, tables = cells.read_count(record.quantity) or 1, 1
        times = quantity if (spec or product) and not record.packs else 1
        if terms_differ(self._rules, packs or 1, times):
            tables = times if self._own_tables.get(product_key(product, spec)) else 1
        wish, note = self._wish(record.lucky, record.note, spec, packs and packs // tables)
        # Where other rows have a name, an empty cell may be what is left of a merged one.
        goes_by_ref = ref and not rounded and not self._has_names
        line = Line(
            record.row,
            ref=ref,
            buyer=record.buyer or (f"#{ref[-4:].lstrip('#')}" if goes_by_ref else ""),
            packs=packs,
            wishes=wish.colours,
            ask_wish=wish.ask,
            note=note,
            amount=self._amount(record.amount),
            product=product,
            spec=spec,
            main_ref=cells.read_ref(record.main_ref),
            quantity=times,
            tables=tables,
            paid_at=cells.read_time(record.paid_at) if record.paid_at else None,
        )
        if record.tracking:
            line.courier, line.tracking = cells.read_shipment(record.courier, record.tracking)
        if self._shop and not record.amount:
            line.reason = Reason.NO_AMOUNT
        if rounded:
            fault = Reason.ROUNDED, ref
        elif len(ref) > MAX_REF or (self._shop and Field.REF in self._columns and not ref):
            fault = Reason.NO_REF, ""
        elif error := _ERROR.search(f"{record.content}\t{record.currency}\t{record.shipping}"):
            fault = Reason.ERROR_CELL, error[1]
        elif _has_several_items(record, ref):
            line.packs, fault = None, (Reason.SEVERAL_ITEMS, "")
        elif not (self._shop or fault) and _has_other_count(record, packs, quantity // times):
            fault = Reason.UNCLEAR, joined(Doubt.NUMBERS.label, note)
        elif not fault and record.amount and line.amount is None and not is_yes(record.amount):
            fault = Reason.AMOUNT, record.amount
        if line.amount and (self._foreign(record.amount) or self._foreign(record.currency)):
            line.amount = None
            fault = fault or (Reason.CURRENCY, f"{record.currency} {record.amount}".strip())
        return line, fault

    def _read_state(
        self,
        status: str,
        shipping: str,
        refunds: tuple[str, str],
        other_refunds: tuple[tuple[str, str], ...],
    ) -> Finding | None:
        doubt = None
        for name, refund in (*(("", each) for each in refunds if each), *other_refunds):
            kind, amount = status_kind(refund), self._amount(refund)
            # In a column that no layout knows, a number may be anything.
            if kind == "refunded" or (amount and not name):
                return Reason.REFUNDED, refund if kind else f"{Field.REFUNDED.label} {refund}"
            if kind != "no_refund" and amount != 0:
                doubt = Reason.AFTER_SALE, f"{name} {self._wishes.without_private(refund)}".strip()
        kind = (
            "queued" if Field.STATUS not in self._columns or is_yes(status) else status_kind(status)
        )
        if kind in _SKIPPED:
            return _SKIPPED[kind], status
        if status_kind(shipping) == "shipped":
            return doubt or (Reason.SHIPPED, shipping)
        return doubt or (None if kind == "queued" else (Reason.STATUS, status))

    def _read_payment(self, cell: str) -> Finding | None:
        kind = status_kind(cell)
        if is_yes(cell) or kind == "queued" or self._amount(cell) or cells.read_time(cell):
            return None
        if is_yes(cell) is False or kind == "unpaid":
            return Reason.UNPAID, cell
        return Reason.STATUS, cell

    def _read_packs(
        self, written: str, quantity: str, product: str, spec: str
    ) -> tuple[int | None, Finding | None]:
        if not (written or spec or product or self._shop):
            written = quantity
        elif not written:
            each = self._pack_counts.get(product_key(product, spec), packs_in(spec))
            if not each:
                name = f"{product} {spec}".strip()
                reason = Reason.SPEC if each is None else Reason.NOT_PACKS
                return None, (reason if name else Reason.PACKS, name)
            has_quantity = self._shop or Field.QUANTITY in self._columns
            times = cells.read_count(quantity) if has_quantity else 1
            if not times:
                return None, (Reason.QUANTITY, quantity)
            written = str(each * times)
        packs = cells.read_count(written)
        return (packs, None) if packs and packs <= MAX_PACKS else (None, (Reason.PACKS, written))

    def _read_wish(self, own: str, note: str, spec: str, packs: int | None) -> tuple[Wish, str]:
        """The wish, and the note to keep, which has any words that left the wish open."""
        wishes, allowed = self._wishes, self._rules.deal_for(packs or 1).wishes
        in_note = wishes.in_note(note, allowed)
        if own:
            wish, words = wishes.in_column(own, allowed), own
        elif in_note:
            wish, words = in_note, ""
        else:
            wish, words = wishes.in_spec(spec, allowed) or Wish(), spec
        says_more = wishes.says_more(note) or (in_note and (in_note.ask or in_note != wish))
        kept = (words if wish.ask else "", note if says_more else "")
        return wish, " ".join(wishes.without_private(each) for each in kept if each)


def _has_several_items(record: Record, ref: str) -> bool:
    counted = record.items and cells.read_count(record.items) != 1
    return bool(counted or _SEVERAL_REFS.search(ref) or _SEVERAL_PRODUCTS.search(record.product))


def _has_other_count(record: Record, packs: int | None, quantity: int) -> bool:
    """Beside 包数 10: 份数 2, or a note such as 两份 or 改成5包."""
    in_note = {cells.read_count(each) for each in _COUNT_IN_NOTE.findall(fold(record.note))}
    return not {quantity, *in_note} <= {1, packs}


def _is_name(buyer: str) -> bool:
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
