"""One game of turtle match: a state machine that takes turtles and gives events."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.text import tr
from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import Colour
from turtlebox.game.events import Award, Event, Finished, GameState, Opened, ToppedUp
from turtlebox.game.grid import CELLS, EMPTY_TABLE, Cells, Grid
from turtlebox.game.judge import judge
from turtlebox.game.rules import Deal, Rules

MAX_PACKS = 9_999
# Five times the mean of the longest order that can be sold: 9,999 packs at a payback of 0.95.
MAX_DRAWS = 1_000_000

Key = TypeVar("Key")


class TopUpAt(Struct, frozen=True):
    """`packs` more were bought when `after` packs had been opened and judged."""

    after: int
    packs: int


def check_packs(packs: int) -> int:
    if not 1 <= packs <= MAX_PACKS:
        raise BadInputError(tr("An order has 1 to {most:,} packs.", most=MAX_PACKS))
    return packs


class Game:
    """Plays on from `state`: on `grid`, which it loads, or else on a table of its own."""

    def __init__(
        self, rules: Rules, wishes: Sequence[str], state: GameState, grid: Grid | None = None
    ) -> None:
        self.rules = rules
        self.wishes = tuple(wishes)
        self.state = state
        self._grid = grid or Grid()
        self._grid.load(state.table)

    @classmethod
    def start(
        cls, rules: Rules, wishes: Sequence[str], packs: int, start: Sequence[str | None] = ()
    ) -> "Game":
        """A new game, from the `leftover` turtles of another if `start` has any.

        Raises BadInputError for a wrong wish, number of packs or start. The number of wishes is
        checked at the first pack, since a top-up until then can change the deal.
        """
        return cls(rules, rules.wish_ids(wishes), _first_state(rules, check_packs(packs), start))

    def open(self, drawn: str) -> list[Event]:
        """Open a pack that holds a `drawn` turtle.

        Raises NotNowError if no pack is left, and BadInputError for an unknown colour.
        """
        self._require_unfinished()
        colour = self.rules.colour(drawn)
        free = () if self.state.deal else self._fix_deal()
        cell = self._place(colour)
        landed = self.state

        awards = []
        if colour.hidden:
            awards.append(self._win(AwardKind.HIDDEN, colour.bonus, (), (colour.id,)))
        elif self._is_wished(colour.id, cell):
            cells: Cells = () if cell is None else (cell,)
            awards.append(self._win(AwardKind.LUCKY, self.rules.rewards.lucky, cells, (colour.id,)))
        paired = self.state.loose.count(colour.id) > 1
        judged = paired or not self._grid.count_empty() or not self.state.packs_left
        if paired:
            awards.append(self._pair_loose(colour.id))
        elif judged:
            for kind, cells, packs in judge(self._grid, self.rules):
                colours = tuple(str(landed.table[cell]) for cell in cells)
                awards.append(self._win(kind, packs, cells, colours))
        if not self.state.packs_left and (shortfall := self._deal.minimum - landed.opened) > 0:
            awards.append(self._pay(AwardKind.MINIMUM, shortfall))

        events: list[Event] = [*free, Opened(colour.id, cell, judged, landed), *awards]
        self.state = replace(self.state, awards_pending=False)
        events[-1] = replace(events[-1], state=self.state)
        if not self.state.packs_left:
            self.state = replace(self.state, finished=True)
            events.append(Finished(self.state))
        return events

    def top_up(self, packs: int) -> ToppedUp:
        """Add bought packs. Raises NotNowError once finished, BadInputError past the limit."""
        self._require_unfinished()
        bought = check_packs(self.state.bought + check_packs(packs))
        free_due = 0 if self.state.deal else self.rules.deal_for(bought).free_packs
        self.state = replace(self.state, bought=bought, free_due=free_due)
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

    @property
    def _deal(self) -> Deal:
        return self.state.deal or self.rules.deal_for(self.state.bought)

    def _fix_deal(self) -> list[Award]:
        """Returns the award of its free packs, if it has any."""
        self.rules.check_wish_count(self.wishes, self.state.bought)
        self.state = replace(self.state, deal=self._deal, free_due=0)
        return [self._pay(AwardKind.FREE, self._deal.free_packs)] if self._deal.free_packs else []

    def _place(self, colour: Colour) -> int | None:
        """Count a new turtle, and put it where it waits. Returns its cell, if it has one."""
        was, cell = self.state, None
        loose = was.loose
        if not colour.hidden and self.rules.has_table:
            cell = self._grid.dispatch(colour.id)
        elif not colour.hidden:
            loose += (colour.id,)
        opened, prizes = was.opened + 1, was.prizes
        for prize in self.rules.prizes:
            if prize.turtles == opened:
                prizes = _one_more(prizes, prize.name)
        self.state = replace(
            was,
            opened=opened,
            table=self._grid.cells,
            loose=loose,
            turtles=_one_more(was.turtles, colour.id),
            prizes=prizes,
            awards_pending=True,
        )
        return cell

    def _is_wished(self, colour: str, cell: int | None) -> bool:
        if cell is None:
            return colour in self.wishes
        return any(cell in self._grid.find_colour(wish) for wish in self.wishes)

    def _pair_loose(self, colour: str) -> Award:
        loose = tuple(waiting for waiting in self.state.loose if waiting != colour)
        self.state = replace(self.state, loose=loose)
        return self._win(AwardKind.PAIR, self.rules.rewards.pair, (), (colour, colour))

    def _win(self, kind: AwardKind, packs: int, cells: Cells, colours: tuple[str, ...]) -> Award:
        """Pay an award as far as the deal's cap allows."""
        paid = int(min(packs, self.state.room))
        self.state = replace(self.state, won=self.state.won + paid, table=self._grid.cells)
        return replace(self._pay(kind, paid, cells, colours), capped=paid < packs)

    def _pay(
        self, kind: AwardKind, packs: int, cells: Cells = (), colours: tuple[str, ...] = ()
    ) -> Award:
        """Pay in full. Free packs and a shortfall always fit, as `maximum` is at least both."""
        was, prizes = self.state, self.state.prizes
        for prize in self.rules.prizes:
            if prize.award == kind:
                prizes = _one_more(prizes, prize.name)
        awards = _one_more(was.awards, kind)
        self.state = replace(was, bonus=was.bonus + packs, awards=awards, prizes=prizes)
        return Award(kind, cells, colours, packs, self.state)

    def _require_unfinished(self) -> None:
        if self.state.finished:
            raise NotNowError(tr("The order is finished: no pack is left."))


def _first_state(rules: Rules, packs: int, start: Sequence[str | None]) -> GameState:
    cells = [None if name is None else rules.colour(name).id for name in start]
    turtles = tuple(filter(None, cells))
    if any(rules.colour(turtle).hidden for turtle in turtles):
        raise BadInputError(tr("An order cannot start with a hidden turtle."))
    free_due = rules.deal_for(packs).free_packs
    if not rules.has_table:
        if len(set(turtles)) < len(turtles):
            raise BadInputError(tr("Without a table, at most one turtle of a colour can wait."))
        return GameState(packs, free_due=free_due, loose=turtles)
    if len(cells) > CELLS or len(turtles) == CELLS:
        raise BadInputError(tr("An order starts on nine cells, of which at least one is empty."))
    return GameState(packs, free_due=free_due, table=(*cells, *EMPTY_TABLE[len(cells) :]))


def _one_more(counts: Mapping[Key, int], key: Key) -> Mapping[Key, int]:
    return {**counts, key: counts.get(key, 0) + 1}
