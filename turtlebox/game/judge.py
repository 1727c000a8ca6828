"""Judging a table: family, lines, pairs, clear."""

from collections.abc import Iterator
from typing import NamedTuple

from turtlebox.game.events import AwardKind
from turtlebox.game.grid import Cells, Grid
from turtlebox.game.rules import Rules


class Match(NamedTuple):
    kind: AwardKind
    cells: Cells
    packs: int


def judge(grid: Grid, rules: Rules) -> Iterator[Match]:
    """Yields each match, having taken its turtles off `grid`."""
    rewards = rules.rewards
    if family := grid.find_family():
        grid.clear_all()
        yield Match(AwardKind.FAMILY, family, rewards.family)
        if rules.family_pays_clear:
            yield Match(AwardKind.CLEAR, (), rewards.clear)
        return
    if grid.is_empty():
        return
    while lines := grid.find_lines():
        if rules.crossing_lines == "first":
            lines = lines[:1]
        for index, line in enumerate(lines):
            # A turtle where lines cross leaves with the last of them.
            _take(grid, tuple(set(line).difference(*lines[index + 1 :])))
            yield Match(AwardKind.LINE, line, rewards.line)
    while pair := grid.find_pair():
        _take(grid, pair)
        yield Match(AwardKind.PAIR, pair, rewards.pair)
    if grid.is_empty():
        yield Match(AwardKind.CLEAR, (), rewards.clear)


def _take(grid: Grid, cells: Cells) -> None:
    for cell in cells:
        grid.clear_cell(cell)
