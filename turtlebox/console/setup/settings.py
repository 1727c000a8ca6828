"""Whether the guide is still offered."""

from typing import ClassVar

from turtlebox.common.settings import Section


class GuideSettings(Section, frozen=True):
    key: ClassVar[str] = "guide"

    dismissed: bool = False
