"""An unattended show, in real time: python -m tests.endurance.chat [MINUTES]

The whole app plays free games on Auto from a stand-in relay. The relay sends up to ten
messages a second with some bad frames, and drops the link ten times. Every other time it also
stops for a while, and after each drop it sends its last messages again.
"""

import os
import random
import sys
import tempfile
import time
from collections import Counter, deque
from itertools import count, pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from tests.inputs.chat.relay import ROOMS, Relay, frame
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.inputs.chat.settings import ChatSettings
from turtlebox.inputs.chat.sources import State
from turtlebox.ledger.check import check_ledger

SOURCE = "blivechat"
DROPS = 10
VIEWERS = 60
MAX_IDLE_SECONDS = 20
TEXTS = ["排队", "排队 粉", "许愿 蓝 4821", "数字 7", "多", "少", "查询", "好可爱", "<b>hi</b>"]
BAD_FRAMES = ["{", "[]", b"\xff", '{"cmd":2,"data":[]}']


class Crowd:
    def __init__(self):
        self.relay = Relay()
        self.sent = deque(maxlen=100)
        self._ids = count(1)

    def talk(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            viewer, text = random.randint(1, VIEWERS), random.choice(TEXTS)
            text = "取消排队" if random.random() < 0.01 else text
            self.sent.append(frame(SOURCE, viewer, f"观众{viewer}🐢", text, next(self._ids)))
            self.relay.send(random.choice(BAD_FRAMES) if random.random() < 0.02 else self.sent[-1])
            wait(0.1)

    def drop(self, outage):
        self.relay.send(None)
        wait(0.1)
        if outage:
            self.relay.close()
            wait(outage)
            self.relay = Relay(self.relay.port)


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def run_show(console, minutes):
    """Returns what went wrong, and the figures."""
    controller, chat = console.services.controller, console.services.chat
    crowd, problems, cues, handled = Crowd(), [], [time.monotonic()], Counter()
    sys.excepthook = lambda _, error, __: problems.append(repr(error))
    controller.error_reported.connect(problems.append)
    controller.playback.cued.connect(lambda: cues.append(time.monotonic()))
    run = chat._run
    chat._run = lambda message, command: (handled.update([message.id]), run(message, command))
    console.services.stage_window.set_open(True)
    controller.settings.update(ChatSettings, free_packs=5, cooldown_minutes=2)
    chat.connection.switch_on(SOURCE, ROOMS[SOURCE], crowd.relay.url)
    controller.auto.run_queue()
    for drop in range(DROPS):
        crowd.talk(minutes * 60 / DROPS)
        crowd.drop(outage=drop % 2 * minutes / 3)
        for _ in range(400):
            wait(0.1)
            if chat.connection.state is State.CONNECTED:
                break
        else:
            problems.append(f"No link after drop {drop + 1}: {chat.connection.text}")
        crowd.relay.send(*crowd.sent)
        memory = psutil.Process().memory_info().rss / 2**20
        print(
            f"Drop {drop + 1}: {controller.ledger.last_number} orders, {memory:.0f} MiB", flush=True
        )
    crowd.talk(2)
    crowd.relay.close()
    rows = [controller.ledger.row(n) for n in range(1, controller.ledger.last_number + 1)]
    finished = [row for row in rows if row.status == "finished"]
    waiting = Counter(row.viewer for row in rows if row.status in ("waiting", "playing"))
    idle = max(later - sooner for sooner, later in pairwise([*cues, time.monotonic()]))
    twice, paid = sum(n > 1 for n in handled.values()), sum(bool(r.amount or r.ships) for r in rows)
    wished = sum(bool(row.wishes) for row in finished)
    return {
        f"Games finished: {len(finished)}, {wished} with a wish (target some)": wished > 0,
        f"Longest pause in play: {idle:.1f} s (target under {MAX_IDLE_SECONDS})": (
            idle < MAX_IDLE_SECONDS
        ),
        f"Commands run: {len(handled)}, twice: {twice} (target 0)": not twice,
        f"Orders with an amount or a parcel: {paid} (target 0)": not paid,
        f"Most unfinished orders of one viewer: {max(waiting.values(), default=0)} (target 1)": (
            max(waiting.values(), default=0) <= 1
        ),
        f"Errors: {problems[:3] or 'none'}": not problems,
    }


def main(minutes=30.0):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qt = QApplication([])
    with tempfile.TemporaryDirectory() as path:
        folder = DataFolder(Path(path))
        with open_app(qt, folder) as console:
            figures = run_show(console, minutes)
        report = check_ledger(folder)
    figures[f"Problems found by the ledger check: {report.found} (target 0)"] = not report.found
    for figure, met in figures.items():
        print("ok  " if met else "MISS", figure)
    return not all(figures.values())


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
