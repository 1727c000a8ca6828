"""Opens Stack as the app does, on a clock that moves only when told."""

from tests.support import Clock
from turtlebox.show.settings import Settings
from turtlebox.show.stack import StackSession
from turtlebox.stack.levels import Setup


def open_session(folder, level=None, seed=1):
    """With no `level`, it goes on from what is saved in `folder`."""
    session = StackSession(folder, Settings(folder.settings), Clock())
    if level:
        session.start(Setup.of_level(level), seed)
    return session
