"""What is being shown: the order on stage as far as its timeline has come, or a replay."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from turtlebox.common.settings import Section, Settings
from turtlebox.control.change import Change, RowChange
from turtlebox.control.forecast import Forecast
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import OrderView, Scene, Transition
from turtlebox.control.scene_builder import SceneBuilder
from turtlebox.control.settings import Preferences
from turtlebox.control.timeline import Timeline, transitions_of
from turtlebox.game.events import Event, GameState
from turtlebox.game.order import Order
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.shown import ShownLedger

_REPLAY_END_SECONDS = 4.0  # How long a replay's result stays on stage.
_REPLAY_BATCH = 300  # A long order is replayed this many transitions at a time.
_NOT_JUMPED = (Moment.FINISH, Moment.UNDO, Moment.TOP_UP)
_START_UP_MS = 600  # Loading NumPy would hold up the first window.


class _Track(NamedTuple):
    order: Order
    timeline: Timeline

    @property
    def counted(self) -> GameState:
        """What the stage's counters say. The finish changes none, so it counts at once."""
        return self.timeline.state if self.timeline.state.finished else self.timeline.counted


class Playback(QObject):
    """Stage, sound, console and HTTP read this, so that none shows a turtle before the others."""

    changed = Signal(Change)  # Listeners connect to the controller's.
    cued = Signal(object, object)  # A Cue began, with the OrderView as of its end.
    skipped = Signal(object, object)  # A list of Transitions was passed over, with its OrderView.

    def __init__(
        self, ledger: ShownLedger, queue: Queue, settings: Settings, clock: Callable[[], float]
    ) -> None:
        super().__init__()
        self.ledger = ledger
        self.change = Change()  # Gathered until `refresh` announces it.
        self._settings = settings
        self._clock = clock
        self.forecast = Forecast(wait_ms=_START_UP_MS)
        self.scenes = SceneBuilder(ledger, queue, settings, self.forecast, clock)
        self._live: _Track | None = None
        self._replay: _Track | None = None
        self._to_replay: Iterator[Transition] = iter(())
        self._scene: Scene | None = None
        self.forecast.changed.connect(self._announce)
        self.scenes.changed.connect(self._announce)
        settings.changed.connect(self._settings_changed)

    # Reading

    @property
    def scene(self) -> Scene:
        if self._scene is None:
            track = self._replay or self._live
            cues = track.timeline.cues if track else ()
            scene = self.scenes.scene(self._view(self._live), self._view(self._replay), cues)
            self._scene = replace(scene, settled=not (self._live and self._live.timeline.behind))
        return self._scene

    @property
    def shown_order(self) -> OrderView | None:
        """The live order as the stage's counters show it, and never a replayed one."""
        live = self._live
        return self.scenes.order(live.order, live.counted) if live else None

    @property
    def next_up(self) -> int | None:
        """The number of the order that plays next."""
        return self.scenes.first[0].number if self.scenes.first else None

    @property
    def replaying(self) -> bool:
        return self._replay is not None

    @property
    def idle_at(self) -> float:
        """When the last animation that has begun for the order on stage ends."""
        return self._live.timeline.free_at if self._live else float("-inf")

    def view_of(self, number: int) -> OrderView:
        """Any order, as far as it has been shown. Raises BadInputError if there is none."""
        if (shown := self.shown_order) and shown.number == number:
            return shown
        order = self.ledger.order(number)
        return self.scenes.order(order, order.state)

    # Commands

    def start_replay(self, order: Order) -> None:
        self._catch_up()
        timeline = Timeline(order.new_game().state)
        self._to_replay = transitions_of(order.events(), timeline.state)
        self._queue_entrance(timeline, *islice(self._to_replay, _REPLAY_BATCH))
        self._replay = _Track(order, timeline)
        self.refresh()

    def stop_replay(self) -> None:
        self.drop_replay()
        self.refresh()

    def jump_to_end(self) -> None:
        """End any replay, and show all that is committed without animation."""
        self.drop_replay()
        self._catch_up()
        self.refresh()

    # Steps after a commit. Listeners hear of them at `refresh`.

    def set_order(self, order: Order | None) -> None:
        if self._live:
            self.change.left_stage = self._live.order.number
        self.change.queue = True
        self._catch_up()
        self._update_row()
        self._live = _Track(order, Timeline(order.state)) if order else None
        self._update_row()
        self._scene = None

    def show_entrance(self) -> None:
        if self._live:
            self._queue_entrance(self._live.timeline)

    def present(
        self,
        order: Order,
        events: Sequence[Event],
        *,
        jump: bool = False,
        fanned: bool = False,
    ) -> None:
        """Take the order on stage's new state. `jump` passes over its packs and awards."""
        assert self._live
        transitions = list(transitions_of(events, self._live.order.state))
        timeline = self._live.timeline
        self._live = _Track(order, timeline)
        self._scene = None
        if jump:
            passed = transitions
            transitions = [passed.pop()] if passed and passed[-1].moment in _NOT_JUMPED else []
            timeline.push(passed, self._clock())
            self._catch_up(transitions[0].before if transitions else None)
        timeline.push(transitions, self._clock(), fanned=fanned)
        self._update_row()

    def note_commits(self, rows: Sequence[tuple[OrderRow | None, OrderRow]]) -> None:
        """The row of the order on stage is left to the timeline."""
        for was, row in rows:
            self.change.committed.append(row.number)
            if not (self._live and self._live.order.number == row.number):
                self.change.rows.append(RowChange(was, row))
                self.change.queue |= row.is_open or bool(was and was.is_open)

    def drop_replay(self) -> None:
        self._replay = None

    def refresh(self) -> None:
        """Begin the animations that are due, and tell the listeners."""
        self._advance()
        self._announce()

    # Time

    def tick(self) -> None:
        if self._advance():
            self._announce()

    def due(self) -> float | None:
        """When `tick` next has something to do."""
        track = self._replay or self._live
        if track and (due := track.timeline.due) is not None:
            return due
        return self._replay.timeline.free_at + _REPLAY_END_SECONDS if self._replay else None

    def _advance(self) -> bool:
        """Move the timeline up to the clock. Returns whether anything changed."""
        track, now = self._replay or self._live, self._clock()
        if track is None:
            return False
        counted = track.timeline.counted
        begun = track.timeline.advance(now, self._settings.get(Preferences).speed, track.order)
        if self._replay and not track.timeline.behind:
            track.timeline.push(islice(self._to_replay, _REPLAY_BATCH), now, fanned=True)
        for cue in begun:
            self._scene = None
            self.cued.emit(cue, self.scenes.order(track.order, cue.transition.after))
        if self._replay and now >= track.timeline.free_at + _REPLAY_END_SECONDS:
            self._replay = None
            return True
        return bool(begun) or track.timeline.counted is not counted

    def _catch_up(self, state: GameState | None = None) -> None:
        if not self._live:
            return
        self._scene = None
        if passed := self._live.timeline.jump_to(state or self._live.order.state, self._clock()):
            self.skipped.emit(passed, self.shown_order)

    def _queue_entrance(self, timeline: Timeline, *then: Transition) -> None:
        entrance = Transition(Moment.ENTER, timeline.state, timeline.state)
        timeline.push([entrance, *then], self._clock(), fanned=True)

    def _view(self, track: _Track | None) -> OrderView | None:
        return self.scenes.order(track.order, track.timeline.state) if track else None

    def _update_row(self) -> None:
        was, live = self.ledger.on_stage_row, self._live
        row = OrderRow.of(live.order, live.counted) if live else None
        if row != was:
            self.ledger.show(row)
            if was and row and was.number == row.number:
                self.change.rows.append(RowChange(was, row))

    def _settings_changed(self, section: Section) -> None:
        self.change.settings = section
        self._announce()

    def _announce(self) -> None:
        self._update_row()
        change, self.change = self.change, Change()
        self.scenes.follow(change)
        self._scene = None
        self.changed.emit(change)
