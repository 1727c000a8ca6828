from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.stack import reference_player
from tests.stack.games import PLENTY, wins
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.stack.rules.dealer import deal
from turtlebox.stack.rules.game import Shelve, StackGame, Take
from turtlebox.stack.rules.levels import LEVELS, PowerUp, PowerUps, Setup
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.shuffle import shuffle

seeds = st.integers(0, 10**20 - 1)


@st.composite
def custom_setups(draw):
    colours = draw(st.integers(2, 10))
    return Setup(colours, 3 * draw(st.integers(colours, 40)), draw(st.integers(3, 10)), PLENTY)


def topmost_wins(dealt):
    return wins(Position.start(dealt), reversed(range(len(dealt.tiles))))


def check_shuffle_after_careless_play(dealt, random):
    game = StackGame(dealt)
    for _ in range(random.randrange(len(dealt.tiles))):
        position = game.position
        careless = random.random() < 0.2
        tile = (
            random.choice(position.free) if careless else reference_player.choose(position, random)
        )
        if position.take(tile).over:
            break
        game.play(Take(tile))
        if random.random() < 0.1 and not game.refusal(PowerUp.SHELF):
            game.play(Shelve())
    before = game.position
    held = [before.colours[tile] for tile in before.tray]
    on_board = {colour for tile, colour in enumerate(before.colours) if before.board >> tile & 1}
    if len(set(held)) == before.size - 1:
        with pytest.raises(NotNowError, match="No shuffle can win"):
            shuffle(before, random)
    elif len(on_board) > 2:
        game.play(shuffle(before, random))
        assert game.position.colours != before.colours
        assert Counter(game.position.colours) == Counter(before.colours)
        assert [game.position.colours[tile] for tile in game.position.tray] == held
        assert StackGame(dealt, [*game.moves, *map(Take, game.way)]).position.won


@pytest.mark.parametrize("level", LEVELS)
@settings(max_examples=3)
@given(seed=seeds)
def test_every_level_is_won_by_its_solution_and_again_after_a_shuffle(level, seed):
    dealt = deal(Setup.of_level(level), seed)
    assert StackGame(dealt, map(Take, dealt.solution)).position.won
    assert level == 1 or not topmost_wins(dealt)
    check_shuffle_after_careless_play(dealt, Random(seed))


@settings(max_examples=50)
@given(custom_setups(), seeds)
def test_so_is_every_custom_game(setup, seed):
    dealt = deal(setup, seed)
    assert (len(dealt.tiles), len({t.colour for t in dealt.tiles})) == (setup.tiles, setup.colours)
    assert wins(Position.start(dealt), dealt.solution)
    if setup.colours >= 4 and 2 * setup.colours >= setup.tray:
        assert not topmost_wins(dealt)
    check_shuffle_after_careless_play(dealt, Random(seed))


@pytest.mark.parametrize("level", LEVELS)
def test_a_deal_has_the_shape_of_its_level(level):
    tiles = deal(Setup.of_level(level), level).tiles
    lines = {1: range(2, 6), 2: range(1, 6), 3: range(1, 7), 4: range(7)}.get(level, range(8))
    places = {100 * line + by for line in lines for by in [0, 25, -25, 50, -50][: level + 1]}
    assert all({tile.x, tile.y} <= places for tile in tiles if not tile.pile)
    counts = Counter(tile.colour for tile in tiles)
    assert len(counts) == min(10, 2 * level)
    assert not any(count % 3 for count in counts.values())
    piled = {n for n, tile in enumerate(tiles) if tile.pile}
    assert all(tiles[n].y >= 850 for n in piled)
    free = Position.start(deal(Setup.of_level(level), level)).free
    assert len(piled & set(free)) == (2 if level >= 5 else 0)


def test_the_number_of_tiles_never_falls():
    counts = [Setup.of_level(level).tiles for level in LEVELS]
    assert counts == sorted(counts)
    assert (counts[0], counts[4], counts[19]) == (12, 60, 300)


def test_a_seed_gives_the_same_deal_and_another_seed_another():
    setup = Setup.of_level(7)
    assert deal(setup, 42) == deal(setup, 42)
    assert deal(setup, 42).tiles != deal(setup, 43).tiles


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        (Setup(1, 12), "colours: choose from 2 to 10"),
        (Setup(10, 27), "tiles: choose from 30 to 300"),
        (Setup(4, 303), "tiles: choose from 12 to 300"),
        (Setup(4, 31), "multiple of 3"),
        (Setup(4, 30, 2), "Tray size"),
        (Setup(4, 30, 7, PowerUps(shelf=4)), "Shelf: choose from 0 to 3"),
    ],
)
def test_a_custom_game_past_a_limit_is_refused(setup, cause):
    with pytest.raises(BadInputError, match=cause):
        deal(setup, 1)
