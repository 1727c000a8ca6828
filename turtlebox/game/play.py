"""One game of turtle match: a state machine that takes turtles and gives events."""

from collections import deque
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.text import tr
from turtlebox.game.awards import AwardKind
from turtlebox.game.events import Award, Event, Finished, GameState, Opened, ToppedUp
from turtlebox.game.grid import Cells, Grid
from turtlebox.game.judge import judge
from turtlebox.game.rules import Rules

MAX_PACKS = 9_999


class TopUpAt(Struct, frozen=True):
    """`packs` more were bought when `after` packs had been opened and judged."""

    after: int
    packs: int


def check_packs(packs: int) -> int:
    if not 1 <= packs <= MAX_PACKS:
        raise BadInputError(tr("An order has 1 to {most:,} packs.", most=MAX_PACKS))
    return packs


class Game:
    """Plays on from `state`: on `grid` if one is given, else on a table of its own."""

    def __init__(
        self, rules: Rules, lucky: str | None, state: GameState, grid: Grid | None = None
    ) -> None:
        self.rules = rules
        self.lucky = lucky
        self.state = state
        self._grid = grid or Grid(state.table)

    @classmethod
    def start(cls, rules: Rules, lucky: str | None, packs: int) -> "Game":
        """A new game. Raises BadInputError for a wrong lucky colour or number of packs."""
        return cls(rules, rules.lucky_colour(lucky), GameState(check_packs(packs)))

    def open(self, drawn: str) -> list[Event]:
        """Open a pack that holds a `drawn` turtle.

        Raises NotNowError if no pack is left, and BadInputError for an unknown colour.
        """
        self._require_unfinished()
        colour, was = self.rules.colour(drawn), self.state
        cell = None if colour.hidden else self._grid.dispatch(colour.id)
        table = self._grid.cells
        turtles = {**was.turtles, colour.id: was.turtles.get(colour.id, 0) + 1}
        self.state = landed = replace(was, opened=was.opened + 1, table=table, turtles=turtles)

        events: list[Event] = []
        if cell is None:
            events.append(self._pay(AwardKind.HIDDEN, (), (colour.id,), colour.bonus))
        elif colour.id == self.lucky:
            events.append(
                self._pay(AwardKind.LUCKY, (cell,), (colour.id,), self.rules.rewards.lucky)
            )
        judged = not self._grid.count_empty() or not self.state.packs_left
        if judged:
            for kind, cells, packs in judge(self._grid, self.rules):
                colours = tuple(str(table[cell]) for cell in cells)
                events.append(self._pay(kind, cells, colours, packs))
        if not self.state.packs_left:
            self.state = replace(self.state, finished=True)
            events.append(Finished(self.state))
        return [Opened(colour.id, cell, judged, landed), *events]

    def top_up(self, packs: int) -> ToppedUp:
        """Add bought packs. Raises NotNowError once finished, BadInputError past the limit."""
        self._require_unfinished()
        bought = check_packs(self.state.bought + check_packs(packs))
        self.state = replace(self.state, bought=bought)
        return ToppedUp(packs, self.state)

    def play(self, draws: Iterable[str], top_ups: Iterable[TopUpAt] = ()) -> Iterator[Event]:
        """Open all of `draws`, with each top-up at its place. Raises as `open` and `top_up` do."""
        waiting = deque(top_ups)

        def due() -> Iterator[Event]:
            while waiting and waiting[0].after == self.state.opened:
                yield self.top_up(waiting.popleft().packs)

        yield from due()
        for drawn in draws:
            yield from self.open(drawn)
            yield from due()
        if waiting:
            raise BadInputError(
                tr("A top-up after pack {after} is out of place.", after=waiting[0].after)
            )

    def _pay(self, kind: AwardKind, cells: Cells, colours: tuple[str, ...], packs: int) -> Award:
        was = self.state
        awards = {**was.awards, kind: was.awards.get(kind, 0) + 1}
        self.state = replace(was, bonus=was.bonus + packs, table=self._grid.cells, awards=awards)
        return Award(kind, cells, colours, packs, self.state)

    def _require_unfinished(self) -> None:
        if self.state.finished:
            raise NotNowError(tr("The order is finished: no pack is left."))
