"""What a simulation found. Reading it needs no NumPy."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

from turtlebox.game.awards import AwardKind
from turtlebox.game.rules import Rules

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
