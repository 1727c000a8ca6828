"""Queries about buyers. Names are compared without regard to case or width."""

from turtlebox.common.text import drop_controls, fold
from turtlebox.game.order_buyer import is_anonymous
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger


def buyers_like(ledger: Ledger, typed: str, count: int) -> list[str]:
    """Earlier buyers whose name holds `typed`, the latest first."""
    found = ledger.query(
        """SELECT buyer FROM orders WHERE number IN (
            SELECT max(number) FROM orders WHERE instr(buyer_key, ?) AND NOT free_game
            GROUP BY buyer_key ORDER BY 1 DESC LIMIT ?
        ) ORDER BY number DESC""",
        (fold(typed), count),
    )
    return [buyer for (buyer,) in found]


def namesakes(ledger: Ledger, name: str) -> list[OrderRow]:
    """The latest order of each buyer who has this name in this stream, the newest first.

    An anonymous name has none, since it never stands for an earlier buyer.
    """
    latest = """WHERE number IN (
        SELECT max(number) FROM main.orders INDEXED BY by_buyer
        WHERE buyer_key = ? AND stream = ? AND NOT free_game GROUP BY buyer_id
    ) ORDER BY number DESC"""
    key = fold(drop_controls(name))
    return [] if is_anonymous(key) else list(ledger.rows(latest, (key, ledger.stream)))


def spent_this_stream(ledger: Ledger, buyer_id: str, currency: str) -> int:
    spent = ledger.value(
        "SELECT sum(amount - refunded) FROM main.orders INDEXED BY by_buyer_id"
        " WHERE buyer_id = ? AND stream = ? AND currency = ?",
        (buyer_id, ledger.stream, currency),
    )
    return int(spent or 0)
