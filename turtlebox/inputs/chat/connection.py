"""Connects to the source that the settings name, and says in words how that is going."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.inputs.chat.message import ChatMessage
from turtlebox.inputs.chat.settings import ChatSettings, SourceName
from turtlebox.inputs.chat.sources import SOURCES, State

if TYPE_CHECKING:
    from turtlebox.inputs.chat.link import Link


class Connection(QObject):
    """It starts once Qt's event loop runs, so that the window can show an error."""

    changed = Signal()  # `state`.

    def __init__(self, controller: Controller, on_message: Callable[[ChatMessage], None]) -> None:
        super().__init__()
        self.state = State.OFF
        self._controller = controller
        self._on_message = on_message
        self._link: Link | None = None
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
        return self._problem or _state_text(self.state, source)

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
            source = SOURCES[settings.source](str(settings.room), settings.url)
        except BadInputError as error:
            self._problem = str(error)
            self._set_state(State.BAD_SETTINGS)
            return
        from turtlebox.inputs.chat.link import Link

        self._link = Link(source, self._on_message, self._set_state)
        self._set_state(State.CONNECTING)

    def _disconnect(self) -> None:
        if self._link:
            self._link.close()
        self._link = None

    def _set_state(self, state: State) -> None:
        self.state = state
        self.changed.emit()


def _state_text(state: State, source: SourceName) -> str:
    program = SOURCES[source].program
    return {
        State.CONNECTING: tr("Connecting to {program}…", program=program),
        State.CONNECTED: tr("Connected to {program}.", program=program),
        State.ROOM_OFFLINE: tr("The room is offline. Chat starts when it goes live."),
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
