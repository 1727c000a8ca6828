import pytest

from turtlebox.common.formatting import chance_text
from turtlebox.game.awards import AwardKind
from turtlebox.odds.figures import Odds, bars, frequency_text, mean_text, percent_text

AWARDS = {AwardKind.PAIR: 6.738, AwardKind.LINE: 0.138, AwardKind.CLEAR: 0.0}
ODDS = Odds(10, {10: 5, 12: 45, 20: 40, 31: 10}, AWARDS, 0.63)


def test_figures_of_a_known_sample():
    assert (ODDS.games, ODDS.mean) == (100, 17)
    assert ODDS.stderr == pytest.approx((3690 / 99) ** 0.5 / 10)
    assert [ODDS.percentile(p) for p in (0, 5, 6, 50, 51, 100)] == [10, 10, 12, 12, 20, 31]
    assert [ODDS.share_below(turtles) for turtles in (10, 11, 20, 21, 99)] == [0, 0.05, 0.5, 0.9, 1]


def test_wording():
    assert mean_text(ODDS) == "17.0 ± 0.6"
    assert mean_text(Odds(1, {1: 1}, {}, 0)) == "1.0 ± 0.0"
    assert [frequency_text(mean) for mean in AWARDS.values()] == [
        "6.74 per order",
        "once in 7.2 orders",
        "never in this simulation",
    ]
    assert list(map(percent_text, (0, 1e-6, 0.9999, 1))) == ["0.0%", "<0.1%", ">99.9%", "100.0%"]
    assert list(map(chance_text, (0.1, 1 / 101, 10_000 / 10_001))) == ["10%", "0.99%", "99.99%"]


def test_bars_group_hauls_and_lose_none():
    found = bars(ODDS, 4)
    assert [bar.label for bar in found] == ["10–15", "16–21", "22–27", "28–33"]
    assert [bar.share for bar in found] == pytest.approx([0.5, 0.4, 0, 0.1])
