import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.stage import test_window_on_x11
from tests.stage.processes import running, wait_until
from tests.support import ROOT, need

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses X11 and ibus")

desktop = test_window_on_x11.desktop

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def pinyin_input(env, home):
    """Yields an environment with libpinyin, on a private bus. A new home forgets what it learns."""
    installed = Path("/usr/share/ibus/component/libpinyin.xml").exists()
    need(installed and shutil.which("dbus-daemon"), "ibus-libpinyin and D-Bus")
    env = {name: value for name, value in env.items() if not name.startswith(("XDG_", "IBUS_"))}
    env |= {"HOME": str(home), "GSETTINGS_BACKEND": "memory", "QT_IM_MODULE": "ibus"}
    bus = ["dbus-daemon", "--session", "--print-address"]
    with running(bus, env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as dbus:
        env["DBUS_SESSION_BUS_ADDRESS"] = dbus.stdout.readline().strip()

        def switched():
            subprocess.run(["ibus", "engine", "libpinyin"], env=env, **QUIET)
            return (
                b"libpinyin"
                in subprocess.run(["ibus", "engine"], env=env, capture_output=True).stdout
            )

        daemon = ["ibus-daemon", "--panel=disable", "--emoji-extension=disable"]
        with running(daemon, env, **QUIET):
            wait_until(switched)
            yield env


def test_no_name_plays_and_no_bag_is_lost_with_a_real_pinyin_input_method(
    desktop, folder, tmp_path
):
    with pinyin_input(desktop, tmp_path) as env:
        command = [sys.executable, "-m", "tests.console.window.pinyin"]
        done = subprocess.run(
            command, env=env, cwd=ROOT, capture_output=True, text=True, timeout=120
        )
    assert (done.returncode, done.stdout) == (0, "typed\n"), done.stderr
