"""What is being shown: the live order up to its cursor, or a replay in front of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from turtlebox.common.settings import Settings
from turtlebox.control.forecast import Forecast
from turtlebox.control.scene import Moment, OrderView, Scene, Transition
from turtlebox.control.settings import Preferences
from turtlebox.control.timeline import Timeline, transitions_of
from turtlebox.control.views import Views, status_shown
from turtlebox.game.events import Event, GameState
from turtlebox.game.order import Mode, Order
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_REPLAY_LINGERS = 4.0
_START_UP_MS = 600  # Loading NumPy would hold up the first window.


class _Track(NamedTuple):
    order: Order
    timeline: Timeline


class Screening(QObject):
    """The part of `Controller` that listeners read. Its commands feed it."""

    changed = Signal()  # `scene`, or anything else that can be read here, may be different.
    cued = Signal(object, object)  # A Cue began, with the OrderView as of that beat.
    skipped = Signal(object, object)  # A list of live Beats was passed over, with its OrderView.

    def __init__(self, ledger: Ledger, settings: Settings, clock: Callable[[], float]) -> None:
        super().__init__()
        self.ledger = ledger
        self.settings = settings
        self.clock = clock
        self._forecast = Forecast(wait_ms=_START_UP_MS)
        self._views = Views(ledger, settings, self._forecast)
        self._live: _Track | None = None
        self._replay: _Track | None = None
        self._scene: Scene | None = None
        self._forecast.changed.connect(self._announce)
        settings.changed.connect(self._announce)

    @property
    def scene(self) -> Scene:
        if self._scene is None:
            track = self._replay or self._live
            cues = track.timeline.cues if track else ()
            scene = self._views.scene(self.live, self._view(self._replay), cues)
            self._scene = replace(scene, settled=not (self._live and self._live.timeline.behind))
        return self._scene

    @property
    def live(self) -> OrderView | None:
        """The order on stage as far as it has been shown, during a replay too."""
        return self._view(self._live)

    @property
    def order(self) -> Order | None:
        """The order on stage as it is committed. It may be ahead of what can be shown."""
        return self._live.order if self._live else None

    @property
    def next_up(self) -> int | None:
        """The number of the first order in the queue that is not held."""
        return self._views.next_up

    @property
    def real_bags(self) -> bool:
        """Whether the next pack is a real bag: as the order began, else as the operator has set."""
        mode = self.order.mode if self.order else None
        return mode is Mode.MANUAL if mode else self.settings.get(Preferences).real_bags

    @property
    def replaying(self) -> bool:
        return self._replay is not None

    def view_of(self, number: int) -> OrderView:
        """Any order, as far as it has been shown. Raises BadInputError if there is none."""
        if (live := self.live) and live.number == number:
            return live
        order = self.ledger.order(number)
        return self._views.order(order, order.state)

    def as_shown(self, row: OrderRow) -> OrderRow:
        """A ledger row without the turtles whose bags have not opened on stage yet."""
        if (
            not self._live
            or self._live.order.number != row.number
            or not self._live.timeline.behind
        ):
            return row
        shown = self._live.timeline.state
        return replace(
            row,
            status=status_shown(self._live.order, shown),
            opened=shown.opened,
            bonus=shown.bonus,
            turtles=dict(shown.turtles),
            awards=dict(shown.awards),
        )

    def _view(self, track: _Track | None) -> OrderView | None:
        return self._views.order(track.order, track.timeline.state) if track else None

    def _announce(self) -> None:
        self._scene = None
        self.changed.emit()

    def _settle(self) -> None:
        """After a command: begin its first beat, and tell the listeners."""
        self._advance()
        self._announce()

    def _bring_on(self, order: Order | None, *, entrance: bool) -> None:
        self._catch_up()
        self._live = _Track(order, Timeline(order.state)) if order else None
        if self._live and entrance:
            self._enter(self._live.timeline)

    def _present(
        self, order: Order, events: Sequence[Event], *, from_transition: int | None
    ) -> None:
        """Take the order on stage's new state. `from_transition` cuts straight to that beat."""
        assert self._live
        transitions = list(transitions_of(events, self._live.order.state))
        timeline = self._live.timeline
        self._live = _Track(order, timeline)
        if from_transition is not None:
            passed, transitions = transitions[:from_transition], transitions[from_transition:]
            timeline.push(passed, self.clock())
            self._catch_up(transitions[0].before if transitions else None)
        timeline.push(transitions, self.clock())

    def _catch_up(self, state: GameState | None = None) -> None:
        if not self._live:
            return
        self._scene = None
        if passed := self._live.timeline.cut(state or self._live.order.state, self.clock()):
            self.skipped.emit(passed, self.live)

    def _start_replay(self, order: Order) -> None:
        self._catch_up()
        timeline = Timeline(GameState(order.first_packs))
        self._enter(timeline, *transitions_of(order.replay(), timeline.state))
        self._replay = _Track(order, timeline)

    def _enter(self, timeline: Timeline, *then: Transition) -> None:
        timeline.push(
            [Transition(Moment.ENTER, timeline.state, timeline.state), *then], self.clock()
        )

    def _advance(self) -> bool:
        """Move the cursor up to the clock. Returns whether anything changed."""
        track, now = self._replay or self._live, self.clock()
        if track is None:
            return False
        begun = track.timeline.advance(now, self.settings.get(Preferences).speed)
        for cue in begun:
            self._scene = None
            self.cued.emit(cue, self._views.order(track.order, cue.transition.after))
        if self._replay and now >= track.timeline.free_at + _REPLAY_LINGERS:
            self._replay = None
            return True
        return bool(begun)

    def _due(self) -> float | None:
        """When `_advance` next has something to do."""
        track = self._replay or self._live
        if track and track.timeline.behind:
            return track.timeline.free_at
        return self._replay.timeline.free_at + _REPLAY_LINGERS if self._replay else None

    def _free_at(self) -> float:
        """When the live order's last beat ends, once the cursor is not behind."""
        return self._live.timeline.free_at if self._live else float("-inf")
