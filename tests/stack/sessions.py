"""Opens Stack as the app does, on a clock that moves only when told."""

import pytest
import shiboken6

from tests.support import Clock
from turtlebox.common.settings import Settings
from turtlebox.control.task_runner import Task
from turtlebox.stack.control.session import StackSession
from turtlebox.stack.rules.levels import PowerUp, Setup

_open = []


def open_session(folder, level=None, seed=1):
    """With no `level`, it goes on from what is saved in `folder`."""
    session = StackSession(folder, Settings(folder.settings), Clock())
    _open.append(session)
    if level:
        session.start(Setup.of_level(level), seed)
    return session


@pytest.fixture(autouse=True)
def close_sessions():
    """Left to the garbage collector, a running timer could be freed on a task's thread."""
    yield
    Task.stop_all()
    while _open:
        shiboken6.delete(_open.pop())


def await_hint(qtbot, session):
    session.use(PowerUp.HINT)
    qtbot.waitUntil(lambda: not session.searching)
