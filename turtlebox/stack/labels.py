"""The numbers on free tiles, by which viewers call moves."""

from collections.abc import Sequence

# More than can be free at once: 81 on the grid, 2 on the piles and 9 on the shelf.
_MOST = 99


class Labels:
    """Chat runs seconds behind. So a tile keeps its number, and a used one returns last of all."""

    def __init__(self) -> None:
        self.shown: dict[int, int] = {}  # Each free tile's number.
        self._given: dict[int, int] = {}
        self._last = 0

    def follow(self, free: Sequence[int]) -> None:
        """Number those of `free` that were not free before, in the order given."""
        shown = {tile: self.shown[tile] for tile in free if tile in self.shown}
        used = set(shown.values())
        for tile in sorted(free, key=lambda tile: tile not in self._given):
            if tile not in shown:
                number = self._given.get(tile)
                while number is None or number in used:
                    number = self._last = self._last % _MOST + 1
                shown[tile] = self._given[tile] = number
                used.add(number)
        self.shown = shown

    def tile(self, number: int) -> int | None:
        return next((tile for tile, shown in self.shown.items() if shown == number), None)
