"""Made-up deals and ways of playing, which Stack's tests share."""

from collections import Counter

from turtlebox.game.colours import BUILT_IN
from turtlebox.stack.rules.dealer import StackDeal
from turtlebox.stack.rules.game import StackGame, Take
from turtlebox.stack.rules.levels import PowerUps, Setup
from turtlebox.stack.rules.tiles import Tile

LETTERS = dict(zip("roygcbpknw", BUILT_IN, strict=True))
PLENTY = PowerUps(undo=9, shuffle=9, shelf=3, hint=9)


def game_of(tiles, tray=7, helps=PLENTY):
    """`tiles` are (x, y, letter), bottom first."""
    tiles = tuple(Tile(x, y, LETTERS[letter]) for x, y, letter in tiles)
    setup = Setup(len({tile.colour for tile in tiles}), len(tiles), tray, helps)
    return StackGame(StackDeal(setup, 0, tiles, ()))


def spread(letters, **options):
    """A game whose tiles lie side by side, all free."""
    return game_of([(n % 8 * 100, n // 8 * 100, c) for n, c in enumerate(letters)], **options)


def take(game, *tiles):
    for tile in tiles:
        game.play(Take(tile))
    return game


def spell(position, tiles):
    letters = {colour: letter for letter, colour in LETTERS.items()}
    return "".join(letters[position.colours[tile]] for tile in tiles)


def worst_tile(position):
    """A free tile of a colour that the tray has least of."""
    held = Counter(position.colours[tile] for tile in position.tray)
    return min(position.free, key=lambda tile: held[position.colours[tile]])


def wins(position, way):
    for tile in way:
        position = position.take(tile)
        if position.lost:
            return False
    return position.won


def win(session):
    for tile in session.game.deal.solution:
        session.clock.now += 1
        session.take(tile)


def lose(session):
    while not session.game.position.over:
        session.take(worst_tile(session.game.position))
    assert session.game.position.lost


def let_pass(session, seconds):
    for _ in range(round(seconds / 0.1)):
        session.clock.now += 0.1
        session.tick()


def heard(signal):
    """A list that fills with what `signal` carries."""
    carried = []
    signal.connect(carried.append)
    return carried
