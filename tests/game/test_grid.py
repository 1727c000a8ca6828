import pytest

from tests.support import cases
from turtlebox import Grid, GridHandler
from turtlebox.game.judge import judge
from turtlebox.game.rules import Rules


def grid(picture):
    return Grid(None if cell == "." else cell for cell in picture.replace("/", ""))


@pytest.mark.parametrize("case", cases("tables.json"), ids=lambda case: case["why"])
def test_judging_a_table(case):
    table = grid(case["table"])
    matches = list(judge(table, Rules(**case["rules"])))
    assert [{"kind": m.kind, "cells": list(m.cells)} for m in matches] == case["awards"]
    assert sum(match.packs for match in matches) == case["packs"]
    assert table.cells == grid(case["left"]).cells


def test_a_turtle_where_lines_cross_stays_for_the_last_of_them():
    table = grid("AAA/ABC/ADE")
    next(judge(table, Rules(crossing_lines="all")))
    assert table.cells == grid("A../ABC/ADE").cells


def test_dispatch_takes_the_lowest_empty_cell():
    table = grid("A.B/.../...")
    assert [table.dispatch("C"), table.dispatch("C")] == [1, 3]
    assert table.count_empty() == 5
    assert table.find_colour("C") == (1, 3)
    assert table.find_colour(None) == ()


def test_finding_changes_nothing():
    table = grid("BAB/CAD/EAF")
    assert (table.find_line(), table.find_pair(), table.find_family()) == ((1, 4, 7), (0, 2), ())
    assert table.cells == grid("BAB/CAD/EAF").cells


def test_what_a_table_refuses():
    full = grid("ABC/DEF/GHI")
    with pytest.raises(ValueError, match="full"):
        full.dispatch("A")
    with pytest.raises(ValueError, match="9 cells"):
        Grid("AB")
    for cell in (-1, 9):
        with pytest.raises(IndexError):
            full.clear_cell(cell)
    assert full.count_empty() == 0


def test_there_is_one_live_table():
    assert GridHandler.instance() is GridHandler.instance()
    with pytest.raises(TypeError, match="instance"):
        GridHandler()
