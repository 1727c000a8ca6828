"""The CPU time of one order, early and late in one long stream, with the console open.

    python -m tests.benchmarks.long_stream [LATE]

Each order is bought, brought on stage and played to its finish. The two streams take turns, so
that both see the same machine.
"""

import os
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from tests.benchmarks.large_ledger import build_ledger
from tests.support import Clock, buy, caught_up
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder

EARLY = 500
ORDERS = 300
WARM_UP = 10
MAX_RATIO = 1.2
SETTINGS = '{"audio": {"muted": true}, "look": {"idle_motion": false}}'


def play_one(console, turn):
    """The CPU seconds of all threads."""
    controller, start = console.services.controller, time.process_time()
    buy(controller, f"买家{turn}", lucky="red")
    controller.play.next()
    controller.play.skip()
    controller.clock.now += 60
    controller.tick()
    QApplication.processEvents()
    caught_up(console)
    return time.process_time() - start


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qt, late = QApplication([]), int(sys.argv[1]) if sys.argv[1:] else 3_000
    seconds = defaultdict(list)
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        consoles = {}
        for size in (EARLY, late):
            folder = DataFolder(Path(scratch, str(size)))
            build_ledger(folder, size, night=size)
            folder.settings.write_text(SETTINGS)
            consoles[size] = stack.enter_context(open_app(qt, folder, clock=Clock()))
        for turn in range(WARM_UP + ORDERS):
            for size, console in consoles.items():
                while console.services.controller.playback.forecast.busy:
                    QApplication.processEvents()
                seconds[size].append(play_one(console, turn))
    early, later = (1000 * mean(seconds[size][WARM_UP:]) for size in (EARLY, late))
    print(f"CPU for an order: {early:.1f} ms after {EARLY} orders, {later:.1f} ms after {late:,}")
    print(f"{later / early:.2f} times (target: at most {MAX_RATIO})")
    return later > MAX_RATIO * early


if __name__ == "__main__":
    sys.exit(main())
