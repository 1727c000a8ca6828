"""What a tier earns, from what its simulated orders cost. All money is in minor units."""

import math
from typing import NamedTuple, Self

from turtlebox.game.prices import Costs
from turtlebox.game.rules import Prize, Rules
from turtlebox.odds.figures import Odds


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
