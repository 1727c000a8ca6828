from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from turtlebox.console.rules.colour_list import weights_with_chance


def test_one_percent_among_ten_equal_colours_is_exact():
    assert weights_with_chance([1] * 11, 10, Fraction(1, 100), ()) == [99] * 10 + [10]


def test_kept_chances_give_way_only_when_there_is_no_room():
    assert weights_with_chance([1, 1, 2], 0, Fraction(1, 10), [2]) == [1, 4, 5]
    assert weights_with_chance([1, 1, 2], 0, Fraction(7, 10), [2]) == [7, 1, 2]


@given(st.lists(st.integers(1, 10_000), min_size=2, max_size=24), st.integers(1, 9_900))
def test_any_chance_is_met_closely_within_the_limits(weights, hundredths):
    chance = Fraction(hundredths, 10_000)
    found = weights_with_chance(weights, 0, chance, ())
    assert all(1 <= weight <= 10_000 for weight in found)
    assert abs(Fraction(found[0], sum(found)) - chance) < 0.003
