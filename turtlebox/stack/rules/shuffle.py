"""Colours the board afresh, so that the game can be won from the tray and shelf as they stand."""

from random import Random

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.stack.rules.game import Shuffle
from turtlebox.stack.rules.ordering import colour_order, taking_order
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.tiles import tiles_in

# A shuffle is a help, so it leaves an easier game than a late level's deal.
_RISK = 0.3
_ATTEMPTS = 50


def shuffle(position: Position, random: Random) -> Shuffle:
    """Each colour keeps its count. Raises NotNowError if no colouring wins, or none is new."""
    for _ in range(_ATTEMPTS):
        shuffled = _attempt(position, random)
        if shuffled.colours != position.colours:
            return shuffled
    raise NotNowError(tr("A shuffle would change nothing here, so it is not spent."))


def _attempt(position: Position, random: Random) -> Shuffle:
    colours, shelf = list(position.colours), list(position.shelf)
    to_take = [colours[tile] for tile in (*tiles_in(position.board), *shelf)]
    in_tray = [colours[tile] for tile in position.tray]
    order = colour_order(to_take, in_tray, position.size, _RISK, random)
    if order is None:
        raise NotNowError(
            tr("No shuffle can win: every tile in the tray is different. It is not spent.")
        )
    board = iter(taking_order(position.cover, position.board, random))
    way = []
    for colour in order:
        # A shelved tile is always free, so it can stand in wherever its colour is due.
        tile = next((tile for tile in shelf if colours[tile] == colour), None)
        if tile is None:
            tile = next(board)
            colours[tile] = colour
        else:
            shelf.remove(tile)
        way.append(tile)
    return Shuffle(tuple(colours), tuple(way))
