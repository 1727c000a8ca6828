"""What each simulated order's turtles and prizes cost the seller."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turtlebox.game.awards import AwardKind
from turtlebox.game.events import GameState
from turtlebox.game.rules import Rules
from turtlebox.odds.draws import Codes, Lanes, coded_colours
from turtlebox.odds.pricing import GoodsCosts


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
