"""The settings that decide how the stage looks."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from turtlebox.common.settings import Section
from turtlebox.common.text import MAX_TEXT

Orientation = Literal["portrait", "landscape"]

DESIGN_SIZES: dict[Orientation, tuple[int, int]] = {
    "portrait": (1080, 1920),
    "landscape": (1920, 1080),
}

_Path = Annotated[str, Meta(pattern=r"^[^\x00]*$")]


class StageSettings(Section, frozen=True):
    """`key_colour` replaces all scenery; without one, the `background` picture does.

    `background` and `skin` are paths. An empty `title` means the game's name.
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

    @property
    def size(self) -> tuple[int, int]:
        """The stage's width and height in design units."""
        return DESIGN_SIZES[self.layout]

    @property
    def animates_idle(self) -> bool:
        """Whether things move while nothing is happening."""
        return self.idle_motion and not self.reduced_motion
