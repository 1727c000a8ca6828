"""Where every tile is, and the rules for taking one."""

from dataclasses import dataclass, replace
from functools import cached_property

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.stack.rules.dealer import StackDeal
from turtlebox.stack.rules.tiles import Cover


@dataclass(frozen=True)
class Position:
    """Tiles go by their index in the deal. `board` is a mask; `colours` has every tile's."""

    cover: Cover
    size: int
    colours: tuple[str, ...]
    board: int
    tray: tuple[int, ...] = ()
    shelf: tuple[int, ...] = ()

    @classmethod
    def start(cls, deal: StackDeal) -> "Position":
        colours = tuple(tile.colour for tile in deal.tiles)
        return cls(Cover(deal.tiles), deal.setup.tray, colours, (1 << len(colours)) - 1)

    @cached_property
    def free(self) -> tuple[int, ...]:
        """The tiles that can be taken: those uncovered, bottom first, then the shelf's."""
        return (*self.cover.free(self.board), *self.shelf)

    @property
    def left(self) -> int:
        """The number of tiles that have not vanished."""
        return self.board.bit_count() + len(self.tray) + len(self.shelf)

    @property
    def won(self) -> bool:
        return not self.left

    @property
    def lost(self) -> bool:
        return len(self.tray) >= self.size

    @property
    def over(self) -> bool:
        return self.won or self.lost

    def take(self, tile: int) -> "Position":
        """The position after taking `tile`. Raises NotNowError unless it is free."""
        if tile not in self.free:
            raise NotNowError(tr("That tile is covered, or already taken."))
        alike = [n for n, held in enumerate(self.tray) if self.colours[held] == self.colours[tile]]
        if len(alike) == 2:
            tray = tuple(held for n, held in enumerate(self.tray) if n not in alike)
        else:
            slot = alike[-1] + 1 if alike else len(self.tray)
            tray = (*self.tray[:slot], tile, *self.tray[slot:])
        shelf = tuple(other for other in self.shelf if other != tile)
        return replace(self, board=self.board & ~(1 << tile), tray=tray, shelf=shelf)

    def shelve(self) -> "Position":
        """The position with the tray's first three tiles, or as many as it has, on the shelf."""
        return replace(self, tray=self.tray[3:], shelf=self.shelf + self.tray[:3])
