import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.play import Game
from turtlebox.game.prices import Costs
from turtlebox.game.rules import CLASSIC, Prize, Rules
from turtlebox.odds.figures import Odds
from turtlebox.odds.pricing import earnings
from turtlebox.odds.simulate import simulate


def test_a_tier_worked_by_hand():
    odds = Odds(10, {10: 5, 12: 45, 20: 40, 31: 10}, {}, 0.63)
    # 19.90 less a fee of 1.00 and postage of 2.90 leaves 16.00: exactly 20 turtles at 0.80.
    expected = earnings(odds, 1990, Costs(turtle=80, postage=290, fee=500), CLASSIC)
    assert expected == (240, pytest.approx(0.1), 1737)
    assert not expected.loses_money


@given(
    price=st.integers(0, 5000),
    costs=st.builds(Costs, st.integers(0, 150), st.integers(0, 900), st.integers(0, 9999)),
)
def test_pricing_agrees_with_the_ledgers_sums(price, costs):
    odds = Odds(10, {10: 5, 12: 45, 20: 41, 31: 37}, {}, 0.63)
    profits = [
        price - costs.of_turtles({"red": turtles}) - costs.postage - costs.fee_on(price)
        for turtles, orders in odds.orders.items()
        for _ in range(orders)
    ]
    margin, loss_chance, break_even = earnings(odds, price, costs, CLASSIC)
    assert margin == pytest.approx(sum(profits) / 128)
    assert loss_chance == sum(profit < 0 for profit in profits) / 128
    assert not earnings(odds, break_even, costs, CLASSIC).loses_money
    assert break_even == 0 or earnings(odds, break_even - 1, costs, CLASSIC).loses_money


GOLD = Colour("gold", "gold", "#d4af37", hidden=True)
RULES = Rules(
    colours=(*(Colour.built_in(colour.id, weight=10) for colour in TEN_COLOURS), GOLD),
    prizes=(Prize("big", award=AwardKind.LINE), Prize("sticker", turtles=25)),
)


@pytest.fixture(scope="module")
def played():
    chance, states = random.Random(1), []
    ids, weights = zip(*((colour.id, colour.weight) for colour in RULES.colours), strict=True)
    for _ in range(2500):
        game = Game.start(RULES, ("red",), 10)
        while not game.state.finished:
            game.open(chance.choices(ids, weights)[0])
        states.append(game.state)
    return states, simulate(RULES, ("red",), 10, games=50_000, seed=1)


@pytest.mark.parametrize(
    "costs",
    [
        Costs(50, colours={"gold": 1000}),
        Costs(50, colours={"red": 200}),
        Costs(50, prizes={"big": 1000}),
        Costs(50, prizes={"sticker": 800}),
    ],
)
def test_costs_by_colour_and_prize_agree_with_played_orders(played, costs):
    states, odds = played
    spent = [costs.of_turtles(each.turtles) + costs.of_prizes(each.prizes) for each in states]
    margin, loss_chance, _ = earnings(odds, 1990, costs, RULES)
    assert margin == pytest.approx(1990 - sum(spent) / len(spent), abs=45)
    assert loss_chance == pytest.approx(sum(each > 1990 for each in spent) / len(spent), abs=0.03)
