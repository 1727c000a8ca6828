from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.game.cases import start_case
from tests.game.strategies import any_rules
from tests.support import cases
from turtlebox import Grid
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.game.events import Award
from turtlebox.game.play import Game, TopUpAt
from turtlebox.game.rules import CLASSIC, Deal, Rules

ORDERS = cases("orders.json")


@pytest.mark.parametrize("case", ORDERS + cases("deals.json"), ids=lambda case: case["why"])
def test_a_whole_order(case):
    game = start_case(case)
    awards = [event for event in game.play(case["draws"]) if isinstance(event, Award)]
    assert case["awards"] == [
        {"kind": a.kind, "after": a.after, "cells": list(a.cells), "packs": a.packs} for a in awards
    ]
    for key in ("opened", "bonus", "packs_left", "turtles", "finished"):
        assert getattr(game.state, key) == case[key]
    assert list(game.state.table) == case["table"]
    assert list(game.state.loose) == case.get("loose", [])
    assert game.state.prizes == case.get("prizes", {})


@given(any_rules(), st.integers(1, 30), st.data())
def test_the_books_balance_under_any_rules(rules, packs, data):
    lucky = data.draw(st.sampled_from([None, *(colour.id for colour in rules.table_colours)]))
    draws = data.draw(
        st.lists(st.sampled_from([c.id for c in rules.colours]), min_size=60, max_size=60)
    )
    rules = replace(rules, table="grid", deals=())
    game = Game.start(rules, [lucky] if lucky else [], packs)
    left, opened, taken_off = packs, Counter(), Counter()
    for colour in draws:
        was_on_table = Counter(filter(None, game.state.table))
        first, *rest = game.open(colour)
        state, table = game.state, Grid(game.state.table)
        awards = [event for event in rest if isinstance(event, Award)]
        left += sum(award.packs for award in awards) - 1
        opened[colour] += 1
        assert state.bought + state.bonus == state.opened + left
        assert state.packs_left == left >= 0

        # The buyer keeps what was opened: each turtle is on the table, matched, or hidden.
        matched = {
            cell: held
            for award in awards
            if award.kind != "lucky"
            for cell, held in zip(award.cells, award.colours, strict=False)
        }
        taken_off.update([*matched.values(), *([colour] if first.cell is None else [])])
        assert state.turtles == opened == taken_off + Counter(filter(None, state.table))

        at_once = sum(award.packs for award in awards if award.kind in ("lucky", "hidden"))
        full = was_on_table.total() + (first.cell is not None) == 9
        assert first.judged == (full or first.state.packs_left + at_once == 0)
        if first.judged:
            assert table.find_pair() == table.find_line() == table.find_family() == ()
        assert state.finished == (left == 0)
        if state.finished:
            with pytest.raises(NotNowError):
                game.open(colour)
            break


@given(any_rules(most_reward=5), st.integers(1, 12), st.randoms(use_true_random=False))
def test_a_deal_keeps_its_promises(rules, packs, random):
    deal, ids = rules.deal_for(packs), [colour.id for colour in rules.colours]
    game, events = Game.start(rules, [rules.table_colours[0].id], packs), []
    while not game.state.finished and game.state.opened < 60:
        events += (step := game.open(random.choice(ids)))
        assert step[-1].state == game.state
        assert not game.state.awards_pending
    paid = Counter()
    for event in events:
        if isinstance(event, Award):
            paid[event.kind] += event.packs
    state = game.state
    assert paid.total() == state.bonus == state.opened + state.packs_left - packs
    assert paid["free"] == deal.free_packs
    assert state.opened >= deal.minimum
    assert len(set(state.loose)) == len(state.loose)
    if deal.max_bonus is not None:
        assert state.bonus - paid["free"] - paid["minimum"] <= deal.max_bonus
        assert state.opened <= max(packs + deal.free_packs, deal.minimum) + deal.max_bonus
    assert state.prizes == +Counter(
        {
            prize.name: state.awards.get(prize.award, 0)
            if prize.award
            else int(state.opened >= prize.turtles)
            for prize in rules.prizes
        }
    )


def all_red(deal, packs):
    """Plays an order in which every pack wins, to its end."""
    game, events = Game.start(Rules(deals=(deal,)), ["red"], packs), []
    while not game.state.finished:
        events += game.open("red")
    return game.state, [event for event in events if isinstance(event, Award)]


@pytest.mark.parametrize(
    ("deal", "packs", "turtles"),
    [
        (Deal(10, free_packs=1, minimum=18, maximum=50), 10, 50),
        (Deal(10, free_packs=1, maximum=50), 13, 53),
        (Deal(10, free_packs=1, maximum=11), 10, 11),
        (Deal(10, free_packs=1, max_bonus=5, maximum=50), 10, 16),
        (Deal(10, free_packs=1, max_bonus=90, maximum=50), 10, 50),
        (Deal(2, minimum=9, max_bonus=3, maximum=9), 2, 9),
    ],
)
def test_awards_together_stop_at_the_maximum(deal, packs, turtles):
    state, _ = all_red(deal, packs)
    assert state.opened == turtles
    assert state.capped


def test_an_award_that_passes_the_maximum_pays_what_is_left_and_takes_its_turtles():
    state, awards = all_red(Deal(1, maximum=3), 1)
    paid = [(award.kind, award.packs, award.capped) for award in awards]
    assert paid[:3] == [("lucky", 1, False), ("lucky", 1, False), ("lucky", 0, True)]
    assert paid[3:] == [("line", 0, True), ("clear", 0, True)]
    assert not any(state.table)


def test_the_minimum_s_packs_count_toward_the_maximum():
    game = Game.start(Rules(deals=(Deal(1, minimum=4, maximum=5),)), ["red"], 1)
    list(game.play(["blue", "red", "red", "red", "red"]))
    assert game.state.finished


@pytest.mark.parametrize(("after", "bonus"), [(0, 2), (1, 0)])
def test_only_a_top_up_before_the_first_pack_changes_the_deal(after, bonus):
    game = Game.start(Rules(deals=(Deal(10, free_packs=2),)), (), 5)
    list(game.play(["red", "blue"], [TopUpAt(after, 5)]))
    assert game.state.bonus == bonus


def test_the_wishes_must_fit_the_deal_at_the_first_pack():
    rules = Rules(deals=(Deal(10, wishes=2),))
    game = Game.start(rules, ["red", "blue"], 5)
    with pytest.raises(BadInputError, match="5-pack order can wish for 1 colour, not 2"):
        game.open("blue")
    game.top_up(5)
    game.open("blue")
    assert game.state.bonus == 1


@pytest.mark.parametrize("typed", ["red,blue", "红，蓝色", " RED 、blue, "])
def test_ways_to_type_two_wishes(typed):
    assert Rules(deals=(Deal(10, wishes=2),)).parse_wishes(typed, 12) == ("red", "blue")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("red,红", "twice"), ("red,blue,pink", "2 colours, not 3"), ("red,x", "“x”")],
)
def test_wishes_that_are_refused(typed, cause):
    with pytest.raises(BadInputError, match=cause):
        Rules(deals=(Deal(10, wishes=2),)).parse_wishes(typed, 10)


@pytest.mark.parametrize("table", ["grid", "none"])
def test_a_game_can_start_from_what_another_left(table):
    rules = Rules(table=table)
    first = Game.start(rules, (), 2)
    assert first.state.leftover == ()
    list(first.play(["blue", "red"]))
    second = Game.start(rules, (), 1, first.state.leftover)
    second.open("red")
    assert (second.state.bonus, second.state.turtles) == (1, {"red": 1})
    assert [turtle for turtle in second.state.leftover if turtle] == ["blue"]


def test_five_and_five_is_not_ten():
    draws = ["red", "red", "blue", "green", "pink", "white"]
    whole, parts = Game.start(CLASSIC, (), 10), Game.start(CLASSIC, (), 5)
    list(whole.play(draws))
    list(parts.play(draws, [TopUpAt(after=5, packs=5)]))
    assert (whole.state.bonus, parts.state.bonus) == (0, 1)
    assert whole.state.bought == parts.state.bought == 10


def test_top_ups_count_toward_the_limit():
    game = Game.start(CLASSIC, (), 9_998)
    game.top_up(1)
    with pytest.raises(BadInputError, match="9,999"):
        game.top_up(1)
    assert game.state.bought == 9_999


@pytest.mark.parametrize("typed", ["pink", "PINK", " Pink ", "粉", "粉色", "ｐｉｎｋ", "pink色"])
def test_ways_to_type_a_colour(typed):
    assert CLASSIC.parse_wishes(typed, 1) == ("pink",)
