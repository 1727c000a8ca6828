"""The player by whom the levels' difficulty is measured. It sees only the free tiles."""

from collections import Counter
from random import Random

from turtlebox.stack.rules.position import Position


def choose(position: Position, random: Random) -> int:
    """A tile of a colour that can complete a triple, else the commonest in the tray, else the
    commonest free. Ties are broken at random."""
    colours = position.colours
    held = Counter(colours[tile] for tile in position.tray)
    free = Counter(colours[tile] for tile in position.free)

    def score(tile: int) -> tuple[bool, int, int, float]:
        colour = colours[tile]
        return held[colour] + free[colour] >= 3, held[colour], free[colour], random.random()

    return max(position.free, key=score)


def wins(position: Position, random: Random) -> bool:
    """Plays to the end without helps."""
    while not position.over:
        position = position.take(choose(position, random))
    return position.won
