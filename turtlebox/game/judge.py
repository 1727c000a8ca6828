"""Judging a table: a family first, then lines, then pairs, and last a cleared table."""

from collections.abc import Iterator
from typing import NamedTuple

from turtlebox.game.awards import AwardKind
from turtlebox.game.grid import Cells, Grid
from turtlebox.game.rules import Rules


class Match(NamedTuple):
    kind: AwardKind
    cells: Cells
    packs: int


def judge(grid: Grid, rules: Rules) -> Iterator[Match]:
    """Yields each match, having taken its turtles off `grid`."""
    rewards, had_turtles = rules.rewards, not grid.is_empty()
    if family := grid.find_family():
        grid.clear_all()
        yield Match(AwardKind.FAMILY, family, rewards.family)
    for line in _take_lines(grid, rules):
        yield Match(AwardKind.LINE, line, rewards.line)
    while pair := grid.find_pair():
        grid.clear_cells(pair)
        yield Match(AwardKind.PAIR, pair, rewards.pair)
    if had_turtles and grid.is_empty() and (not family or rules.family_pays_clear):
        yield Match(AwardKind.CLEAR, (), rewards.clear)


def _take_lines(grid: Grid, rules: Rules) -> Iterator[Cells]:
    while lines := grid.find_lines():
        if rules.crossing_lines == "first":
            lines = lines[:1]
        for index, line in enumerate(lines):
            # A turtle where lines cross leaves with the last of them.
            grid.clear_cells(set(line).difference(*lines[index + 1 :]))
            yield line
