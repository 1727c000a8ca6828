"""The figures of one stream."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec import Struct

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Status
from turtlebox.game.prices import Costs
from turtlebox.ledger.history import first_draw_time
from turtlebox.ledger.rows import OrderRow, Stream
from turtlebox.ledger.search import Filter
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.totals import Totals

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


class Summary(Struct, frozen=True):
    """`cost` is None, and spans' takings mean nothing, where several `currencies` were taken."""

    stream: Stream
    totals: Totals
    currencies: frozenset[str]
    refunded: dict[str, int]
    unplayed: int
    buyers: int  # Those who are owed turtles.
    costs: Costs
    cost: int | None
    awards: dict[AwardKind, int]
    top_buyers: list[tuple[str, Totals]]
    span: timedelta
    spans: list[Span]

    @property
    def margin(self) -> int | None:
        return None if self.cost is None else sum(self.totals.takings.values()) - self.cost


def summarise(
    ledger: Ledger, number: int, costs: Costs, progress: Progress = no_progress
) -> Summary:
    """`costs` are used for a stream that has not ended.

    Raises BadInputError if there is no such stream.
    """
    stream = next((each for each in ledger.streams() if each.number == number), None)
    if stream is None:
        raise BadInputError(tr("There is no stream {number}.", number=number))
    totals, refunded, awards = Totals(), Counter[str](), Counter[AwardKind]()
    by_buyer, names = defaultdict[str, Totals](Totals), dict[str, str]()
    points: list[Span] = []
    parcels = unplayed = 0
    for row in Filter(stream=number).rows(ledger):
        progress(0)
        totals.add(row)
        by_buyer[row.buyer_key].add(row)
        names[row.buyer_key] = row.buyer
        refunded[row.currency] += row.refunded
        awards.update(row.awards)
        parcels += bool(row.ships and row.opened)
        unplayed += row.status in (Status.WAITING, Status.PLAYING)
        points += _points(ledger, row)

    currencies, costs = frozenset(refunded), stream.costs or costs
    comparable = len(currencies) <= 1
    cost = costs.of(takings=sum(totals.takings.values()), turtles=totals.turtles, orders=parcels)
    ranked = sorted(
        ((names[key], each) for key, each in by_buyer.items() if each.packs or each.takings),
        key=lambda buyer: (comparable * sum(buyer[1].takings.values()), buyer[1].packs),
        reverse=True,
    )
    span, spans = _over_time(points, stream.started)
    return Summary(
        stream=stream,
        totals=totals,
        currencies=currencies,
        refunded=dict(+refunded),
        unplayed=unplayed,
        buyers=sum(bool(each.turtles) for each in by_buyer.values()),
        costs=costs,
        cost=cost if comparable else None,
        awards=dict(awards),
        top_buyers=ranked[:TOP_BUYERS],
        span=span,
        spans=spans,
    )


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
