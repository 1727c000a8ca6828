"""Turns what the stage shows into event messages, on the GUI thread."""

import secrets
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import msgspec
from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.control.controller import Controller
from turtlebox.control.scene import Cue, OrderView, Transition
from turtlebox.game.colours import Colour
from turtlebox.inputs.http.state import Json, event_of, palette_of, state_of
from turtlebox.stage.graphics.themes import theme_of
from turtlebox.stage.settings import StageSettings

# However fast purchases come, they cause no more than one state in this time.
_THROTTLE_MS = 100
_TRANSITIONS_PER_MESSAGE = 200
_THEME_COLOURS = ("panel", "edge", "well", "ink", "soft_ink", "accent", "plate", "outline")


class Message:
    """Server-sent events, written when the first client needs them and shared by all."""

    def __init__(self, write: Callable[[], bytes], *, skipped: bool = False) -> None:
        self._write = write
        self.skipped = skipped

    @cached_property
    def data(self) -> bytes:
        return self._write()


def _frame(name: str, keys: Json | msgspec.Raw) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), msgspec.json.encode(keys))


def _frames(transitions: Sequence[Transition], order: OrderView, flags: Json) -> bytes:
    events = filter(None, (event_of(transition, order) for transition in transitions))
    return b"".join(_frame(name, keys | flags) for name, keys in events)


class Art(NamedTuple):
    """What the overlay's turtles are drawn from. A new `version` outdates cached pictures."""

    palette: dict[str, Colour]
    skin: str | None
    version: str


class Feed(QObject):
    """The server's thread may read `state`, `art` and `stale`, and set `followed`."""

    published = Signal(object, object)  # A list of Messages, and the state's Message after them.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._messages: list[Message] = []
        self._flush_timer = QTimer(self, singleShot=True, interval=0)
        self._throttle = QTimer(self, singleShot=True, interval=_THROTTLE_MS)
        self._flush_timer.timeout.connect(self.flush)
        self._throttle.timeout.connect(self.flush)
        self.art = Art({}, None, "")
        self.state = b""
        self.stale = True
        self.followed = False  # Until a client asks for events, the state is read only on demand.
        self._connections = [
            controller.changed.connect(self._changed),
            controller.playback.cued.connect(self._cued),
            controller.playback.skipped.connect(self._skipped),
        ]

    def close(self) -> None:
        for connection in self._connections:
            QObject.disconnect(connection)
        self._flush_timer.stop()
        self._throttle.stop()

    def test(self) -> None:
        self._add(Message(partial(_frame, "test", {})))

    def read(self) -> bytes:
        """The state at this instant, as JSON."""
        scene, stage = self._controller.playback.scene, self._controller.settings.get(StageSettings)
        palette = palette_of(scene)
        if (palette, stage.skin) != (self.art.palette, self.art.skin):
            self.art = Art(palette, stage.skin, secrets.token_hex(4))
        theme = theme_of(stage)
        overlay = {
            "art": self.art.version,
            "paints": {name: getattr(theme, name) for name in _THEME_COLOURS},
            "reduced_motion": stage.reduced_motion,
            "colour_names": stage.colour_names,
            "margins": {"top": stage.margin_top, "bottom": stage.margin_bottom},
        }
        return msgspec.json.encode(
            state_of(scene, self._controller.auto.mode, stage) | {"overlay": overlay}
        )

    def flush(self) -> None:
        """Publish all that is pending."""
        messages, self._messages = self._messages, []
        was, self.state = self.state, self.read() if self.stale else self.state
        state = Message(partial(_frame, "state", msgspec.Raw(self.state)))
        if self.state != was:
            messages.append(state)
        if messages:
            self.published.emit(messages, state)
            self._throttle.start()
        self.stale = False

    def _changed(self) -> None:
        self.stale = True
        if self.followed and not (self._throttle.isActive() or self._flush_timer.isActive()):
            self._flush_timer.start()

    def _cued(self, cue: Cue, order: OrderView) -> None:
        replay, seconds = self._controller.playback.replaying, round(cue.end - cue.start, 3)
        flags = {"replay": replay, "skipped": False, "seconds": seconds}
        self._add(Message(partial(_frames, [cue.transition], order, flags)))

    def _skipped(self, transitions: list[Transition], order: OrderView) -> None:
        flags = {"replay": False, "skipped": True, "seconds": 0}
        for start in range(0, len(transitions), _TRANSITIONS_PER_MESSAGE):
            part = transitions[start : start + _TRANSITIONS_PER_MESSAGE]
            self._add(Message(partial(_frames, part, order, flags), skipped=True))

    def _add(self, message: Message) -> None:
        self.stale = True
        if self.followed:
            self._messages.append(message)
            if not self._flush_timer.isActive():
                self._flush_timer.start()
