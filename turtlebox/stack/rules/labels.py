"""The numbers on free tiles, by which viewers call moves."""

from collections.abc import Sequence

# More than can be free at once: 81 on the grid, 2 on the piles and 9 on the shelf.
_MAX_NUMBER = 99


class TileNumbers:
    """Chat runs seconds behind. So a tile keeps its number, and a used one returns last of all."""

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
