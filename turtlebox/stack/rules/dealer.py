"""Lays out and colours a deal. The same setup and seed give the same deal."""

import secrets
from collections import Counter
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from turtlebox.stack.rules.levels import Setup, check_seed
from turtlebox.stack.rules.ordering import colour_order, taking_order
from turtlebox.stack.rules.tiles import SIZE, Cover, Tile

OFFSETS = (0, 25, -25, 50, -50)
# The row of the side piles lies under the grid, and is as wide as it.
PILE_Y = 880
_PILE_LEFT, _PILE_RIGHT, _PILE_SPREAD = -50, 750, 160
# Those that differ most come first, for the levels that use only some.
_PALETTE = ("red", "blue", "yellow", "green", "purple", "white", "orange", "cyan", "pink", "brown")
_FIRST_WITH_PILES = 5
_LINES = {1: range(2, 6), 2: range(1, 6), 3: range(1, 7), 4: range(7)}


class StackDeal(Struct, frozen=True):
    """`tiles` are bottom first. Taking the indexes of `solution` in turn wins without helps."""

    setup: Setup
    seed: int
    tiles: tuple[Tile, ...]
    solution: tuple[int, ...]


def random_seed() -> int:
    """Six digits: short enough to read out on air."""
    return 100_000 + secrets.randbelow(900_000)


def deal(setup: Setup, seed: int) -> StackDeal:
    """Raises BadInputError for a setup or a seed that is not allowed."""
    setup.check()
    check_seed(seed)
    random = Random(f"{setup.level}:{seed}")
    # A tray holds at most two of a colour, so a large one cannot be filled with few colours.
    must_be_hard = setup.level != 1 and setup.colours >= 4 and 2 * setup.colours >= setup.tray
    while True:
        dealt = _attempt(setup, seed, random)
        if not (must_be_hard and _topmost_wins(dealt)):
            return dealt


def _attempt(setup: Setup, seed: int, random: Random) -> StackDeal:
    tiles = _lay_out(setup, random)
    order = taking_order(Cover(tiles), (1 << len(tiles)) - 1, random)
    palette = random.sample(_PALETTE[: setup.colours], setup.colours)
    triples = [palette[n % setup.colours] for n in range(setup.tiles // 3)]
    risk = 0.5 + 0.4 * (setup.shape - 5) / 15
    colours = colour_order(triples * 3, (), setup.tray, risk, random)
    assert colours, "an empty tray can always make a triple"
    for tile, colour in zip(order, colours, strict=True):
        tiles[tile] = replace(tiles[tile], colour=colour)
    return StackDeal(setup, seed, tuple(tiles), tuple(order))


def _lay_out(setup: Setup, random: Random) -> list[Tile]:
    """Blank tiles: the side piles, which fan toward the middle, and then the grid."""
    level = setup.shape
    piles = _piles(level) if level >= _FIRST_WITH_PILES else []
    lines, offsets = _LINES.get(level, range(8)), OFFSETS[: level + 1]

    def place() -> int:
        return random.choice(lines) * SIZE + random.choice(offsets)

    return piles + [Tile(place(), place(), "") for _ in range(setup.tiles - len(piles))]


def _piles(level: int) -> list[Tile]:
    # Their depth does most to make a level hard. The benchmark holds it to the reference player.
    depth = 7 + (level - _FIRST_WITH_PILES) * 3 // 2
    fan = min(16, _PILE_SPREAD // (depth - 1))
    return [
        Tile(start + step * n, PILE_Y, "", pile=True)
        for start, step in ((_PILE_LEFT, fan), (_PILE_RIGHT, -fan))
        for n in range(depth)
    ]


def _topmost_wins(dealt: StackDeal) -> bool:
    tray: Counter[str] = Counter()
    for tile in reversed(dealt.tiles):
        tray[tile.colour] = (tray[tile.colour] + 1) % 3
        if tray.total() >= dealt.setup.tray:
            return False
    return True
