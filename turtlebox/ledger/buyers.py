"""Queries about buyers. Names are compared without regard to case or width."""

from turtlebox.common.text import fold
from turtlebox.ledger.store import Ledger


def buyers_like(ledger: Ledger, typed: str, count: int) -> list[str]:
    """Earlier buyers whose name holds `typed`, the latest first."""
    found = ledger.query(
        """SELECT buyer FROM orders WHERE number IN (
            SELECT max(number) FROM orders WHERE instr(buyer_key, ?)
            GROUP BY buyer_key ORDER BY 1 DESC LIMIT ?
        ) ORDER BY number DESC""",
        (fold(typed), count),
    )
    return [buyer for (buyer,) in found]


def spent_this_stream(ledger: Ledger, buyer: str, currency: str) -> int:
    spent = ledger.value(
        "SELECT sum(amount - refunded) FROM main.orders INDEXED BY by_buyer"
        " WHERE buyer_key = ? AND stream = ? AND currency = ?",
        (fold(buyer), ledger.stream, currency),
    )
    return int(spent or 0)
