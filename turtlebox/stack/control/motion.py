"""When each of Stack's tiles came and went, so that its picture is a function of the time.

Nothing waits for this: every move counts at once, and each tile has a flight of its own.
"""

from dataclasses import dataclass
from itertools import count
from math import inf

from turtlebox.stack.rules.position import Position

FLY_SECONDS = 0.28
POP_SECONDS = 0.22
SLIDE_SECONDS = 0.16
GATHER_SECONDS = 0.25
DEAL_SECONDS = 0.9
_LINGER_SECONDS = 1.0  # For sparks that outlive their tile.


@dataclass(eq=False)
class TrayTile:
    """One tile's time in the tray. At `leaves_at` it pops, or flies to the board or the shelf."""

    tile: int
    colour: str
    enters_at: float
    flies_in: bool = False  # Otherwise it fades in, as when a triple is undone.
    shelf_place: int | None = None  # Where it came from, if not from the board.
    leaves_at: float = inf
    pops: bool = False


class Motion:
    """`tray` includes tiles that are still leaving it. A shelved tile keeps its place."""

    def __init__(self, position: Position, now: float) -> None:
        self.position = position
        self.tray = [TrayTile(tile, position.colours[tile], -inf) for tile in position.tray]
        self.shelf_places = {tile: place for place, tile in enumerate(position.shelf)}
        self.dealt_at = now
        self.before_shuffle: Position | None = None  # Fades out until `dealt_at`.
        self.moved_at = now

    def moving(self, now: float) -> bool:
        rest = self.moved_at + FLY_SECONDS + POP_SECONDS + _LINGER_SECONDS
        return now < max(rest, self.dealt_at + DEAL_SECONDS)

    def follow(self, after: Position, now: float) -> TrayTile | None:
        """Show the change to `after`. Returns the entry of the tile that was taken, if one was."""
        before, self.position, self.moved_at = self.position, after, now
        self.tray = [entry for entry in self.tray if now < entry.leaves_at + _LINGER_SECONDS]
        if after.colours != before.colours:
            self.before_shuffle, self.dealt_at = before, now + GATHER_SECONDS
            return None
        self.dealt_at = -inf  # A player who is quicker than the dealer sees the whole board.
        taken = next((tile for tile in before.free if not _is_untaken(after, tile)), None)
        entered = None if taken is None else self._take(taken, now)
        for entry in self._present():
            if entry.tile not in after.tray:
                entry.pops = not _is_untaken(after, entry.tile)
                entry.leaves_at = now + FLY_SECONDS if entry.pops else now
        self._add_returned(now)
        self._assign_shelf_places(after.shelf)
        return entered

    def _present(self) -> list[TrayTile]:
        return [entry for entry in self.tray if entry.leaves_at == inf]

    def _take(self, tile: int, now: float) -> TrayTile:
        colour = self.position.colours[tile]
        entry = TrayTile(tile, colour, now, True, self.shelf_places.get(tile))
        alike = [other for other in self._present() if other.colour == colour]
        self.tray.insert(self.tray.index(alike[-1]) + 1 if alike else len(self.tray), entry)
        return entry

    def _add_returned(self, now: float) -> None:
        """Give an entry to each tile of the tray that has none."""
        present = {entry.tile: entry for entry in self._present()}
        slot = 0
        for tile in self.position.tray:
            if tile in present:
                slot = self.tray.index(present[tile])
            else:
                self.tray.insert(slot, TrayTile(tile, self.position.colours[tile], now))
            slot += 1

    def _assign_shelf_places(self, shelf: tuple[int, ...]) -> None:
        places = {tile: place for tile, place in self.shelf_places.items() if tile in shelf}
        for tile in shelf:
            places.setdefault(tile, next(n for n in count() if n not in places.values()))
        self.shelf_places = places


def _is_untaken(position: Position, tile: int) -> bool:
    """Whether `tile` is on the board or the shelf."""
    return bool(position.board >> tile & 1) or tile in position.shelf
