"""Connects to the source that the settings name, and says in words how that is going."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.inputs.chat.reader import ChatMessage
from turtlebox.inputs.chat.settings import ChatSettings, SourceName
from turtlebox.inputs.chat.sources import SOURCES, Source, State

if TYPE_CHECKING:
    from turtlebox.inputs.chat.link import Link

_log = logging.getLogger(__name__)


class Connection(QObject):
    """It starts once Qt's event loop runs, so that the window can show an error."""

    changed = Signal()  # `state`.

    def __init__(self, controller: Controller, on_message: Callable[[ChatMessage], None]) -> None:
        super().__init__()
        self.state = State.OFF
        self._controller = controller
        self._on_message = on_message
        self._link: Link | None = None
        self._source: Source | None = None
        self._target: tuple[str, str, str | int] | None = None
        self._problem = ""
        self._closed = False
        controller.settings.changed.connect(self._apply_settings)
        QTimer.singleShot(0, self, self._apply_settings)

    @property
    def text(self) -> str:
        source = self._settings.source
        if source == "off" or self.state is State.OFF:
            return tr("Chat is off.")
        return self._problem or _state_text(self.state, source, self.other_room)

    @property
    def other_room(self) -> str:
        """The room whose messages are arriving while none of the chosen one's is, or ""."""
        return self._source.other_room if self._source and self.state is State.OTHER_ROOM else ""

    @property
    def _settings(self) -> ChatSettings:
        return self._controller.settings.get(ChatSettings)

    def switch_on(self, source: SourceName, room: str, url: str) -> None:
        """Connect at once, also to the same room. Raises BadInputError or StorageError."""
        SOURCES[source](room, url)
        self._target = None
        self._controller.settings.update(
            ChatSettings, source=source, last_source=source, room=room.strip(), url=url.strip()
        )
        self._apply_settings()

    def take_other_room(self) -> None:
        """Raises as `switch_on` does."""
        self.switch_on(self._settings.chosen_source, self.other_room, self._settings.url)

    def switch_off(self) -> None:
        """Raises StorageError."""
        if (source := self._settings.source) != "off":
            self._controller.settings.update(ChatSettings, source="off", last_source=source)

    def close(self) -> None:
        self._closed = True
        self._disconnect()

    def _apply_settings(self) -> None:
        settings = self._settings
        target = (settings.source, settings.url, settings.room)
        if self._closed or target == self._target:
            return
        self._target, self._problem = target, ""
        self._disconnect()
        if settings.source == "off":
            self._set_state(State.OFF)
            return
        try:
            self._source = SOURCES[settings.source](str(settings.room), settings.url)
        except BadInputError as error:
            self._problem = str(error)
            self._set_state(State.BAD_SETTINGS)
            return
        from turtlebox.inputs.chat.link import Link

        self._link = Link(self._source, self._on_message, self._set_state)
        self._set_state(State.CONNECTING)

    def _disconnect(self) -> None:
        if self._link:
            self._link.close()
        self._link = None

    def _set_state(self, state: State) -> None:
        if state is not self.state:
            _log.info("Chat (%s): %s", self._settings.source, state.name)
        self.state = state
        self.changed.emit()


def _state_text(state: State, source: SourceName, other_room: str) -> str:
    program = SOURCES[source].program
    return {
        State.CONNECTING: tr("Connecting to {program}…", program=program),
        State.CONNECTED: tr("Connected to {program}.", program=program),
        State.ROOM_OFFLINE: tr("The room is offline. Chat starts when it goes live."),
        State.ROOM_UNKNOWN: tr(
            "douyinLive cannot tell whether the room is live, and keeps looking. If this lasts,"
            " give it a fresh cookie."
        ),
        State.ROOM_NOT_FOUND: tr(
            "douyinLive does not know this room. Check its number and the address, and connect."
        ),
        State.ROOM_CHECK_FAILED: tr(
            "Douyin did not let douyinLive see the room. Wait a few minutes or give it a fresh"
            " cookie, and connect."
        ),
        State.NEEDS_KEY: tr(
            "douyinLive asks for an API key. Remove the key from its settings, and connect."
        ),
        State.OTHER_ROOM: tr(
            "Messages are arriving only from the room “{room}”, so none is used.", room=other_room
        ),
        State.NO_VIEWER_IDS: (
            tr("Messages arrive without viewer ids, so none is used. Update blivechat.")
            if source == "blivechat"
            else tr("Messages arrive without viewer ids, so none is used.")
        ),
        State.ANONYMOUS_ROOM: tr(
            "Your room hides who the viewers are, so their messages cannot be used. Change that"
            " in its privacy settings."
        ),
        State.UNREACHABLE: (
            tr("Twitch cannot be reached. Trying again.")
            if source == "twitch"
            else tr("{program} is not running. Start it, and chat connects.", program=program)
        ),
        State.WRONG_PROGRAM: tr(
            "What answers at that address is not {program}. Check the address.", program=program
        ),
        State.OTHER_BARRAGE_GRAB: tr(
            "This is BarrageGrab, another program. Close it and start DouyinBarrageGrab."
        ),
        State.DROPPED: tr("The link dropped. Trying again."),
        State.TOO_MANY_CONNECTIONS: tr(
            "Too many programs use this 身份码. Close one, and chat connects."
        ),
        State.WRONG_CODE: tr("Wrong 身份码. Copy it from Bilibili again, and connect."),
    }[state]
