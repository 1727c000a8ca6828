"""Thousands of orders played side by side, one in each lane of a set of NumPy arrays.

This is what the games with and without a table share: drawing, counting packs, and the deal.
A turtle is a code: its colour's place in `coded_colours`, from 1.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import Colour
from turtlebox.game.events import GameState
from turtlebox.game.play import Game
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import GoodsCosts

Codes = NDArray[np.uint8]
Lanes = NDArray[np.intp]

# Takes orders' numbers, and a 1 for each that opens a pack: one row, or several in turn.
# Gives the code in each pack that is opened, and 0 elsewhere.
DrawSource = Callable[[Lanes, Codes], Codes]

_MAX_RUNS = 1 << 16
_BATCH = 1 << 19

Counts = NDArray[np.int32]
Mask = NDArray[np.bool_]

_NO_CAP = 1 << 30
_ALL = slice(None)


def coded_colours(rules: Rules) -> tuple[Colour, ...]:
    """The colours of codes 1, 2, 3 and so on. Hidden ones come last."""
    return tuple(sorted(rules.colours, key=lambda colour: colour.hidden))


class RandomDraws:
    """Draws each colour with exactly its chance.

    Random numbers are the slowest part of a simulation, so each one picks a run of up to four
    turtles from a list of all such runs.
    """

    def __init__(self, rules: Rules, seed: int | np.random.SeedSequence) -> None:
        weights = np.array([colour.weight for colour in coded_colours(rules)])
        codes = np.arange(1, len(weights) + 1, dtype=np.uint8).repeat(weights // math.gcd(*weights))
        size = next((size for size in (4, 2) if len(codes) ** size <= _MAX_RUNS), 1)
        # Each run is one machine word, which is quicker to pick than a row of bytes.
        self._runs = np.stack(np.meshgrid(*[codes] * size), axis=-1).view(f"u{size}").ravel()
        self._bits = np.random.SFC64(seed)
        self._buffer: Codes = codes[:0]

    def __call__(self, _orders: Lanes, opens: Codes) -> Codes:
        while len(self._buffer) < opens.size:
            self._refill(max(2 * opens.size, _BATCH))
        drawn, self._buffer = self._buffer[: opens.size], self._buffer[opens.size :]
        return drawn.reshape(opens.shape) * opens

    def _refill(self, turtles: int) -> None:
        # Dividing raw words takes half the time of Generator.integers.
        runs, size = len(self._runs), self._runs.itemsize
        picks = self._bits.random_raw(turtles // size // 2).view(np.uint32)
        picks //= (1 << 32) // runs
        if picks.max() >= runs:  # Rejection sampling: these would bias the odds.
            picks = picks[picks < runs]
        self._buffer = self._runs.take(picks, mode="clip").view(np.uint8)


class Bill:
    """Adds up the cost of each of `games` orders, by its number, as it is played."""

    def __init__(self, rules: Rules, costs: GoodsCosts, games: int) -> None:
        self._spent = np.zeros(games, np.int64)
        self._colours = dict(costs.colours)
        codes = [0, *(self._colours[colour.id] for colour in coded_colours(rules))]
        self._by_code = np.array(codes, np.int64)
        self._by_award: Counter[AwardKind] = Counter()
        self._by_haul: Counter[int] = Counter()
        for prize, cost in costs.prizes:
            if prize.award:
                self._by_award[prize.award] += cost
            elif prize.turtles:
                self._by_haul[prize.turtles] += cost

    def add_turtles(self, orders: Lanes, codes: Codes) -> None:
        """`codes` are as a `DrawSource` gives them: one row, or several."""
        self._spent[orders] += np.atleast_2d(self._by_code[codes]).sum(axis=0)

    def add_awards(self, orders: Lanes, kind: AwardKind, times: NDArray[Any]) -> None:
        if cost := self._by_award[kind]:
            self._spent[orders] += np.int64(cost) * times

    def add_hauls(self, orders: Lanes, hauls: NDArray[Any]) -> None:
        """For orders that are finished."""
        for turtles, cost in self._by_haul.items():
            self._spent[orders[hauls >= turtles]] += cost

    def add_game(self, order: int, state: GameState) -> None:
        """For an order that left its batch, and was played to its end as a `Game`."""
        self._spent[order] += sum(self._colours[id] * n for id, n in state.turtles.items())
        self._spent[order] += sum(self._by_award[kind] * n for kind, n in state.awards.items())
        self.add_hauls(np.array([order]), np.array([state.opened]))

    def orders_by_cost(self) -> Counter[int]:
        costs, orders = np.unique(self._spent, return_counts=True)
        return Counter(dict(zip(costs.tolist(), orders.tolist(), strict=True)))


class Batch(ABC):
    """Each lane has an order's number, packs `left` and packs `opened`. `awards` counts all lanes.

    All orders get the deal of the first. Awards are paid in full, and a cap instead limits the
    packs that an order opens, which comes to the same.
    """

    def __init__(
        self,
        rules: Rules,
        wishes: Sequence[str],
        packs: Counts,
        draw: DrawSource,
        bill: Bill | None = None,
    ) -> None:
        self.rules = rules
        self.draw = draw
        self._bill = bill
        self.awards: Counter[AwardKind] = Counter()
        self._deal = rules.deal_for(int(packs[0]))
        self.orders: Lanes = np.arange(len(packs))
        self.left, self.opened = np.zeros_like(packs), np.zeros_like(packs)
        # The most packs that a lane may open: a row for `max_bonus`, and one for `maximum`.
        self._limits = np.zeros((2, len(packs)), np.int32) if self._deal.has_cap else None
        self._give_packs(self.orders, packs)
        colours = coded_colours(rules)
        self._ids = [colour.id for colour in colours]
        self._wishes = [code for code, id in enumerate(self._ids, 1) if id in wishes]
        self._last_unhidden = len(rules.table_colours)
        self._has_hidden = self._last_unhidden < len(colours)
        self._bonus = np.array([0, *(colour.bonus * colour.hidden for colour in colours)], np.int32)
        self._start_empty()

    def __len__(self) -> int:
        return len(self.orders)

    def play_round(self) -> Lanes:
        """Open some packs of every order. Returns the lanes that are now finished."""
        self._open_packs()
        if (limit := self._limit) is not None:
            np.minimum(self.left, limit - self.opened, out=self.left)
        ended = np.flatnonzero(self.left == 0)
        return self._pay_minimum(ended) if self._deal.minimum else ended

    def restart(self, lanes: Lanes, first_order: int, packs: int) -> None:
        """Start new orders in `lanes`, numbered from `first_order`."""
        self.orders[lanes] = np.arange(first_order, first_order + len(lanes))
        self.opened[lanes] = 0
        self._give_packs(lanes, packs)
        self._keep_turtles(self._all_but(lanes))

    def drop(self, lanes: Lanes) -> None:
        if len(lanes):
            self._keep_lanes(self._all_but(lanes).nonzero()[0])

    def game(self, lane: int) -> Game:
        """A lane's order as a game that can be played on. Its `awards` count from here."""
        left, opened, deal = int(self.left[lane]), int(self.opened[lane]), self._deal
        if self._limits is not None:
            by_bonus, by_maximum = (self._limits[:, lane] - opened - left).tolist()
            deal = replace(deal, max_bonus=by_bonus, maximum=deal.packs + by_maximum)
        state = self._with_turtles(GameState(opened + left, opened, deal=deal), lane)
        return Game(self.rules, [self._ids[code - 1] for code in self._wishes], state)

    @property
    def _limit(self) -> Counts | None:
        """The most packs that each lane may open, if the deal has a cap."""
        return None if self._limits is None else np.minimum(*self._limits)

    @abstractmethod
    def _start_empty(self) -> None:
        """Make the arrays for the waiting turtles."""

    @abstractmethod
    def _with_turtles(self, state: GameState, lane: int) -> GameState:
        """`state` with the lane's waiting turtles."""

    @abstractmethod
    def _open_packs(self) -> None:
        """One round: update `left`, `opened` and `awards`."""

    @abstractmethod
    def _keep_turtles(self, kept: Mask) -> None:
        """Remove the waiting turtles of all other lanes."""

    def _keep_lanes(self, kept: Lanes) -> None:
        self.orders, self.left, self.opened = self.orders[kept], self.left[kept], self.opened[kept]
        if self._limits is not None:
            self._limits = self._limits[:, kept]

    def _draw(self, opens: Codes, lanes: Lanes | slice = _ALL) -> Codes:
        turtles = self.draw(self.orders[lanes], opens)
        if self._bill:
            self._bill.add_turtles(self.orders[lanes], turtles)
        return turtles

    def _count(self, kind: AwardKind, times: NDArray[Any], lanes: Lanes | slice = _ALL) -> None:
        """Note how many `times` each of `lanes` has won an award."""
        self.awards[kind] += int(times.sum(dtype=np.uint32))
        if self._bill:
            self._bill.add_awards(self.orders[lanes], kind, times)

    def _count_once(self, kind: AwardKind, lanes: Lanes) -> None:
        self._count(kind, np.ones(len(lanes), np.uint8), lanes)

    def _wished(self, turtles: Codes) -> Mask:
        if not self._wishes:
            return np.zeros(turtles.shape, np.bool_)
        wished: Mask = turtles == self._wishes[0]
        for code in self._wishes[1:]:
            wished |= turtles == code
        return wished

    def _give_packs(self, lanes: Lanes, packs: Counts | int) -> None:
        deal = self._deal
        self.left[lanes] = packs + deal.free_packs
        if deal.free_packs:
            self._count_once(AwardKind.FREE, lanes)
        if self._limits is not None:
            max_bonus = _NO_CAP if deal.max_bonus is None else deal.max_bonus
            self._limits[0, lanes] = packs + deal.free_packs + max_bonus
            self._limits[1, lanes] = packs - deal.packs + (deal.maximum or _NO_CAP)

    def _pay_minimum(self, ended: Lanes) -> Lanes:
        """Returns those of `ended` that had no shortfall."""
        shortfall = (self._deal.minimum - self.opened[ended]).clip(0)
        self.left[ended] = shortfall
        self._count(AwardKind.MINIMUM, shortfall > 0, ended)
        if self._limits is not None:
            self._limits[0, ended] += shortfall
        finished: Lanes = ended[shortfall == 0]
        return finished

    def _all_but(self, lanes: Lanes) -> Mask:
        mask = np.ones(len(self), np.bool_)
        mask[lanes] = False
        return mask
