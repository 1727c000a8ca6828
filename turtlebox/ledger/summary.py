"""The figures of one stream."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct, field

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Status
from turtlebox.game.prices import Costs
from turtlebox.ledger.history import first_draw_time
from turtlebox.ledger.parcels import Goods, changes_in_stream, postage_count
from turtlebox.ledger.rows import OrderRow, Stream
from turtlebox.ledger.search import Filter
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.totals import Totals, carried

TOP_BUYERS = 10

_MAX_SPANS = 36
_MIN_SPANS = 6
_SPAN_MINUTES = (5, 10, 15, 30, 60, 120, 360, 720, 1440)


class Span(Struct):
    """Sales count at the time of purchase, turtles at their order's first pack."""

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

    `totals` include the orders `brought_in` from earlier streams, and not those `carried_over`.
    """

    stream: Stream
    costs: Costs
    brought_in: Totals
    carried_over: Totals
    totals: Totals = field(default_factory=Totals)
    currencies: set[str] = set()
    refunded: Counter[str] = field(default_factory=Counter)
    unplayed: int = 0
    free_packs: int = 0
    packs_on_the_house: int = 0
    free_games: int = 0
    continuations: int = 0
    parcels: int = 0  # Those that postage is counted for.
    other_goods: int = 0  # What those cost that were added to parcels at a cost of their own.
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
    def cost_parts(self) -> CostParts:
        return CostParts(
            self.costs.of_turtles(self.goods.turtles),
            self.costs.of_prizes(self.goods.prizes) + self.other_goods,
            self.costs.postage * self.parcels,
            self.costs.fee_on(self.takings),
        )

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
        self.unplayed += row.status in (Status.WAITING, Status.PLAYING)
        self.free_packs += row.free_packs
        self.continuations += bool(row.continues)
        if row.continues and not row.amount and row.status is not Status.VOID:
            self.packs_on_the_house += row.packs
        self.awards.update(row.awards)
        if row.ships:
            self.goods.add(row)


def summarise(
    ledger: Ledger, number: int, costs: Costs, progress: Progress = no_progress
) -> Summary:
    """`costs` are used for a stream that has not ended.

    Raises BadInputError if there is no such stream.
    """
    stream = next((each for each in ledger.streams() if each.number == number), None)
    if stream is None:
        raise BadInputError(tr("There is no stream {number}.", number=number))
    summary = Summary(
        stream, stream.costs or costs, carried(ledger, number), carried(ledger, number + 1)
    )
    by_buyer, names = defaultdict[object, Totals](Totals), dict[object, str]()
    points = list[Span]()
    for row in Filter(stream=number).rows(ledger):
        progress(0)
        summary.add(row)
        if not row.free_game:
            by_buyer[row.buyer_id].add(row)
            names[row.buyer_id] = row.buyer
            points += _points(ledger, row)
    summary.parcels = postage_count(ledger, number)
    for change in changes_in_stream(ledger, number):
        if change.cost is None:
            summary.goods.add(change.goods)
        else:
            summary.other_goods += change.cost * change.amount
    comparable = len(summary.currencies) <= 1
    summary.top_buyers = heapq.nlargest(
        TOP_BUYERS,
        ((names[key], each) for key, each in by_buyer.items() if each.packs or each.takings),
        key=lambda buyer: (comparable * sum(buyer[1].takings.values()), buyer[1].packs),
    )
    summary.span, summary.spans = _over_time(points, stream.started)
    return summary


def _points(ledger: Ledger, row: OrderRow) -> Iterator[Span]:
    yield Span(row.created, row.takings, row.packs * (row.status is not Status.VOID))
    if row.opened and row.ships:
        yield Span(first_draw_time(ledger, row.number) or row.created, turtles=row.opened)


def _over_time(points: list[Span], started: datetime | None) -> tuple[timedelta, list[Span]]:
    """Spans of a round length. Orders that were carried over count in the first."""
    if not points:
        return timedelta(minutes=_SPAN_MINUTES[0]), []
    end = max(point.start for point in points)
    start = started or end
    least = (end - start) / (_MAX_SPANS - 1)
    lengths = (timedelta(minutes=minutes) for minutes in _SPAN_MINUTES)
    span = next((each for each in lengths if each >= least), timedelta(days=least.days + 1))
    start -= (start - start.replace(hour=0, minute=0, second=0, microsecond=0)) % span
    spans = [Span(start + span * n) for n in range(max((end - start) // span + 1, _MIN_SPANS))]
    for point in points:
        within = spans[max((point.start - start) // span, 0)]
        within.takings += point.takings
        within.packs += point.packs
        within.turtles += point.turtles
    return span, spans
