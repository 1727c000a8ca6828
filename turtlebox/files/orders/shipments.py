"""What the rows that the shop has shipped change about their orders' parcels."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from turtlebox.files.orders.lines import Line
from turtlebox.ledger.parcels import Parcel, ParcelStatus, awaiting_waybill, parcel_numbered
from turtlebox.ledger.store import Ledger


class Shipment(NamedTuple):
    """Orders of one parcel that left under one tracking number, and the rows that say so.

    `apart`: the shop sent other orders of the parcel under another number.
    """

    courier: str
    tracking: str
    rows: dict[int, int]  # By order.
    apart: bool

    def parcel(self, ledger: Ledger) -> Parcel:
        return parcel_numbered(ledger, ledger.row(min(self.rows)).parcel or 0)

    def is_all_of(self, parcel: Parcel) -> bool:
        """Whether nothing else in the parcel waits for the shop. Gifts have no row."""
        return all(order.number in self.rows or not order.amount for order in parcel.orders)

    def sends(self, parcel: Parcel) -> bool:
        """Whether the parcel has left. If only some of it has, she must look for herself."""
        is_ready = bool(parcel.ready) and parcel.ready == parcel.orders
        return parcel.status is not ParcelStatus.SHIPPED and is_ready and self.is_all_of(parcel)


def new_shipments(ledger: Ledger, lines: Iterable[Line]) -> list[Shipment]:
    """Those that the ledger does not know yet. Each line's `orders` are the ones it paid for."""
    by_order = {number: line for line in lines for number in line.orders}
    groups = defaultdict[tuple[int, str], dict[int, int]](dict)
    for number, in_parcel in awaiting_waybill(ledger, list(by_order)):
        groups[in_parcel, by_order[number].tracking][number] = by_order[number].row
    found, sent_in = [], Counter(parcel for parcel, _ in groups)
    for (number, tracking), rows in groups.items():
        parcel = parcel_numbered(ledger, number)
        shipment = Shipment(by_order[min(rows)].courier, tracking, rows, sent_in[number] > 1)
        is_new = tracking.upper() not in ("", parcel.tracking.upper())
        if is_new or shipment.apart or shipment.sends(parcel):
            found.append(shipment)
    return found
