import random

import pytest
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError
from turtlebox.game.awards import Rewards
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.events import GameState
from turtlebox.game.play import Game
from turtlebox.game.rules import CLASSIC, Deal, Rules
from turtlebox.odds.payback import check_ending, payback

GOLD = Colour("gold", "gold", "#d4af37", weight=1, hidden=True, bonus=2)


def weighted(*weights):
    return tuple(replace(c, weight=w) for c, w in zip(TEN_COLOURS, weights, strict=False))


def test_classic_payback_and_its_exact_lucky_share():
    assert round(payback(CLASSIC, ["red"]), 2) == 0.63
    assert payback(CLASSIC, ["red"]) - payback(CLASSIC, []) == pytest.approx(0.1, abs=1e-12)


def test_the_hidden_share_is_exact():
    rules = Rules(rewards=Rewards(0, 0, 0, 0, 0), colours=(*TEN_COLOURS, GOLD))
    assert payback(rules, ["red"]) == 2 / 11


@pytest.mark.parametrize(
    "rules",
    [
        Rules(family_pays_clear=True, rewards=Rewards(clear=30), colours=(*TEN_COLOURS, GOLD)),
        Rules(crossing_lines="all", colours=weighted(100, 100, 100, 100, 1, 1, 1, 1, 1, 1)),
        Rules(table="none", colours=(*weighted(100, 20, 3), GOLD)),
        Rules(rewards=Rewards(*[2] * len(Rewards.__struct_fields__)), colours=weighted(1, 1, 1)),
    ],
)
def test_payback_is_what_a_long_game_pays(rules):
    game = Game(rules, ["red"], GameState(bought=10**9))
    ids, weights = zip(*((colour.id, colour.weight) for colour in rules.colours), strict=True)
    for colour in random.Random(1).choices(ids, weights, k=40_000):
        game.open(colour)
    assert payback(rules, ["red"]) == pytest.approx(game.state.bonus / 40_000, abs=0.035)


def test_a_refusal_gives_the_figure():
    with pytest.raises(BadInputError, match=r"payback is 1\.09 .* under 0\.95"):
        check_ending(Rules(rewards=Rewards(pair=2)))


def test_the_commonest_colour_counts_wherever_it_stands():
    rules = Rules(rewards=Rewards(2, 0, 0, 0, 0), colours=weighted(1, 1, 19, 19))
    assert payback(rules, ["red"]) == 0.05
    with pytest.raises(BadInputError, match=r"payback is 0\.95"):
        check_ending(rules)
    check_ending(replace(rules, colours=weighted(1, 2, 19, 19)))


def test_last_packs_that_win_themselves_back_are_refused():
    rules = Rules(rewards=Rewards(0, 0, 0, 0, 5), colours=weighted(10_000, 1))
    assert payback(rules, ["red"]) < 0.6
    with pytest.raises(BadInputError, match="winning themselves back"):
        check_ending(rules)


def test_payback_is_checked_with_as_many_wishes_as_any_deal_allows():
    rules = Rules(rewards=Rewards(lucky=2), deals=(Deal(50, wishes=2),))
    check_ending(rules)
    with pytest.raises(BadInputError, match=r"payback is 1\.13"):
        check_ending(replace(rules, deals=(*rules.deals, Deal(20, wishes=3, max_bonus=5))))


@pytest.mark.parametrize(
    "deals", [(Deal(2, max_bonus=30),), (Deal(1, max_bonus=30), Deal(20, free_packs=1))]
)
def test_endless_rules_need_a_cap_on_every_order(deals):
    rules = Rules(rewards=Rewards(pair=2))
    check_ending(replace(rules, deals=(Deal(20, max_bonus=0), Deal(1, max_bonus=30))))
    with pytest.raises(BadInputError, match="never end"):
        check_ending(replace(rules, deals=deals))
