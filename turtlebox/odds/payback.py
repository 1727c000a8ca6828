"""Payback, the long-run bonus packs per pack opened, and the refusal of rules that may not end."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.game.colours import Colour
from turtlebox.game.rules import Rules
from turtlebox.odds.batch import Batch, Bill, Counts, DrawSource, RandomDraws
from turtlebox.odds.figures import commonest_wishes
from turtlebox.odds.tables import LooseTurtles, Tables

MAX_PAYBACK = 0.95

_LANES = 16_384
_WARM_UP_ROUNDS = 3
_COUNTED_ROUNDS = 14
_ENDLESS_PACKS = 1 << 30

_SMALL_ORDERS = np.tile(np.arange(1, 17, dtype=np.int32), 16)
_LONG_ORDER = 5_000


def start_batch(
    rules: Rules, wishes: Sequence[str], packs: Counts, draw: DrawSource, bill: Bill | None = None
) -> Batch:
    return (Tables if rules.has_table else LooseTurtles)(rules, wishes, packs, draw, bill)


def payback(rules: Rules, wishes: Sequence[str]) -> float:
    """Before any cap. The share of the matches is measured from play, with a fixed seed.

    A wish or a hidden turtle pays by its colour alone, so their shares are exact.
    """
    weights = sorted(colour.weight for colour in rules.table_colours)
    colours = tuple(Colour(str(n), str(n), "", weight) for n, weight in enumerate(weights))
    per_turtle = _packs_won_per_turtle(replace(without_deals(rules), colours=colours))
    wished = sum(rules.colour(wish).weight for wish in wishes) * rules.rewards.lucky
    hidden = sum(colour.weight * colour.bonus for colour in rules.colours if colour.hidden)
    return (wished + hidden + sum(weights) * per_turtle) / rules.total_weight


def check_ending(rules: Rules) -> None:
    """Raises BadInputError if an order under these rules may never end, with any wishes."""
    if all(deal.has_cap for deal in (rules.deal_for(1), *rules.deals)):
        return
    most_wishes = max((rules.deal_for(1), *rules.deals), key=lambda deal: deal.wishes)
    wishes = commonest_wishes(rules, most_wishes.packs)
    if (highest := payback(rules, wishes)) >= MAX_PAYBACK:
        raise BadInputError(
            tr(
                "An order may never end under these rules: their payback is {payback:.2f} bonus "
                "packs per pack opened, and must be under {most}. Lower the rewards, add colours, "
                "or cap orders of every size, from 1 pack.",
                payback=highest,
                most=MAX_PAYBACK,
            )
        )
    if any(small_order_length(rules, wishes[:n]) > _LONG_ORDER for n in range(len(wishes) + 1)):
        raise BadInputError(
            tr(
                "An order may never end under these rules: its last few packs keep winning "
                "themselves back. Lower the reward for a clear, or even out the weights."
            )
        )


def without_deals(rules: Rules) -> Rules:
    """Also without what has no bearing on play, so that more rule sets share a cached answer."""
    return replace(rules, name="", deals=(), prizes=())


@lru_cache(maxsize=64)
def _packs_won_per_turtle(rules: Rules) -> float:
    """Plays orders with no wish whose packs never run out."""
    draws = RandomDraws(rules, 0)
    batch = start_batch(rules, (), np.full(_LANES, _ENDLESS_PACKS, np.int32), draws)
    # A rare turtle is slow to come, but then waits as long for its pair, so in the long run it is
    # on the table about as often as a common one. Warming up with even weights gets there at once.
    even = replace(rules, colours=tuple(replace(colour, weight=1) for colour in rules.colours))
    for source in (RandomDraws(even, 1), draws):
        batch.draw = source
        for _ in range(_WARM_UP_ROUNDS):
            batch.play_round()
    batch.left.fill(_ENDLESS_PACKS)
    batch.opened.fill(0)
    for _ in range(_COUNTED_ROUNDS):
        batch.play_round()
    return float((batch.left + batch.opened - _ENDLESS_PACKS).sum() / batch.opened.sum())


@lru_cache(maxsize=64)
def small_order_length(rules: Rules, wishes: tuple[str, ...]) -> int:
    """About how many packs a tenth of small orders outlast with no deal. Gives up past 5,000.

    Payback is measured on full tables. With nearly one colour and `clear = 5` it is only 5/9,
    yet the last five packs clear the table and win five more, again and again.
    """
    batch = start_batch(without_deals(rules), wishes, _SMALL_ORDERS, RandomDraws(rules, 0))
    length = 0
    while 10 * len(batch) > len(_SMALL_ORDERS):
        if (length := int(batch.opened.min())) > _LONG_ORDER:
            break
        batch.drop(batch.play_round())
    return length
