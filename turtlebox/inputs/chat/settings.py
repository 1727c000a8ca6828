"""The chat settings."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from turtlebox.common.settings import Section

SourceName = Literal["blivechat", "douyinlive", "douyin-barrage-grab", "twitch"]

MAX_FREE_PACKS = 100
MAX_FREE_QUEUE = 200
MAX_COOLDOWN_MINUTES = 1440


class Words(Struct, frozen=True):
    """Each command's words, with commas between them. A command without words is off."""

    wish: str = "许愿, wish"
    number: str = "数字, number"
    claim: str = "我是, claim"
    me: str = "查询, me"
    join: str = "排队, join"
    leave: str = "取消排队, leave"
    over: str = "多, over"
    under: str = "少, under"


class Viewer(Struct, frozen=True):
    """`id` is the platform's, after the platform's name and a colon. Anyone can take any `name`."""

    id: str
    name: str


class ChatSettings(Section, frozen=True):
    """`url` "" is the source's default. `room` may be a 身份码: never log it or show it.

    `last_source` is the source that `url` and `room` belong to while chat is off.
    """

    key: ClassVar[str] = "chat"

    source: Literal["off"] | SourceName = "off"
    last_source: SourceName = "blivechat"
    url: str = ""
    room: str | int = ""
    free_packs: Annotated[int, Meta(ge=0, le=MAX_FREE_PACKS)] = 0
    free_queue_limit: Annotated[int, Meta(ge=1, le=MAX_FREE_QUEUE)] = 20
    cooldown_minutes: Annotated[int, Meta(ge=0, le=MAX_COOLDOWN_MINUTES)] = 10
    blocked: tuple[Viewer, ...] = ()
    words: Words = Words()

    @property
    def chosen_source(self) -> SourceName:
        return self.last_source if self.source == "off" else self.source

    def blocks(self, viewer: Viewer) -> bool:
        return any(each.id == viewer.id for each in self.blocked)
