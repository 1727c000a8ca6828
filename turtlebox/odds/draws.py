"""Random turtles for the simulator, as codes: a colour's place in `coded_colours`, from 1."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from turtlebox.game.colours import Colour
from turtlebox.game.rules import Rules

Codes = NDArray[np.uint8]
Lanes = NDArray[np.intp]

# Takes orders' numbers, and a 1 for each that opens a pack: one row, or several in turn.
# Gives the code in each pack that is opened, and 0 elsewhere.
DrawSource = Callable[[Lanes, Codes], Codes]

_MAX_HANDS = 1 << 16
_BATCH = 1 << 19


def coded_colours(rules: Rules) -> tuple[Colour, ...]:
    """The colours of codes 1, 2, 3 and so on. Hidden ones come last."""
    return tuple(sorted(rules.colours, key=lambda colour: colour.hidden))


class RandomDraws:
    """Deals each colour with exactly its chance.

    Random numbers are the dearest part of a simulation, so each one picks a hand of up to four
    turtles from a list of all such hands.
    """

    def __init__(self, rules: Rules, seed: int | np.random.SeedSequence) -> None:
        weights = np.array([colour.weight for colour in coded_colours(rules)])
        codes = np.arange(1, len(weights) + 1, dtype=np.uint8).repeat(weights // math.gcd(*weights))
        size = next((size for size in (4, 2) if len(codes) ** size <= _MAX_HANDS), 1)
        self._hands = np.stack(np.meshgrid(*[codes] * size), axis=-1).reshape(-1, size)
        self._bits = np.random.SFC64(seed)
        self._stock: Codes = codes[:0]

    def __call__(self, _orders: Lanes, opens: Codes) -> Codes:
        while len(self._stock) < opens.size:
            self._restock(max(2 * opens.size, _BATCH))
        dealt, self._stock = self._stock[: opens.size], self._stock[opens.size :]
        return dealt.reshape(opens.shape) * opens

    def _restock(self, turtles: int) -> None:
        # Dividing raw words takes half the time of Generator.integers.
        hands, size = self._hands.shape
        picks = self._bits.random_raw(turtles // size // 2).view(np.uint32)
        picks //= (1 << 32) // hands
        if picks.max() >= hands:  # The few words past the last whole share would tilt the odds.
            picks = picks[picks < hands]
        self._stock = self._hands.take(picks, axis=0).ravel()
