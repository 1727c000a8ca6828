"""Payback, the long-run bonus packs per pack opened, and the refusal of rules that may not end."""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.game.colours import Colour
from turtlebox.game.rules import Rules
from turtlebox.odds.draws import RandomDraws
from turtlebox.odds.figures import commonest_colour
from turtlebox.odds.tables import Tables

MAX_PAYBACK = 0.95

_LANES = 16_384
_WARM_UP_ROUNDS = 3
_COUNTED_ROUNDS = 14
_ENDLESS_PACKS = 1 << 30

_SMALL_ORDERS = np.tile(np.arange(1, 17, dtype=np.int32), 16)
_LONG_ORDER = 5_000


def payback(rules: Rules, lucky: str | None) -> float:
    """The table's share is measured from play, with a fixed seed.

    A wish or a hidden turtle pays by its colour alone, so their shares are exact.
    """
    weights = sorted(colour.weight for colour in rules.table_colours)
    colours = tuple(Colour(str(n), str(n), "", weight) for n, weight in enumerate(weights))
    per_turtle = _packs_won_per_turtle(replace(rules, name="", colours=colours))
    wished = rules.colour(lucky).weight * rules.rewards.lucky if lucky else 0
    hidden = sum(colour.weight * colour.bonus for colour in rules.colours if colour.hidden)
    return (wished + hidden + sum(weights) * per_turtle) / rules.total_weight


def check_ending(rules: Rules) -> None:
    """Raises BadInputError if an order under these rules may never end, with any wish."""
    if (highest := payback(rules, commonest_colour(rules))) >= MAX_PAYBACK:
        raise BadInputError(
            tr(
                "An order may never end under these rules: their payback is {payback:.2f} bonus "
                "packs per pack opened, and must be under {most}. Lower the rewards or add "
                "colours.",
                payback=highest,
                most=MAX_PAYBACK,
            )
        )
    if _small_orders_loop(rules):
        raise BadInputError(
            tr(
                "An order may never end under these rules: its last few packs keep winning "
                "themselves back. Lower the reward for a clear, or even out the weights."
            )
        )


@lru_cache(maxsize=64)
def _packs_won_per_turtle(rules: Rules) -> float:
    """Plays orders with no wish whose packs never run out."""
    draws = RandomDraws(rules, 0)
    tables = Tables(rules, None, np.full(_LANES, _ENDLESS_PACKS, np.int32), draws)
    # A rare turtle is slow to come, but then waits as long for its pair, so in the long run it is
    # on the table about as often as a common one. Warming up with even weights gets there at once.
    even = replace(rules, colours=tuple(replace(colour, weight=1) for colour in rules.colours))
    for source in (RandomDraws(even, 1), draws):
        tables.draw = source
        for _ in range(_WARM_UP_ROUNDS):
            tables.play_round()
    tables.left.fill(_ENDLESS_PACKS)
    tables.opened.fill(0)
    for _ in range(_COUNTED_ROUNDS):
        tables.play_round()
    return float((tables.left + tables.opened - _ENDLESS_PACKS).sum() / tables.opened.sum())


@lru_cache(maxsize=64)
def _small_orders_loop(rules: Rules) -> bool:
    """Whether a tenth of small orders run to thousands of packs.

    Payback is measured on full tables. With nearly one colour and `clear = 5` it is only 5/9,
    yet the last five packs clear the table and win five more, again and again.
    """
    for lucky in (None, commonest_colour(rules)):
        tables = Tables(rules, lucky, _SMALL_ORDERS, RandomDraws(rules, 0))
        while 10 * len(tables) > len(_SMALL_ORDERS):
            if tables.opened.min() > _LONG_ORDER:
                return True
            tables.drop(tables.play_round())
    return False
