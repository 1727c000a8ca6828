"""Plays any number of orders of one size in bounded memory, and counts their turtles."""

import math
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import partial
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.game.awards import AwardKind
from turtlebox.game.play import check_packs
from turtlebox.game.rules import Rules
from turtlebox.odds.batch import Batch, Bill, Codes, Counts, Lanes, RandomDraws, coded_colours
from turtlebox.odds.figures import GoodsCosts, Odds, games_for
from turtlebox.odds.payback import (
    MAX_PAYBACK,
    check_ending,
    payback,
    small_order_length,
    start_batch,
    without_deals,
)

MAX_GAMES = 1_000_000_000
# With no more orders than this in play, the plain game is quicker than a batch.
FEW_ORDERS = 8

# NumPy releases the GIL during each call. With this many lanes the calls are long
# enough that a second thread helps.
_LANES = 125_000

# Seconds on a slow machine. A round and a draw take about as long for a few lanes as for hundreds.
_BUDGET = 4.0
_ROUND = 300e-6
_DRAW = 20e-6
_TURTLE_IN_BATCH = 60e-9
_TURTLE_IN_GAME = 12e-6

_TRIAL_LANES = 256
_TRIAL_ROUNDS = 6


class _Tally(NamedTuple):
    orders: Counter[int]
    awards: Counter[AwardKind]
    goods: Counter[int]


def simulate(
    rules: Rules,
    wishes: Sequence[str],
    packs: int,
    *,
    games: int,
    seed: int | None = None,
    costs: GoodsCosts | None = None,
    progress: Progress = no_progress,
) -> Odds:
    """The odds of an order of `packs`. The same `seed` gives the same answer.

    With `costs`, each order is costed, which takes eight bytes of memory for each.
    `progress` is called often, on the caller's thread, with the share that is done, and may raise
    to cancel. Raises BadInputError for a value out of range, or rules that may never end.
    """
    wishes = rules.wish_ids(wishes)
    rules.check_wish_count(wishes, check_packs(packs))
    if not 1 <= games <= MAX_GAMES:
        raise BadInputError(tr("A simulation plays 1 to {most:,} orders.", most=MAX_GAMES))
    if seed is not None and seed < 0:
        raise BadInputError(tr("The seed of a simulation cannot be negative."))
    check_ending(rules)

    sizes = [games] if games < 2 * _LANES else [games // 2, games - games // 2]
    parts = [
        partial(_play_part, rules, wishes, packs, size, costs, RandomDraws(rules, own_seed))
        for size, own_seed in zip(sizes, np.random.SeedSequence(seed).spawn(2), strict=False)
    ]
    tallies = [parts[0](progress)] if len(parts) == 1 else _in_threads(parts, progress)
    orders = sum((tally.orders for tally in tallies), Counter[int]())
    awards = {kind: sum(tally.awards[kind] for tally in tallies) / games for kind in AwardKind}
    prizes = {
        prize.name: awards[prize.award]
        if prize.award
        else sum(n for haul, n in orders.items() if haul >= (prize.turtles or 0)) / games
        for prize in rules.prizes
    }
    goods = sum((tally.goods for tally in tallies), Counter[int]())
    return Odds(packs, dict(sorted(orders.items())), awards, payback(rules, wishes), prizes, goods)


def play_orders(
    batch: Batch, packs: int, games: int, leave: int = 0
) -> Iterator[tuple[Lanes, int]]:
    """After each round, yields the lanes that have finished, and the packs left in all orders.

    A finished lane takes the next order. The last `leave` or fewer are left in the batch.
    """
    started = len(batch)
    while len(batch) > leave:
        finished = batch.play_round()
        yield finished, (games - started) * packs + int(batch.left.sum())
        reused = min(len(finished), games - started)
        if reused:
            batch.restart(finished[:reused], started, packs)
            started += reused
        batch.drop(finished[reused:])


def _play_part(
    rules: Rules,
    wishes: Sequence[str],
    packs: int,
    games: int,
    costs: GoodsCosts | None,
    draw: RandomDraws,
    report: Progress,
) -> _Tally:
    done = 0.0

    def report_and_draw(orders: Lanes, opens: Codes) -> Codes:
        # Reported from here, since one round is long where most turtles are hidden.
        report(done)
        return draw(orders, opens)

    bill = Bill(rules, costs, games) if costs else None
    lanes = np.full(min(games, _LANES), packs, np.int32)
    batch = start_batch(rules, wishes, lanes, report_and_draw, bill)
    orders: Counter[int] = Counter()
    for finished, packs_left in play_orders(batch, packs, games, leave=FEW_ORDERS):
        if len(finished):
            orders.update(_count(batch.opened[finished]))
        if bill:
            bill.add_hauls(batch.orders[finished], batch.opened[finished])
        # Packs left fall at a steady rate on average, so this also moves during long orders.
        done = max(done, 1 - packs_left / (games * packs))
    # Every order that starts is played to its end: stopping early would leave out the longest.
    ids = [colour.id for colour in coded_colours(rules)]
    chunks = (report_and_draw(batch.orders, np.ones(256, np.uint8)).tolist() for _ in count())
    codes = chain.from_iterable(chunks)
    for lane, order in enumerate(batch.orders.tolist()):
        game = batch.game(lane)
        while not game.state.finished:
            game.open(ids[next(codes) - 1])
        orders[game.state.opened] += 1
        batch.awards.update(game.state.awards)
        if bill:
            bill.add_game(order, game.state)
    return _Tally(orders, batch.awards, bill.orders_by_cost() if bill else Counter())


def _in_threads(parts: list[partial[_Tally]], progress: Progress) -> list[_Tally]:
    """Each part on a thread of its own. None outlives this call."""
    shares = [0.0] * len(parts)
    stop = threading.Event()

    def report(part: int, share: float) -> None:
        if stop.is_set():
            raise CancelledError
        shares[part] = share

    with ThreadPoolExecutor(len(parts)) as pool:
        try:
            futures = [pool.submit(part, partial(report, n)) for n, part in enumerate(parts)]
            while wait(futures, timeout=0.02).not_done:
                progress(sum(shares) / len(parts))
        finally:
            stop.set()
    return [future.result() for future in futures]


def _count(hauls: Counts) -> dict[int, int]:
    fewest = hauls.min()
    counts = np.bincount(hauls - fewest)
    seen = counts.nonzero()[0]
    return dict(zip((seen + fewest).tolist(), counts[seen].tolist(), strict=True))


def default_games(rules: Rules, wishes: tuple[str, ...], packs: int) -> int:
    """`games_for(packs)`, or fewer where orders run long, so that `odds` answers in seconds.

    The rules must end. The time is estimated from them and never read from a clock, so that a seed
    repeats a run.
    """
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
