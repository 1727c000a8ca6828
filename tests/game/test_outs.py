import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.cases import start_case
from tests.game.strategies import any_rules
from tests.support import cases
from turtlebox.game.outs import outs
from turtlebox.game.play import Game
from turtlebox.game.rules import CLASSIC


def outs_of(game):
    return outs(game.rules, game.wishes, game.state)


@pytest.mark.parametrize("case", cases("outs.json"), ids=lambda case: case["why"])
def test_the_worked_cases(case):
    game = start_case(case)
    list(game.play(case["draws"]))
    assert case["outs"] == [
        {"kind": out.kind, "colours": list(out.colours), "chance": round(out.chance, 6)}
        for out in outs_of(game)
    ]


def test_there_are_no_outs_until_a_packs_awards_are_paid():
    game = Game.start(CLASSIC, ["red"], 2)
    landed, _lucky = game.open("red")
    assert landed.state.packs_left == 1
    assert outs(CLASSIC, ["red"], landed.state) == ()
    assert [out.kind for out in outs_of(game)] == []
    game.open("blue")
    assert [(out.kind, out.colours) for out in outs_of(game)] == [("alive", ("red", "blue"))]


@settings(max_examples=25)
@given(any_rules(most_reward=2), st.integers(1, 12), st.randoms(use_true_random=False))
def test_every_state_has_outs_and_the_last_packs_are_true(rules, packs, random):
    game = Game.start(rules, [rules.table_colours[0].id], packs)
    while not game.state.finished and game.state.opened < 30:
        alive = {out.kind: out.colours for out in outs_of(game)}.get("alive")
        drawn = random.choice(rules.colours).id
        for event in game.open(drawn):
            assert all(0 < out.chance <= 1 for out in outs(rules, game.wishes, event.state))
        assert alive is None or (drawn in alive) != game.state.finished


def test_most_classic_orders_have_a_line_out():
    draws, with_line = random.Random(1), 0
    for _ in range(150):
        game, kinds = Game.start(CLASSIC, ["red"], 10), set()
        while not game.state.finished:
            kinds.update(out.kind for out in outs_of(game))
            game.open(draws.choice(CLASSIC.colours).id)
        with_line += "line" in kinds
    assert with_line / 150 == pytest.approx(0.73, abs=0.1)
