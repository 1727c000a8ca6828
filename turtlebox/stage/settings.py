"""The settings that decide how the stage looks."""

import re
from math import ceil
from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Meta
from PySide6.QtCore import QRectF

from turtlebox.common.settings import Section
from turtlebox.common.text import MAX_TEXT, tr_count

Orientation = Literal["portrait", "landscape"]
FrameRate = Literal[20, 30, 60]

DESIGN_SIZES: dict[Orientation, tuple[int, int]] = {
    "portrait": (1080, 1920),
    "landscape": (1920, 1080),
}

FRAME_RATES = get_args(FrameRate)
MAX_MARGIN_TOP, MAX_MARGIN_BOTTOM = 20, 35
MAX_GOODS_NAME, MAX_MEASURE_WORD, MAX_JOIN_TEXT = 24, 4, 120

_Path = Annotated[str, Meta(pattern=r"^[^\x00]*$")]


class StageSettings(Section, frozen=True):
    """`key_colour` replaces all scenery; without one, the `background` picture does.

    `background` and `skin` are paths. An empty `title`, `goods_name` or `measure_word` means the
    game's own. Margins are percentages of a portrait stage that the platform covers.
    """

    key: ClassVar[str] = "look"

    layout: Orientation = "portrait"
    theme: str = "pond"
    key_colour: Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")] | None = None
    background: _Path | None = None
    title: Annotated[str, Meta(max_length=MAX_TEXT)] = ""
    skin: _Path | None = None
    colour_names: bool = False
    reduced_motion: bool = False
    idle_motion: bool = True
    margin_top: Annotated[int, Meta(ge=0, le=MAX_MARGIN_TOP)] = 12
    margin_bottom: Annotated[int, Meta(ge=0, le=MAX_MARGIN_BOTTOM)] = 28
    shade_margins: bool = True
    camera: Literal["auto", "on", "off"] = "auto"
    sideways: bool = False
    frame_rate: FrameRate = 30
    goods_name: Annotated[str, Meta(max_length=MAX_GOODS_NAME)] = ""
    measure_word: Annotated[str, Meta(max_length=MAX_MEASURE_WORD)] = ""
    join_text: Annotated[str, Meta(max_length=MAX_JOIN_TEXT)] = ""
    show_prices: bool = False

    @property
    def size(self) -> tuple[int, int]:
        """The stage's width and height in design units."""
        return DESIGN_SIZES[self.layout]

    @property
    def clear_area(self) -> QRectF:
        """The part that the platform's header and chat leave free, in design units."""
        width, height = self.size
        if self.layout == "landscape":
            return QRectF(0, 0, width, height)
        top, bottom = (ceil(height * each / 100) for each in (self.margin_top, self.margin_bottom))
        return QRectF(0, top, width, height - top - bottom)

    @property
    def turned(self) -> bool:
        """Whether the stage window shows the picture a quarter turn anticlockwise."""
        return self.sideways and self.layout == "portrait"

    @property
    def window_orientation(self) -> Orientation:
        return "landscape" if self.sideways else self.layout

    def own_goods(self, text: str) -> str:
        """One of the app's own texts, with the streamer's words for turtles."""
        if measure := self.measure_word:
            text = re.sub(r"(?:(?<=[\d一两三九几])|(?<=\d )|^)只", lambda _: measure, text)

        def name(found: re.Match[str]) -> str:
            word = self.goods_name.removesuffix("s") if found[0].endswith("e") else self.goods_name
            return word[:1].upper() + word[1:] if found[0].startswith("T") else word

        return re.sub("小?乌龟|[Tt]urtles?", name, text) if self.goods_name else text

    def turtles(self, count: int) -> str:
        return self.own_goods(tr_count("{n} turtle", "{n} turtles", count))

    def shows_camera(self, real_bags: bool) -> bool:
        return real_bags if self.camera == "auto" else self.camera == "on"

    @property
    def animates_idle(self) -> bool:
        """Whether things move while nothing is happening."""
        return self.idle_motion and not self.reduced_motion
