"""The simulator's game without a table. A lane's waiting turtles are one bit for each colour."""

import numpy as np
from msgspec.structs import replace

from turtlebox.game.awards import AwardKind
from turtlebox.game.events import GameState
from turtlebox.odds.batch import Batch, Mask
from turtlebox.odds.draws import Lanes

_PACKS_PER_ROUND = 6


class LooseTurtles(Batch):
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
