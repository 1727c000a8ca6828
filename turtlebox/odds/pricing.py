"""What a tier earns, given its odds. All money is in minor units."""

import math
from typing import NamedTuple

from turtlebox.game.prices import Costs
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import Odds

_SAMPLE = 10_000


class Earnings(NamedTuple):
    """`margin` is the mean profit of an order. `break_even` is the lowest price that loses none."""

    margin: float
    loss_chance: float
    break_even: int

    @property
    def loses_money(self) -> bool:
        return self.margin < 0


def earnings(odds: Odds, price: int, costs: Costs, rules: Rules) -> Earnings:
    """For an order that is sent alone, with the fee rounded as the ledger rounds it."""
    # Draws are independent, so the mean cost of a haul is the mean haul times that of a turtle.
    weighted = sum(colour.weight * costs.of_colour(colour.id) for colour in rules.colours)
    goods = odds.mean * (weighted / sum(colour.weight for colour in rules.colours))
    goods += sum(mean * costs.prizes.get(name, 0) for name, mean in odds.prizes.items())
    kept = price - costs.postage - costs.fee_on(price)
    # The fee rounds halves up, so more than this leaves the whole units that are needed.
    needed = math.ceil(goods) + costs.postage
    break_even = max(0, (needed * 10_000 - 5_000) // (10_000 - costs.fee) + 1)
    return Earnings(kept - goods, _chance_above(kept, odds, costs, rules), break_even)


def _chance_above(limit: int, odds: Odds, costs: Costs, rules: Rules) -> float:
    """The share of orders whose turtles and prizes cost more than `limit`."""
    turtle_costs = {costs.of_colour(colour.id) for colour in rules.colours}
    prizes = [prize for prize in rules.prizes if costs.prizes.get(prize.name)]
    if len(turtle_costs) > 1 or any(prize.award for prize in prizes):
        return _estimate_above(limit, odds, costs, rules)
    (turtle,) = turtle_costs

    def cost(haul: int) -> int:
        won = (prize for prize in prizes if prize.turtles and haul >= prize.turtles)
        return haul * turtle + sum(costs.prizes[prize.name] for prize in won)

    return sum(count for haul, count in odds.orders.items() if cost(haul) > limit) / odds.games


def _estimate_above(limit: int, odds: Odds, costs: Costs, rules: Rules) -> float:
    """The odds count only hauls, so this draws colours and award prizes for a sample of them."""
    import numpy as np

    random = np.random.default_rng(0)
    shares = np.array(list(odds.orders.values())) / odds.games
    hauls = random.choice(list(odds.orders), _SAMPLE, p=shares)
    weights = np.array([colour.weight for colour in rules.colours])
    turtle_costs = np.array([costs.of_colour(colour.id) for colour in rules.colours])
    total = random.multinomial(hauls, weights / weights.sum()) @ turtle_costs
    for prize in rules.prizes:
        if prize.award:
            # A common award grows with the haul, a rare one with the packs won beyond its reward.
            mean = odds.prizes[prize.name]
            least = 0 if mean >= 1 else odds.packs + rules.payouts.get(prize.award, 0)
            beyond = (hauls - least).clip(0)
            share = beyond / beyond.mean() if beyond.any() else 1
            count = (mean * share + random.random(_SAMPLE)).astype(int)
        else:
            count = hauls >= prize.turtles
        total += count * costs.prizes.get(prize.name, 0)
    return float((total > limit).mean())
