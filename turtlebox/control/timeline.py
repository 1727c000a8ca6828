"""How much of the committed game has been shown. A clock moves it, never painting."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import assert_never

from turtlebox.control.scene import Cue, Moment, Transition
from turtlebox.game.events import Award, Event, Finished, GameState, Opened, ToppedUp, Undone

SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0)

# Seconds at normal speed, and the least that still reads at high speed.
_SECONDS = {
    Moment.ENTER: (0.6, 0.15),
    Moment.TEAR: (0.4, 0.0),
    Moment.LAND: (0.5, 0.0),
    Moment.LUCKY: (0.8, 0.2),
    Moment.HIDDEN: (1.5, 0.45),
    Moment.PAIR: (0.9, 0.2),
    Moment.LINE: (1.6, 0.45),
    Moment.FAMILY: (2.6, 0.7),
    Moment.CLEAR: (1.5, 0.45),
    Moment.TOP_UP: (0.8, 0.2),
    Moment.UNDO: (0.3, 0.0),
    Moment.FINISH: (1.3, 0.4),
}
_LINGER_SECONDS = 4.0
_MAX_CUES = 64


def transitions_of(events: Iterable[Event], before: GameState) -> Iterator[Transition]:
    """The beats that show `events`, starting from `before`."""
    for event in events:
        after = event.state
        match event:
            case Opened():
                cells = () if event.cell is None else (event.cell,)
                yield Transition(Moment.TEAR, before, before)
                yield Transition(Moment.LAND, before, after, cells, (event.colour,))
            case Award():
                moment = Moment(event.kind.value)
                yield Transition(moment, before, after, event.cells, event.colours, event.packs)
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
    """Plays beats one after another, faster the further it has fallen behind."""

    def __init__(self, state: GameState) -> None:
        self.state = state
        self._cues: deque[Cue] = deque(maxlen=_MAX_CUES)
        self._pending: deque[tuple[Transition, float]] = deque()
        self._steps: deque[int] = deque()  # The number of pending beats of each command.
        self.free_at = float("-inf")  # When the current beat ends.

    @property
    def cues(self) -> tuple[Cue, ...]:
        return tuple(self._cues)

    @property
    def behind(self) -> bool:
        """Whether something committed is still to be shown."""
        return bool(self._pending)

    def push(self, transitions: Iterable[Transition], now: float) -> None:
        """Queue the beats of one command."""
        if added := [(transition, now) for transition in transitions]:
            self._pending += added
            self._steps.append(len(added))

    def cut(self, state: GameState, now: float) -> list[Transition]:
        """Jump to `state`, and return the beats that were passed over."""
        passed = [transition for transition, _ in self._pending]
        self.state, self.free_at = state, now
        self._cues.clear()
        self._pending.clear()
        self._steps.clear()
        return passed

    def advance(self, now: float, speed: float) -> list[Cue]:
        """Begin every beat that is due, and return their cues."""
        begun = []
        while self._pending and self.free_at <= now:
            transition, pushed = self._pending.popleft()
            normal, least = _SECONDS[transition.moment]
            # Each command that waits behind this one hurries it, so fast clicks never pile up.
            hurry = 1 + (len(self._steps) - 1) ** 1.5
            start = max(self.free_at, pushed)
            cue = Cue(transition, start, start + max(normal / speed, least) / hurry)
            self._steps[0] -= 1
            if not self._steps[0]:
                self._steps.popleft()
            self._cues.append(cue)
            self.state, self.free_at = transition.after, cue.end
            begun.append(cue)
        while begun and len(self._cues) > 1 and self._cues[0].end < now - _LINGER_SECONDS:
            self._cues.popleft()
        return begun
