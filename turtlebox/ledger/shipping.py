"""Changing parcels. Each function runs inside a transaction, and raises a TurtleboxError."""

from collections.abc import Sequence

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.money import check_amount
from turtlebox.common.text import clean_text, fold, tr
from turtlebox.game.entries import Move, Ship, now
from turtlebox.ledger.parcels import Goods, Parcel, ParcelChange, ParcelStatus, parcel_numbered
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.stock import MAX_COUNT
from turtlebox.ledger.store import Ledger

MAX_NOTE = 500
_MAX_REASON = 200


def new_parcel(ledger: Ledger, buyer_id: int) -> int:
    added = ledger.db.execute("INSERT INTO parcels (buyer_id) VALUES (?)", (buyer_id,))
    return int(added.lastrowid or 0)


def gathering_parcel(ledger: Ledger, buyer_id: int) -> int | None:
    """The parcel that a buyer's next order joins. One with a tracking number takes no more."""
    number: int | None = ledger.value(
        "SELECT number FROM parcels INDEXED BY parcels_by_buyer WHERE buyer_id = ?"
        " AND status != 'shipped' AND tracking = '' AND merged_into IS NULL"
        " ORDER BY status = 'held' DESC, number LIMIT 1",
        (buyer_id,),
    )
    return number


def parcel_of(order: OrderRow) -> int:
    if order.parcel is None:
        raise NotNowError(tr("Order #{number} has nothing to ship.", number=order.number))
    return order.parcel


def move_orders(ledger: Ledger, numbers: Sequence[int], into: int) -> None:
    """Put orders into a parcel, whose buyer they take. A parcel that this empties follows them."""
    target = _unshipped(ledger, into)
    for number in numbers:
        if (parcel := parcel_of(ledger.row(number))) != target.number:
            source = _unshipped(ledger, parcel)
            ledger.append([number], Move(parcel=target.number, buyer_id=target.buyer_id))
            if len(source.all_orders) == 1:
                _absorb(ledger, source, parcel_numbered(ledger, target.number))


def split_off(ledger: Ledger, numbers: Sequence[int]) -> int:
    """Give some orders of a parcel another parcel of the same buyer, and return its number."""
    parcel = _unshipped(ledger, parcel_of(ledger.row(numbers[0])))
    if {order.number for order in parcel.all_orders} <= set(numbers):
        raise NotNowError(tr("That would leave parcel {number} empty.", number=parcel.number))
    move_orders(ledger, numbers, new := new_parcel(ledger, parcel.buyer_id))
    return new


def merge_parcels(ledger: Ledger, numbers: Sequence[int]) -> None:
    """Empty the later parcels into the first."""
    for number in numbers[1:]:
        orders = parcel_numbered(ledger, number).all_orders
        move_orders(ledger, [order.number for order in orders], numbers[0])


def give_parcel(ledger: Ledger, number: int, buyer_id: int) -> None:
    """Make a parcel and its orders another buyer's. It keeps its number."""
    parcel = parcel_numbered(ledger, number)
    _set(ledger, parcel, buyer_id=buyer_id)
    orders = [order.number for order in parcel.all_orders]
    ledger.append(orders, Move(parcel=parcel.number, buyer_id=buyer_id))


def is_in_shipped_parcel(ledger: Ledger, order: OrderRow) -> bool:
    status = ledger.value("SELECT status FROM parcels WHERE number = ?", (order.parcel,))
    return bool(status == ParcelStatus.SHIPPED)


def send_later(ledger: Ledger, order: OrderRow) -> None:
    """An order whose parcel has left without it gets another, if it is to be sent after all."""
    if order.ships and (order.opened or order.is_open) and (buyer_id := order.buyer_id):
        parcel = gathering_parcel(ledger, buyer_id) or new_parcel(ledger, buyer_id)
        ledger.append([order.number], Move(parcel=parcel, buyer_id=buyer_id))


def hold_parcel(ledger: Ledger, number: int, held: bool = True) -> None:
    status = ParcelStatus.HELD if held else ParcelStatus.OPEN
    _set(ledger, _unshipped(ledger, number), status=status)


def set_note(ledger: Ledger, number: int, note: str) -> None:
    note = clean_text(note.strip(), tr("A parcel's note"), MAX_NOTE)
    _set(ledger, parcel_numbered(ledger, number), note=note)


def clean_tracking(typed: str) -> str:
    """Without spaces, and in the narrow letters that an input method may have made wide."""
    tracking = "".join(clean_text(typed, tr("A tracking number")).split())
    return tracking if tracking.isascii() else fold(tracking).upper()


def set_tracking(
    ledger: Ledger, number: int, tracking: str, courier: str = "", *, reported: bool = False
) -> None:
    """`reported`: the shop has it already, so the sheet for the shop need not."""
    _set(
        ledger,
        parcel_numbered(ledger, number),
        tracking=clean_tracking(tracking),
        courier=clean_text(courier.strip(), tr("A courier's name")),
        reported=reported,
    )


def mark_reported(ledger: Ledger, parcels: Sequence[Parcel]) -> None:
    """These are on a sheet for the shop, unless their tracking number has changed since."""
    ledger.db.executemany(
        "UPDATE parcels SET reported = 1 WHERE number = ? AND tracking = ?",
        ((parcel.number, parcel.tracking) for parcel in parcels),
    )


def ship_parcel(ledger: Ledger, number: int) -> None:
    """Orders that are not `ready` stay behind, in another parcel of the buyer's."""
    parcel = _unshipped(ledger, number)
    if parcel.goods == Goods():
        raise NotNowError(tr("Parcel {number} has nothing to send yet.", number=parcel.number))
    if behind := [order.number for order in parcel.orders if order not in parcel.ready]:
        split_off(ledger, behind)
    ledger.append([order.number for order in parcel.ready if not order.shipped], Ship(shipped=True))
    _set(ledger, parcel, status=ParcelStatus.SHIPPED, shipped_at=now().isoformat())


def ship_with(
    ledger: Ledger, number: int, tracking: str, courier: str = "", *, reported: bool = False
) -> None:
    """`set_tracking`, and ship the parcel unless it is shipped."""
    if parcel_numbered(ledger, number).status is not ParcelStatus.SHIPPED:
        ship_parcel(ledger, number)
    set_tracking(ledger, number, tracking, courier, reported=reported)


def unship_parcel(ledger: Ledger, number: int) -> None:
    """It loses its tracking number too, which would else go to the shop."""
    parcel = parcel_numbered(ledger, number)
    if parcel.status is not ParcelStatus.SHIPPED:
        raise NotNowError(tr("Parcel {number} is not shipped.", number=parcel.number))
    ledger.append([order.number for order in parcel.orders if order.shipped], Ship(shipped=False))
    _set(ledger, parcel, status=ParcelStatus.OPEN, shipped_at=None)
    set_tracking(ledger, number, "")


def change_parcel(ledger: Ledger, number: int, changes: Sequence[ParcelChange]) -> None:
    """Add or take out goods. Their cost counts in the stream of the parcel's latest order."""
    for change in changes:
        parcel = _unshipped(ledger, number)
        name = clean_text(change.item.name.strip(), tr("The name of goods"), _MAX_REASON)
        reason = clean_text(change.reason.strip(), tr("A reason"), _MAX_REASON)
        item = change.item._replace(name=name)
        if not (name and reason):
            raise BadInputError(tr("Say what changes, and why."))
        if not 0 < abs(change.amount) <= MAX_COUNT:
            raise BadInputError(tr("A count is a whole number from 1 to {most:,}.", most=MAX_COUNT))
        if -change.amount > (held := parcel.goods.count(item)):
            raise BadInputError(tr("The parcel has only {n} of those.", n=held))
        last_cost = "SELECT cost FROM parcel_changes WHERE name = ? AND prize = ? ORDER BY id DESC"
        cost = ledger.value(last_cost, item) if change.cost is None else check_amount(change.cost)
        stream = max((order.stream for order in parcel.all_orders), default=ledger.stream)
        stored = _with_its_sale(parcel, change._replace(item=item, reason=reason, cost=cost))
        ledger.db.execute(
            "INSERT INTO parcel_changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (parcel.number, stream, now().isoformat(), *item, *stored[1:]),
        )


def unshipped_goods(ledger: Ledger, ref: str, name: str) -> dict[int, int]:
    """By parcel, how many pieces of the goods that a shop order bought are still to be sent."""
    find = """SELECT parcel, sum(count) FROM parcel_changes JOIN parcels ON number = parcel
        WHERE ref = ? AND name = ? AND status != 'shipped' GROUP BY parcel HAVING sum(count) > 0"""
    return dict(ledger.db.execute(find, (ref, name)).fetchall())


def _with_its_sale(parcel: Parcel, change: ParcelChange) -> ParcelChange:
    """Goods from the shop that are taken out again leave the takings too."""
    for sale in parcel.changes:
        is_its_sale = sale.item == change.item and sale.ref and change.ref in ("", sale.ref)
        if is_its_sale and change.amount < 0 < sale.amount:
            returned = min(-change.amount, parcel.bought(sale.ref))
            if returned > 0:
                paid = -(sale.paid * returned // sale.amount)
                return change._replace(ref=sale.ref, paid=paid, currency=sale.currency)
    return change


def _absorb(ledger: Ledger, emptied: Parcel, target: Parcel) -> None:
    if emptied.tracking and target.tracking and emptied.tracking != target.tracking:
        raise NotNowError(tr("These parcels have different tracking numbers."))
    if emptied.tracking:
        set_tracking(ledger, target.number, emptied.tracking, emptied.courier)
    if emptied.status is ParcelStatus.HELD:
        _set(ledger, target, status=ParcelStatus.HELD)
    _set(ledger, target, note=both_notes(target.note, emptied.note))
    _set(ledger, emptied, merged_into=target.number, tracking="", note="")
    moved = (target.number, emptied.number)
    ledger.db.execute("UPDATE parcel_changes SET parcel = ? WHERE parcel = ?", moved)
    ledger.db.execute("UPDATE parcels SET merged_into = ? WHERE merged_into = ?", moved)


def both_notes(first: str, second: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, (first, second))))


def _unshipped(ledger: Ledger, number: int) -> Parcel:
    parcel = parcel_numbered(ledger, number)
    if parcel.status is ParcelStatus.SHIPPED:
        raise NotNowError(tr("Parcel {number} is already shipped.", number=parcel.number))
    return parcel


def _set(ledger: Ledger, parcel: Parcel, **columns: object) -> None:
    changes = ", ".join(f"{name} = :{name}" for name in columns)
    ledger.db.execute(
        f"UPDATE parcels SET {changes} WHERE number = :number", columns | {"number": parcel.number}
    )
