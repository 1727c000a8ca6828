"""Plays any number of like orders in bounded memory, and counts their turtles."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from turtlebox.errors import BadInputError
from turtlebox.game.events import AwardKind
from turtlebox.game.play import check_packs
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import Odds
from turtlebox.odds.payback import check_ending, payback
from turtlebox.odds.tables import Codes, Counts, Lanes, Tables, random_deal
from turtlebox.text import tr

MOST_GAMES = 1_000_000_000

# Enough that NumPy's cost per call is small, and few enough to stay in the processor's cache.
_LANES = 32_768


def simulate(
    rules: Rules,
    lucky: str | None,
    packs: int,
    *,
    games: int,
    seed: int | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Odds:
    """The odds of an order of `packs`. The same `seed` gives the same answer.

    `progress` is called every few milliseconds with the share that is done, and may raise to
    cancel. Raises BadInputError for a value out of range, or rules that may never end.
    """
    lucky = rules.lucky_colour(lucky)
    check_packs(packs)
    if not 1 <= games <= MOST_GAMES:
        raise BadInputError(tr("A simulation plays 1 to {most:,} orders.", most=MOST_GAMES))
    if seed is not None and seed < 0:
        raise BadInputError(tr("The seed of a simulation cannot be negative."))
    check_ending(rules)

    done, deal = 0.0, random_deal(rules, seed)

    def deal_and_report(orders: Lanes, opened: Counts) -> Codes:
        # Reported from here, since one round is long where most turtles are hidden.
        progress(done)
        return deal(orders, opened)

    tables = Tables(rules, lucky, np.full(min(games, _LANES), packs, np.int32), deal_and_report)
    orders: Counter[int] = Counter()
    for finished, packs_left in play_orders(tables, packs, games):
        if len(finished):
            orders.update(_count(tables.opened[finished]))
        # Packs left fall at a steady rate on average, so this also moves during long orders.
        done = max(done, 1 - packs_left / (games * packs))
    awards = {kind: tables.awards[kind] / games for kind in AwardKind}
    return Odds(packs, dict(sorted(orders.items())), awards, payback(rules, lucky))


def play_orders(tables: Tables, packs: int, games: int) -> Iterator[tuple[Lanes, int]]:
    """After each round, yields the lanes that have finished, and the packs left in all orders.

    A finished lane takes the next order. Every order that starts is played to its end, since
    stopping early would leave out the longest.
    """
    started = len(tables)
    while len(tables):
        finished = tables.play_round()
        yield finished, (games - started) * packs + int((tables.owned - tables.opened).sum())
        seats = min(len(finished), games - started)
        if seats:
            tables.restart(finished[:seats], started, packs)
            started += seats
        tables.drop(finished[seats:])


def _count(hauls: Counts) -> dict[int, int]:
    values, counts = np.unique(hauls, return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))
