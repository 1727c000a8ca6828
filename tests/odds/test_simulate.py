import math
import random
import threading
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.game.strategies import any_rules
from turtlebox.common.errors import BadInputError
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import Colour
from turtlebox.game.events import Opened
from turtlebox.game.play import Game
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules
from turtlebox.odds.batch import RandomDraws, coded_colours
from turtlebox.odds.figures import games_for
from turtlebox.odds.payback import start_batch
from turtlebox.odds.simulate import play_orders, simulate
from turtlebox.odds.tables import Tables

GOLD = Colour("gold", "gold", "#d4af37", hidden=True, bonus=2)
EVERY_REWARD = Rewards(*range(1, len(Rewards.__struct_fields__) + 1))
FULL_DEAL = Deal(packs=1, free_packs=1, wishes=2, minimum=7, max_bonus=4)
TRUE_MAXIMUM = Deal(packs=1, free_packs=1, minimum=7, maximum=9)


class EndlessError(Exception):
    pass


class Recorder:
    """Deals any colour with a fair chance, so that rare ones come too, and notes who got what."""

    def __init__(self, rules, seed):
        self.colours = coded_colours(rules)
        self.random = random.Random(seed)
        self.weights = [self.random.choice([1, 1, 6]) for _ in self.colours]
        self.draws = {}

    def __call__(self, orders, opens):
        codes = np.zeros(opens.shape, np.uint8)
        for place in zip(*opens.nonzero(), strict=True):
            [colour] = self.random.choices(self.colours, self.weights)
            draws = self.draws.setdefault(orders[place[-1]], [])
            draws.append(colour.id)
            codes[place] = self.colours.index(colour) + 1
            if len(draws) > 2000:
                raise EndlessError
        return codes


def assert_same_future(taken_over, game):
    twins = taken_over, Game(game.rules, game.wishes, game.state)
    for colour in (game.rules.colours[:3] + game.rules.colours[-1:]) * 3:
        if not taken_over.state.finished:
            for twin in twins:
                twin.open(colour.id)
            assert len({(t.state.opened, t.state.packs_left, t.state.table) for t in twins}) == 1


@settings(max_examples=80)
@given(
    rules=any_rules() | any_rules(most_reward=3),
    packs=st.sampled_from([[1, 1, 1, 2, 2, 3, 4, 7, 8, 9, 10], [300, 9, 12]]),
    seed=st.integers(0, 1000),
)
@example(Rules(rewards=Rewards(lucky=2, pair=0), colours=CLASSIC.colours[:4]), [1, 2, 3] * 9, 1)
@example(Rules(colours=(*CLASSIC.colours[:3], GOLD)), [1, 2, 3] * 9, 1)
@example(CLASSIC, [5, 8, 300], 1)
@example(Rules(rewards=EVERY_REWARD, colours=CLASSIC.colours[:3]), [300] * 9, 1)
@example(Rules(rewards=EVERY_REWARD, colours=CLASSIC.colours[:9]), [300] * 9, 1)
@example(Rules(colours=CLASSIC.colours[:4], deals=(FULL_DEAL,)), [1, 2, 3, 9] * 9, 3)
@example(Rules(colours=(*CLASSIC.colours[:3], GOLD), deals=(FULL_DEAL,)), [1, 2, 3] * 9, 3)
@example(Rules(table="none", colours=(*CLASSIC.colours, GOLD), deals=(FULL_DEAL,)), [1, 3] * 9, 3)
@example(Rules(colours=CLASSIC.colours[:3], deals=(TRUE_MAXIMUM,)), [1, 2, 3, 9] * 9, 1)
@example(Rules(table="none", deals=(replace(FULL_DEAL, maximum=8),)), [1, 2, 9] * 9, 2)
def test_agrees_with_the_scalar_game_on_the_same_draws(rules, packs, seed):
    # A batch has one deal for all of its orders.
    rules = replace(rules, deals=tuple(replace(deal, packs=1) for deal in rules.deals[:1]))
    colours = [colour.id for colour in rules.table_colours]
    wishes = random.Random(seed).sample(
        colours, min(seed % 4, rules.deal_for(1).wishes, len(colours))
    )
    recorder = Recorder(rules, seed)
    batch = start_batch(rules, wishes, np.array(packs, np.int32), recorder)
    # Five more orders of two packs take the lanes that come free.
    games = [Game.start(rules, wishes, each) for each in (*packs, 2, 2, 2, 2, 2)]
    ids = [None, *(colour.id for colour in coded_colours(rules))]
    try:
        for _, (finished, _) in zip(range(10), play_orders(batch, 2, len(games)), strict=False):
            for lane, order in enumerate(batch.orders):
                game = games[order]
                events = game.play(recorder.draws[order][game.state.opened :])
                judged = [event.judged for event in events if isinstance(event, Opened)]
                if rules.has_table:
                    assert judged == [False] * (len(judged) - 1) + [True]
                    assert tuple(ids[code] for code in batch.cells[:, lane]) == game.state.table
                else:
                    assert batch.loose[lane] == sum(1 << ids.index(c) for c in game.state.loose)
                assert batch.left[lane] == game.state.packs_left
                assert batch.opened[lane] == game.state.opened
                assert (lane in finished) == game.state.finished
                if lane == 0 and not game.state.finished:
                    assert_same_future(batch.game(lane), game)
            assert +batch.awards == sum((Counter(g.state.awards) for g in games), Counter())
    except EndlessError:  # Hidden turtles that pay for themselves.
        return
    assert len(batch) or all(game.state.finished for game in games)


@pytest.mark.parametrize("crossing_lines", ["first", "all"])
def test_every_table_of_two_colours_is_judged_as_the_game_does(crossing_lines):
    rules = Rules(crossing_lines=crossing_lines, rewards=Rewards(0, 1, 10, 0, 100))
    codes = (np.arange(512) >> np.arange(9)[:, None] & 1).astype(np.uint8) + 1
    tables = Tables(rules, (), np.full(512, 9, np.int32), lambda orders, opens: codes)
    tables.play_round()
    for lane in range(512):
        game = Game.start(rules, (), 9)
        list(game.play(rules.colours[code - 1].id for code in codes[:, lane]))
        assert tables.left[lane] == game.state.packs_left
        assert [code != 0 for code in tables.cells[:, lane]] == list(map(bool, game.state.table))


@pytest.mark.parametrize(
    ("packs", "lucky", "mean", "deviation", "typical"),
    [
        (1, "red", 1.13863, 0.68, (1, 1, 2)),
        (10, "red", 19.56865, 5.32, (14, 18, 30)),
        (10, None, 15.539, 2.86, (13, 15, 22)),
        (20, "red", 46.63623, 8.15, (36, 45, 62)),
    ],
)
def test_meets_the_reference_odds(packs, lucky, mean, deviation, typical):
    odds = simulate(CLASSIC, [lucky] if lucky else [], packs, games=400_001, seed=1)
    assert odds.games == 400_001
    assert odds.mean == pytest.approx(mean, abs=3.5 * odds.stderr)
    assert odds.deviation == pytest.approx(deviation, abs=0.04)
    assert odds.stderr == pytest.approx(deviation / math.sqrt(400_001), rel=0.05)
    assert odds.typical == typical
    if (packs, lucky) == (10, "red"):
        reference = {
            "lucky": 1.957,
            "pair": 6.738,
            "line": 0.138,
            "family": 0.0314,
            "clear": 0.0055,
        }
        for kind, count in reference.items():
            assert odds.awards[AwardKind(kind)] == pytest.approx(count, abs=0.008 * count**0.5)


@pytest.mark.parametrize(
    ("rules", "wishes", "mean"),
    [
        (Rules(table="none"), ["red"], 18.19),
        (Rules(deals=(Deal(1, free_packs=1),)), ["red"], 22.27),
        (Rules(deals=(Deal(1, minimum=18),)), ["red"], 22.63),
        (Rules(deals=(Deal(1, wishes=2),)), ["red", "blue"], 26.55),
        (Rules(rewards=Rewards(pair=2), deals=(Deal(1, max_bonus=30),)), ["red"], 39.87),
    ],
)
def test_meets_the_reference_odds_of_each_deal(rules, wishes, mean):
    odds = simulate(rules, wishes, 10, games=200_000, seed=1)
    assert odds.mean == pytest.approx(mean, abs=0.03 + 2 * odds.stderr)


def test_prizes_come_as_often_as_what_wins_them():
    prizes = (Prize("大龟", award=AwardKind.FAMILY), Prize("贴纸", turtles=30))
    odds = simulate(Rules(prizes=prizes), ["red"], 10, games=20_000, seed=1)
    assert odds.orders == simulate(CLASSIC, ["red"], 10, games=20_000, seed=1).orders
    assert odds.as_json()["prizes"] == {
        "大龟": odds.awards[AwardKind.FAMILY],
        "贴纸": pytest.approx(1 - odds.share_below(30)),
    }
    assert 0.04 < odds.prizes["贴纸"] < 0.07


@pytest.mark.parametrize(
    "weights", [(1,) * 10, (20, 10, 10), (10,) * 10 + (1,), (10_000, 9_999, 7)]
)
def test_each_colour_is_dealt_with_its_chance(weights):
    colours = tuple(Colour(f"c{n}", f"c{n}", "#808080", weight) for n, weight in enumerate(weights))
    draws = RandomDraws(Rules(colours=colours), 3)(None, np.ones(1_000_000, np.uint8))
    expected = np.array(weights) / sum(weights)
    assert np.all(abs(np.bincount(draws)[1:] - 1e6 * expected) < 4 * np.sqrt(1e6 * expected))
    # Neighbours come from one random number, and must still be independent.
    assert (draws[1:] == draws[:-1]).mean() == pytest.approx(expected @ expected, abs=0.002)


@pytest.mark.parametrize("games", [1, 1000, 250_000])
def test_a_seed_repeats(games):
    first, second = (simulate(CLASSIC, ["red"], 2, games=games, seed=7) for _ in range(2))
    assert first == second
    assert games == 1 or first != simulate(CLASSIC, ["red"], 2, games=games, seed=8)


def test_progress_rises_during_long_orders():
    shares = []
    simulate(CLASSIC, ["red"], 300, games=50, seed=1, progress=shares.append)
    assert shares == sorted(shares)
    assert {int(10 * share) for share in shares} == set(range(10))


@pytest.mark.parametrize("games", [1000, 1_000_000_000])
def test_cancelling_leaves_no_thread(games):
    def cancel(share):
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        simulate(CLASSIC, ["red"], 9999, games=games, progress=cancel)
    assert set(threading.enumerate()) <= before


def test_rules_that_may_never_end_are_not_played():
    with pytest.raises(BadInputError, match="never end"):
        simulate(Rules(rewards=Rewards(pair=2)), (), 10, games=10)


def test_a_few_orders_are_played_to_their_end_with_their_deal():
    rules = Rules(
        rewards=Rewards(lucky=100), deals=(Deal(1, free_packs=2, minimum=90, max_bonus=40),)
    )
    odds = simulate(rules, ["red"], 60, games=3, seed=1)
    assert (odds.orders, odds.awards[AwardKind.FREE]) == ({102: 3}, 1)


def test_large_orders_get_fewer_games():
    assert [games_for(packs) for packs in (1, 20, 30, 9999)] == [10**6, 10**6, 670_000, 2000]
