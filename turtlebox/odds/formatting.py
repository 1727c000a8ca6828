"""Odds in words and figures, the same on the command line and in the app."""

import math
from typing import NamedTuple

from turtlebox.common.text import tr, tr_count
from turtlebox.odds.figures import Odds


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


def chance_text(chance: float) -> str:
    """A colour's chance, to three figures."""
    return f"{100 * chance:.3g}%" if chance < 0.9995 else f"{100 * chance:.5g}%"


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
