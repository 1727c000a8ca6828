"""Judging a table: each award that the rules have is looked for in turn."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from turtlebox.game.awards import AwardKind, Finder
from turtlebox.game.grid import Cells, Grid
from turtlebox.game.rules import Rules


class Match(NamedTuple):
    kind: AwardKind
    cells: Cells
    packs: int


def judge(grid: Grid, rules: Rules) -> Iterator[Match]:
    """Yields each match, having taken its turtles off `grid`."""
    won: list[AwardKind] = []
    for kind, find, packs in _steps(rules):
        for cells in find(grid, rules, won):
            won.append(kind)
            yield Match(kind, cells, packs)


@lru_cache(maxsize=64)
def _steps(rules: Rules) -> list[tuple[AwardKind, Finder, int]]:
    payouts = sorted(rules.payouts.items(), key=lambda payout: payout[0].definition.step)
    return [(kind, find, packs) for kind, packs in payouts if (find := kind.definition.find)]
