"""Start-up beside a bare Qt window, and memory with both windows open.

python -m tests.benchmarks.startup      (on a real screen, or under xvfb-run)
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.support import ROOT

# Both programs report once the event loop has painted their window.
REPORTING = """
import os
from PySide6.QtWidgets import QApplication
def report(*_):
    while not any(window.isExposed() for window in QApplication.topLevelWindows()):
        QApplication.processEvents()
    QApplication.processEvents()
    print(flush=True)
    os._exit(0)
QApplication.exec = report
"""
BARE = """
from PySide6.QtWidgets import QLabel
app = QApplication([])
window = QLabel("Turtlebox")
window.resize(1280, 680)
window.show()
app.exec()
"""
OURS = "from turtlebox.cli.main import main; main()"
BUSY_NIGHT = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from turtlebox.cli.app import open_app
from turtlebox.disk import DataFolder
import sys
app = QApplication([])
with open_app(app, DataFolder.choose(sys.argv[1]), demo=True) as console:
    QTimer.singleShot(45_000, app.exit)
    app.exec()
"""


def first_window(program, *words):
    start = time.perf_counter()
    command = [sys.executable, "-c", REPORTING + program, *words]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        return time.perf_counter() - start


def peak_memory(scratch):
    settings = {"habits": {"speed": 4.0}, "stage_window": {"open": True, "size": [1080, 1920]}}
    Path(scratch, "settings.json").write_text(json.dumps(settings))
    peak = 0
    with psutil.Popen([sys.executable, "-c", BUSY_NIGHT, scratch], cwd=ROOT) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
    assert process.returncode == 0
    return peak / 2**20


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed app has its bytecode.
    missed = False
    for language in ("en", "zh"):
        with tempfile.TemporaryDirectory() as scratch:
            words = ("--data", scratch, "--lang", language)
            runs = [(first_window(BARE), first_window(OURS, *words)) for _ in range(9)]
        bare, ours = map(statistics.median, zip(*runs, strict=True))
        print(
            f"First window ({language}): {ours:.2f} s, bare Qt {bare:.2f} s:"
            f" {ours / bare:.1f} times (target: 3)"
        )
        missed |= ours > 3 * bare
    with tempfile.TemporaryDirectory() as scratch:
        peak = peak_memory(scratch)
    print(f"Peak memory, both windows open, 45 s of play: {peak:.0f} MiB (target: under 250)")
    return missed or peak >= 250


if __name__ == "__main__":
    sys.exit(main())
