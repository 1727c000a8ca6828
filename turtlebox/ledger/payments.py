"""Which shop row paid for which typed order, and which typed orders no row has paid for."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec

from turtlebox.game.entries import TopUp, now
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import AMONG, Ledger, encode

EXTRA = -1  # The part of a payment for an order whose other parts are all paid.

# A shop's file is often fetched after the stream; much older orders would fit by chance.
_RECENT = timedelta(days=3)
_TOPPED_UP = f"""SELECT DISTINCT number FROM entries
    WHERE number {AMONG} AND json LIKE '{{"kind":"top_up"%'"""
_KNOWN_AS = """WITH wanted AS (SELECT value FROM json_each(?))
    SELECT buyer_id, account FROM accounts WHERE buyer_id IN wanted
    UNION SELECT buyer_id, json_extract(row, '$.buyer') FROM main.orders JOIN payments
    USING (number) WHERE buyer_id IN wanted AND row != ''"""


class Part(NamedTuple):
    """What was sold at one time: an order's purchase, which is `part` 0, or one of its top-ups.

    `known_as` has its buyer's accounts, and her names in the shop rows that she was linked to.
    """

    order: OrderRow
    part: int
    packs: int
    amount: int
    at: datetime
    known_as: tuple[str, ...] = ()


class Undo(msgspec.Struct, frozen=True):
    """What an order had before a link, and the amount that the link added."""

    ref: str = ""
    source: str = ""
    added: int = 0
    buyer_id: int | None = None


class Payment(NamedTuple):
    """`row` is the shop's row as JSON. It and `source` are empty if no shop was paid."""

    number: int
    part: int
    source: str = ""
    ref: str = ""
    row: str = ""
    was: Undo = Undo()


def first_recent_stream(ledger: Ledger, since: datetime | None = None) -> int:
    """The last stream, or the first that ended in the last days or after `since`."""
    since = min(since or now(), now() - _RECENT)
    ended = [each.number for each in ledger.streams() if each.ended and each.ended > since]
    return min([ledger.stream - 1, *ended])


def unpaid_since(ledger: Ledger, stream: int) -> list[Part]:
    """All that was sold for money from this stream on, and that no shop row has paid for."""
    numbers = ledger.column(
        "SELECT number FROM main.orders WHERE stream >= ? AND amount > 0 ORDER BY number", (stream,)
    )
    parts, known_as = unpaid_parts(ledger, numbers), defaultdict[int | None, list[str]](list)
    for buyer_id, name in ledger.query(_KNOWN_AS, (encode([p.order.buyer_id for p in parts]),)):
        known_as[buyer_id].append(name)
    return [part._replace(known_as=tuple(known_as[part.order.buyer_id])) for part in parts]


def unpaid_from(ledger: Ledger, number: int) -> list[Part]:
    """What no shop row has paid for, of this order and of its buyer's later ones."""
    later = """SELECT number FROM orders WHERE number = :number OR (
        number > :number AND status != 'void'
        AND buyer_id = (SELECT buyer_id FROM orders WHERE number = :number)
    )"""
    return unpaid_parts(ledger, ledger.column(later, {"number": number}))


def topped_up(ledger: Ledger, numbers: list[int]) -> list[int]:
    """Those of these orders that have ever had a top-up."""
    return ledger.column(_TOPPED_UP, (encode(numbers),))


def unpaid_parts(ledger: Ledger, numbers: list[int]) -> list[Part]:
    with_top_ups = topped_up(ledger, numbers)
    paid = defaultdict[int, set[int]](set)
    made = "SELECT number, part FROM payments WHERE (source = '' OR source LIKE 'shop:%')"
    for number, part in ledger.query(f"{made} AND number {AMONG}", (encode(numbers),)):
        paid[number].add(part)
    orders = ledger.rows(
        f"WHERE number {AMONG} AND (source NOT LIKE 'shop:%' OR number {AMONG}) ORDER BY number",
        (encode(numbers), encode(with_top_ups)),
    )
    return [
        part
        for order in orders
        for part in _parts(ledger, order, has_top_ups=order.number in with_top_ups)
        if part.amount and part.part not in paid[order.number]
        if part.part or not order.source.startswith("shop:")
    ]


def payments_of(ledger: Ledger, number: int) -> list[Payment]:
    return _payments(ledger, "number = ?", number)


def payments_by(ledger: Ledger, source: str) -> list[Payment]:
    return _payments(ledger, "source = ?", source)


def latest_payments(ledger: Ledger, stream: int) -> list[Payment]:
    """Those of the orders from this stream on, the latest first."""
    recent = "number IN (SELECT number FROM main.orders WHERE stream >= ?)"
    return _payments(ledger, recent, stream)[::-1]


def _parts(ledger: Ledger, row: OrderRow, *, has_top_ups: bool) -> list[Part]:
    top_ups = []
    if has_top_ups:
        order = ledger.order(row.number)
        entries = [entry for entry in order.entries if isinstance(entry, TopUp)]
        top_ups = entries[len(entries) - len(order.top_ups) :]  # An edit of the packs drops them.
    packs = row.packs - sum(each.packs for each in top_ups)
    amount = row.amount - sum(each.amount for each in top_ups)
    return [
        Part(row, 0, packs, amount, row.created),
        *(Part(row, at, each.packs, each.amount, each.at) for at, each in enumerate(top_ups, 1)),
    ]


def _payments(ledger: Ledger, condition: str, value: object) -> list[Payment]:
    found = ledger.query(f"SELECT * FROM payments WHERE {condition} ORDER BY rowid", (value,))
    return [Payment._make([*rest, msgspec.json.decode(was, type=Undo)]) for *rest, was in found]


# Writing, each inside a transaction


def add_payment(ledger: Ledger, payment: Payment) -> None:
    values = (*payment[:-1], encode(payment.was))
    ledger.db.execute("INSERT INTO payments VALUES (?, ?, ?, ?, ?, ?)", values)


def remove_payment(ledger: Ledger, payment: Payment) -> None:
    ledger.db.execute(
        "DELETE FROM payments WHERE number = ? AND part = ? AND source = ?", payment[:3]
    )
