"""Thousands of tables played side by side, one in each lane of a set of NumPy arrays.

A round fills every table up to its next judging, and then judges them all. A cell holds a colour's
code, or 0. Cells are cleared by multiplying with a mask, and most work is on single bytes.
"""

from collections import Counter
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turtlebox.game.awards import AwardKind
from turtlebox.game.grid import CELLS, LINES
from turtlebox.game.rules import Rules
from turtlebox.odds.draws import Codes, DrawSource, Lanes, coded_colours

Counts = NDArray[np.int32]
Mask = NDArray[np.bool_]

_NO_CODE = 255


class Tables:
    """Each lane has an order's number, packs `left` and packs `opened`. `awards` counts all."""

    def __init__(self, rules: Rules, lucky: str | None, packs: Counts, draw: DrawSource) -> None:
        self.orders: Lanes = np.arange(len(packs))
        self.left = packs.copy()
        self.opened = np.zeros_like(packs)
        self.cells: Codes = np.zeros((CELLS, len(packs)), np.uint8)
        self.awards: Counter[AwardKind] = Counter()
        self._on_table: Codes = np.zeros(len(packs), np.uint8)
        self._rules = rules
        self.draw = draw
        colours = coded_colours(rules)
        self._lucky = [colour.id for colour in colours].index(lucky) + 1 if lucky else _NO_CODE
        self._last_on_table = len(rules.table_colours)
        self._has_hidden = self._last_on_table < len(colours)
        self._bonus = np.array([0, *(colour.bonus for colour in colours)], np.int32)

    def __len__(self) -> int:
        return len(self.orders)

    def play_round(self) -> Lanes:
        """Play every order up to and through its next judging. Returns the lanes now finished."""
        if not self._has_hidden and self.left.min() >= CELLS:
            drawn = self.draw(self.orders, (self.cells == 0).view(np.uint8))
            self.cells += drawn
            wishes = _count(drawn == self._lucky)
        else:
            wishes = self._open_cell_by_cell()
        landed = _count(self.cells != 0) - self._on_table
        self._on_table += landed
        self.opened += landed
        pairs = self._judge()
        self.awards[AwardKind.LUCKY] += int(wishes.sum(dtype=np.uint32))
        self.awards[AwardKind.PAIR] += int(pairs.sum(dtype=np.uint32))
        rewards = self._rules.rewards
        self.left += wishes * np.int16(rewards.lucky) + pairs * np.int16(rewards.pair) - landed
        return np.flatnonzero(self.left == 0)

    def restart(self, lanes: Lanes, first_order: int, packs: int) -> None:
        """Start new orders in `lanes`, numbered from `first_order`."""
        self.orders[lanes] = np.arange(first_order, first_order + len(lanes))
        self.left[lanes] = packs
        self.opened[lanes] = 0
        stays = self._all_but(lanes).view(np.uint8)
        self.cells *= stays
        self._on_table *= stays

    def drop(self, lanes: Lanes) -> None:
        if len(lanes):
            kept = self._all_but(lanes).nonzero()[0]
            self.orders, self.cells = self.orders[kept], self.cells.take(kept, axis=1)
            self.left, self.opened = self.left[kept], self.opened[kept]
            self._on_table = self._on_table[kept]

    def _all_but(self, lanes: Lanes) -> Mask:
        mask = np.ones(len(self), np.bool_)
        mask[lanes] = False
        return mask

    def _open_cell_by_cell(self) -> Codes:
        """Fill the empty cells as far as each order's packs go. Returns the lucky turtles."""
        lucky_pays = self._rules.rewards.lucky
        spare: NDArray[Any]
        if self._has_hidden:
            spare = self.left.copy()
        else:  # A round then opens nine packs at most, so a byte can count them.
            spare, lucky_pays = self.left.clip(0, CELLS).astype(np.uint8), min(lucky_pays, CELLS)
        wishes = np.zeros_like(self._on_table)
        for cell in self.cells:
            opens = np.minimum((cell == 0).view(np.uint8), spare).astype(np.uint8, copy=False)
            spare -= opens
            turtles = self.draw(self.orders, opens)
            if self._has_hidden:
                self._open_past_hidden(turtles, spare)
            cell += turtles
            wished = (turtles == self._lucky).view(np.uint8)
            wishes += wished
            spare += wished if lucky_pays == 1 else wished * lucky_pays
        return wishes

    def _open_past_hidden(self, turtles: Codes, spare: Counts) -> None:
        """Pay each hidden turtle, and put the order's next pack, if any, in its place."""
        lanes = (turtles > self._last_on_table).nonzero()[0]
        while len(lanes):
            bonus = self._bonus[turtles[lanes]]
            self.awards[AwardKind.HIDDEN] += len(lanes)
            self.opened[lanes] += 1
            self.left[lanes] += bonus - 1
            opens = (spare[lanes] + bonus > 0).view(np.uint8)
            spare[lanes] += bonus - opens
            turtles[lanes] = self.draw(self.orders[lanes], opens)
            lanes = lanes[turtles[lanes] > self._last_on_table]

    def _judge(self) -> Codes:
        """Take every match off, and pay all but the pairs. Returns each lane's pairs."""
        rewards = self._rules.rewards
        had_turtles = self._on_table != 0
        self._take_lines()
        self._take_pairs()
        remaining = _count(self.cells != 0)
        pairs, self._on_table = (self._on_table - remaining) // 2, remaining
        self._pay(AwardKind.CLEAR, ((remaining == 0) & had_turtles).nonzero()[0], rewards.clear)
        # Nine turtles of which no line or pair took any are nine colours.
        families = (remaining == CELLS).nonzero()[0]
        self.cells[:, families] = self._on_table[families] = 0
        self._pay(AwardKind.FAMILY, families, rewards.family)
        if self._rules.family_pays_clear:
            self._pay(AwardKind.CLEAR, families, rewards.clear)
        return pairs

    def _take_lines(self) -> None:
        cells = self.cells
        patterns = np.zeros_like(self._on_table)
        for a, b, c in LINES:
            found = cells[a] == cells[b]
            found &= cells[b] == cells[c]
            patterns += patterns
            patterns += np.minimum(found.view(np.uint8), cells[b])
        lanes = (patterns != 0).nonzero()[0]
        stays, paid = _line_outcomes(self._rules.crossing_lines)
        patterns = patterns[lanes]
        cells[:, lanes] = rest = cells.take(lanes, axis=1) * stays.take(patterns, axis=1)
        self._on_table[lanes] = _count(rest != 0)
        lines = paid.take(patterns)
        self.awards[AwardKind.LINE] += int(lines.sum())
        self.left[lanes] += lines * self._rules.rewards.line

    def _take_pairs(self) -> None:
        # Two empty cells also count as equal, and clearing them changes nothing.
        for cell in range(1, CELLS):
            earlier, turtle = self.cells[:cell], self.cells[cell]
            differs = (earlier != turtle).view(np.uint8)
            earlier *= differs
            turtle *= np.bitwise_and.reduce(differs)

    def _pay(self, kind: AwardKind, lanes: Lanes, packs: int) -> None:
        self.awards[kind] += len(lanes)
        self.left[lanes] += packs


def _count(mask: Mask) -> Codes:
    """How many of each lane's nine cells are set."""
    counts: Codes = np.add.reduce(mask.view(np.uint8), dtype=np.uint8)
    return counts


@cache
def _line_outcomes(crossing_lines: str) -> tuple[Codes, Counts]:
    """The cells that stay and the lines paid, by the lines found (the first is the top bit)."""
    stays = np.ones((CELLS, 1 << len(LINES)), np.uint8)
    paid = np.zeros(1 << len(LINES), np.int32)
    for pattern in range(len(paid)):
        taken: set[int] = set()
        for bit, line in enumerate(LINES):
            if pattern << bit & 0x80 and (crossing_lines == "all" or taken.isdisjoint(line)):
                taken.update(line)
                paid[pattern] += 1
        stays[list(taken), pattern] = 0
    return stays, paid
