"""The simulator's games, with a table and without one.

With one, a round fills every table up to its next judging, and then judges them all. A cell holds a
colour's code, or 0. Cells are cleared by multiplying with a mask, and most work is on single bytes.
"""

from functools import cache
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from turtlebox.game.awards import AwardKind
from turtlebox.game.events import GameState
from turtlebox.game.grid import CELLS, LINES
from turtlebox.odds.batch import Batch, Codes, Counts, Lanes, Mask

_PACKS_PER_ROUND = 6


class Tables(Batch):
    def _start_empty(self) -> None:
        self.cells: Codes = np.zeros((CELLS, len(self)), np.uint8)
        self._on_table: Codes = np.zeros(len(self), np.uint8)

    def _open_packs(self) -> None:
        if not self._has_hidden and self.left.min() >= CELLS:
            drawn = self._draw((self.cells == 0).view(np.uint8))
            self.cells += drawn
            wishes = _cells_set(self._wished(drawn))
        else:
            wishes = self._open_cell_by_cell()
        landed = _cells_set(self.cells != 0) - self._on_table
        self._on_table += landed
        self.opened += landed
        pairs = self._judge()
        self._count(AwardKind.LUCKY, wishes)
        self._count(AwardKind.PAIR, pairs)
        rewards = self.rules.rewards
        self.left += wishes * np.int16(rewards.lucky) + pairs * np.int16(rewards.pair) - landed

    def _with_turtles(self, state: GameState, lane: int) -> GameState:
        table = tuple(self._ids[code - 1] if code else None for code in self.cells[:, lane])
        return replace(state, table=table)

    def _keep_turtles(self, kept: Mask) -> None:
        self.cells *= kept.view(np.uint8)
        self._on_table *= kept.view(np.uint8)

    def _keep_lanes(self, kept: Lanes) -> None:
        super()._keep_lanes(kept)
        self.cells, self._on_table = self.cells.take(kept, axis=1), self._on_table[kept]

    def _open_cell_by_cell(self) -> Codes:
        """Fill the empty cells as far as each order's packs go. Returns the lucky turtles."""
        lucky_pays = self.rules.rewards.lucky
        spare = self._countdown(self.left)
        limit = self._limit
        allowed = None if limit is None else self._countdown(limit - self.opened)
        if not self._has_hidden:
            lucky_pays = min(lucky_pays, CELLS)
        wishes = np.zeros_like(self._on_table)
        for cell in self.cells:
            opens = np.minimum((cell == 0).view(np.uint8), spare).astype(np.uint8, copy=False)
            if allowed is not None:
                opens *= allowed > 0
                allowed -= opens
            spare -= opens
            turtles = self._draw(opens)
            if self._has_hidden:
                self._open_past_hidden(turtles, spare, allowed)
            cell += turtles
            wished = self._wished(turtles).view(np.uint8)
            wishes += wished
            spare += wished if lucky_pays == 1 else wished * lucky_pays
        return wishes

    def _countdown(self, packs: Counts) -> NDArray[Any]:
        """A copy. Without hidden turtles a round opens nine packs at most, so bytes will do."""
        return packs.copy() if self._has_hidden else packs.clip(0, CELLS).astype(np.uint8)

    def _open_past_hidden(self, turtles: Codes, spare: Counts, allowed: Counts | None) -> None:
        """Pay each hidden turtle, and put the order's next pack, if any, in its place."""
        lanes = (turtles > self._last_unhidden).nonzero()[0]
        while len(lanes):
            bonus = self._bonus[turtles[lanes]]
            self._count_once(AwardKind.HIDDEN, lanes)
            self.opened[lanes] += 1
            self.left[lanes] += bonus - 1
            opens = spare[lanes] + bonus > 0
            if allowed is not None:
                opens &= allowed[lanes] > 0
                allowed[lanes] -= opens
            spare[lanes] += bonus - opens
            turtles[lanes] = self._draw(opens.view(np.uint8), lanes)
            lanes = lanes[turtles[lanes] > self._last_unhidden]

    def _judge(self) -> Codes:
        """Take every match off, and pay all but the pairs. Returns each lane's pairs."""
        rewards = self.rules.rewards
        had_turtles = self._on_table != 0
        self._take_lines()
        self._take_pairs()
        remaining = _cells_set(self.cells != 0)
        pairs, self._on_table = (self._on_table - remaining) // 2, remaining
        self._pay(AwardKind.CLEAR, ((remaining == 0) & had_turtles).nonzero()[0], rewards.clear)
        # Nine turtles of which no line or pair took any are nine colours.
        families = (remaining == CELLS).nonzero()[0]
        self.cells[:, families] = self._on_table[families] = 0
        self._pay(AwardKind.FAMILY, families, rewards.family)
        if self.rules.family_pays_clear:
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
        stays, paid = _line_outcomes(self.rules.crossing_lines)
        patterns = patterns[lanes]
        cells[:, lanes] = rest = cells.take(lanes, axis=1) * stays.take(patterns, axis=1)
        self._on_table[lanes] = _cells_set(rest != 0)
        lines = paid.take(patterns)
        self._count(AwardKind.LINE, lines, lanes)
        self.left[lanes] += lines * self.rules.rewards.line

    def _take_pairs(self) -> None:
        # Two empty cells also count as equal, and clearing them changes nothing.
        for cell in range(1, CELLS):
            earlier, turtle = self.cells[:cell], self.cells[cell]
            differs = (earlier != turtle).view(np.uint8)
            earlier *= differs
            turtle *= np.bitwise_and.reduce(differs)

    def _pay(self, kind: AwardKind, lanes: Lanes, packs: int) -> None:
        self._count_once(kind, lanes)
        self.left[lanes] += packs


def _cells_set(mask: Mask) -> Codes:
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


class LooseTurtles(Batch):
    """Without a table, a lane's waiting turtles are one bit for each colour."""

    def _start_empty(self) -> None:
        self.loose = np.zeros(len(self), np.int32)
        self._unhidden_bits = (2 << self._last_unhidden) - 2

    def _open_packs(self) -> None:
        rewards, limit = self.rules.rewards, self._limit
        for _ in range(_PACKS_PER_ROUND):
            opens = self.left > 0
            if limit is not None:
                opens &= self.opened < limit
            turtles = self._draw(opens.view(np.uint8))
            bits = np.left_shift(1, turtles, dtype=np.int32) & self._unhidden_bits
            wished, paired = self._wished(turtles), (self.loose & bits) != 0
            self.loose ^= bits
            self.opened += opens
            self.left += wished * np.int16(rewards.lucky) + paired * np.int16(rewards.pair) - opens
            self._count(AwardKind.LUCKY, wished)
            self._count(AwardKind.PAIR, paired)
            if self._has_hidden:
                self.left += self._bonus.take(turtles)
                self._count(AwardKind.HIDDEN, turtles > self._last_unhidden)

    def _with_turtles(self, state: GameState, lane: int) -> GameState:
        bits = int(self.loose[lane])
        loose = tuple(id for code, id in enumerate(self._ids, 1) if bits >> code & 1)
        return replace(state, loose=loose)

    def _keep_turtles(self, kept: Mask) -> None:
        self.loose *= kept

    def _keep_lanes(self, kept: Lanes) -> None:
        super()._keep_lanes(kept)
        self.loose = self.loose[kept]
