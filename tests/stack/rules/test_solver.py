from functools import cache
from random import Random

import pytest

from tests.stack import reference_player
from tests.stack.games import game_of, spread, take, wins
from turtlebox.stack.rules.dealer import deal
from turtlebox.stack.rules.game import Shelve
from turtlebox.stack.rules.levels import Setup
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.solver import Solvability, solve

# Far more than any of these needs, so that a busy machine changes no verdict.
AMPLE = 60


@cache
def can_win(position):
    """By trying everything, through the real rules."""
    if position.over:
        return position.won
    return any(can_win(position.take(tile)) for tile in position.free)


@pytest.mark.parametrize("max_remembered", [0, 1000])
def test_the_verdict_agrees_with_trying_everything(max_remembered):
    verdicts = set()
    for seed in range(120):
        random = Random(seed)
        letters = random.sample("rgby" * 3, 12)
        tiles = [(random.randrange(5) * 50, random.randrange(3) * 50, c) for c in letters]
        game = game_of(tiles, tray=random.choice([3, 4, 5]))
        take(game, random.choice(game.position.free))
        if seed % 3 == 0:
            game.play(Shelve())
        answer = solve(game.position, seconds=AMPLE, max_remembered=max_remembered)
        assert answer.verdict is (
            Solvability.WINS if can_win(game.position) else Solvability.NO_WAY
        )
        assert wins(game.position, answer.way) == (answer.verdict is Solvability.WINS)
        verdicts.add(answer.verdict)
    assert verdicts == {Solvability.WINS, Solvability.NO_WAY}


@pytest.mark.parametrize("seed", range(4))
def test_a_way_is_found_on_level_20_after_the_player_has_left_the_solution(seed):
    dealt, random = deal(Setup.of_level(20), seed), Random(seed)
    position = Position.start(dealt)
    for _ in range(30):
        position = position.take(reference_player.choose(position, random))
    assert wins(position, solve(position, dealt.solution, seconds=AMPLE).way)


def test_a_player_who_is_on_the_known_way_is_kept_on_it():
    dealt = deal(Setup.of_level(20), 1)
    position = Position.start(dealt).take(dealt.solution[0])
    assert solve(position, dealt.solution, seconds=AMPLE).way == dealt.solution[1:]


def test_six_different_tiles_have_no_way():
    position = take(spread("roygcb" * 3), *range(6)).position
    assert solve(position).verdict is Solvability.NO_WAY


def test_running_out_of_time_is_not_taken_for_no_way():
    position = Position.start(deal(Setup.of_level(20), 1))
    assert solve(position, seconds=0) == (Solvability.OUT_OF_TIME, ())
