"""How much of the committed game has been shown. A clock moves it, never painting."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol, assert_never

from msgspec.structs import replace

from turtlebox.control import presentation
from turtlebox.control.presentation import LOOSE_FAN, Moment, Opening, Presentation, presentation_of
from turtlebox.control.scene import Cue, Transition
from turtlebox.game.events import Award, Event, Finished, GameState, Opened, ToppedUp, Undone
from turtlebox.game.order import Mode
from turtlebox.game.outs import ALIVE, outs
from turtlebox.game.rules import Rules

SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0)
FAN_WAITS_SECONDS = 0.3  # Fanned packs go back to the pile after a longer pause.

_LINGER_SECONDS = 4.0
_MAX_CUES = 64
_SEAL_HOLD = 0.7  # Fill and Auto leave this much more of an entrance, to read the seal.
_REAL_BAG_DELAY = 0.15  # The longest that a real turtle waits for the animations before it.


class TimedOrder(Protocol):
    """All that the timeline may know of an order, so that no timing can depend on a bag."""

    @property
    def rules(self) -> Rules: ...
    @property
    def wishes(self) -> tuple[str, ...]: ...
    @property
    def mode(self) -> Mode | None: ...


class _Pending(NamedTuple):
    transition: Transition
    pushed: float
    fanned: bool


def transitions_of(events: Iterable[Event], before: GameState) -> Iterator[Transition]:
    """The transitions that show `events`, starting from `before`."""
    for event in events:
        after = event.state
        match event:
            case Opened():
                cells = () if event.cell is None else (event.cell,)
                yield Transition(Moment.TEAR, before, before)
                yield Transition(Moment.LAND, before, after, cells, (event.colour,))
            case Award():
                yield Transition(event.kind, before, after, event.cells, event.colours, event.packs)
            case ToppedUp():
                yield Transition(Moment.TOP_UP, before, after, packs=event.packs)
            case Undone():
                yield Transition(Moment.UNDO, before, after, colours=(event.colour,))
            case Finished():
                yield Transition(Moment.FINISH, before, after)
            case _:
                assert_never(event)
        if isinstance(event, Opened | Award):
            for prize, count in after.prizes.items():
                if count > before.prizes.get(prize, 0):
                    yield Transition(Moment.PRIZE, after, after, prize=prize)
        before = after


class Timeline:
    """Plays transitions one after another, faster the further it has fallen behind."""

    def __init__(self, state: GameState) -> None:
        self.state = state  # Where the current transition leads.
        self.counted = state  # What the counters on stage say.
        self._cues: deque[Cue] = deque(maxlen=_MAX_CUES)
        self._pending: deque[_Pending] = deque()
        self._steps: deque[int] = deque()  # The number of pending transitions of each command.
        self.free_at = float("-inf")  # When the current transition ends.
        self._opening = presentation.BY_HAND
        self._fanned = False
        self._pushed_during_cue = False

    @property
    def cues(self) -> tuple[Cue, ...]:
        return tuple(self._cues)

    @property
    def behind(self) -> bool:
        """Whether something committed is still to be shown."""
        return bool(self._pending)

    @property
    def due(self) -> float | None:
        """When `advance` next has something to do."""
        if self._cues and self.counted != self.state:
            return self._cues[-1].counted_at
        return self.free_at if self._pending else None

    def push(self, transitions: Iterable[Transition], now: float, *, fanned: bool = False) -> None:
        """Queue the transitions of one command. `fanned` packs open in a ripple."""
        if added := [_Pending(transition, now, fanned) for transition in transitions]:
            self._pushed_during_cue = now < self.free_at
            last = self._cues[-1] if self._cues else None
            if fanned and last and last.transition.moment is Moment.ENTER:
                self.free_at = last.end + _SEAL_HOLD * (last.end - last.start)
            self._pending += added
            self._steps.append(len(added))

    def jump_to(self, state: GameState, now: float) -> list[Transition]:
        """Jump to `state`, and return the transitions that were passed over."""
        passed = [pending.transition for pending in self._pending]
        self.state = self.counted = state
        self.free_at = now
        self._fanned = self._pushed_during_cue = False
        self._cues.clear()
        self._pending.clear()
        self._steps.clear()
        return passed

    def advance(self, now: float, speed: float, terms: TimedOrder) -> list[Cue]:
        """Begin every transition that is due, and return their cues."""
        begun = []
        deadline = float("inf")  # For all but the latest command.
        if terms.mode is Mode.MANUAL and self._pending:
            deadline = self._pending[-1].pushed + _REAL_BAG_DELAY
            if self._pushed_during_cue and self.free_at > deadline:
                self._cues[-1], self.free_at = replace(self._cues[-1], end=deadline), deadline
        self._pushed_during_cue = False
        while self._pending and self.free_at <= now:
            pending = self._pending.popleft()
            transition, start = pending.transition, max(self.free_at, pending.pushed)
            shown = self._presentation(pending, terms)
            # Each command that waits behind this one hurries it, so fast clicks never pile up.
            hurry = 1 + (len(self._steps) - 1) ** 1.5
            end = start + max(shown.seconds / speed, shown.min_seconds) / hurry
            if len(self._steps) > 1:
                end = max(start, min(end, deadline))
            cue = Cue(transition, shown, start, end, self._fanned)
            self._steps[0] -= 1
            if not self._steps[0]:
                self._steps.popleft()
            self._cues.append(cue)
            self.state, self.free_at = transition.after, cue.end
            self.counted = transition.before
            begun.append(cue)
        if self._cues and self._cues[-1].counted_at <= now:
            self.counted = self.state
        while begun and len(self._cues) > 1 and self._cues[0].end < now - _LINGER_SECONDS:
            self._cues.popleft()
        return begun

    def _presentation(self, pending: _Pending, terms: TimedOrder) -> Presentation:
        """Also notes how the current pack opens, and whether the next ones lie fanned out."""
        moment, after = pending.transition.moment, pending.transition.after
        self._fanned &= pending.fanned and pending.pushed < self.free_at + FAN_WAITS_SECONDS
        if moment is Moment.TEAR:
            self._opening = self._choose_opening(pending, terms)
            self._fanned |= self._opening is presentation.FAN
            return self._opening.tear
        if moment is Moment.LAND:
            room = None in after.table if terms.rules.has_table else after.opened % LOOSE_FAN
            self._fanned &= bool(room and after.packs_left)
            return self._opening.land
        return presentation_of(moment)

    def _choose_opening(self, pending: _Pending, terms: TimedOrder) -> Opening:
        if terms.mode is Mode.MANUAL:
            return presentation.REAL_BAG
        if at_stake := outs(terms.rules, terms.wishes, pending.transition.before):
            return presentation.LAST_PACK if at_stake[0].kind == ALIVE else presentation.ONE_AWAY
        if self._fanned:
            return presentation.RIPPLE
        return presentation.FAN if pending.fanned else presentation.BY_HAND
