"""A chat message, whichever source it came from."""

from typing import NamedTuple

from turtlebox.common.text import MAX_REF, MAX_TEXT, drop_controls
from turtlebox.inputs.chat.settings import Viewer

MAX_COMMAND = 200  # Characters. Longer text is never a command.


class ChatMessage(NamedTuple):
    """`id` is "" if the source gave none, and then a repeat cannot be recognised."""

    viewer: Viewer
    text: str
    id: str

    @classmethod
    def of(cls, platform: str, viewer: str, name: str, text: str, id: str = "") -> "ChatMessage":
        """Cuts every part to a safe length, and keeps one platform's ids apart from another's."""
        name = drop_controls(name[:MAX_COMMAND]).strip()[:MAX_TEXT]
        return cls(
            Viewer(f"{platform}:{drop_controls(viewer[:MAX_REF])}", name or "?"),
            text[: MAX_COMMAND + 1],
            f"{platform}:{id[:MAX_REF]}" if id else "",
        )
