"""Reading parcels: what goes in each, and what stands in the way of sending it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.text import Worded, tr, tr_later
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.refs import shop_refs
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.stock import StockItem
from turtlebox.ledger.store import AMONG, Ledger, encode
from turtlebox.ledger.todo import Kind

# A message that may ask to wait, to gather orders, or to send them somewhere else.
_ABOUT_SENDING = re.compile(
    r"[囤屯攒]|[再别不晚后缓起并点迟]发|寄|地址|快递|合并|先不|先别|(?:周|星期)[一二三四五六日天末].?发|号发"
    r"|\b(?:hold|later|ship|send|wait|address|together|combine)",
    re.IGNORECASE,
)
_HAS_CONTENTS = """(
    EXISTS (SELECT 1 FROM main.orders WHERE parcel = parcels.number
        AND ships AND (opened OR status != 'void'))
    OR EXISTS (SELECT 1 FROM parcel_changes WHERE parcel = parcels.number
        GROUP BY name, prize HAVING sum(count) > 0)
)"""


class ParcelStatus(Worded):
    OPEN = "open", tr_later("To ship")
    HELD = "held", tr_later("Held for later")
    SHIPPED = "shipped", tr_later("Shipped")


@dataclass
class Goods:
    """Turtles by colour id, and prizes and other goods by name."""

    turtles: Counter[str] = field(default_factory=Counter)
    prizes: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, parts: Iterable["OrderRow | Goods"]) -> "Goods":
        goods = cls()
        for part in parts:
            goods.add(part)
        return goods

    def add(self, part: "OrderRow | Goods") -> None:
        self.turtles.update(part.turtles)
        self.prizes.update(part.prizes)

    def count(self, item: StockItem) -> int:
        return (self.prizes if item.prize else self.turtles)[item.name]

    def positive(self) -> "Goods":
        return Goods(+self.turtles, +self.prizes)


class ParcelChange(NamedTuple):
    """Something added after play or, with a negative `amount`, taken out.

    `cost` is for one piece, where the costs in the settings do not name it. `ref` is the shop's
    order that it was bought with, and `paid` what all the pieces were sold for.
    """

    item: StockItem
    amount: int
    reason: str
    cost: int | None = None
    ref: str = ""
    paid: int = 0
    currency: str = ""

    @property
    def goods(self) -> Goods:
        counts = Counter({self.item.name: self.amount})
        return Goods(prizes=counts) if self.item.prize else Goods(turtles=counts)


@dataclass
class Parcel:
    """`all_orders` include those that are no longer sent. `merged` parcels were emptied into it."""

    number: int
    buyer_id: int
    status: ParcelStatus
    courier: str
    tracking: str
    note: str
    buyer_note: str
    all_orders: list[OrderRow] = field(default_factory=list)
    changes: list[ParcelChange] = field(default_factory=list)
    merged: list[int] = field(default_factory=list)
    shop_names: list[str] = field(default_factory=list)  # From the rows that paid for it.
    messages: list[str] = field(default_factory=list)  # What the buyer wrote with her orders.
    order_refs: Mapping[int, list[str]] = field(default_factory=dict)
    questions: Mapping[int, set[Kind]] = field(default_factory=dict)  # The open ones, by order.

    @property
    def orders(self) -> list[OrderRow]:
        """Those that have something to send, or will have. Oldest first."""
        return [
            order
            for order in self.all_orders
            if order.ships and (order.opened or order.status is not Status.VOID)
        ]

    @property
    def ready(self) -> list[OrderRow]:
        """The orders that are over, but for those whose refund in the shop is unanswered."""
        return [
            order
            for order in self.all_orders
            if is_packable(order)
            and (order.shipped or Kind.REFUND not in self.questions.get(order.number, ()))
        ]

    @property
    def unplayed(self) -> list[OrderRow]:
        return [order for order in self.orders if not is_packable(order)]

    @property
    def buyer(self) -> str:
        """Every name in it."""
        names: dict[str, str] = {}
        for order in self.orders or self.all_orders:
            names.setdefault(order.buyer_key, order.buyer)
        return " / ".join(names.values())

    @property
    def refs(self) -> list[str]:
        """The shop's orders that it answers."""
        refs = [ref for order in self.orders for ref in self.order_refs.get(order.number, ())]
        refs += [change.ref for change in self.changes if change.ref and self.bought(change.ref)]
        return list(dict.fromkeys(refs))

    @property
    def goods(self) -> Goods:
        """What goes in it now."""
        return self._balance().positive()

    @property
    def to_pick(self) -> Goods:
        """What is still on the shelf. Turtles from real bags are already out."""
        goods = Goods.of(change.goods for change in self.changes)
        for order in self.ready:
            if not order.shipped:
                goods.add(Goods(prizes=Counter(order.prizes)) if _is_real(order) else order)
        return goods.positive()

    @property
    def flags(self) -> list[str]:
        """Why she should look before she ships it."""
        if self.status is ParcelStatus.SHIPPED:
            return []
        flags = []
        unpaid = [o for o in self.orders if o.amount and not self.order_refs.get(o.number)]
        if not self.refs:
            flags.append(tr("No shop order"))
        elif unpaid:
            flags.append(tr("No shop order for {orders}", orders=_numbers(unpaid)))
        if refunded := [o for o in self.all_orders if o.refunded or (o.opened and not o.ships)]:
            flags.append(tr("Refund on {orders}", orders=_numbers(refunded)))
        if asked := [o for o in self.all_orders if o.number in self.questions]:
            flags.append(tr("A question in To do about {orders}", orders=_numbers(asked)))
        if self.unplayed:
            flags.append(tr("Still to play: {orders}", orders=_numbers(self.unplayed)))
        if self.status is ParcelStatus.OPEN:
            asking = filter(_ABOUT_SENDING.search, self.messages)
            flags += [tr("She wrote: {message}", message=message) for message in asking]
        balance = self._balance()
        if -balance.turtles or -balance.prizes:
            flags.append(tr("More was taken out than it holds"))
        return flags

    @property
    def merged_text(self) -> str:
        """Where else its turtles may lie."""
        numbers = ", ".join(map(str, self.merged))
        return numbers and tr("Also takes the basket of parcel {numbers}", numbers=numbers)

    @property
    def message_texts(self) -> list[str]:
        """The buyer's messages, but for those that are flags."""
        texts = (tr("She wrote: {message}", message=message) for message in self.messages)
        return [text for text in texts if text not in self.flags]

    def bought(self, ref: str) -> int:
        """How many pieces of other goods it still holds of one shop order."""
        return sum(change.amount for change in self.changes if change.ref == ref)

    def order_text(self, order: OrderRow) -> str:
        """What a packer should know about one of its orders."""
        return joined(
            f"#{order.number}",
            " ".join(self.order_refs.get(order.number, ())) or order.ref,
            turtles_text(order.opened) if order in self.ready else tr("Not in it yet"),
            tr("Real bags") if _is_real(order) else "",
            order.status.label if order.status is Status.VOID else "",
        )

    def _balance(self) -> Goods:
        return Goods.of([*self.ready, *(change.goods for change in self.changes)])


def _is_real(order: OrderRow) -> bool:
    return order.mode is Mode.MANUAL


def _numbers(orders: Iterable[OrderRow]) -> str:
    return ", ".join(f"#{order.number}" for order in orders)


def is_packable(row: OrderRow) -> bool:
    """Whether an order is over and has turtles to send, shipped or not."""
    return row.status in (Status.FINISHED, Status.VOID) and row.ships and row.opened > 0


def parcel_numbered(ledger: Ledger, number: int) -> Parcel:
    """The parcel, or the one that it was merged into. Raises BadInputError if there is none."""
    condition = "number = (SELECT coalesce(merged_into, number) FROM parcels WHERE number = ?)"
    if 0 < number < 2**63 and (found := _read(ledger, condition, [number])):
        return found[0]
    raise BadInputError(tr("There is no parcel {number}.", number=number))


def all_parcels(ledger: Ledger) -> list[Parcel]:
    """Those with contents, oldest first, as are the lists below."""
    return _read(ledger, _HAS_CONTENTS)


def unshipped_parcels(ledger: Ledger, buyer_id: int | None = None) -> list[Parcel]:
    if buyer_id is None:
        return _read(ledger, f"status IN ('open', 'held') AND {_HAS_CONTENTS}")
    return _read(ledger, f"buyer_id = ? AND +status != 'shipped' AND {_HAS_CONTENTS}", [buyer_id])


def latest_shipped(ledger: Ledger, count: int) -> list[Parcel]:
    """The latest first."""
    numbers = ledger.column(
        "SELECT number FROM parcels WHERE status = 'shipped'"
        " ORDER BY shipped_at DESC, number DESC LIMIT ?",
        (count,),
    )
    parcels = {each.number: each for each in _read(ledger, f"number {AMONG}", [encode(numbers)])}
    return [parcels[number] for number in numbers]


def unreported_parcels(ledger: Ledger) -> list[Parcel]:
    """Those with a tracking number that the shop does not have yet."""
    return _read(ledger, "tracking != '' AND NOT reported")


def other_goods(ledger: Ledger) -> list[str]:
    """The names of what was ever added to a parcel, but for turtles."""
    return ledger.column("SELECT DISTINCT name FROM parcel_changes WHERE prize")


def parcels_to_ship(ledger: Ledger) -> int:
    """How many open parcels have an order that is over."""
    played = """SELECT 1 FROM main.orders INDEXED BY by_parcel WHERE parcel = parcels.number
        AND ships AND opened AND status IN ('finished', 'void')"""
    count = f"SELECT count(*) FROM parcels WHERE status = 'open' AND EXISTS ({played})"
    return int(ledger.value(count))


def parcels_with_tracking(ledger: Ledger, tracking: str) -> list[Parcel]:
    return _read(ledger, "tracking = ? COLLATE NOCASE AND tracking != ''", [tracking])


def awaiting_waybill(ledger: Ledger, numbers: list[int]) -> list[tuple[int, int]]:
    """Of these orders, those yet to be shipped or given a tracking number, each with its parcel."""
    found = ledger.query(
        f"""SELECT orders.number, parcel FROM main.orders JOIN parcels ON parcels.number = parcel
        WHERE orders.number {AMONG} AND ships
        AND (parcels.status != 'shipped' OR parcels.tracking = '')""",
        (encode(numbers),),
    )
    return list(found)


def tracking_and_note(ledger: Ledger, parcel: int | None) -> tuple[str, str]:
    """For lists of orders, which need no more of a parcel."""
    found = ledger.query("SELECT tracking, note FROM parcels WHERE number = ?", (parcel,))
    return next(found, ("", ""))


def changes_in_period(
    ledger: Ledger, stream: int | None, days: tuple[date, date] | None
) -> list[tuple[int, ParcelChange]]:
    """Each with its stream: those of `stream`, those made on `days`, or with neither all."""
    first, last = sorted(days or (date.min, date.max))
    condition = "coalesce(stream = ?, 1) AND substr(at, 1, 10) BETWEEN ? AND ?"
    return _changes(ledger, condition, [stream, str(first), str(last)], by="stream")


def postage_payers(ledger: Ledger, stream: int) -> set[int]:
    """An order for each parcel that a stream pays postage for: it opened their first turtles."""
    rule = "SELECT postage_by_order, postage_in_each FROM streams WHERE number = ?"
    by_order, in_each = next(ledger.query(rule, (stream,)))
    counted = "parcel"
    if by_order:
        counted = "orders.number"
    elif in_each:
        counted = "coalesce(postage_with, parcel)"
    payers = f"""SELECT min(orders.number) FROM orders JOIN parcels ON parcels.number = parcel
        WHERE stream = :stream AND ships AND opened AND (:in_each OR NOT EXISTS (
            SELECT 1 FROM main.orders AS earlier INDEXED BY by_parcel
            WHERE parcel = parcels.number AND stream < :stream AND ships AND opened
        )) GROUP BY {counted}"""
    return set(ledger.column(payers, {"stream": stream, "in_each": in_each}))


def _read(ledger: Ledger, condition: str, values: Sequence[object] = ()) -> list[Parcel]:
    found = ledger.query(
        f"""SELECT number, buyer_id, status, courier, tracking, note,
        coalesce((SELECT note FROM buyers WHERE id = buyer_id), '')
        FROM parcels WHERE {condition} ORDER BY number""",
        values,
    )
    parcels: dict[int | None, Parcel] = {}
    for number, buyer_id, status, *texts in found:
        parcels[number] = Parcel(number, buyer_id, ParcelStatus(status), *texts)
    numbers = [encode(list(parcels))]
    orders = list(ledger.rows(f"WHERE parcel {AMONG} ORDER BY number", numbers))
    refs = shop_refs(ledger, (order.number for order in orders))
    questions = defaultdict[int, set[Kind]](set)
    asked = f"SELECT number, kind FROM todo WHERE NOT answered AND number {AMONG}"
    for number, kind in ledger.query(asked, [encode([order.number for order in orders])]):
        questions[number].add(Kind(kind))
    for parcel in parcels.values():
        parcel.order_refs, parcel.questions = refs, questions
    for order in orders:
        parcels[order.parcel].all_orders.append(order)
        _add_once(parcels[order.parcel].messages, order.note)
    linked = f"""SELECT parcel, json_extract(row, '$.buyer'), json_extract(row, '$.note')
        FROM main.orders JOIN payments USING (number) WHERE parcel {AMONG} AND row != ''"""
    for number, name, message in ledger.query(linked, numbers):
        _add_once(parcels[number].shop_names, name)
        _add_once(parcels[number].messages, message)
    for number, change in _changes(ledger, f"parcel {AMONG}", numbers):
        parcels[number].changes.append(change)
    merged = f"SELECT merged_into, number FROM parcels WHERE merged_into {AMONG} ORDER BY number"
    for number, emptied in ledger.query(merged, numbers):
        parcels[number].merged.append(emptied)
    return list(parcels.values())


def _add_once(texts: list[str], text: str | None) -> None:
    if text and text not in texts:
        texts.append(text)


def _changes(
    ledger: Ledger, condition: str, values: Sequence[object], by: str = "parcel"
) -> list[tuple[int, ParcelChange]]:
    found = ledger.query(
        f"SELECT {by}, name, prize, count, reason, cost, ref, paid, currency FROM parcel_changes"
        f" WHERE {condition} ORDER BY id",
        values,
    )
    return [
        (key, ParcelChange(StockItem(name, bool(prize)), *rest))
        for key, name, prize, *rest in found
    ]
