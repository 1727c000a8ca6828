import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.play import Game
from turtlebox.game.prices import Costs
from turtlebox.game.rules import Deal, Prize, Rules
from turtlebox.odds.figures import GoodsCosts, Odds, earnings
from turtlebox.odds.simulate import simulate


def costed(orders, turtle):
    goods = Counter()
    for haul, count in orders.items():
        goods[haul * turtle] += count
    return Odds(10, orders, {}, 0.63, goods=goods)


def test_a_tier_worked_by_hand():
    odds = costed({10: 5, 12: 45, 20: 40, 31: 10}, turtle=80)
    # 19.90 less a fee of 1.00 and postage of 2.90 leaves 16.00: exactly 20 turtles at 0.80.
    expected = earnings(odds, 1990, Costs(turtle=80, postage=290, fee=500))
    assert expected == (240, pytest.approx(0.1), 1737)
    assert not expected.loses_money


@given(
    price=st.integers(0, 5000),
    costs=st.builds(Costs, st.integers(0, 150), st.integers(0, 900), st.integers(0, 9999)),
)
def test_pricing_agrees_with_the_ledgers_sums(price, costs):
    odds = costed({10: 5, 12: 45, 20: 41, 31: 37}, costs.turtle)
    profits = [
        price - costs.of_turtles({"red": turtles}) - costs.postage - costs.fee_on(price)
        for turtles, orders in odds.orders.items()
        for _ in range(orders)
    ]
    margin, loss_chance, break_even = earnings(odds, price, costs)
    assert margin == pytest.approx(sum(profits) / 128)
    assert loss_chance == sum(profit < 0 for profit in profits) / 128
    assert not earnings(odds, break_even, costs).loses_money
    assert break_even == 0 or earnings(odds, break_even - 1, costs).loses_money


def tier(rules, wishes, price, costs, games=100_000):
    goods = GoodsCosts.under(rules, costs)
    return earnings(simulate(rules, wishes, 10, games=games, seed=1, costs=goods), price, costs)


def test_a_prize_for_each_wish_loses_money_on_a_third_of_orders():
    rules = Rules(prizes=(Prize("charm", award=AwardKind.LUCKY),))
    costs = Costs(turtle=30, postage=300, prizes={"charm": 400})
    assert tier(rules, ("red",), 1990, costs).loss_chance == pytest.approx(0.32, abs=0.01)


GOLD = Colour("gold", "gold", "#d4af37", hidden=True)
COLOURS = (*(Colour.built_in(colour.id, weight=10) for colour in TEN_COLOURS), GOLD)
PRIZES = (*(Prize(kind.value, award=kind) for kind in AwardKind), Prize("sticker", turtles=25))
RULES = Rules(colours=COLOURS, prizes=PRIZES, deals=(Deal(10, 1, minimum=16, maximum=30),))


@pytest.mark.parametrize("games", [5, 3_000, 260_000])
@pytest.mark.parametrize("table", ["grid", "none"])
def test_every_turtle_and_prize_is_billed_once(table, games):
    rules = replace(RULES, table=table)
    costs = Costs(1, prizes={prize.name: 100 + 7 * at for at, prize in enumerate(PRIZES)})
    odds = simulate(rules, ("red",), 10, games=games, seed=1, costs=GoodsCosts.under(rules, costs))
    prizes = sum(mean * costs.prizes[name] for name, mean in odds.prizes.items())
    assert sum(odds.goods.values()) == games
    assert earnings(odds, 0, costs).margin == pytest.approx(-odds.mean - prizes)


@pytest.fixture(scope="module")
def played():
    chance, states = random.Random(1), []
    ids, weights = zip(*((colour.id, colour.weight) for colour in RULES.colours), strict=True)
    for _ in range(2500):
        game = Game.start(RULES, ("red",), 10)
        while not game.state.finished:
            game.open(chance.choices(ids, weights)[0])
        states.append(game.state)
    return states


@pytest.mark.parametrize(
    "costs",
    [
        Costs(50, colours={"gold": 1000}),
        Costs(50, colours={"red": 300}),
        Costs(50, prizes={"line": 1000}),
        Costs(50, prizes={"pair": 100, "clear": 500}),
        Costs(50, prizes={"minimum": 1200, "hidden": 1000}),
        Costs(50, prizes={"sticker": 800}),
    ],
)
def test_costs_by_colour_and_prize_agree_with_played_orders(played, costs):
    spent = [costs.of_turtles(each.turtles) + costs.of_prizes(each.prizes) for each in played]
    margin, loss_chance, _ = tier(RULES, ("red",), 1990, costs, games=30_000)
    assert margin == pytest.approx(1990 - sum(spent) / len(spent), abs=45)
    assert loss_chance == pytest.approx(sum(each > 1990 for each in spent) / len(spent), abs=0.025)
