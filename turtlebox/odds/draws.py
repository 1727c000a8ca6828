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

_MAX_RUNS = 1 << 16
_BATCH = 1 << 19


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
