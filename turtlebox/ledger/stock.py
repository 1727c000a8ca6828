"""Stock: deliveries, recounts, and what is on the shelf and owed.

Triggers in the schema take a parcel's goods off the shelf when it is shipped.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import Worded, tr, tr_later
from turtlebox.game.entries import now
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

MAX_COUNT = 9_999_999

_LEVELS = """
    SELECT name, prize, sum(change), coalesce(sum(owed), 0) FROM (
        SELECT name, prize, change, NULL AS owed FROM stock
        UNION ALL SELECT key, 0, NULL, value FROM orders, json_each(turtles)
            WHERE ships AND NOT shipped AND mode = 'sealed'
        UNION ALL SELECT key, 1, NULL, value FROM orders, json_each(prizes)
            WHERE ships AND NOT shipped AND prizes != '{}'
        UNION ALL SELECT name, prize, NULL, count FROM parcel_changes
            JOIN parcels ON number = parcel WHERE status != 'shipped'
    ) GROUP BY prize, name
"""


class StockItem(NamedTuple):
    """A colour by its id, or a prize by its name."""

    name: str
    prize: bool = False


class StockChange(Worded):
    DELIVERY = "delivery", tr_later("Delivery")
    RECOUNT = "recount", tr_later("Recount")


class StockEntry(NamedTuple):
    """`entered` is the number delivered or counted, and `change` what that did to the shelf."""

    at: datetime
    kind: StockChange
    item: StockItem
    entered: int
    change: int


class Level(NamedTuple):
    """`on_shelf` includes what is `owed`. It is None until the item's first entry."""

    on_shelf: int | None = None
    owed: int = 0

    @property
    def left(self) -> int | None:
        return None if self.on_shelf is None else self.on_shelf - self.owed


def add_stock_entries(ledger: Ledger, kind: StockChange, counts: Mapping[StockItem, int]) -> None:
    """Inside a transaction. Raises BadInputError."""
    at = now().isoformat()
    for item, count in counts.items():
        if not 0 <= count <= MAX_COUNT:
            raise BadInputError(tr("A count is a whole number from 0 to {most:,}.", most=MAX_COUNT))
        before = 0
        if kind is StockChange.RECOUNT:
            total = "SELECT sum(change) FROM stock WHERE name = ? AND prize = ?"
            before = ledger.value(total, item) or 0
        ledger.db.execute(
            "INSERT INTO stock (kind, name, prize, change, at, counted) VALUES (?, ?, ?, ?, ?, ?)",
            (kind, *item, count - before, at, count),
        )


def keeps_stock(ledger: Ledger) -> bool:
    return bool(ledger.value("SELECT 1 FROM stock LIMIT 1"))


def stock_levels(ledger: Ledger) -> dict[StockItem, Level]:
    """Every item that has been entered or is owed."""
    return {
        StockItem(name, bool(prize)): Level(on_shelf, owed)
        for name, prize, on_shelf, owed in ledger.query(_LEVELS)
    }


def stock_entries(ledger: Ledger) -> list[StockEntry]:
    """Deliveries and recounts, the newest first."""
    found = ledger.query(
        "SELECT at, kind, name, prize, counted, change FROM stock"
        " WHERE kind != 'shipment' ORDER BY id DESC"
    )
    return [
        StockEntry(datetime.fromisoformat(at), StockChange(kind), StockItem(name, bool(prize)), *n)
        for at, kind, name, prize, *n in found
    ]


def unfinished_orders(ledger: Ledger) -> list[tuple[OrderRow, int]]:
    """The paid orders still to be played: one of each kind, with how many there are like it."""
    found = ledger.query(
        "SELECT min(number), count(*) FROM orders WHERE status IN ('waiting', 'playing') AND ships"
        " GROUP BY rules_id, wishes, packs, mode, opened, bonus"
    )
    return [(ledger.row(number), count) for number, count in list(found)]
