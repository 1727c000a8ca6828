"""The orders that have something to send."""

from collections.abc import Iterator

from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_PACKABLE = "status IN ('finished', 'void') AND ships AND opened"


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
