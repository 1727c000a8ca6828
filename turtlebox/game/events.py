"""What happens in a game. Each event carries the state just after it."""

from collections.abc import Mapping
from types import MappingProxyType

from msgspec import Struct

from turtlebox.game.awards import AwardKind as AwardKind
from turtlebox.game.grid import EMPTY_TABLE, Cells, Table


class GameState(Struct, frozen=True):
    """The state of a game. `turtles` counts all that were opened, those on the table too."""

    bought: int
    opened: int = 0
    bonus: int = 0
    table: Table = EMPTY_TABLE
    turtles: Mapping[str, int] = MappingProxyType({})
    awards: Mapping[AwardKind, int] = MappingProxyType({})
    finished: bool = False

    @property
    def packs_left(self) -> int:
        return self.bought + self.bonus - self.opened


class Opened(Struct, frozen=True):
    """A pack was opened. A hidden turtle has no cell. `judged`: a judging follows."""

    colour: str
    cell: int | None
    judged: bool
    state: GameState


class Award(Struct, frozen=True):
    """Packs were won. `colours` are those on `cells`, or the hidden turtle's."""

    kind: AwardKind
    cells: Cells
    colours: tuple[str, ...]
    packs: int
    state: GameState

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
