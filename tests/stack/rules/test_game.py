from collections import Counter
from random import Random

import pytest

from tests.stack import reference_player
from tests.stack.games import game_of, spell, spread, take, wins
from turtlebox.common.errors import NotNowError
from turtlebox.stack.rules.dealer import deal
from turtlebox.stack.rules.game import Shelve, StackGame, Take, Undo
from turtlebox.stack.rules.levels import PowerUp, PowerUps, Setup
from turtlebox.stack.rules.shuffle import shuffle


@pytest.mark.parametrize(
    ("x", "y", "covers"),
    [
        *((x, y, False) for x, y in [(100, 0), (-100, 0), (0, 100), (0, -100), (100, 100)]),
        (100, 50, False),
        *((x, y, True) for x, y in [(0, 0), (99, 99), (-99, 0), (75, -75)]),
    ],
)
def test_overlapping_covers_and_touching_does_not(x, y, covers):
    assert game_of([(0, 0, "r"), (x, y, "r")]).position.free == ((1,) if covers else (0, 1))


def test_a_tile_is_freed_when_the_last_one_above_it_goes():
    game = game_of([(0, 0, "r"), (-50, 0, "g"), (50, 0, "b")])
    take(game, 1)
    with pytest.raises(NotNowError, match="covered"):
        take(game, 0)
    assert take(game, 2).position.free == (0,)


@pytest.mark.parametrize("tile", [0, -1, 99])
def test_a_tile_that_is_not_there_cannot_be_taken(tile):
    game = take(spread("rrr"), 0)
    with pytest.raises(NotNowError):
        take(game, tile)
    assert game.moves == [Take(0)]


def test_a_tile_joins_just_after_the_last_of_its_colour():
    assert take(spread("rgbrg"), 0, 1, 2, 3, 4).position.tray == (0, 3, 1, 4, 2)


def test_three_of_a_colour_vanish_and_the_last_three_win():
    game = take(spread("rgrrgg"), 0, 1, 2, 3)
    assert (game.position.tray, game.position.over) == ((1,), False)
    assert take(game, 4, 5).position.won


def test_a_seventh_tile_that_makes_three_does_not_lose():
    position = take(spread("rrggbbr"), *range(7)).position
    assert not position.lost
    assert spell(position, position.tray) == "ggbb"


def test_any_other_seventh_tile_loses_for_good():
    game = take(spread("rrggbbyr"), *range(7))
    assert game.position.lost
    for move in (Take(7), Undo(), Shelve()):
        with pytest.raises(NotNowError, match="over"):
            game.play(move)


def test_undo_covers_tiles_again():
    game = take(game_of([(0, 0, "r"), (25, 25, "g")]), 1)
    assert game.position.free == (0,)
    game.play(Undo())
    assert (game.position.free, game.position.tray) == ((1,), ())


def test_undo_brings_a_triple_back_in_its_place():
    game = take(spread("grbrrg"), 0, 1, 2, 3, 4)
    game.play(Undo())
    assert (game.position.tray, game.position.free) == ((0, 1, 3, 2), (4, 5))


def test_undo_after_a_shuffle_keeps_the_new_colours_and_a_way_to_win():
    game = StackGame(deal(Setup.of_level(6), 1))
    first = game.way[0]
    game.play(Take(first))
    shuffled = shuffle(game.position, Random(1))
    game.play(shuffled)
    game.play(Undo())
    assert game.position.colours == shuffled.colours
    assert wins(game.position, (first, *shuffled.way))


def test_the_shelf_takes_the_first_three_and_they_can_be_taken_again():
    game = take(spread("rgrbrggbb"), 0, 1, 2, 3)
    game.play(Shelve())
    assert (game.position.shelf, game.position.tray) == ((0, 2, 1), (3,))
    with pytest.raises(NotNowError, match="no move to undo"):
        game.play(Undo())
    take(game, 7, 8, 4, 5, 6, 1, 0)
    game.play(Undo())
    assert game.position.shelf == (0, 2)
    assert not game.position.board
    assert not game.position.won
    assert take(game, 2, 0).position.won


def test_each_help_works_once_and_a_refusal_spends_none():
    game = spread("rgbrgbrgb", helps=PowerUps())
    for move in (Undo(), Shelve()):
        with pytest.raises(NotNowError):
            game.play(move)
        take(game, game.position.free[0]).play(move)
    take(game, 5)
    for move in (Undo(), Shelve()):
        with pytest.raises(NotNowError, match="used up"):
            game.play(move)
    assert [game.power_ups_left(help) for help in PowerUp] == [0, 1, 0, 1]


def test_shuffle_includes_the_side_piles_and_keeps_each_count():
    game = StackGame(deal(Setup.of_level(12), 3))
    before, after = game.position.colours, shuffle(game.position, Random(0)).colours
    piled = [n for n, tile in enumerate(game.deal.tiles) if tile.pile]
    assert sum(before[n] != after[n] for n in piled) > len(piled) / 2
    assert Counter(before) == Counter(after)


def test_shuffle_is_refused_with_six_different_tiles_in_the_tray():
    game = take(spread("roygcb" * 3), *range(6))
    with pytest.raises(NotNowError, match="No shuffle can win"):
        shuffle(game.position, Random(0))


def test_shuffle_is_refused_when_it_could_change_nothing():
    with pytest.raises(NotNowError, match="change nothing"):
        shuffle(spread("rrr").position, Random(0))


def test_a_free_tile_keeps_its_number_and_a_used_number_is_not_soon_reused():
    game = StackGame(deal(Setup.of_level(20), 5))
    assert sorted(game.labels.shown.values()) == list(range(1, len(game.position.free) + 1))
    called = []
    for tile in game.deal.solution:
        before = game.labels.shown
        called.append(before[tile])
        shown = take(game, tile).labels.shown
        assert set(shown) == set(game.position.free)
        assert len(set(shown.values())) == len(shown)
        assert all(shown[other] == before[other] for other in before if other != tile)
        assert not set(called[-50:]) & set(shown.values())


def test_undo_gives_back_the_same_numbers():
    game = StackGame(deal(Setup.of_level(9), 5))
    before = game.labels.shown
    take(game, game.way[0]).play(Undo())
    assert game.labels.shown == before


@pytest.mark.parametrize(
    ("held", "free", "choices"),
    [
        ("r", "rbbb", "b"),
        ("rr", "rbbb", "r"),
        ("r", "rbb", "r"),
        ("", "rbb", "b"),
        ("", "rb", "rb"),
    ],
)
def test_the_yardstick_prefers_a_triple_then_the_tray_then_the_commonest(held, free, choices):
    position = take(spread(held + free), *range(len(held))).position
    chosen = [reference_player.choose(position, Random(seed)) for seed in range(20)]
    assert set(spell(position, chosen)) == set(choices)
