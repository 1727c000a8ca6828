"""Searches for a way to win from a position, without helps, within bounds on time and memory."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from turtlebox.common.progress import Progress, no_progress
from turtlebox.stack.rules.ordering import can_make_triple
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.tiles import mask_of

# Short of a second, so that the answer is on the stage within one.
SECONDS = 0.9
# Positions remembered as lost, at about 120 bytes each. Past it, the search repeats work.
MAX_REMEMBERED = 100_000
_STEPS_PER_CHECKPOINT = 32


class Solvability(Enum):
    WINS = auto()
    NO_WAY = auto()
    OUT_OF_TIME = auto()


class SearchResult(NamedTuple):
    """`way` has every tile to take, in order, if the verdict is WINS."""

    verdict: Solvability
    way: tuple[int, ...] = ()


def solve(
    position: Position,
    guide: Sequence[int] = (),
    progress: Progress = no_progress,
    *,
    seconds: float = SECONDS,
    max_remembered: int = MAX_REMEMBERED,
) -> SearchResult:
    """NO_WAY is a proof: every order of taking was ruled out.

    `guide` is an order that won from an earlier position, and is tried first. `progress` is
    called thousands of times a second, and may raise to end the search.
    """
    deadline = time.monotonic() + seconds

    def check_time() -> None:
        progress(0)
        time.sleep(0)  # Lets the GUI thread take the GIL.
        if time.monotonic() >= deadline:
            raise TimeoutError

    try:
        way = _Search(position, max_remembered, check_time).run(guide)
    except TimeoutError:
        return SearchResult(Solvability.OUT_OF_TIME)
    return SearchResult(Solvability.NO_WAY) if way is None else SearchResult(Solvability.WINS, way)


class _SearchLimitError(Exception):
    pass


class _Search:
    """Depth first, with restarts: an early mistake can take for ever to back out of.

    The tray follows from the tiles still to take, so their mask names a position. Positions that
    are proved lost stay known across restarts, which makes the search complete.
    """

    def __init__(
        self, position: Position, max_remembered: int, check_time: Callable[[], None]
    ) -> None:
        self._start = position
        self._colours = position.colours
        self._max_remembered = max_remembered
        self._check_time = check_time
        self._random = Random(0)
        self._lost: set[int] = set()
        self._tray: dict[str, int] = {}
        self._ranks: dict[int, int] = {}
        self._steps_left = 0

    def run(self, guide: Sequence[int]) -> tuple[int, ...] | None:
        start = self._start
        in_tray = Counter(self._colours[tile] for tile in start.tray)
        pairs = sum(count == 2 for count in in_tray.values())
        if not can_make_triple(len(start.tray), pairs, start.size):
            return None
        self._ranks = {tile: rank for rank, tile in enumerate(guide)}
        step_limit = start.left + 200
        while True:
            self._tray = {colour: in_tray[colour] for colour in self._colours}
            self._steps_left = step_limit
            try:
                backwards = self._visit(
                    start.board, mask_of(start.shelf), list(start.free), len(start.tray), pairs
                )
            except _SearchLimitError:
                self._ranks = {}
                step_limit += step_limit // 16
            else:
                return None if backwards is None else tuple(reversed(backwards))

    def _visit(
        self, board: int, shelf: int, free: list[int], held: int, pairs: int
    ) -> list[int] | None:
        """The way from here, last tile first."""
        if not free:
            return []
        self._step()
        tray, start = self._tray, self._start
        for tile in self._best_first(free):
            colour, bit = self._colours[tile], 1 << tile
            count = tray[colour]
            after = (held - 2, pairs - 1) if count == 2 else (held + 1, pairs + count)
            if not can_make_triple(*after, start.size) or (board | shelf) ^ bit in self._lost:
                continue
            rest = [other for other in free if other != tile]
            if board & bit:
                rest += start.cover.freed_by(tile, board ^ bit)
            tray[colour] = (count + 1) % 3
            way = self._visit(board & ~bit, shelf & ~bit, rest, *after)
            tray[colour] = count
            if way is not None:
                way.append(tile)
                return way
        if len(self._lost) < self._max_remembered:
            self._lost.add(board | shelf)
        return None

    def _step(self) -> None:
        self._steps_left -= 1
        if not self._steps_left % _STEPS_PER_CHECKPOINT:
            self._check_time()
        if not self._steps_left:
            raise _SearchLimitError

    def _best_first(self, free: list[int]) -> list[int]:
        if ranks := self._ranks:
            return sorted(free, key=lambda tile: ranks.get(tile, -1))
        colours, tray, noise = self._colours, self._tray, self._random.random
        in_reach = dict(tray)
        for tile in free:
            in_reach[colours[tile]] += 1
        top = len(colours)

        def cost(tile: int) -> float:
            colour = colours[tile]
            # High tiles tend to cover more, so taking them keeps the choice wide.
            return -4 * min(in_reach[colour], 3) - 2 * tray[colour] - 2 * tile / top - noise()

        return sorted(free, key=cost)
