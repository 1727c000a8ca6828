"""What a list of orders adds up to."""

from msgspec import Struct

from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter
from turtlebox.ledger.store import Ledger, Values

_SUMS = """
    SELECT currency, count(*), sum(status = 'void'),
    sum(packs * (status != 'void' AND NOT free_game AND (continues IS NULL OR amount))),
    sum(opened * ships), sum(amount - refunded) FROM orders
"""


class Totals(Struct):
    """`packs` are those sold, as in `OrderRow.packs_sold`, and `turtles` those that are sent.

    `takings` are after refunds, by currency, without zeros.
    """

    orders: int = 0
    void: int = 0
    packs: int = 0
    turtles: int = 0
    takings: dict[str, int] = {}

    def add(self, row: OrderRow, times: int = 1) -> None:
        """Add an order, or subtract it with `times` -1."""
        void = row.status is Status.VOID
        self.orders += times
        self.void += times * void
        self.packs += times * row.packs_sold
        self.turtles += times * row.opened * row.ships
        self.add_takings(row.currency, times * row.takings)

    def add_takings(self, currency: str, amount: int) -> None:
        if takings := self.takings.pop(currency, 0) + amount:
            self.takings[currency] = takings


def totals_of(ledger: Ledger, wanted: Filter) -> Totals:
    return _sum(ledger, *wanted.condition())


def carried(ledger: Ledger, into: int) -> Totals:
    """The orders that were still in the queue when the stream before `into` ended."""
    passed = "first_stream < stream AND first_stream < :into AND stream >= :into"
    return _sum(ledger, passed, {"into": into})


def _sum(ledger: Ledger, condition: str, values: Values) -> Totals:
    totals = Totals()
    sums = ledger.query(f"{_SUMS} WHERE {condition} GROUP BY currency", values)
    for currency, orders, void, packs, turtles, takings in sums:
        totals.orders += orders
        totals.void += void
        totals.packs += packs
        totals.turtles += turtles
        totals.add_takings(currency, takings)
    return totals
