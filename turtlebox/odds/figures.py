"""What a simulation found: in numbers, in money and in words. Reading it needs no NumPy."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, Self

from turtlebox.common.text import tr, tr_count
from turtlebox.game.awards import AwardKind
from turtlebox.game.prices import Costs
from turtlebox.game.rules import Prize, Rules

PERCENTILES = (5, 25, 50, 75, 95, 99)

_FULL_SAMPLE_PACKS = 20
_MIN_GAMES = 500


def games_for(packs: int, most: int = 1_000_000) -> int:
    """How many orders to simulate: `most`, or fewer of a large order, in about the same time."""
    games = most * _FULL_SAMPLE_PACKS // packs
    return min(most, max(_MIN_GAMES, round(games, 2 - len(str(games)))))


def rarest_wishes(rules: Rules, packs: int) -> tuple[str, ...]:
    """As many wishes as an order of `packs` may have, and those that win a buyer least."""
    colours = sorted(rules.table_colours, key=lambda colour: colour.weight)
    return tuple(colour.id for colour in colours[: rules.deal_for(packs).wishes])


def commonest_wishes(rules: Rules, packs: int) -> tuple[str, ...]:
    """As many wishes as an order of `packs` may have, and those that cost the seller most."""
    colours = sorted(rules.table_colours, key=lambda colour: -colour.weight)
    return tuple(colour.id for colour in colours[: rules.deal_for(packs).wishes])


@dataclass(frozen=True)
class Odds:
    """`orders` counts the simulated orders by their turtles, in ascending order.

    `awards` and `prizes` are mean counts per order. `payback` is the long-run figure for the same
    wishes, before any cap. `goods` counts the orders by the cost of their turtles and prizes, if
    they were costed.
    """

    packs: int
    orders: Mapping[int, int]
    awards: Mapping[AwardKind, float]
    payback: float
    prizes: Mapping[str, float] = field(default_factory=dict)
    goods: Mapping[int, int] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return self._running_totals[-1]

    @cached_property
    def mean(self) -> float:
        return sum(turtles * count for turtles, count in self.orders.items()) / self.games

    @cached_property
    def deviation(self) -> float:
        """The standard deviation of one order's turtles."""
        squares = sum(count * (turtles - self.mean) ** 2 for turtles, count in self.orders.items())
        return math.sqrt(squares / max(1, self.games - 1))

    @property
    def stderr(self) -> float:
        """The standard error of `mean`."""
        return self.deviation / math.sqrt(self.games)

    @property
    def typical(self) -> tuple[int, int, int]:
        """The 5th percentile, the median and the 95th."""
        return self.percentile(5), self.percentile(50), self.percentile(95)

    def percentile(self, percent: float) -> int:
        """The fewest turtles that at least `percent` of orders do not exceed."""
        return self._hauls[bisect_left(self._running_totals, self.games * percent / 100)]

    def share_below(self, turtles: int) -> float:
        """The share of orders with fewer turtles."""
        place = bisect_left(self._hauls, turtles)
        return self._running_totals[place - 1] / self.games if place else 0.0

    def as_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "mean": self.mean,
            "stderr": self.stderr,
            "sd": self.deviation,
            "payback": self.payback,
            "percentiles": {str(p): self.percentile(p) for p in PERCENTILES},
            "distribution": {str(haul): count / self.games for haul, count in self.orders.items()},
            "awards": {
                kind.value: mean
                for kind, mean in self.awards.items()
                if mean or kind not in (AwardKind.FREE, AwardKind.MINIMUM)
            },
            **({"prizes": dict(self.prizes)} if self.prizes else {}),
        }

    @cached_property
    def _hauls(self) -> list[int]:
        return list(self.orders)

    @cached_property
    def _running_totals(self) -> list[int]:
        return list(accumulate(self.orders.values()))


# What a tier earns, from what its simulated orders cost. All money is in minor units.


class GoodsCosts(NamedTuple):
    """The costs that depend on how an order plays: each colour's by its id, and each prize's."""

    colours: tuple[tuple[str, int], ...]
    prizes: tuple[tuple[Prize, int], ...]

    @classmethod
    def under(cls, rules: Rules, costs: Costs) -> Self:
        return cls(
            tuple((colour.id, costs.of_colour(colour.id)) for colour in rules.colours),
            tuple((prize, costs.prizes.get(prize.name, 0)) for prize in rules.prizes),
        )


class Earnings(NamedTuple):
    """`margin` is the mean profit of an order. `break_even` is the lowest price that loses none."""

    margin: float
    loss_chance: float
    break_even: int

    @property
    def loses_money(self) -> bool:
        return self.margin < 0


def earnings(odds: Odds, price: int, costs: Costs) -> Earnings:
    """For an order that is sent alone, with the fee rounded as the ledger rounds it.

    `odds` must have been simulated with these costs.
    """
    goods = sum(cost * orders for cost, orders in odds.goods.items()) / odds.games
    kept = price - costs.postage - costs.fee_on(price)
    losing = sum(orders for cost, orders in odds.goods.items() if cost > kept)
    # The fee rounds halves up, so more than this leaves the whole units that are needed.
    needed = math.ceil(goods) + costs.postage
    break_even = max(0, (needed * 10_000 - 5_000) // (10_000 - costs.fee) + 1)
    return Earnings(kept - goods, losing / odds.games, break_even)


# In words, the same on the command line and in the app.


class Bar(NamedTuple):
    """The share of orders with `first` to `last` turtles."""

    first: int
    last: int
    share: float

    @property
    def label(self) -> str:
        return f"{self.first:,}" if self.first == self.last else f"{self.first:,}–{self.last:,}"


def bars(odds: Odds, most: int) -> list[Bar]:
    """At most `most` bars of equal width. The rarest 0.1% at each end are left out."""
    low, high = odds.percentile(0.1), odds.percentile(99.9)
    width = math.ceil((high - low + 1) / most)
    return [
        Bar(first, first + width - 1, odds.share_below(first + width) - odds.share_below(first))
        for first in range(low, high + 1, width)
    ]


def simulated_text(odds: Odds) -> str:
    return tr_count("Simulated: {n:,} order", "Simulated: {n:,} orders", odds.games)


def mean_text(odds: Odds) -> str:
    """The mean and its standard error, to the error's first digit."""
    digits = min(4, max(1, -math.floor(math.log10(odds.stderr)))) if odds.stderr else 1
    return f"{odds.mean:,.{digits}f} ± {odds.stderr:.{digits}f}"


def percent_text(share: float) -> str:
    """Never rounds to 0% or 100% from anything else."""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def frequency_text(mean: float) -> str:
    """How often an award or a prize comes, from its mean count per order."""
    if not mean:
        return tr("never in this simulation")
    if mean >= 0.5:
        return tr("{count:,.2f} per order", count=mean)
    return tr("once in {orders} orders", orders=f"{1 / mean:,.{int(mean > 0.1)}f}")
