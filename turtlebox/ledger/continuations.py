"""Queries about orders that go on at an earlier order's table.

A continuation that was voided before it began does not count: the orders on either side of it
follow each other.
"""

from turtlebox.ledger.store import Ledger

_CANCELLED = "status = 'void' AND NOT opened AND continues IS NOT NULL"


def continuation_of(ledger: Ledger, number: int) -> int | None:
    find = f"SELECT number, {_CANCELLED} FROM main.orders WHERE continues = ?"
    for later, cancelled in list(ledger.query(find, (number,))):
        if found := continuation_of(ledger, later) if cancelled else int(later):
            return found
    return None


def table_owner(ledger: Ledger, number: int) -> int:
    """The order whose table a continuation of order `number` starts from."""
    find = f"SELECT continues FROM main.orders WHERE number = ? AND {_CANCELLED}"
    while earlier := ledger.value(find, (number,)):
        number = earlier
    return number


def earlier_turtles(ledger: Ledger, number: int) -> int:
    """The turtles of all the orders that this one continues, back to the last void one."""
    total = ledger.value(
        """WITH RECURSIVE chain (continues, opened) AS (
            SELECT continues, 0 FROM orders WHERE number = ?
            UNION ALL SELECT orders.continues, orders.opened FROM orders
            JOIN chain ON number = chain.continues WHERE status != 'void' OR NOT orders.opened
        ) SELECT total(opened) FROM chain""",
        (number,),
    )
    return int(total)
