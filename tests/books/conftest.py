import shutil

import pytest

from tests.books.nights import play_a_night
from tests.support import Clock
from turtlebox.disk import DataFolder
from turtlebox.show.show import open_show


@pytest.fixture(scope="session")
def _night(qapp, tmp_path_factory):
    folder = DataFolder(tmp_path_factory.mktemp("night"))
    with open_show(folder, clock=Clock()) as show:
        play_a_night(show)
    (folder.path / "stack.json").write_text('{"format": 1}')
    return folder


@pytest.fixture
def night(_night, folder):
    """The data folder after `play_a_night`. Name it before `show` to open that on it."""
    shutil.copytree(_night.path, folder.path, dirs_exist_ok=True)
    return folder
