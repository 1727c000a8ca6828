"""What the stage shows of viewers: their guesses, and which names to hide."""

from typing import ClassVar

from msgspec import Struct

from turtlebox.common.settings import Section
from turtlebox.common.text import fold


class AudienceSettings(Section, frozen=True):
    key: ClassVar[str] = "audience"

    hidden_names: tuple[str, ...] = ()

    def hides(self, name: str) -> bool:
        return any(fold(name) == fold(hidden) for hidden in self.hidden_names)


class Tally(Struct, frozen=True):
    """Guesses that a haul will be over or under its median. A haul equal to it is neither.

    `words` are what viewers send for over and under. Once the finish has been shown, `right` has
    the first few of the `right_count` viewers who were right.
    """

    over: int
    under: int
    median: int | None
    right: tuple[str, ...] = ()
    right_count: int = 0
    words: tuple[str, str] = ("", "")
