"""How much of the committed game has been shown. A clock moves it, never painting."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import assert_never

from turtlebox.control.presentation import Moment, presentation_of
from turtlebox.control.scene import Cue, Transition
from turtlebox.game.events import Award, Event, Finished, GameState, Opened, ToppedUp, Undone

SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0)

_LINGER_SECONDS = 4.0
_MAX_CUES = 64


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
        before = after


class Timeline:
    """Plays transitions one after another, faster the further it has fallen behind."""

    def __init__(self, state: GameState) -> None:
        self.state = state  # Where the current transition leads.
        self.counted = state  # What the counters on stage say.
        self._cues: deque[Cue] = deque(maxlen=_MAX_CUES)
        self._pending: deque[tuple[Transition, float]] = deque()
        self._steps: deque[int] = deque()  # The number of pending transitions of each command.
        self.free_at = float("-inf")  # When the current transition ends.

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

    def push(self, transitions: Iterable[Transition], now: float) -> None:
        """Queue the transitions of one command."""
        if added := [(transition, now) for transition in transitions]:
            self._pending += added
            self._steps.append(len(added))

    def cut(self, state: GameState, now: float) -> list[Transition]:
        """Jump to `state`, and return the transitions that were passed over."""
        passed = [transition for transition, _ in self._pending]
        self.state = self.counted = state
        self.free_at = now
        self._cues.clear()
        self._pending.clear()
        self._steps.clear()
        return passed

    def advance(self, now: float, speed: float) -> list[Cue]:
        """Begin every transition that is due, and return their cues."""
        begun = []
        while self._pending and self.free_at <= now:
            transition, pushed = self._pending.popleft()
            shown = presentation_of(transition.moment)
            # Each command that waits behind this one hurries it, so fast clicks never pile up.
            hurry = 1 + (len(self._steps) - 1) ** 1.5
            start = max(self.free_at, pushed)
            seconds = max(shown.seconds / speed, shown.min_seconds) / hurry
            cue = Cue(transition, shown, start, start + seconds)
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
