import json
from collections import Counter

import pytest

from tests.support import turtlebox
from turtlebox.cli.main import main


def test_the_solution_wins_for_a_reader_who_knows_only_the_json(capsys):
    arguments = ["stack", "deal", "--level", "8", "--seed", "7", "--json"]
    dealt = json.loads(turtlebox(*arguments).stdout)
    assert (dealt["level"], dealt["seed"]) == (8, 7)
    board, tray = dict(enumerate(dealt["tiles"])), Counter()
    for index in dealt["solution"]:
        tile = board.pop(index)
        assert not any(
            later > index and abs(other["x"] - tile["x"]) < 100 > abs(other["y"] - tile["y"])
            for later, other in board.items()
        )
        tray[tile["colour"]] = (tray[tile["colour"]] + 1) % 3
        assert tray.total() < 7
    assert not board
    assert not tray.total()
    assert main(arguments) == 0
    assert json.loads(capsys.readouterr().out) == dealt


def test_people_get_the_seed_the_tiles_and_the_order(capsys):
    assert main(["stack", "deal", "--level", "１", "--lang", "zh"]) == 0
    out = capsys.readouterr().out
    assert out.startswith("第 1 关，种子 ")
    assert out.count("红色") == 6
    assert sorted(map(int, out.splitlines()[-1].split())) == list(range(12))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--level 0", "1 to 20"),
        ("--level 21", "1 to 20"),
        ("--level x", "whole number"),
        ("--level 1 --seed -1", "seed"),
        ("", "--level"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(capsys, arguments, cause):
    assert main(["stack", "deal", *arguments.split()]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert cause in err
