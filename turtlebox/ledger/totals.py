"""What a list of orders adds up to."""

from collections.abc import Iterable

from msgspec import Struct

from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter
from turtlebox.ledger.store import Ledger

_SUMS = """
    SELECT currency, count(*), sum(status = 'void'),
    sum(packs * (status != 'void' AND NOT free_game)),
    sum(opened * ships), sum(amount - refunded) FROM orders
"""


class Totals(Struct):
    """`packs` leaves out void orders and free games, and `turtles` those that are not sent.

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
        self.packs += times * row.packs * (not void and not row.free_game)
        self.turtles += times * row.opened * row.ships
        self.add_takings(row.currency, times * row.takings)

    def add_takings(self, currency: str, amount: int) -> None:
        if takings := self.takings.pop(currency, 0) + amount:
            self.takings[currency] = takings


def all_totals(ledger: Ledger) -> Totals:
    """The whole ledger's, at the same cost for any number of orders."""
    totals = Totals()
    _add(totals, ledger.query("SELECT currency, orders, void, packs, turtles, takings FROM totals"))
    return totals


def totals_of(ledger: Ledger, wanted: Filter) -> Totals:
    totals = Totals()
    condition, values = wanted.condition()
    _add(totals, ledger.query(f"{_SUMS} WHERE {condition} GROUP BY currency", values))
    return totals


def carried(ledger: Ledger, into: int) -> Totals:
    """The orders that were still in the queue when the stream before `into` ended."""
    totals = Totals()
    passed = "first_stream < stream AND first_stream < :into AND stream >= :into"
    _add(totals, ledger.query(f"{_SUMS} WHERE {passed} GROUP BY currency", {"into": into}))
    return totals


def add_range(totals: Totals, ledger: Ledger, wanted: Filter, first: int, last: int) -> None:
    """Add the matching orders with numbers from `first` to `last`."""
    condition, values = wanted.condition()
    numbered = f"NOT INDEXED WHERE number BETWEEN {first} AND {last}"
    _add(totals, ledger.query(f"{_SUMS} {numbered} AND {condition} GROUP BY currency", values))


def _add(totals: Totals, sums: Iterable[tuple[str, int, int, int, int, int]]) -> None:
    for currency, orders, void, packs, turtles, takings in sums:
        totals.orders += orders
        totals.void += void
        totals.packs += packs
        totals.turtles += turtles
        totals.add_takings(currency, takings)
