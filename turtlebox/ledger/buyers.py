"""Buyers: who bought an order, and so which parcel it joins.

Names are compared without regard to case or width. What writes runs inside a transaction.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from turtlebox.common.text import clean_text, drop_controls, fold, tr
from turtlebox.game.draws import visible_text
from turtlebox.game.entries import Edit
from turtlebox.ledger import shipping, todo
from turtlebox.ledger.parcels import (
    Goods,
    Parcel,
    ParcelStatus,
    is_packable,
    parcel_numbered,
    unshipped_parcels,
)
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.schema import MASKED_NAME
from turtlebox.ledger.store import Ledger, encode
from turtlebox.ledger.todo import Kind

# What platforms call those who chose no name, and names of only punctuation.
_DEFAULT_NAME = re.compile(
    r"(?:微信|抖音|快手|淘宝|小红书|拼多多|视频号|匿名|已注销)?(?:用户|买家|网友)|匿名|神秘人|游客|已注销"
    r"|momo|anonymous|guest|(?:wechat )?user|[\s.,。、·…_~'-]*"
)


class Buyer(NamedTuple):
    """`names` has the latest first. `viewer` is the chat account that she was last linked to."""

    id: int
    names: list[str]
    accounts: list[str]
    viewer: str
    note: str


class Place(NamedTuple):
    """Where a new order goes. `unsure`: an earlier buyer has the name, and may be someone else."""

    buyer_id: int
    parcel: int
    unsure: bool = False


class Returning(NamedTuple):
    """What to say as an order comes on: its parcel, and what the buyer's other orders left."""

    parcel: int
    earlier_orders: int
    waiting: Goods
    held: bool
    note: str


@lru_cache(maxsize=4096)
def is_anonymous(name: str) -> bool:
    """Whether many buyers go by this name, so that it says nothing of who bought."""
    key = fold(visible_text(name))
    return bool(MASKED_NAME.fullmatch(key) or _DEFAULT_NAME.fullmatch(key))


def buyer_with_id(ledger: Ledger, id: int) -> Buyer:
    find = "SELECT buyer, viewer FROM main.orders WHERE buyer_id = ? ORDER BY number DESC"
    orders = list(ledger.query(find, (id,)))
    return Buyer(
        id,
        names=list(dict.fromkeys(name for name, _ in orders)),
        accounts=ledger.column("SELECT account FROM accounts WHERE buyer_id = ?", (id,)),
        viewer=next((viewer for _, viewer in orders if viewer), ""),
        note=ledger.value("SELECT note FROM buyers WHERE id = ?", (id,)) or "",
    )


def buyer_with_account(ledger: Ledger, account: str) -> int | None:
    id: int | None = ledger.value("SELECT buyer_id FROM accounts WHERE account = ?", (account,))
    return id


def viewer_with_account(ledger: Ledger, account: str) -> str:
    """The chat link of the latest order from this shop account."""
    find = "SELECT viewer FROM accounts JOIN orders USING (buyer_id) WHERE account = ?"
    return ledger.value(f"{find} ORDER BY number DESC LIMIT 1", (account,)) or ""


def buyers_like(ledger: Ledger, typed: str, count: int) -> list[str]:
    """Earlier buyers whose name holds `typed`, the latest first."""
    return ledger.column(
        """SELECT buyer FROM orders WHERE number IN (
            SELECT max(number) FROM orders WHERE instr(buyer_key, ?) AND parcel
            GROUP BY buyer_key ORDER BY 1 DESC LIMIT ?
        ) ORDER BY number DESC""",
        (fold(typed), count),
    )


def buyers_named(ledger: Ledger, name: str, since: int, without: int = 0) -> list[int]:
    """Who has this name in stream `since` or later, the latest first, leaving out one order.

    An anonymous name has none, since it never stands for an earlier buyer.
    """
    if is_anonymous(name):
        return []
    return ledger.column(
        """SELECT buyer_id FROM main.orders INDEXED BY by_buyer
        WHERE buyer_key = ? AND stream >= ? AND buyer_id AND number != ?
        GROUP BY buyer_id ORDER BY max(number) DESC""",
        (fold(drop_controls(name)), since, without),
    )


def namesake_parcels(ledger: Ledger, order: OrderRow) -> list[Parcel]:
    """The unshipped parcels that an order may belong in, by its name. The latest buyer first."""
    buyers = buyers_named(ledger, order.buyer, 0, order.number)
    parcels = (parcel for id in buyers for parcel in unshipped_parcels(ledger, id))
    return [each for each in parcels if any(o.number != order.number for o in each.orders)]


def spent_this_stream(ledger: Ledger, buyer_id: int | None, currency: str) -> int:
    spent = ledger.value(
        "SELECT sum(amount - refunded) FROM main.orders INDEXED BY by_buyer_id"
        " WHERE buyer_id = ? AND stream = ? AND currency = ?",
        (buyer_id, ledger.stream, currency),
    )
    return int(spent or 0)


def returning(ledger: Ledger, order: OrderRow) -> Returning | None:
    """None for a free game."""
    if order.parcel is None:
        return None
    own = parcel_numbered(ledger, order.parcel)
    parcels = unshipped_parcels(ledger, own.buyer_id)
    others = [o for each in parcels for o in each.orders if o.number != order.number]
    earlier = """SELECT count(*) FROM main.orders
        WHERE buyer_id = ? AND number < ? AND opened AND continues IS NULL"""
    return Returning(
        own.number,
        earlier_orders=ledger.value(earlier, (own.buyer_id, order.number)),
        waiting=Goods.of(each for each in others if is_packable(each)),
        held=any(each.status is ParcelStatus.HELD for each in parcels),
        note=shipping.both_notes(own.buyer_note, own.note),
    )


class Placer:
    """Finds the buyer and parcel of new orders, which need not be stored in between."""

    def __init__(self, ledger: Ledger, names: Iterable[str]) -> None:
        self._ledger = ledger
        self._stream = ledger.stream
        # Most names are new, and one query says so for all of them.
        stored = "SELECT value FROM json_each(?) WHERE value IN (SELECT buyer_key FROM main.orders)"
        keys = [fold(drop_controls(name)) for name in names]
        self._stored = set(ledger.column(stored, (encode(keys),)))
        self._tonight: dict[str, list[int]] = {}

    def place(
        self, name: str, *, buyer_id: int | None = None, account: str = "", other: bool = False
    ) -> Place:
        """By `buyer_id`, else by account, else by name. `other`: not an earlier buyer."""
        ledger, key, unsure = self._ledger, fold(name), False
        is_known = bool(
            self._tonight.get(key) or (key in self._stored and buyers_named(ledger, name, 0))
        )
        if key not in self._tonight:
            self._tonight[key] = buyers_named(ledger, name, self._stream) if is_known else []
        tonight = self._tonight[key]
        if buyer_id is None and account:
            buyer_id = buyer_with_account(ledger, account) or new_buyer(ledger, account)
        elif buyer_id is None and is_known and not other:
            buyer_id, unsure = _by_name(ledger, name, tonight)
        parcel = buyer_id and shipping.gathering_parcel(ledger, buyer_id)
        buyer_id = buyer_id or new_buyer(ledger)
        if buyer_id not in tonight and not is_anonymous(name):
            tonight.append(buyer_id)
        return Place(buyer_id, parcel or shipping.new_parcel(ledger, buyer_id), unsure)


def _by_name(
    ledger: Ledger, name: str, tonight: Sequence[int], without: int = 0
) -> tuple[int | None, bool]:
    """The buyer to assume, and whether to ask. Another night's parcel is never joined unasked."""
    if tonight:
        return (tonight[0] if len(tonight) == 1 else None), True
    earlier = buyers_named(ledger, name, 0, without)
    parcels = (parcel for id in earlier for parcel in unshipped_parcels(ledger, id))
    if any(order.number != without for parcel in parcels for order in parcel.orders):
        return None, True
    return (earlier[0] if len(earlier) == 1 else None), False


def new_buyer(ledger: Ledger, account: str = "") -> int:
    id = int(ledger.db.execute("INSERT INTO buyers DEFAULT VALUES").lastrowid or 0)
    if account:
        ledger.db.execute("INSERT INTO accounts VALUES (?, ?)", (account, id))
    return id


def set_buyer_note(ledger: Ledger, id: int, note: str) -> None:
    note = clean_text(note.strip(), tr("A buyer's note"), shipping.MAX_NOTE)
    ledger.db.execute("UPDATE buyers SET note = ? WHERE id = ?", (note, id))


def give_order(ledger: Ledger, number: int, buyer_id: int | None) -> None:
    """Make an order and its continuations this buyer's, or with None a new buyer's.

    They join her parcel. If she has none and they fill their own, it keeps its number.
    """
    parcel, moved = parcel_numbered(ledger, shipping.parcel_of(ledger.row(number))), [number]
    if parcel.buyer_id == buyer_id:
        return
    for each in parcel.all_orders:
        if each.continues in moved:
            moved.append(each.number)
    buyer_id = buyer_id or new_buyer(ledger)
    into = shipping.gathering_parcel(ledger, buyer_id)
    is_closed = parcel.status is ParcelStatus.SHIPPED or parcel.tracking
    if len(moved) == len(parcel.all_orders) and (is_closed or not into):
        shipping.give_parcel(ledger, parcel.number, buyer_id)
    else:
        shipping.move_orders(ledger, moved, into or shipping.new_parcel(ledger, buyer_id))
    if not (left := buyer_with_id(ledger, parcel.buyer_id)).names:
        note = shipping.both_notes(buyer_with_id(ledger, buyer_id).note, left.note)
        ledger.db.execute("UPDATE buyers SET note = ? WHERE id = ?", (note, buyer_id))
        if not _has_account(ledger, buyer_id):  # Two accounts may be two addresses.
            hand_on = "UPDATE accounts SET buyer_id = ? WHERE buyer_id = ?"
            ledger.db.execute(hand_on, (buyer_id, left.id))


def give_account(ledger: Ledger, number: int, account: str) -> None:
    """The shop says whose order this is. An order that is shipped stays where it is."""
    order = ledger.row(number)
    if not account or order.buyer_id is None:
        return
    owner = buyer_with_account(ledger, account)
    if owner is None and not _has_account(ledger, order.buyer_id):
        ledger.db.execute("INSERT INTO accounts VALUES (?, ?)", (account, order.buyer_id))
    elif not shipping.is_in_shipped_parcel(ledger, order):
        give_order(ledger, number, owner or new_buyer(ledger, account))
    if all(_has_account(ledger, each.buyer_id) for each in namesake_parcels(ledger, order)):
        todo.forget(ledger, Kind.NAMESAKE, [str(number)])


def take_account(ledger: Ledger, number: int, account: str, earlier: int | None) -> None:
    """Undo `give_account` for an order that was buyer `earlier`'s."""
    order = ledger.row(number)
    if order.buyer_id is None or order.buyer_id != buyer_with_account(ledger, account):
        return
    from_shop = "SELECT 1 FROM orders WHERE buyer_id = ? AND source LIKE 'shop:%'"
    if not ledger.value(from_shop, (order.buyer_id,)):
        ledger.db.execute("DELETE FROM accounts WHERE account = ?", (account,))
    elif not shipping.is_in_shipped_parcel(ledger, order):
        give_order(ledger, number, None if earlier == order.buyer_id else earlier)


def ask_namesake(ledger: Ledger, number: int) -> None:
    todo.ask(ledger, Kind.NAMESAKE, str(number), number)


def answer_namesake(ledger: Ledger, number: int, buyer_id: int | None) -> None:
    """Say whose an order is: one of its `namesake_parcels`, or with None someone else's."""
    order = ledger.row(number)
    first = ledger.value("SELECT min(number) FROM orders WHERE buyer_id = ?", (order.buyer_id,))
    if buyer_id or first != number:
        give_order(ledger, number, buyer_id)
    todo.forget(ledger, Kind.NAMESAKE, [str(number)])


def rename(ledger: Ledger, number: int, edit: Edit) -> None:
    """Store an edit of an order's name. If only its name had placed it, it is placed again."""
    ledger.append([number], edit)
    order = ledger.row(number)
    if order.buyer_id is None or order.continues or shipping.is_in_shipped_parcel(ledger, order):
        return
    buyer = buyer_with_id(ledger, order.buyer_id)
    if buyer.accounts:
        return
    tonight = buyers_named(ledger, order.buyer, order.stream, number)
    buyer_id, unsure = _by_name(ledger, order.buyer, tonight, number)
    others = "SELECT 1 FROM orders WHERE buyer_id = ? AND number != ? AND continues IS NULL"
    if buyer_id or ledger.value(others, (buyer.id, number)):
        give_order(ledger, number, buyer_id)
    todo.forget(ledger, Kind.NAMESAKE, [str(number)])
    if unsure:
        ask_namesake(ledger, number)


def _has_account(ledger: Ledger, buyer_id: int) -> bool:
    """One shop order's number does not count: her next order has another."""
    find = "SELECT 1 FROM accounts WHERE buyer_id = ? AND account NOT GLOB 'Order:*'"
    return bool(ledger.value(find, (buyer_id,)))
