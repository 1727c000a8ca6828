import gc
import os
import shutil

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if "WINDIR" in os.environ:  # Offscreen, Qt does not look for Windows's fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "/Fonts")

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from PySide6.QtCore import QEvent

from tests.ledger.nights import play_a_night
from tests.support import Clock
from turtlebox.app.garbage_collection import collect_due_generations
from turtlebox.common.disk import DataFolder
from turtlebox.common.language import set_language
from turtlebox.control.controller import open_controller

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _english_and_no_real_data(monkeypatch, tmp_path):
    monkeypatch.setenv("TURTLEBOX_DATA", str(tmp_path / "数据 folder"))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.delenv("TURTLEBOX_TOKEN", raising=False)
    yield
    set_language("en")


@pytest.fixture(autouse=True)
def _collecting_as_the_app_does():
    gc.disable()
    yield
    collect_due_generations()


@pytest.fixture
def folder():
    """The data folder that commands in this test use. Its path has Chinese and a space."""
    folder = DataFolder.choose()
    folder.path.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def controller(qapp, folder, clock):
    """A real show on a real ledger. Move its time with `tests.support.wait` or `settle`."""
    with open_controller(folder, clock=clock) as controller:
        yield controller
        # As in the app, the windows go first: their timers must not reach a closed ledger.
        for window in qapp.topLevelWidgets():
            window.deleteLater()
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def console(qapp, qtbot, folder, clock):
    """The whole app, silent and with a still stage, its console active."""
    from turtlebox.app.assembly import open_app

    folder.settings.write_text('{"audio": {"muted": true}, "look": {"idle_motion": false}}')
    with open_app(qapp, folder, clock=clock) as console:
        with qtbot.waitActive(console):
            console.activateWindow()
        yield console


@pytest.fixture(scope="session")
def _night(qapp, tmp_path_factory):
    folder = DataFolder(tmp_path_factory.mktemp("night"))
    with open_controller(folder, clock=Clock()) as controller:
        play_a_night(controller)
    (folder.path / "stack.json").write_text('{"format": 1}')
    return folder


@pytest.fixture
def night(_night, folder):
    """The data folder after `play_a_night`. Name it before `controller` to open that on it."""
    shutil.copytree(_night.path, folder.path, dirs_exist_ok=True)
    return folder


@pytest.fixture
def api(controller):
    """A real server on a free port of 127.0.0.1, and a client for it."""
    from tests.inputs.http.client import serving

    with serving(controller) as api:
        yield api
