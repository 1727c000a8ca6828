"""Queries about orders that go on at an earlier order's table."""

from turtlebox.ledger.store import Ledger


def continuation_of(ledger: Ledger, number: int) -> int | None:
    later: int | None = ledger.value("SELECT number FROM orders WHERE continues = ?", (number,))
    return later


def earlier_turtles(ledger: Ledger, number: int) -> int:
    """The turtles of all the orders that this one continues, back to the last void one."""
    total = ledger.value(
        """WITH RECURSIVE chain (continues, opened) AS (
            SELECT continues, 0 FROM orders WHERE number = ?
            UNION ALL SELECT orders.continues, orders.opened FROM orders
            JOIN chain ON number = chain.continues WHERE status != 'void'
        ) SELECT total(opened) FROM chain""",
        (number,),
    )
    return int(total)
