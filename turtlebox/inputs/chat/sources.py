"""The four sources' protocols. They do no I/O, and skip every frame that they do not know."""

import random
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, ClassVar
from urllib.parse import urlsplit

import msgspec

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.inputs.chat.reader import ChatMessage
from turtlebox.inputs.chat.settings import SourceName

_MAX_IRC_LINE = 16 * 1024
# In a room whose streamer hides the viewers, Douyin gives them all this id.
_ANONYMOUS_ID = "111111"
_UNKNOWN_ROOM = "未知"  # What DouyinBarrageGrab calls a room whose number it has not seen.


class State(Enum):
    OFF = auto()
    BAD_SETTINGS = auto()
    CONNECTING = auto()
    CONNECTED = auto()
    ROOM_OFFLINE = auto()
    ROOM_UNKNOWN = auto()
    ANONYMOUS_ROOM = auto()
    OTHER_ROOM = auto()
    NO_VIEWER_IDS = auto()
    UNREACHABLE = auto()
    WRONG_PROGRAM = auto()
    OTHER_BARRAGE_GRAB = auto()
    DROPPED = auto()
    TOO_MANY_CONNECTIONS = auto()
    WRONG_CODE = auto()
    ROOM_NOT_FOUND = auto()
    ROOM_CHECK_FAILED = auto()
    NEEDS_KEY = auto()

    @property
    def is_trouble(self) -> bool:
        return self not in (State.OFF, State.CONNECTING, State.CONNECTED, State.ROOM_OFFLINE)


# What a frame can hold: a message, a new state, or text that must be sent back.
Received = ChatMessage | State | str


class Source:
    """Raises BadInputError if the room or the address cannot be right."""

    program: ClassVar[str]
    default_url: ClassVar[str]
    keep_alive: ClassVar[str] = ""  # Sent every so often.
    state_on_opening: ClassVar[State] = State.CONNECTED
    refusals: ClassVar[dict[int, State]] = {}  # What the HTTP status of a refused link means.
    other_room = ""  # The room whose messages arrive in place of those of `room`.

    def __init__(self, room: str, url: str = "") -> None:
        self.room = self._read_room(room.strip())
        self.url = self._read_url(url.strip() or self.default_url)

    def greeting(self) -> list[str]:
        """The frames to send first."""
        return []

    def read(self, frame: str) -> Iterator[Received]:
        raise NotImplementedError

    def _read_room(self, room: str) -> str:
        """Also takes the room's web address."""
        address = unicodedata.normalize("NFKC", room).partition("?")[0]
        room = address.rstrip("/").rpartition("/")[2].lstrip("#@")
        if not re.fullmatch(rf"[A-Za-z0-9_.-]+|{_UNKNOWN_ROOM}", room):
            raise BadInputError(tr("Enter the room as it stands at the end of its web address."))
        return room

    def _read_url(self, url: str) -> str:
        try:
            parts = urlsplit(url)
            if parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0:
                return url
        except ValueError:
            pass
        raise BadInputError(tr("The address must look like {example}.", example=self.default_url))


class Blivechat(Source):
    program = "blivechat"
    default_url = "ws://127.0.0.1:12450/api/chat"

    def greeting(self) -> list[str]:
        join = {"cmd": 1, "data": {"roomKey": {"type": 2, "value": self.room}}}
        return [msgspec.json.encode(join).decode()]

    def read(self, frame: str) -> Iterator[Received]:
        match _json(frame):
            case {"cmd": 0}:
                yield '{"cmd":0,"data":{}}'
            case {"cmd": 2, "data": list(data)} if len(data) > 16:
                name, text, lottery, id, sticker, viewer = (
                    data[at] for at in (2, 4, 6, 11, 13, 16)
                )
                if isinstance(text, str) and not (lottery or sticker):
                    yield from _message("bilibili", viewer, name, _without_addressee(text), id)
            case {"cmd": 2}:  # Before 1.9.
                yield State.NO_VIEWER_IDS
            case {"cmd": 8, "data": {"type": 1}}:
                yield State.WRONG_CODE
            case {"cmd": 8, "data": {"type": 3}}:
                yield State.TOO_MANY_CONNECTIONS
            case {"cmd": 8, "data": {"type": 2}}:
                yield State.DROPPED
            case dict(other) if "cmd" not in other:
                yield State.WRONG_PROGRAM

    def _read_room(self, room: str) -> str:
        if not room:
            raise BadInputError(tr("Enter your 身份码."))
        return room


class DouyinLive(Source):
    program = "douyinLive"
    default_url = "ws://127.0.0.1:1088/ws/ROOM"
    keep_alive = "ping"
    refusals: ClassVar = {400: State.ROOM_NOT_FOUND, 401: State.NEEDS_KEY}
    _STATUSES: ClassVar = {
        "ROOM_ONLINE": State.CONNECTED,
        "ROOM_OFFLINE": State.ROOM_OFFLINE,
        "ROOM_ENDED": State.ROOM_OFFLINE,
        "ACCOUNT_OFFLINE_NO_ROOM": State.ROOM_OFFLINE,
        "ROOM_STATUS_UNKNOWN": State.ROOM_UNKNOWN,
        "ROOM_NOT_FOUND": State.ROOM_NOT_FOUND,
        "ROOM_CHECK_FAILED": State.ROOM_CHECK_FAILED,
    }

    def __init__(self, room: str, url: str = "") -> None:
        super().__init__(room or url.partition("/ws/")[2], url)  # The address may name the room.

    def read(self, frame: str) -> Iterator[Received]:
        match data := _json(frame):
            case {"event": "live_status", "code": str(code)}:
                yield self._STATUSES.get(code, State.ROOM_UNKNOWN)
            case {"method": "WebcastChatMessage", "content": text, "user": dict(user)}:
                common = data.get("common")
                id = common.get("msgId") if isinstance(common, dict) else None
                yield from _douyin_message(user.get("id"), user.get("nickname"), text, id)
            case {"Type": _} | {"cmd": _}:
                yield State.WRONG_PROGRAM

    def _read_url(self, url: str) -> str:
        parts = urlsplit(super()._read_url(url))
        if parts.path.strip("/") in ("", "ws", "ws/ROOM"):
            parts = parts._replace(path=f"/ws/{self.room}")
        return parts.geturl()


class DouyinBarrageGrab(Source):
    program = "DouyinBarrageGrab"
    default_url = "ws://127.0.0.1:8888"

    def read(self, frame: str) -> Iterator[Received]:
        match _json(frame):
            case {"Type": int(), "Data": dict()}:
                yield State.OTHER_BARRAGE_GRAB
            case {"Type": 1 | 9 as kind, "Data": str(inner)} if isinstance(
                data := _json(inner), dict
            ):
                # It reports every room that is open, and under 直播伴侣 by the host's 抖音号.
                if (room := _id(data.get("WebRoomId")) or _UNKNOWN_ROOM) != self.room:
                    if kind == 1:
                        self.other_room = self.other_room or room
                        yield State.OTHER_ROOM
                elif kind == 9:
                    yield State.ROOM_OFFLINE
                elif isinstance(user := data.get("User"), dict):
                    text, id = data.get("Content"), data.get("MsgId")
                    yield from _douyin_message(user.get("Id"), user.get("Nickname"), text, id)
            case dict(other) if "Type" not in other:
                yield State.WRONG_PROGRAM


class Twitch(Source):
    program = "Twitch"
    default_url = "wss://irc-ws.chat.twitch.tv:443"
    state_on_opening = State.CONNECTING  # Twitch answers a misspelt channel with silence.

    def greeting(self) -> list[str]:
        return [
            "CAP REQ :twitch.tv/tags twitch.tv/commands\r\n",
            f"NICK justinfan{random.randrange(10_000, 100_000)}\r\n",
            f"JOIN #{self.room}\r\n",
        ]

    def read(self, frame: str) -> Iterator[Received]:
        for line in frame.split("\r\n"):
            if len(line) <= _MAX_IRC_LINE:
                yield from self._read_line(line)

    def _read_room(self, room: str) -> str:
        return super()._read_room(room).lower()

    def _read_line(self, text: str) -> Iterator[Received]:
        from irctokens.line import tokenise

        try:
            line = tokenise(text)
        except (ValueError, IndexError):
            return
        tags, login = line.tags or {}, (line.source or "").partition("!")[0]
        match line.command, line.params:
            case "PING", [token, *_]:
                yield f"PONG :{token}\r\n"
            case "RECONNECT", _:
                yield State.DROPPED
            case "JOIN" | "ROOMSTATE", _:
                yield State.CONNECTED
            case "PRIVMSG", [channel, text] if channel == f"#{self.room}":
                # A shared chat also carries other channels' messages.
                if tags.get("source-room-id") in (None, "", tags.get("room-id")):
                    viewer, name = tags.get("user-id") or login, tags.get("display-name") or login
                    text = _without_addressee(text)
                    yield from _message("twitch", viewer, name, text, tags.get("id"))


SOURCES: dict[SourceName, type[Source]] = {
    "blivechat": Blivechat,
    "douyinlive": DouyinLive,
    "douyin-barrage-grab": DouyinBarrageGrab,
    "twitch": Twitch,
}


def _json(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return None


def _id(value: object) -> str:
    """An id as text, or "" for none. Relays send ids as strings or numbers, and 0 for none."""
    return str(value) if type(value) in (str, int) and value not in (0, "0") else ""


def _message(
    platform: str, viewer: object, name: object, text: object, id: object
) -> Iterator[Received]:
    if not _id(viewer):
        yield State.NO_VIEWER_IDS
    elif isinstance(name, str) and isinstance(text, str):
        yield ChatMessage.of(platform, _id(viewer), name, text, _id(id))


def _without_addressee(text: str) -> str:
    """A reply starts with whom it answers."""
    return re.sub(r"^@\S+ +", "", text)


def _douyin_message(viewer: object, name: object, text: object, id: object) -> Iterator[Received]:
    if _id(viewer) == _ANONYMOUS_ID:
        yield State.ANONYMOUS_ROOM
    else:
        yield from _message("douyin", viewer, name, text, id)
