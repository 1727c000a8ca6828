"""Stack on air: its commands, its saved game and the timing of its tiles."""

from turtlebox.show.stack.habits import StackHabits
from turtlebox.show.stack.session import CARD_SECONDS, CHEER_SECONDS, Notice, StackSession

__all__ = ["CARD_SECONDS", "CHEER_SECONDS", "Notice", "StackHabits", "StackSession"]
