"""The orders that the Live page lists: this stream's, or those that a viewer asks about."""

from turtlebox.common.text import fold
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter, Sort, find_numbers
from turtlebox.ledger.store import Ledger

_MAX_MATCHES = 30
_MAX_NAMES = 5
_MAX_ORDERS = 200  # Of one name. Accounts lists the rest.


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
