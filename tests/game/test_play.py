from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.strategies import any_rules
from tests.support import cases
from turtlebox import Grid
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.files.rule_file import parse_rules
from turtlebox.game.draws import draw, parse_seed, seal_of
from turtlebox.game.events import Award
from turtlebox.game.play import Game, TopUpAt
from turtlebox.game.rules import CLASSIC

ORDERS = cases("orders.json")


@pytest.mark.parametrize("case", ORDERS, ids=lambda case: case["why"])
def test_a_whole_order(case):
    rules = parse_rules(case.get("rules_file", "").encode())
    game = Game.start(rules, case["lucky"], case["packs"])
    awards = [event for event in game.play(case["draws"]) if isinstance(event, Award)]
    assert case["awards"] == [
        {"kind": a.kind, "after": a.after, "cells": list(a.cells), "packs": a.packs} for a in awards
    ]
    for key in ("opened", "bonus", "packs_left", "turtles", "finished"):
        assert getattr(game.state, key) == case[key]
    assert list(game.state.table) == case["table"]


@pytest.mark.parametrize("case", [case for case in ORDERS if "seed" in case])
def test_sealed_draws(case):
    assert seal_of(case["seed"]) == case["seal"]
    packs = range(case["opened"])
    assert [draw(CLASSIC, case["seed"], case["phrase"], i) for i in packs] == case["draws"]


def test_a_phrase_is_read_in_nfc():
    def draws(phrase):
        return [draw(CLASSIC, "00" * 32, phrase, pack) for pack in range(20)]

    assert draws("Zo\u00eb") == draws("Zoe\u0308") != draws("Zoe")


@pytest.mark.parametrize("typed", ["", "00" * 31, "zz" * 32, "00 " * 32])
def test_a_seed_is_32_bytes_of_hex(typed):
    with pytest.raises(BadInputError, match="64"):
        parse_seed(typed)


@given(any_rules(), st.integers(1, 30), st.data())
def test_the_books_balance_under_any_rules(rules, packs, data):
    lucky = data.draw(st.sampled_from([None, *(colour.id for colour in rules.table_colours)]))
    draws = data.draw(
        st.lists(st.sampled_from([c.id for c in rules.colours]), min_size=60, max_size=60)
    )
    game = Game.start(rules, lucky, packs)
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


def test_five_and_five_is_not_ten():
    draws = ["red", "red", "blue", "green", "pink", "white"]
    whole, parts = Game.start(CLASSIC, None, 10), Game.start(CLASSIC, None, 5)
    list(whole.play(draws))
    list(parts.play(draws, [TopUpAt(after=5, packs=5)]))
    assert (whole.state.bonus, parts.state.bonus) == (0, 1)
    assert whole.state.bought == parts.state.bought == 10


def test_top_ups_count_toward_the_limit():
    game = Game.start(CLASSIC, None, 9_998)
    game.top_up(1)
    with pytest.raises(BadInputError, match="9,999"):
        game.top_up(1)
    assert game.state.bought == 9_999


@pytest.mark.parametrize("typed", ["pink", "PINK", " Pink ", "粉", "粉色", "ｐｉｎｋ", "pink色"])
def test_ways_to_type_a_colour(typed):
    assert CLASSIC.lucky_colour(typed) == "pink"
