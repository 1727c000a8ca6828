"""What only a real window manager can do to the stage window: focus it, and close it by hand."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.stage.processes import running, wait_until
from tests.support import need
from turtlebox.common.settings import Settings
from turtlebox.stage.window_geometry import WindowSettings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses X11")

# Return opens the stage and, once that is open, quits.
APP = """
from PySide6.QtWidgets import QApplication, QLineEdit
from turtlebox.common.disk import DataFolder
from turtlebox.control.controller import open_controller
from turtlebox.stage.window import StageWindow
app = QApplication([])
with open_controller(DataFolder.choose()) as controller:
    console, stage = QLineEdit(windowTitle="Console"), StageWindow(controller)
    console.returnPressed.connect(lambda: app.quit() if stage.is_open else stage.set_open(True))
    stage.close_wanted.connect(lambda: console.setWindowTitle("Asking"))
    console.show()
    app.exec()
"""


@pytest.fixture
def desktop():
    need(all(map(shutil.which, ["Xvfb", "openbox", "xdotool", "wmctrl"])), "an X11 desktop's tools")
    server = [
        "Xvfb",
        "-displayfd",
        "1",
        "-noreset",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "800x600x24",
    ]
    with running(server, os.environ, stdout=subprocess.PIPE, text=True) as xvfb:
        env = os.environ | {"DISPLAY": f":{int(xvfb.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        with running(["openbox", "--sm-disable"], env, stderr=subprocess.DEVNULL):
            yield env


def test_it_takes_no_focus_refuses_a_close_by_hand_and_lets_the_app_quit(desktop, folder):
    def run(*command):
        return subprocess.run(command, env=desktop, capture_output=True, text=True).stdout

    def wait_for(text, *command):
        wait_until(lambda: text in run(*command))

    focused = "xdotool", "getactivewindow", "getwindowname"
    wait_for("Openbox", "wmctrl", "-m")
    with running([sys.executable, "-c", APP], desktop) as app:
        wait_for("Console", *focused)
        run("xdotool", "key", "Return")
        wait_for(" Turtlebox Stage\n", "wmctrl", "-l")
        run("wmctrl", "-F", "-c", "Turtlebox Stage")
        wait_for("Asking", "wmctrl", "-l")
        assert "Turtlebox Stage" in run("wmctrl", "-l")
        assert run(*focused) == "Asking\n"
        run("xdotool", "key", "Return")
        assert app.wait(30) == 0
    assert Settings(folder.settings).get(WindowSettings).open
