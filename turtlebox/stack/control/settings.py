"""The operator's settings for Stack."""

from typing import ClassVar

from turtlebox.common.settings import Section
from turtlebox.stack.rules.levels import Setup


class StackSettings(Section, frozen=True):
    """`custom` is the custom game last dealt."""

    key: ClassVar[str] = "stack"

    labels: bool = True
    custom: Setup = Setup(colours=8, tiles=90)
