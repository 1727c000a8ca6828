"""Tiles, and which of them cover which."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

SIZE = 100


class Tile(Struct, frozen=True, omit_defaults=True):
    """A square with its top left corner at `x`, `y`. One in a side `pile` lies face down."""

    x: int
    y: int
    colour: str
    pile: bool = False


def mask_of(tiles: Iterable[int]) -> int:
    """A set of tile indexes as the bits of one integer."""
    return sum(1 << tile for tile in tiles)


def tiles_in(mask: int) -> Iterator[int]:
    """The indexes in a mask, bottom first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Cover:
    """Tiles are listed bottom first, and a later one covers an earlier one that it overlaps.

    A `board` is the mask of the tiles that are still there.
    """

    def __init__(self, tiles: Sequence[Tile]) -> None:
        columns = _overlapping([tile.x for tile in tiles])
        rows = _overlapping([tile.y for tile in tiles])
        overlaps = [columns[tile.x] & rows[tile.y] for tile in tiles]
        self._above = [mask >> (tile + 1) << (tile + 1) for tile, mask in enumerate(overlaps)]
        self._below = [
            tuple(tiles_in(mask & ((1 << tile) - 1))) for tile, mask in enumerate(overlaps)
        ]

    def free(self, board: int) -> list[int]:
        """The tiles that nothing covers, bottom first."""
        return [tile for tile in tiles_in(board) if not self._above[tile] & board]

    def freed_by(self, taken: int, board: int) -> list[int]:
        """The tiles that `taken` was the last to cover. `board` no longer has it."""
        above = self._above
        return [tile for tile in self._below[taken] if not above[tile] & board]


def _overlapping(places: list[int]) -> dict[int, int]:
    """For each place on one axis, the tiles less than a tile's size away: touching is not."""
    at = dict.fromkeys(places, 0)
    for tile, place in enumerate(places):
        at[place] |= 1 << tile
    return {place: sum(at[other] for other in at if abs(other - place) < SIZE) for place in at}
