"""What a tier earns, given its odds. All money is in minor units."""

import math
from typing import NamedTuple

from turtlebox.game.prices import Costs
from turtlebox.odds.figures import Odds


class Earnings(NamedTuple):
    """`margin` is the mean profit of an order. `break_even` is the lowest price that loses none."""

    margin: float
    loss_chance: float
    break_even: int

    @property
    def loses_money(self) -> bool:
        return self.margin < 0


def earnings(odds: Odds, price: int, costs: Costs) -> Earnings:
    """Counts costs exactly as the ledger does, with the fee rounded for each order."""
    turtles_cost = odds.mean * costs.turtle

    def kept(price: int) -> int:
        """What is left for turtles after the fee and the postage."""
        return price - costs.of(takings=price, turtles=0)

    if costs.turtle:
        loss_chance = 1 - odds.share_below(kept(price) // costs.turtle + 1)
    else:
        loss_chance = float(kept(price) < 0)
    # The fee rounds halves up, so more than this leaves the whole units that are needed.
    needed = math.ceil(turtles_cost) + costs.postage
    break_even = max(0, (needed * 10_000 - 5_000) // (10_000 - costs.fee) + 1)
    return Earnings(kept(price) - turtles_cost, loss_chance, break_even)
