"""When each of Stack's tiles came and went, so that its picture is a function of the time.

Nothing waits for this: every move counts at once, and each tile has a flight of its own.
"""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from math import inf

from turtlebox.stack.rules.position import Position

FLY_SECONDS = 0.28
POP_SECONDS = 0.22
SLIDE_SECONDS = 0.16
GATHER_SECONDS = 0.25
DEAL_SECONDS = 0.9
_LINGER_SECONDS = 1.0  # For sparks that outlive their tile.


class Source(Enum):
    BOARD = auto()
    SHELF = auto()
    NOWHERE = auto()  # It was there all along, or is back from a triple that was undone.


@dataclass(eq=False)
class Stay:
    """One tile's time in the tray. At `ends` it pops, or sets off for the board or the shelf."""

    tile: int
    colour: str
    begins: float
    source: Source
    seat: int = 0  # Where on the shelf it came from.
    ends: float = inf
    pops: bool = False


class Motion:
    """`stays` are in the tray's order. `seats` has each shelved tile's place, which it keeps."""

    def __init__(self, position: Position, now: float) -> None:
        self.position = position
        self.stays = [
            Stay(tile, position.colours[tile], -inf, Source.NOWHERE) for tile in position.tray
        ]
        self.seats = {tile: seat for seat, tile in enumerate(position.shelf)}
        self.dealt_at = now
        self.gathered: Position | None = None  # What a shuffle sweeps up before `dealt_at`.
        self.moved_at = now

    def moving(self, now: float) -> bool:
        rest = self.moved_at + FLY_SECONDS + POP_SECONDS + _LINGER_SECONDS
        return now < max(rest, self.dealt_at + DEAL_SECONDS)

    def follow(self, after: Position, now: float) -> Stay | None:
        """Show the change to `after`. Returns the stay of the tile that was taken, if one was."""
        before, self.position, self.moved_at = self.position, after, now
        self.stays = [stay for stay in self.stays if now < stay.ends + _LINGER_SECONDS]
        if after.colours != before.colours:
            self.gathered, self.dealt_at = before, now + GATHER_SECONDS
            return None
        self.dealt_at = -inf  # A player who is quicker than the dealer sees the whole board.
        taken = next((tile for tile in before.free if not _waits(after, tile)), None)
        newcomer = None if taken is None else self._take(taken, now)
        for stay in self._present():
            if stay.tile not in after.tray:
                stay.pops = not _waits(after, stay.tile)
                stay.ends = now + FLY_SECONDS if stay.pops else now
        self._bring_back(now)
        self._seat(after.shelf)
        return newcomer

    def _present(self) -> list[Stay]:
        return [stay for stay in self.stays if stay.ends == inf]

    def _take(self, tile: int, now: float) -> Stay:
        colour = self.position.colours[tile]
        source = Source.SHELF if tile in self.seats else Source.BOARD
        stay = Stay(tile, colour, now, source, self.seats.get(tile, 0))
        alike = [other for other in self._present() if other.colour == colour]
        self.stays.insert(self.stays.index(alike[-1]) + 1 if alike else len(self.stays), stay)
        return stay

    def _bring_back(self, now: float) -> None:
        """Give a stay to each tile of the tray that has none."""
        present = {stay.tile: stay for stay in self._present()}
        slot = 0
        for tile in self.position.tray:
            if tile in present:
                slot = self.stays.index(present[tile])
            else:
                self.stays.insert(
                    slot, Stay(tile, self.position.colours[tile], now, Source.NOWHERE)
                )
            slot += 1

    def _seat(self, shelf: tuple[int, ...]) -> None:
        self.seats = {tile: seat for tile, seat in self.seats.items() if tile in shelf}
        for tile in shelf:
            if tile not in self.seats:
                self.seats[tile] = next(n for n in count() if n not in self.seats.values())


def _waits(position: Position, tile: int) -> bool:
    """Whether `tile` is on the board or the shelf."""
    return bool(position.board >> tile & 1) or tile in position.shelf
