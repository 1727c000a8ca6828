"""What a list of orders adds up to, and the figures of one stream or of some days."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from operator import add
from typing import NamedTuple

from msgspec import Struct, field

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Status
from turtlebox.game.prices import Costs
from turtlebox.ledger.history import first_draw_time
from turtlebox.ledger.parcels import Goods, changes_in_period, postage_payers
from turtlebox.ledger.rows import OrderRow, Stream
from turtlebox.ledger.search import Filter
from turtlebox.ledger.store import Ledger, Values

_SUMS = """
    SELECT currency, count(*), sum(status = 'void'),
    sum(packs * (status != 'void' AND NOT free_game AND (continues IS NULL OR amount))),
    sum(opened * ships), sum(amount - refunded) FROM orders
"""

Days = tuple[date, date]

TOP_BUYERS = 10

_MAX_SPANS = 36
_MIN_SPANS = 6
_SPAN_MINUTES = (5, 10, 15, 30, 60, 120, 360, 720, 1440)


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
        self.orders += times
        self.void += times * (row.status is Status.VOID)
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


class Span(Struct):
    """Sales count at the time of purchase. In a stream, turtles count at their first pack."""

    start: datetime
    takings: int = 0
    packs: int = 0
    turtles: int = 0


class CostParts(NamedTuple):
    turtles: int
    prizes: int
    postage: int
    fees: int


class Summary(Struct):
    """`cost` is None, and spans' takings mean nothing, where several `currencies` were taken.

    A stream's `totals` include the orders `brought_in` from earlier streams, and not those
    `carried_over`.
    """

    stream: Stream | None = None
    brought_in: Totals = field(default_factory=Totals)
    carried_over: Totals = field(default_factory=Totals)
    totals: Totals = field(default_factory=Totals)
    currencies: set[str] = set()
    refunded: Counter[str] = field(default_factory=Counter)
    unplayed: int = 0
    free_packs: int = 0
    packs_on_the_house: int = 0
    free_games: int = 0
    continuations: int = 0
    parcels: int = 0  # Those that postage is counted for.
    cost_parts: CostParts = CostParts(0, 0, 0, 0)
    has_costs: bool = False
    at_present_costs: bool = False  # Also a stream that had none when it ended.
    goods: Goods = field(default_factory=Goods)
    awards: Counter[AwardKind] = field(default_factory=Counter)
    top_buyers: list[tuple[str, Totals]] = []
    span: timedelta = timedelta()
    spans: list[Span] = []

    @property
    def takings(self) -> int:
        """Meaningful only for one currency."""
        return sum(self.totals.takings.values())

    @property
    def cost(self) -> int | None:
        return sum(self.cost_parts) if len(self.currencies) <= 1 else None

    @property
    def margin(self) -> int | None:
        return None if self.cost is None else self.takings - self.cost

    def add(self, row: OrderRow) -> None:
        self.totals.add(row)
        if row.free_game:
            self.free_games += 1
            return
        self.currencies.add(row.currency)
        self.refunded += Counter({row.currency: row.refunded})
        self.unplayed += row.is_open
        self.free_packs += row.free_packs
        self.continuations += bool(row.continues)
        if row.on_the_house and row.status is not Status.VOID:
            self.packs_on_the_house += row.packs
        self.awards.update(row.awards)

    def add_costs(self, spent: "_Spending", costs: Costs) -> None:
        parts = (
            costs.of_turtles(spent.goods.turtles),
            costs.of_prizes(spent.goods.prizes)
            + costs.of_prizes(spent.added.prizes)
            + spent.other_goods,
            costs.postage * spent.parcels,
            costs.fee_on(spent.takings),
        )
        self.cost_parts = CostParts(*map(add, self.cost_parts, parts))
        self.has_costs |= costs != Costs()
        self.goods.add(spent.goods)
        self.parcels += spent.parcels


class _Spending(Struct):
    """The part of a summary that falls in one stream, and so has that stream's costs."""

    takings: int = 0
    parcels: int = 0
    goods: Goods = field(default_factory=Goods)
    added: Goods = field(default_factory=Goods)  # Put into parcels later, and so not won.
    other_goods: int = 0  # What those cost that were added to parcels at a cost of their own.
    numbers: set[int] = set()


def summarise(
    ledger: Ledger, period: int | Days | None, costs: Costs, progress: Progress = no_progress
) -> Summary:
    """`period` is a stream's number, the first and last day, or None for all time.

    Each stream counts at the costs that it ended with, or else at `costs`. Raises BadInputError
    if there is no such stream.
    """
    streams, summary = {each.number: each for each in ledger.streams()}, Summary()
    wanted = Filter(stream=period) if isinstance(period, int) else Filter(days=period)
    if wanted.stream is not None:
        if wanted.stream not in streams:
            raise BadInputError(tr("There is no stream {number}.", number=period))
        brought_in, carried_over = (carried(ledger, wanted.stream + n) for n in (0, 1))
        summary = Summary(streams[wanted.stream], brought_in, carried_over)
    by_buyer, names = defaultdict[object, Totals](Totals), dict[object, str]()
    by_stream, points = defaultdict[int, _Spending](_Spending), list[Span]()
    for row in wanted.rows(ledger):
        progress(0)
        summary.add(row)
        if not row.free_game:
            by_buyer[row.buyer_id].add(row)
            names[row.buyer_id] = row.buyer
            points += _points(ledger, row, by_draw=summary.stream is not None)
            spent = by_stream[row.stream]
            spent.takings += row.takings
            spent.numbers.add(row.number)
            if row.ships:
                spent.goods.add(row)
    for number, change in changes_in_period(ledger, wanted.stream, wanted.days):
        spent = by_stream[number]
        if change.cost is not None:
            spent.other_goods += change.cost * change.amount
        else:
            (spent.added if change.item.prize else spent.goods).add(change.goods)
        if change.paid:
            spent.takings += change.paid
            summary.totals.add_takings(change.currency, change.paid)
            summary.currencies.add(change.currency)
            points += [Span(point.start, change.paid) for point in points[-1:]]
    summary.has_costs = not by_stream and costs != Costs()
    for number, spent in by_stream.items():
        spent.parcels = len(spent.numbers & postage_payers(ledger, number))
        then = streams[number].costs
        summary.at_present_costs |= then == Costs() != costs
        summary.add_costs(spent, costs if then is None or then == Costs() else then)
    comparable = len(summary.currencies) <= 1
    summary.top_buyers = heapq.nlargest(
        TOP_BUYERS,
        ((names[key], each) for key, each in by_buyer.items() if each.packs or each.takings),
        key=lambda buyer: (comparable * sum(buyer[1].takings.values()), buyer[1].packs),
    )
    summary.span, summary.spans = _over_time(points, summary.stream, wanted.days)
    return summary


def _points(ledger: Ledger, row: OrderRow, *, by_draw: bool) -> Iterator[Span]:
    yield Span(row.created, row.takings, row.packs_sold)
    if row.opened and row.ships:
        drawn = first_draw_time(ledger, row.number) if by_draw else None
        yield Span(drawn or row.created, turtles=row.opened)


def _over_time(
    points: list[Span], stream: Stream | None, days: Days | None
) -> tuple[timedelta, list[Span]]:
    """Spans of a round length. Orders that were carried over count in the first."""
    if not points:
        return timedelta(minutes=_SPAN_MINUTES[0]), []
    for point in points:  # By the clock on the wall, as days are filtered.
        point.start = point.start.replace(tzinfo=None)
    start, end = min(point.start for point in points), max(point.start for point in points)
    if stream and stream.started:
        start = min(stream.started.replace(tzinfo=None), end)
    elif days and 0 < (max(days) - min(days)).days < _MAX_SPANS:
        start, end = (datetime.combine(day, time()) for day in sorted(days))
    least = (end - start) / (_MAX_SPANS - 1)
    if not stream and start.date() != end.date():
        least = max(least, timedelta(days=1))
    lengths = (timedelta(minutes=minutes) for minutes in _SPAN_MINUTES)
    span = next((each for each in lengths if each >= least), timedelta(days=least.days + 1))
    start -= (start - start.replace(hour=0, minute=0, second=0, microsecond=0)) % span
    count = max((end - start) // span + 1, 0 if span.days else _MIN_SPANS)
    spans = [Span(start + span * n) for n in range(count)]
    for point in points:
        within = spans[max((point.start - start) // span, 0)]
        within.takings += point.takings
        within.packs += point.packs
        within.turtles += point.turtles
    return span, spans
