"""What a list of orders adds up to."""

from msgspec import Struct

from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter
from turtlebox.ledger.store import Ledger


class Totals(Struct):
    """`packs` leaves out void orders, `turtles` those that are not sent, `takings` refunds.

    `takings` is by currency, and has none that comes to nothing.
    """

    orders: int = 0
    void: int = 0
    packs: int = 0
    turtles: int = 0
    takings: dict[str, int] = {}

    def add(self, row: OrderRow, times: int = 1) -> None:
        """Count an order in, or with `times` -1 out again."""
        void = row.status is Status.VOID
        self.orders += times
        self.void += times * void
        self.packs += times * row.packs * (not void)
        self.turtles += times * row.opened * row.ships
        if takings := self.takings.pop(row.currency, 0) + times * row.takings:
            self.takings[row.currency] = takings


def totals_of(ledger: Ledger, wanted: Filter) -> Totals:
    kept = list(ledger.query("SELECT currency, orders, void, packs, turtles, takings FROM totals"))
    currencies = [each[0] for each in kept]
    if wanted == Filter():
        counts = [sum(each[column] for each in kept) for column in range(1, 5)]
        takings = [each[5] for each in kept]
    else:
        sums = _sums(ledger, wanted, currencies)
        counts, takings = sums[:4], sums[4:]
    orders, void, packs, turtles = counts
    by_currency = {code: amount for code, amount in zip(currencies, takings, strict=True) if amount}
    return Totals(orders, void, packs, turtles, by_currency)


def _sums(ledger: Ledger, wanted: Filter, currencies: list[str]) -> list[int]:
    # A column for each currency, since GROUP BY would sort every order first.
    condition, values = wanted.condition()
    values |= {f"currency{index}": code for index, code in enumerate(currencies)}
    takings = "".join(
        f", sum(amount - refunded) FILTER (WHERE currency = :currency{index})"
        for index in range(len(currencies))
    )
    (sums,) = ledger.query(
        "SELECT count(*), count(*) FILTER (WHERE status = 'void'),"
        f" sum(packs) FILTER (WHERE status != 'void'), sum(opened * ships){takings}"
        f" FROM orders WHERE {condition}",
        values,
    )
    return [each or 0 for each in sums]
