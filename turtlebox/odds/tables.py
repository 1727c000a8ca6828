"""Thousands of tables played side by side, one in each lane of a set of NumPy arrays.

A round fills every table up to its next judging, and then judges them all. A cell holds a code:
0 for empty, else the colour's place in `coded_colours`, from 1. Cells are cleared by multiplying
with a mask, so that no step branches on a lane.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turtlebox.game.colours import Colour
from turtlebox.game.events import AwardKind
from turtlebox.game.grid import CELLS, LINES
from turtlebox.game.rules import Rules

Codes = NDArray[np.uint8]
Counts = NDArray[np.int32]
Mask = NDArray[np.bool_]
Lanes = NDArray[np.intp]

# Takes orders' numbers and how many packs each has opened; gives the code in each one's next pack.
Deal = Callable[[Lanes, Counts], Codes]

_LINE_CELLS = np.array(LINES).T


def coded_colours(rules: Rules) -> tuple[Colour, ...]:
    """The colours of codes 1, 2, 3 and so on. Hidden ones come last."""
    return tuple(sorted(rules.colours, key=lambda colour: colour.hidden))


def random_deal(rules: Rules, seed: int | None) -> Deal:
    """Deals each colour with exactly its chance."""
    weights = [colour.weight for colour in coded_colours(rules)]
    common = math.gcd(*weights)
    codes = np.repeat(np.arange(1, len(weights) + 1, dtype=np.uint8), np.array(weights) // common)
    # Cutting up raw words is several times faster than Generator.integers.
    word = np.dtype(np.uint16 if len(codes) <= 256 else np.uint32)
    width = (1 << 8 * word.itemsize) // len(codes)
    bits = np.random.SFC64(seed)

    def places(count: int) -> NDArray[Any]:
        words = bits.random_raw(count * word.itemsize // 8 + 1).view(word)[:count]
        drawn: NDArray[Any] = words // width
        spare = (drawn >= len(codes)).nonzero()[0]
        if len(spare):
            drawn[spare] = places(len(spare))
        return drawn

    def deal(orders: Lanes, _opened: Counts) -> Codes:
        drawn = places(len(orders))
        return drawn.astype(np.uint8) + 1 if len(codes) == len(weights) else codes.take(drawn)

    return deal


class Tables:
    """`owned` is each order's packs, bought and won. `awards` counts those of all orders."""

    def __init__(self, rules: Rules, lucky: str | None, packs: Counts, deal: Deal) -> None:
        self.orders: Lanes = np.arange(len(packs))
        self.owned = packs.copy()
        self.opened = np.zeros_like(packs)
        self.cells: Codes = np.zeros((CELLS, len(packs)), np.uint8)
        self.awards: Counter[AwardKind] = Counter()
        self._rules = rules
        self._deal = deal
        colours = coded_colours(rules)
        self._lucky = [colour.id for colour in colours].index(lucky) + 1 if lucky else None
        self._last_on_table = len(rules.table_colours)
        self._has_hidden = self._last_on_table < len(colours)
        self._bonus = np.array([0, *(colour.bonus for colour in colours)], np.int32)

    def __len__(self) -> int:
        return len(self.orders)

    def play_round(self) -> Lanes:
        """Play every order up to and through its next judging. Returns the lanes now finished."""
        for cell in self.cells:
            self._fill(cell)
        self._judge()
        return (self.opened == self.owned).nonzero()[0]

    def restart(self, lanes: Lanes, first_order: int, packs: int) -> None:
        """Seat new orders, numbered from `first_order`."""
        self.orders[lanes] = np.arange(first_order, first_order + len(lanes))
        self.owned[lanes] = packs
        self.opened[lanes] = 0
        self.cells *= self._all_but(lanes).view(np.uint8)

    def drop(self, lanes: Lanes) -> None:
        if len(lanes):
            kept = self._all_but(lanes).nonzero()[0]
            self.orders, self.cells = self.orders[kept], self.cells.take(kept, axis=1)
            self.owned, self.opened = self.owned[kept], self.opened[kept]

    def _all_but(self, lanes: Lanes) -> Mask:
        mask = np.ones(len(self), np.bool_)
        mask[lanes] = False
        return mask

    def _fill(self, cell: Codes) -> None:
        """Open a pack onto this cell wherever it is empty and the order has one left."""
        opens = (cell == 0) & (self.opened < self.owned)
        drawn = self._deal(self.orders, self.opened) * opens.view(np.uint8)
        self.opened += opens
        if self._has_hidden:
            self._open_past_hidden(drawn)
        cell += drawn
        if self._lucky:
            self._pay(AwardKind.LUCKY, drawn == self._lucky, self._rules.rewards.lucky)

    def _open_past_hidden(self, drawn: Codes) -> None:
        """Pay each hidden turtle, and put the order's next pack, if any, in its place."""
        lanes = (drawn > self._last_on_table).nonzero()[0]
        while len(lanes):
            self.awards[AwardKind.HIDDEN] += len(lanes)
            self.owned[lanes] += self._bonus[drawn[lanes]]
            drawn[lanes] = 0
            lanes = lanes[self.opened[lanes] < self.owned[lanes]]
            drawn[lanes] = self._deal(self.orders[lanes], self.opened[lanes])
            self.opened[lanes] += 1
            lanes = lanes[drawn[lanes] > self._last_on_table]

    def _judge(self) -> None:
        rewards = self._rules.rewards
        at_first = self._count_turtles()
        self._take_lines()
        after_lines = self._count_turtles()
        self._take_pairs()
        at_last = self._count_turtles()
        self._pay_each(AwardKind.PAIR, (after_lines - at_last) >> 1, rewards.pair)
        # Nine turtles of which no line or pair took any are nine colours.
        family = at_last == CELLS
        self.cells *= (~family).view(np.uint8)
        self._pay(AwardKind.FAMILY, family, rewards.family)
        clear = (at_last == 0) & (at_first != 0)
        if self._rules.family_pays_clear:
            clear |= family
        self._pay(AwardKind.CLEAR, clear, rewards.clear)

    def _count_turtles(self) -> Codes:
        counts: Codes = (self.cells != 0).view(np.uint8).sum(axis=0, dtype=np.uint8)
        return counts

    def _take_lines(self) -> None:
        lanes = _lines_in(self.cells).any(axis=0).nonzero()[0]
        if not len(lanes):
            return
        cells = self.cells.take(lanes, axis=1)
        found = _lines_in(cells)
        for (a, b, c), hit in zip(LINES, found, strict=True):
            if self._rules.crossing_lines == "first":
                hit &= (cells[a] != 0) & (cells[b] != 0) & (cells[c] != 0)
            stays = (~hit).view(np.uint8)
            for cell in (a, b, c):
                cells[cell] *= stays
        self.cells[:, lanes] = cells
        lines = found.sum(axis=0, dtype=np.int32)
        self.awards[AwardKind.LINE] += int(lines.sum())
        self.owned[lanes] += lines * self._rules.rewards.line

    def _take_pairs(self) -> None:
        # Two empty cells also count as equal, and clearing them changes nothing.
        for cell in range(1, CELLS):
            earlier, turtle = self.cells[:cell], self.cells[cell]
            differs = earlier != turtle
            earlier *= differs.view(np.uint8)
            turtle *= np.logical_and.reduce(differs).view(np.uint8)

    def _pay(self, kind: AwardKind, won: Mask, packs: int) -> None:
        if count := int(np.count_nonzero(won)):
            self.awards[kind] += count
            self.owned += won.view(np.uint8) * np.uint8(packs)

    def _pay_each(self, kind: AwardKind, wins: Codes, packs: int) -> None:
        counts = wins.astype(np.int32)
        self.awards[kind] += int(counts.sum(dtype=np.int32))
        self.owned += counts * packs


def _lines_in(cells: Codes) -> Mask:
    """For each of the eight lines and each lane, whether it has three of a colour."""
    a, b, c = cells[_LINE_CELLS]
    found: Mask = (a == b) & (b == c) & (a != 0)
    return found
