"""Finding orders and parcels by what is typed or scanned, and sorting orders."""

import json
import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from turtlebox.common.text import drop_controls, fold
from turtlebox.ledger.parcels import Parcel, ParcelStatus, parcel_numbered, unshipped_parcels
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.refs import MIN_DIGITS, typed_digits
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_MIN_TRACKING = 8  # Shorter texts would find tracking numbers by chance.

_MAX_MATCHES = 30
_MAX_NAMES = 5
_MAX_ORDERS = 200  # Of one name. Accounts lists the rest.

_LABEL = re.compile(r"p ?([0-9]{1,18})")
_WAYBILL = re.compile(r"(?=(?:\D*\d){7})[a-z0-9-]{9,64}")
_MAX_SHIPPED = 50


class StatusFilter(Enum):
    """The status filter's choices, each with its SQL condition. An order may match several."""

    WAITING = "status = 'waiting'"
    HELD = "held"
    PLAYING = "status = 'playing'"
    FINISHED = "status = 'finished'"
    VOID = "status = 'void'"
    REFUNDED = "refunded"
    TO_SHIP = "NOT shipped AND status IN ('finished', 'void') AND ships AND opened"
    SHIPPED = "shipped"
    REAL_BAGS = "mode = 'manual'"
    PRIZE = "prizes != '{}'"
    FREE_GAME = "free_game"


class Filter(Struct, frozen=True, kw_only=True):
    """`text` is part of a buyer, ref or tracking number, or an order number. `buyer` is a name.

    `days` are the first and the last, by the clock where the order was entered.
    """

    text: str = ""
    buyer: str = ""
    buyer_id: int | None = None
    stream: int | None = None
    days: tuple[date, date] | None = None
    state: StatusFilter | None = None

    def condition(self) -> tuple[str, dict[str, object]]:
        """SQL to follow WHERE, and its values."""
        terms: list[str] = []
        values: dict[str, object] = {}
        if self.buyer:
            terms.append("buyer_key = :whole_name")
            values["whole_name"] = fold(self.buyer)
        if self.buyer_id is not None:
            terms.append("buyer_id = :of_buyer")
            values["of_buyer"] = self.buyer_id
        if self.stream is not None:
            terms.append("stream = :in_stream")
            values["in_stream"] = self.stream
        if self.days:
            terms.append("created BETWEEN :first_day AND :last_day")
            # "U" sorts just after the "T" that follows a date.
            values |= {"first_day": str(min(self.days)), "last_day": f"{max(self.days)}U"}
        if self.state:
            terms.append(self.state.value)
        if typed := drop_controls(self.text).strip():
            terms.append(_text_condition(typed, values))
        return " AND ".join(terms) or "1", values

    def rows(self, ledger: Ledger) -> Iterable[OrderRow]:
        """Oldest first."""
        condition, values = self.condition()
        return ledger.rows(f"WHERE {condition} ORDER BY number", values)


def _text_condition(typed: str, values: dict[str, object]) -> str:
    folded = fold(typed)
    # Only LIKE ignores the case of a ref's letters, but instr is quicker.
    lettered = re.search("[a-z]", folded)
    terms = [
        "instr(buyer_key, :part)",
        r"ref LIKE :like ESCAPE '\'" if lettered else "instr(ref, :part)",
    ]
    values |= {"part": folded, "like": "%" + re.sub(r"[%_\\]", r"\\\g<0>", folded) + "%"}
    if len(folded) >= _MIN_TRACKING:
        terms.append(r"parcel IN (SELECT number FROM parcels WHERE tracking LIKE :like ESCAPE '\')")
    if folded != typed and not typed.isascii():  # Refs are stored as they were typed.
        terms.append("instr(ref, :typed)")
        values["typed"] = typed
    if number := re.fullmatch(r"#? ?([0-9]{1,18})", folded):
        terms.append("number = :typed_number")
        values["typed_number"] = int(number[1])
    return f"({' OR '.join(terms)})"


class _Spellings(dict[int, str]):
    """For `str.translate`: each character in Latin letters, with a space after a syllable."""

    def __missing__(self, code: int) -> str:
        from anyascii import anyascii

        is_chinese = unicodedata.name(chr(code), "").startswith("CJK")
        self[code] = anyascii(chr(code)).lower() + " " * is_chinese
        return self[code]


_SPELLINGS = _Spellings()


@lru_cache(maxsize=1 << 16)
def name_order(name: str) -> str:
    """A sort key: Chinese by pinyin, a syllable at a time, among names in Latin letters."""
    return f"{name.translate(_SPELLINGS)}\t{name}"


class Sort(NamedTuple):
    """By a field of OrderRow, and then by number."""

    field: str = "number"
    descending: bool = True


def find_numbers(ledger: Ledger, wanted: Filter, sort: Sort, limit: int) -> list[int]:
    """The first of the wanted orders, in sort order."""
    condition, values = wanted.condition()
    direction = "DESC" if sort.descending else "ASC"

    def select(source: str, value: str) -> list[int]:
        in_order = f"ORDER BY {value} {direction}, number {direction} LIMIT {limit}"
        return ledger.column(f"SELECT number FROM {source} WHERE {condition} {in_order}", values)

    if sort.field == "status":
        # Nearly all orders tie, and sorting ties by number is slow. So it is done only for the few
        # before the last status listed, whose own orders are read in sequence.
        by_status = f"WHERE {condition} ORDER BY status {direction} LIMIT {limit}"
        first = list(ledger.query(f"SELECT status, number FROM orders {by_status}", values))
        last = values["last"] = first[-1][0] if first else ""
        before = sorted((each for each in first if each[0] != last), reverse=sort.descending)
        tied = select("(SELECT * FROM orders WHERE +status = :last)", "number")
        return ([number for _, number in before] + tied)[:limit]
    if sort.field != "buyer_key":
        return select("orders", sort.field)
    # SQLite cannot sort by pinyin, so it is given the first names: of all orders, which is quick,
    # or else of those that match. Unary + turns the index off.
    for whose in (
        "buyer_key AS name FROM orders",
        f"+buyer_key AS name FROM orders WHERE {condition}",
    ):
        # As one value, since each row that is fetched would wait its turn for the GIL.
        listed = f"SELECT json_group_array(name) FROM (SELECT DISTINCT {whose})"
        names = sorted(json.loads(ledger.value(listed, values)), key=name_order)
        values["names"] = json.dumps(names[-limit:] if sort.descending else names[:limit])
        found = select("json_each(:names) CROSS JOIN orders ON buyer_key = value", "key")
        if len(found) == limit:
            break
    return found


def stream_orders(ledger: Ledger, limit: int) -> list[int]:
    """The order on stage, then the queue, then those that are over, the newest first."""
    numbers = [ledger.on_stage] if ledger.on_stage else []
    numbers += Queue(ledger).numbers(limit)
    numbers += ledger.column(
        "SELECT number FROM main.orders INDEXED BY over_in_stream"
        " WHERE stream = ? AND status IN ('finished', 'void') ORDER BY number DESC LIMIT ?",
        (ledger.stream, limit),
    )
    return list(dict.fromkeys(numbers))[:limit]


def find_orders(ledger: Ledger, typed: str) -> list[OrderRow]:
    """The orders of the buyers that a name, ref or number finds, the likeliest one first."""

    def latest(wanted: Filter, limit: int) -> list[OrderRow]:
        return [ledger.row(number) for number in find_numbers(ledger, wanted, Sort(), limit)]

    matches = latest(Filter(buyer=typed), 1) + latest(Filter(text=typed), _MAX_MATCHES)
    number = fold(typed).lstrip("# ")
    matches.sort(key=lambda row: str(row.number) != number)
    names = list(dict.fromkeys(row.buyer_key for row in matches))[:_MAX_NAMES]
    matched = {row.number for row in matches if fold(typed) not in row.buyer_key}

    def rank(row: OrderRow) -> tuple[bool, bool, int]:
        return (
            row.number not in matched,
            not row.is_open,
            row.number if row.is_open else -row.number,
        )

    return [
        row for name in names for row in sorted(latest(Filter(buyer=name), _MAX_ORDERS), key=rank)
    ]


def is_waybill(typed: str) -> bool:
    """Whether it could be a tracking number. So could a whole ref."""
    return bool(_WAYBILL.fullmatch("".join(fold(drop_controls(typed)).split())))


def find_parcels(ledger: Ledger, typed: str) -> list[Parcel]:
    """By a label's barcode, a parcel's or an order's number, the end of a ref, or part of a name.

    Shipped parcels are searched only if no other is found.
    """
    text = fold(drop_controls(typed))
    if label := _LABEL.fullmatch(text):
        return _numbered(ledger, int(label[1]))
    if not text:
        return []
    if found := [parcel for parcel in unshipped_parcels(ledger) if _fits(parcel, text)]:
        return found
    condition, values = Filter(text=text).condition()
    linked = "SELECT number FROM payments WHERE instr(lower(row), :part)"
    numbers = ledger.column(
        "SELECT DISTINCT parcel FROM main.orders WHERE parcel"
        f" AND ({condition} OR number IN ({linked})) ORDER BY 1 DESC LIMIT {_MAX_SHIPPED}",
        values,
    )
    parcels = [parcel_numbered(ledger, number) for number in numbers]
    found = [each for each in parcels if each.status is ParcelStatus.SHIPPED and _fits(each, text)]
    return found or (_numbered(ledger, int(text)) if _LABEL.fullmatch(f"p{text}") else [])


def _numbered(ledger: Ledger, number: int) -> list[Parcel]:
    is_there = ledger.value("SELECT 1 FROM parcels WHERE number = ?", (number,))
    return [parcel_numbered(ledger, number)] if is_there else []


def _fits(parcel: Parcel, text: str) -> bool:
    end = typed_digits(text) or text
    refs = [*parcel.refs, *(order.ref for order in parcel.orders)]
    names = " / ".join([parcel.buyer, *parcel.shop_names])
    return (
        text in map(str, (parcel.number, *parcel.merged))
        or any(text == f"#{order.number}" for order in parcel.orders)
        or (len(end) >= MIN_DIGITS and any(fold(ref).endswith(end) for ref in refs))
        or ((len(text) >= MIN_DIGITS or not text.isdecimal()) and text in fold(names))
    )
