import pytest

from tests.odds.long_rules import LONG_RULES
from turtlebox.files.rule_file import preset
from turtlebox.odds.figures import games_for
from turtlebox.odds.simulate import default_games


@pytest.mark.parametrize("name", ["classic", "nine-colours", "hidden-turtle", "no-table"])
def test_ordinary_rules_get_the_full_sample(name):
    sizes = (1, 10, 20, 9999)
    found = [default_games(preset(name), ("red",), packs) for packs in sizes]
    assert found == [games_for(packs) for packs in sizes]


@pytest.mark.parametrize("name", ["hidden bonus of 100", "capped at 10,000"])
def test_rules_whose_orders_run_long_get_fewer(name):
    small, large = (default_games(LONG_RULES[name], ("red",), packs) for packs in (10, 9999))
    assert 2 <= large < small < 20_000
