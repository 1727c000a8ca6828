"""What importing a table would do, for the operator to look over."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from turtlebox.files.orders.lines import Answer, Line, Verdict
from turtlebox.files.orders.table import OrderTable
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Rules
from turtlebox.ledger.refs import Entered


class ImportContext(NamedTuple):
    """The rules and prices in force, and the operator's pack counts as `RowReader` takes them."""

    rules: Rules
    prices: PriceList
    pack_counts: Mapping[str, int]
    spending_cap: int | None = None


@dataclass
class Preview:
    """`lines` has every row under its verdict, in the file's order.

    `orders` has those of the ledger that lines may be linked to. `products` counts the rows of
    each product and spec. `over_cap` and `namesakes` count the queued lines with that remark.
    `sure_links` would link each row that alone fits one typed order, packs included.
    """

    table: OrderTable
    terms: ImportContext
    lines: dict[Verdict, list[Line]] = field(default_factory=lambda: {v: [] for v in Verdict})
    orders: dict[int, Entered] = field(default_factory=dict)
    products: Counter[tuple[str, str]] = field(default_factory=Counter)
    sure_links: dict[int, Answer] = field(default_factory=dict)
    packs: int = 0
    takings: int = 0
    over_cap: int = 0
    namesakes: int = 0

    def wish_labels(self, line: Line) -> str:
        return ", ".join(self.terms.rules.colour(wish).label for wish in line.wishes)

    def amount(self, line: Line) -> int | None:
        """What a line would be recorded with."""
        if line.amount is None and line.packs and line.verdict is not Verdict.LINK:
            return self.terms.prices.price(line.packs)
        return line.amount
