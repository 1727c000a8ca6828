"""What importing a table would do, for the operator to look over."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from turtlebox.common.text import tr, tr_count
from turtlebox.files.orders.lines import Line, Reason, Verdict
from turtlebox.files.orders.shipments import Shipment
from turtlebox.files.orders.table import OrderTable
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Rules


class ImportContext(NamedTuple):
    """The rules and prices in force, and the operator's answers in `ImportSettings`."""

    rules: Rules
    prices: PriceList
    pack_counts: Mapping[str, int]
    spending_cap: int | None = None
    own_tables: Mapping[str, bool] = {}


class Update(NamedTuple):
    row: int
    number: int
    change: Literal["linked", "refunded", "shipped"]


@dataclass
class Preview:
    """`lines` has every row under its verdict, in the file's order, or to queue in that of payment.

    `products` counts the rows of each product and spec. `over_cap` and `namesakes` count the
    queued lines with that remark. `candidates` has, by row, the typed orders that it may be.
    `refunds` and `shipments` are what the shop now says of orders, and the ledger does not know.
    `changeable` are the edited rows whose order can still take other packs and wishes.
    `goods` are the rows with other goods than packs that she has not yet put in a parcel,
    and `refunded_goods` those that she has, but that the shop has since refunded.
    """

    table: OrderTable
    terms: ImportContext
    lines: dict[Verdict, list[Line]] = field(default_factory=lambda: {v: [] for v in Verdict})
    products: Counter[tuple[str, str]] = field(default_factory=Counter)
    candidates: dict[int, tuple[int, ...]] = field(default_factory=dict)
    goods: list[Line] = field(default_factory=list)
    refunded_goods: list[Line] = field(default_factory=list)
    refunds: list[Line] = field(default_factory=list)
    shipments: list[Shipment] = field(default_factory=list)
    changeable: set[int] = field(default_factory=set)
    packs: int = 0
    takings: int = 0
    over_cap: int = 0
    namesakes: int = 0

    @property
    def queued(self) -> int:
        return sum(line.tables for line in self.lines[Verdict.QUEUE])

    @property
    def updates(self) -> list[Update]:
        """What the import changes about orders that are already there."""
        linked = self.lines[Verdict.LINK]
        return sorted(
            [Update(line.row, number, "linked") for line in linked for number in line.orders]
            + [Update(line.row, n, "refunded") for line in self.refunds for n in line.orders]
            + [Update(row, n, "shipped") for each in self.shipments for n, row in each.rows.items()]
        )

    @property
    def to_do(self) -> list[Line]:
        """The rows that will wait in To do. Those of her own lists do only if they have a match."""
        return [
            line
            for line in self.lines[Verdict.REVIEW]
            if line.source and line.reason is not Reason.CANCELLED_AFTER_IMPORT
            if self.table.shop or line.reason is Reason.TYPED
        ]

    @property
    def outcome(self) -> str:
        """What storing it does, as a message for afterwards. Empty if it does nothing."""
        queued, updated = self.queued, len({u.number for u in self.updates})
        waiting = len(self.to_do) + len(self.refunds) + len(self.goods)
        goods = ", ".join(line.goods for line in self.refunded_goods)
        said = (
            (queued, tr_count("Queued {n} order.", "Queued {n} orders.", queued)),
            (updated, tr_count("Updated {n} order.", "Updated {n} orders.", updated)),
            (waiting, tr_count("{n} row waits in To do.", "{n} rows wait in To do.", waiting)),
            (len(goods), tr("Refunded, so taken out of parcels: {goods}.", goods=goods)),
        )
        return " ".join(text for count, text in said if count)

    def wish_labels(self, line: Line) -> str:
        return ", ".join(self.terms.rules.colour(wish).label for wish in line.wishes)

    def amount(self, line: Line) -> int | None:
        """What a line would be recorded with."""
        if line.amount is None and line.packs and line.verdict is not Verdict.LINK:
            return self.terms.prices.price(line.packs // line.tables) * line.tables
        return line.amount
