"""Stack on air: its commands, its saved game and the timing of its tiles."""

from turtlebox.stack.control.session import CARD_SECONDS, CHEER_SECONDS, Notice, StackSession
from turtlebox.stack.control.settings import StackSettings

__all__ = ["CARD_SECONDS", "CHEER_SECONDS", "Notice", "StackSession", "StackSettings"]
