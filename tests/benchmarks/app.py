"""The whole app: start-up beside a bare Qt window; memory and frame rate with both windows open.

xvfb-run -s "-screen 0 2560x2160x24" python -m tests.benchmarks.app
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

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
MAX_START_RATIO = 2.5
SECONDS = 45
MIN_FRAME_RATE = 58  # Frames keep to a grid of 60 a second, so a slow one is never made up for.


def first_window(program, *words):
    start = time.perf_counter()
    command = [sys.executable, "-c", REPORTING + program, *words]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        return time.perf_counter() - start


def peak_mib(pid):
    """As Linux counts it, so that no peak falls between two samples."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def busy_night(scratch):
    """Plays the demo on a 1080x1920 stage at 60 frames a second.

    Returns the peak MiB, and the ms between frames while something moves.
    """
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from turtlebox.app.assembly import open_app
    from turtlebox.common.disk import DataFolder

    settings = {"stage_window": {"open": True, "size": [1080, 1920]}, "look": {"frame_rate": 60}}
    Path(scratch, "settings.json").write_text(json.dumps(settings))
    qt, frames = QApplication([]), []
    sys.setswitchinterval(0.0005)  # As the app does.
    with open_app(qt, DataFolder.choose(scratch), demo=True) as console:
        view = console.services.stage_window.view

        def note_frame():
            now = time.perf_counter()
            frames.append((now, view.renderer.next_change(now) <= now))

        QTimer.singleShot(5000, lambda: view.findChild(QTimer).timeout.connect(note_frame))
        QTimer.singleShot(SECONDS * 1000, qt.exit)
        qt.exec()
        assert view.size().toTuple() == (1080, 1920), "the screen is too small for the stage"
    gaps = [1000 * (later - at) for (at, moving), (later, _) in pairwise(frames) if moving]
    return peak_mib(os.getpid()), gaps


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
            f" {ours / bare:.1f} times (target: {MAX_START_RATIO})"
        )
        missed |= ours > MAX_START_RATIO * bare
    with tempfile.TemporaryDirectory() as scratch:
        peak, gaps = busy_night(scratch)
    print(f"Peak memory over {SECONDS} s of play: {peak:.0f} MiB (target: under 250)")
    print(
        f"Frames a second: {1000 / statistics.mean(gaps):.1f} (target: {MIN_FRAME_RATE} of 60);"
        f" 99th percentile between frames: {statistics.quantiles(gaps, n=100)[-1]:.1f} ms"
    )
    return missed or peak >= 250 or statistics.mean(gaps) > 1000 / MIN_FRAME_RATE


if __name__ == "__main__":
    sys.exit(main())
