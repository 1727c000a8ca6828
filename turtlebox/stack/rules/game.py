"""One game of Stack: a deal, the moves so far, and the helps that are left. It is saved so."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import assert_never

from msgspec import Struct

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.stack.rules.dealer import StackDeal
from turtlebox.stack.rules.levels import PowerUp
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.tiles import SIZE, tiles_in

# More than can be free at once: 81 on the grid, 2 on the piles and 9 on the shelf.
_MAX_NUMBER = 99


class _Move(Struct, frozen=True, tag_field="move"):
    pass


class Take(_Move, frozen=True, tag="take"):
    tile: int


class Undo(_Move, frozen=True, tag="undo"):
    pass


class Shelve(_Move, frozen=True, tag="shelf"):
    pass


class Shuffle(_Move, frozen=True, tag="shuffle"):
    """Every tile's colour afterwards, and a way to win from there."""

    colours: tuple[str, ...]
    way: tuple[int, ...]


class Hint(_Move, frozen=True, tag="hint"):
    """A way to win was found, and its first tile shown."""

    way: tuple[int, ...]


Move = Take | Undo | Shelve | Shuffle | Hint

_HELPS = {Undo: PowerUp.UNDO, Shuffle: PowerUp.SHUFFLE, Shelve: PowerUp.SHELF, Hint: PowerUp.HINT}


class TileNumbers:
    """The numbers on free tiles, by which viewers call moves.

    Chat runs seconds behind. So a tile keeps its number, and a used one returns last of all.
    """

    def __init__(self) -> None:
        self.shown: dict[int, int] = {}  # Each free tile's number.
        self._given: dict[int, int] = {}
        self._unused = list(range(1, _MAX_NUMBER + 1))  # Longest unused first.

    def follow(self, free: Sequence[int]) -> None:
        """Number those of `free` that were not free before, in the order given.

        One that comes back, as after an undo, has its old number if that is still spare.
        """
        self._unused += [number for tile, number in self.shown.items() if tile not in free]
        shown = {tile: self.shown[tile] for tile in free if tile in self.shown}
        for tile in sorted(free, key=lambda tile: tile not in self._given):
            if tile not in shown:
                old = self._given.get(tile, 0)
                shown[tile] = self._given[tile] = old if old in self._unused else self._unused[0]
                self._unused.remove(shown[tile])
        self.shown = shown

    def tile(self, number: int) -> int | None:
        return next((tile for tile, shown in self.shown.items() if shown == number), None)


class StackGame:
    """`way` is the last order of taking known to win; the player may have left it since."""

    def __init__(self, deal: StackDeal, moves: Iterable[Move] = ()) -> None:
        """Raises NotNowError if `moves` break the rules."""
        self.deal = deal
        self.position = Position.start(deal)
        self.moves: list[Move] = []
        self.used: Counter[PowerUp] = Counter()
        self.way = deal.solution
        self.labels = TileNumbers()
        self._before_takes: list[Position] = []
        self._label()
        for move in moves:
            self.play(move)

    @property
    def hinted(self) -> int | None:
        """The tile that a hint points at, until the next move."""
        return self.way[0] if self.moves and isinstance(self.moves[-1], Hint) else None

    def power_ups_left(self, help: PowerUp) -> int:
        return self.deal.setup.helps.of(help) - self.used[help]

    def refusal(self, help: PowerUp | None = None) -> str:
        """Why `help`, or with None any move, is not possible now. Empty if it is."""
        if self.position.over:
            return tr("This game is over. Retry it, or deal another.")
        if help and not self.power_ups_left(help):
            return tr("{help} is used up in this game.", help=help.label)
        if help is PowerUp.UNDO and not self._before_takes:
            return tr("There is no move to undo.")
        if help is PowerUp.SHELF and not self.position.tray:
            return tr("The tray is empty, so there is nothing to shelve.")
        return ""

    def check(self, help: PowerUp | None = None) -> None:
        if refusal := self.refusal(help):
            raise NotNowError(refusal)

    def play(self, move: Move) -> None:
        """Raises NotNowError, and then nothing has changed."""
        help = _HELPS.get(type(move))
        self.check(help)
        position = self.position
        match move:
            case Take():
                self.position = position.take(move.tile)
                self._before_takes.append(position)
            case Undo():
                # A shuffle since then stands: it never touched the tiles that come back.
                self.position = replace(self._before_takes.pop(), colours=position.colours)
            case Shelve():
                self.position = position.shelve()
                self._before_takes.clear()
            case Shuffle():
                self.position = _shuffled(position, move.colours)
                self.way = move.way
            case Hint():
                if not move.way or move.way[0] not in position.free:
                    raise NotNowError(tr("That tile is covered, or already taken."))
                self.way = move.way
            case _:
                assert_never(move)
        self.moves.append(move)
        if help:
            self.used[help] += 1
        self._label()

    def _label(self) -> None:
        tiles = self.deal.tiles
        in_reading_order = sorted(
            self.position.free, key=lambda n: ((tiles[n].y + SIZE // 2) // SIZE, tiles[n].x)
        )
        self.labels.follow(in_reading_order)


def _shuffled(position: Position, colours: tuple[str, ...]) -> Position:
    board = set(tiles_in(position.board))
    if sorted(colours) != sorted(position.colours) or any(
        colours[tile] != colour for tile, colour in enumerate(position.colours) if tile not in board
    ):
        raise NotNowError(tr("A shuffle can only exchange the colours on the board."))
    return replace(position, colours=colours)
