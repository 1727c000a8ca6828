"""Stack on air: its commands, its saved game and the timing of its tiles."""

from turtlebox.stack.control.session import (
    CARD_SECONDS,
    WIN_SECONDS,
    HelpStatus,
    StackSession,
    StackSettings,
)

__all__ = ["CARD_SECONDS", "WIN_SECONDS", "HelpStatus", "StackSession", "StackSettings"]
