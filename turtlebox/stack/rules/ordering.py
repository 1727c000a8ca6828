"""The two halves of a deal that can be won: an order of taking, and colours along it."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from turtlebox.stack.rules.tiles import Cover


def taking_order(cover: Cover, board: int, random: Random) -> list[int]:
    """All the tiles of `board`, in a random order in which each is free at its turn."""
    order, free = [], cover.free(board)
    while free:
        tile = free.pop(random.randrange(len(free)))
        order.append(tile)
        board ^= 1 << tile
        free += cover.freed_by(tile, board)
    return order


def can_make_triple(held: int, pairs: int, size: int) -> bool:
    """Whether a tray of `size` with `held` tiles, `pairs` pairs among them, can make a triple."""
    return held < size - (not pairs)


def colour_order(
    to_take: Iterable[str], in_tray: Iterable[str], size: int, risk: float, random: Random
) -> list[str] | None:
    """The colours `to_take` in an order that never fills the tray, or None if there is none.

    `risk` is the chance of opening a new colour where there is room: the higher, the fuller
    the tray runs, and the fewer the winning orders.
    """
    left, tray = Counter(to_take), Counter(in_tray)
    held, pairs = tray.total(), sum(count == 2 for count in tray.values())
    if not can_make_triple(held, pairs, size):
        return None
    order = []
    for _ in range(left.total()):
        new = [colour for colour, count in left.items() if count and colour not in tray]
        has_room = can_make_triple(held + 1, pairs, size)
        if new and (not tray or (has_room and random.random() < risk)):
            [colour] = random.choices(new, [left[colour] for colour in new])
        else:
            safe = [colour for colour, count in tray.items() if count == 2 or held < size - 1]
            colour = random.choice(safe)
        order.append(colour)
        left[colour] -= 1
        tray[colour] += 1
        held += 1
        pairs += tray[colour] == 2
        if tray[colour] == 3:
            del tray[colour]
            held -= 3
            pairs -= 1
    return order
