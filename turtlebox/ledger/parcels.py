"""The orders that have something to send, and which of them are sent together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from turtlebox.game.order import Mode, Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_PACKABLE = "status IN ('finished', 'void') AND ships AND opened"


@dataclass
class Goods:
    """Turtles by colour id, and prizes by name."""

    turtles: Counter[str] = field(default_factory=Counter)
    prizes: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, orders: Iterable[OrderRow]) -> "Goods":
        goods = cls()
        for order in orders:
            goods.add(order)
        return goods

    def add(self, order: OrderRow) -> None:
        self.turtles.update(order.turtles)
        self.prizes.update(order.prizes)

    def add_to_pick(self, order: OrderRow, times: int = 1) -> None:
        """Add what is still in stock for an order. Turtles from real bags are already out."""
        if not order.shipped:
            turtles = {} if order.mode is Mode.MANUAL else order.turtles
            for total, counts in ((self.turtles, turtles), (self.prizes, order.prizes)):
                for name, count in counts.items():
                    total[name] += times * count


def parcel_key(row: OrderRow) -> tuple[str, str]:
    """A parcel is one buyer's orders. Once it has a tracking number, later orders start another."""
    return row.buyer_id, row.tracking


def is_packable(row: OrderRow) -> bool:
    """Whether an order is over and has turtles to send, shipped or not."""
    return row.status in (Status.FINISHED, Status.VOID) and row.ships and row.opened > 0


def orders_to_pack(ledger: Ledger, stream: int | None, *, shipped_too: bool) -> Iterator[OrderRow]:
    """Those of one stream, or of all. Oldest first."""
    clause = f"WHERE {_PACKABLE} AND shipped <= ? AND stream = coalesce(?, stream) ORDER BY number"
    return ledger.rows(clause, (shipped_too, stream))


def streams_to_pack(ledger: Ledger) -> list[int]:
    """Newest first."""
    return ledger.column(f"SELECT DISTINCT stream FROM orders WHERE {_PACKABLE} ORDER BY 1 DESC")
