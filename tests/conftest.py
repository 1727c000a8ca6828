import gc
import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if "WINDIR" in os.environ:  # Offscreen, Qt does not look for Windows's fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "/Fonts")

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from PySide6.QtCore import QEvent

from tests.support import Clock
from turtlebox.cli.collector import collect_what_is_due
from turtlebox.disk import DataFolder
from turtlebox.language import set_language
from turtlebox.show.show import open_show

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
    collect_what_is_due()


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
def show(qapp, folder, clock):
    """A real show on a real ledger. Move its time with `tests.support.wait` or `settle`."""
    with open_show(folder, clock=clock) as show:
        yield show
        # As in the app, the windows go first: their timers must not reach a closed ledger.
        for window in qapp.topLevelWidgets():
            window.deleteLater()
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def console(qapp, qtbot, folder, clock):
    """The whole app, silent and with a still stage, its console active."""
    from turtlebox.cli.app import open_app

    folder.settings.write_text('{"audio": {"muted": true}, "look": {"idle_motion": false}}')
    with open_app(qapp, folder, clock=clock) as console:
        with qtbot.waitActive(console):
            console.activateWindow()
        yield console
