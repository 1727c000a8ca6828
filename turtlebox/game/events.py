"""What happens in a game. Each event carries the state just after it."""

import math
from collections.abc import Mapping
from types import MappingProxyType

from msgspec import Struct

from turtlebox.common.text import tr
from turtlebox.game.awards import AwardKind
from turtlebox.game.grid import EMPTY_TABLE, Cells, Table
from turtlebox.game.rules import Deal


class GameState(Struct, frozen=True):
    """The state of a game. `turtles` counts all that it opened, those on the table too."""

    bought: int
    opened: int = 0
    bonus: int = 0
    table: Table = EMPTY_TABLE
    turtles: Mapping[str, int] = MappingProxyType({})
    awards: Mapping[AwardKind, int] = MappingProxyType({})
    finished: bool = False
    loose: tuple[str, ...] = ()  # Without a table: the turtles waiting for a pair, oldest first.
    prizes: Mapping[str, int] = MappingProxyType({})
    deal: Deal | None = None  # Fixed when the first pack opens.
    won: int = 0  # The part of `bonus` that counts toward the deal's `max_bonus`.
    free_due: int = 0  # The deal's free packs, until the first pack pays them.
    awards_pending: bool = False  # The pack that was just opened has more awards to pay.

    def __hash__(self) -> int:
        return hash((self.opened, self.bonus, self.table))  # A mapping has no hash.

    @property
    def packs_left(self) -> int:
        return self.bought + self.bonus - self.opened

    @property
    def room(self) -> float:
        """The packs that awards may still pay: infinite without a cap."""
        deal, room = self.deal, math.inf
        if deal and deal.max_bonus is not None:
            room = deal.max_bonus - self.won
        if deal and deal.maximum is not None:
            room = min(room, deal.maximum - deal.packs - self.bonus)
        return room

    @property
    def capped(self) -> bool:
        """Whether the order has reached its cap, so that further awards pay nothing."""
        return self.room == 0

    @property
    def to_open(self) -> int:
        """The packs left as people count them, with a deal's free ones from the start."""
        return self.packs_left + self.free_due

    @property
    def leftover(self) -> Table:
        """What a continuation starts from: the nine cells, the loose turtles, or () for none."""
        return self.table if any(self.table) else self.loose


class Opened(Struct, frozen=True):
    """A pack was opened. `cell` is None for a hidden turtle, and without a table.

    `judged`: a judging follows. Without a table, a pair or the last pack counts as one.
    """

    colour: str
    cell: int | None
    judged: bool
    state: GameState


class Award(Struct, frozen=True):
    """Packs were won. `colours` are the turtles that won them, which may have no `cells`.

    `capped`: the deal's cap made `packs` less than the reward, perhaps 0.
    """

    kind: AwardKind
    cells: Cells
    colours: tuple[str, ...]
    packs: int
    state: GameState
    capped: bool = False

    @property
    def text(self) -> str:
        paid = f"{self.kind.label} +{self.packs}"
        return tr("{award} (capped)", award=paid) if self.capped else paid

    @property
    def after(self) -> int:
        """The number of packs opened so far."""
        return self.state.opened


class ToppedUp(Struct, frozen=True):
    packs: int
    state: GameState


class Undone(Struct, frozen=True):
    """The last turtle was taken back, with all that it had won."""

    colour: str
    state: GameState


class Finished(Struct, frozen=True):
    state: GameState


Event = Opened | Award | ToppedUp | Undone | Finished
