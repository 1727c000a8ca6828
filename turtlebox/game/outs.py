"""Outs (听牌): what the next pack could bring, from the state and the public rules alone."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import Colour
from turtlebox.game.events import GameState
from turtlebox.game.grid import Grid, Table
from turtlebox.game.judge import judge
from turtlebox.game.play import Game
from turtlebox.game.rules import Rules

ALIVE = "alive"

_AWARDS = (AwardKind.FAMILY, AwardKind.LINE)


class Out(Struct, frozen=True):
    """`kind` is an award's key, or `ALIVE`. `chance` is that of drawing one of `colours`."""

    kind: str
    colours: tuple[str, ...]
    chance: float


def outs(rules: Rules, wishes: Sequence[str], state: GameState) -> tuple[Out, ...]:
    """Family, line, alive, in that order. There are none while a pack's awards are being paid."""
    if state.awards_pending or not state.packs_left:
        return ()
    found = _award_outs(rules, state.table) if rules.has_table else ()
    return found + _alive(rules, tuple(wishes), state) if state.packs_left == 1 else found


@lru_cache(maxsize=4)
def _alive(rules: Rules, wishes: tuple[str, ...], state: GameState) -> tuple[Out, ...]:
    alive = [colour for colour in rules.colours if _goes_on(Game(rules, wishes, state), colour)]
    return (_out(rules, ALIVE, alive),) if 0 < len(alive) < len(rules.colours) else ()


@lru_cache(maxsize=64)
def _award_outs(rules: Rules, table: Table) -> tuple[Out, ...]:
    now = _judged(rules, Grid(table))
    gains: dict[Colour, Counter[AwardKind]] = {}
    for colour in rules.table_colours:
        grid = Grid(table)
        grid.dispatch(colour.id)
        gains[colour] = _judged(rules, grid) - now
    return tuple(
        _out(rules, kind.value, colours)
        for kind in _AWARDS
        if (colours := [colour for colour, gained in gains.items() if gained[kind]])
    )


def _judged(rules: Rules, grid: Grid) -> Counter[AwardKind]:
    return Counter(match.kind for match in judge(grid, rules))


def _goes_on(game: Game, colour: Colour) -> bool:
    game.open(colour.id)
    return not game.state.finished


def _out(rules: Rules, kind: str, colours: Sequence[Colour]) -> Out:
    weight = sum(colour.weight for colour in colours)
    return Out(kind, tuple(colour.id for colour in colours), weight / rules.total_weight)
