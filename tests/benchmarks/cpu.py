"""The CPU time of the whole app, in the lobby and in play, beside that of a bare Qt window.

    xvfb-run -s "-screen 0 2560x2160x24" python -m tests.benchmarks.cpu [SECONDS]

The app has default settings, its console and a 1080x1920 stage. Play is Auto through a queue of
10-pack orders, driven over HTTP. The bare window runs at the same time, and repaints one frame of
that size at the stage's frame rate.
"""

import json
import os
import secrets
import sys
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import psutil

from tests.benchmarks.app import peak_mib
from tests.stage.processes import wait_until
from tests.support import ROOT
from turtlebox.stage.settings import StageSettings

MAX_LOBBY, MAX_PLAY = 0.6, 2.3  # Times the bare window's.
MAX_MIB = 250
WARM_UP_SECONDS = 12
SETTINGS = {"stage_window": {"open": True, "size": [1080, 1920]}}
TOKEN = secrets.token_hex()
BARE = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QWidget
class Window(QWidget):
    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, frame)
app, frame, window = QApplication([]), QPixmap(1080, 1920), Window()
frame.fill("teal")
window.setFixedSize(frame.size())
window.show()
timer = QTimer(interval=1000 // int(sys.argv[1]), timeout=window.update)
timer.start()
app.exec()
"""


def launch(stack, *words):
    env = os.environ | {"TURTLEBOX_TOKEN": TOKEN}
    process = psutil.Popen([sys.executable, *words], cwd=ROOT, env=env)
    stack.callback(process.wait)
    stack.callback(process.terminate)
    return process


class App:
    def __init__(self, stack):
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (data / "settings.json").write_text(json.dumps(SETTINGS))
        words = ("--data", data, "--lang", "zh", "--listen", "0")
        self.process = launch(stack, "-m", "turtlebox", *words)
        wait_until(self.ports)
        [self.port] = self.ports()

    def ports(self):
        sockets = self.process.net_connections()
        return [each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN]

    def call(self, route):
        """Returns whether the app did it."""
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", f"/api/{route}", headers={"Authorization": f"Bearer {TOKEN}"})
        with connection.getresponse() as response:
            return response.status == 200

    def keep_playing(self):
        if not self.call("auto"):
            assert self.call("next")


def measure(app, bare, seconds, step=lambda: None):
    """The share of one core that the app and the bare window take."""

    def cpu_seconds():
        return [sum(process.cpu_times()[:2]) for process in (app.process, bare)]

    start, before = time.monotonic(), cpu_seconds()
    while time.monotonic() - start < seconds:
        step()
        time.sleep(2)
    elapsed = time.monotonic() - start
    return [(now - was) / elapsed for now, was in zip(cpu_seconds(), before, strict=True)]


def report(name, most, ours, bare):
    print(
        f"{name}: {ours:.1%} of a core, the bare window {bare:.1%}:"
        f" {ours / bare:.2f} times (target: at most {most})"
    )
    return ours <= most * bare


def main():
    seconds = float(sys.argv[1]) if sys.argv[1:] else 90
    with ExitStack() as stack:
        bare, app = launch(stack, "-c", BARE, str(StageSettings().frame_rate)), App(stack)
        measure(app, bare, WARM_UP_SECONDS)
        met = [report("Lobby", MAX_LOBBY, *measure(app, bare, seconds))]
        for number in range(20 + int(seconds) // 8):
            assert app.call(f"buy?buyer=Buyer{number}&packs=10&lucky=red")
        met.append(report("Play", MAX_PLAY, *measure(app, bare, seconds, app.keep_playing)))
        peak = peak_mib(app.process.pid)
        print(f"Peak memory: {peak:.0f} MiB (target: under {MAX_MIB})")
    return not (all(met) and peak < MAX_MIB)


if __name__ == "__main__":
    sys.exit(main())
