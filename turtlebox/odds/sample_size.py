"""How many orders `odds` simulates by default, so that it answers in seconds under any rules.

The time is estimated from the rules and never read from a clock, so that a seed repeats a run.
"""

import math

import numpy as np

from turtlebox.game.rules import Rules
from turtlebox.odds.draws import Codes, Lanes, RandomDraws
from turtlebox.odds.figures import games_for
from turtlebox.odds.payback import (
    MAX_PAYBACK,
    payback,
    small_order_length,
    start_batch,
    without_deals,
)
from turtlebox.odds.simulate import FEW_ORDERS

# Seconds on a slow machine. A round and a draw take about as long for a few lanes as for hundreds.
_BUDGET = 4.0
_ROUND = 300e-6
_DRAW = 20e-6
_TURTLE_IN_BATCH = 60e-9
_TURTLE_IN_GAME = 12e-6

_TRIAL_LANES = 256
_TRIAL_ROUNDS = 6


def default_games(rules: Rules, wishes: tuple[str, ...], packs: int) -> int:
    """`games_for(packs)`, or fewer where orders run long. The rules must end."""
    mean, tail = _order_length(rules, wishes, packs)
    affordable = _BUDGET / _seconds_per_turtle(rules)
    if mean > affordable:
        return min(max(2, int(_BUDGET / (mean * _TURTLE_IN_GAME))), FEW_ORDERS)
    # A batch lasts as long as its longest orders, but for the few that are then played singly.
    share_too_long = mean / affordable * math.exp(max(-50, (mean - affordable) / tail))
    games = int(min(_BUDGET / (mean * _TURTLE_IN_BATCH), FEW_ORDERS / 2 / share_too_long))
    return min(games_for(packs), round(games, 2 - len(str(games))))


def _order_length(rules: Rules, wishes: tuple[str, ...], packs: int) -> tuple[float, float]:
    """Generous estimates in turtles: the mean, and the scale of the exponential tail."""
    deal = rules.deal_for(packs)
    certain = max(packs + deal.free_packs, deal.minimum)
    most = math.inf if deal.max_bonus is None else certain + deal.max_bonus
    if deal.maximum is not None:
        most = min(most, deal.maximum + packs - deal.packs)
    if (rate := payback(rules, wishes)) >= MAX_PAYBACK:
        return most, 1
    last_packs = small_order_length(rules, wishes)
    largest = max(*rules.payouts.values(), *(c.bonus for c in rules.colours if c.hidden), 1)
    # An order is a branching process. A pack's winnings have a variance below `rate * largest`.
    tail = max(2 * rate * largest / (1 - rate) ** 2, last_packs, 1)
    mean = max(certain / (1 - rate), last_packs)
    return (mean, tail) if mean + tail < most else (most, 1)


def _seconds_per_turtle(rules: Rules) -> float:
    """For each turtle of a small batch's longest order, from the steps of a short trial."""
    source, draws = RandomDraws(rules, 0), 0

    def count_and_draw(orders: Lanes, opens: Codes) -> Codes:
        nonlocal draws
        draws += 1
        return source(orders, opens)

    packs = np.full(_TRIAL_LANES, 1_000, np.int32)
    batch = start_batch(without_deals(rules), (), packs, count_and_draw)
    for _ in range(_TRIAL_ROUNDS):
        batch.play_round()
    return (_TRIAL_ROUNDS * _ROUND + draws * _DRAW) / float(batch.opened.mean())
