"""The whole app under a flood of chat: python -m tests.benchmarks.chat [SECONDS [MESSAGES]]

An order is playing on the stage window. A stand-in relay in a second process sends 500 messages
a second from 20,000 viewers, and one buyer's wishes with the time that each was sent. The same
show without chat is the baseline. Then MESSAGES more go through as fast as the app takes them.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import count, islice, pairwise
from pathlib import Path

import psutil

from tests.inputs.chat.relay import ROOMS, Relay, frame

RATE = 500
VIEWERS = 20_000
MAX_SLOWING = 1.5
MAX_WISH_MS = 200
MAX_GROWTH = 0.05
SOURCE = "blivechat"
TEXTS = {
    "主播好，今天的乌龟真可爱": 30,
    "666": 15,
    "多": 15,
    "少": 15,
    "查询": 6,
    "排队": 8,
    "许愿 红": 3,
    "许愿 蓝 4821": 3,
    "我是 3751": 2,
    "12": 2,
    "取消排队": 1,
}


def chatter(viewer, id):
    (text,) = random.choices(list(TEXTS), list(TEXTS.values()))
    return frame(SOURCE, viewer, f"观众{viewer}", text, id)


def relay_process():
    """Prints its address, then obeys lines of `paced SECONDS` and `burst MESSAGES`."""
    ids = count(1)
    with closing(Relay()) as relay:
        print(relay.url, flush=True)
        for line in sys.stdin:
            kind, amount = line.split()
            if kind == "burst":  # Each from a new viewer, which is the worst case for memory.
                relay.send(*(chatter(VIEWERS + id, id) for id in islice(ids, int(amount))))
                relay.send(frame(SOURCE, "last", "last", "99", next(ids)))
                continue
            start = time.monotonic()
            for step in range(int(amount) * 100):
                time.sleep(max(start + step / 100 - time.monotonic(), 0))
                viewers = random.choices(range(1, VIEWERS + 1), k=RATE // 100)
                relay.send(*(chatter(viewer, next(ids)) for viewer in viewers))
                if step % 250 == 50:
                    relay.send(frame(SOURCE, "buyer", "买家", f"数字 {milliseconds()}", next(ids)))


def milliseconds():
    """The time, as a lucky number."""
    return time.time_ns() // 10**6 % 10**8


def measure(seconds, messages, relay):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from tests.support import buy
    from turtlebox.app.assembly import open_app
    from turtlebox.common.disk import DataFolder
    from turtlebox.inputs.chat.settings import ChatSettings

    frames, wishes, memory = [], {}, []

    def on_frame():
        frames.append(time.perf_counter())
        showing = (each for each in controller.playback.scene.messages if each.end > frames[-1])
        if (message := next(showing, None)) and message.text.startswith("买家"):
            sent = int(message.text.split()[-1])
            wishes.setdefault(sent, milliseconds() - sent)

    def gaps(seconds):
        frames.clear()
        loop = QEventLoop()
        QTimer.singleShot(seconds * 1000, loop.quit)
        loop.exec()
        return [(later - sooner) * 1000 for sooner, later in pairwise(frames)]

    qt = QApplication([])
    sys.setswitchinterval(0.0005)  # As the app sets it.
    with tempfile.TemporaryDirectory() as path, open_app(qt, DataFolder(Path(path))) as console:
        services = console.services
        controller, chat = services.controller, services.chat
        services.stage_window.set_open(True)
        services.stage_window.view._timer.timeout.connect(on_frame)
        controller.settings.update(ChatSettings, free_packs=5)
        buy(controller, packs=2000, lucky="red")
        buy(controller, "买家", viewer="bilibili:buyer")
        for number in range(100):
            buy(controller, f"观众{number}", ref=f"TB2026{3700 + number}")
        controller.auto.run_order()
        chat.connection.switch_on(SOURCE, ROOMS[SOURCE], relay.stdout.readline().strip())
        gaps(3)  # Pictures are cached, and the forecasts are worked out.
        quiet = gaps(seconds)
        print("paced", seconds, file=relay.stdin, flush=True)
        loaded = gaps(seconds)

        loop = QEventLoop()
        chat.voted.connect(lambda viewer, _: viewer == "bilibili:last" and loop.quit())
        for _ in range(10):
            print("burst", messages // 10, file=relay.stdin, flush=True)
            loop.exec()
            memory.append(psutil.Process().memory_info().rss / 2**20)
    return quiet, loaded, list(wishes.values()), memory


def main(seconds=60, messages=1_000_000):
    command = [sys.executable, "-m", __spec__.name, "relay"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as relay:
        quiet, loaded, wishes, memory = measure(seconds, messages, relay)
    quiet, loaded = (statistics.quantiles(gaps, n=100)[-1] for gaps in (quiet, loaded))
    sent, slowest = len(range(50, seconds * 100, 250)), max(wishes, default=float("inf"))
    growth = memory[-1] / memory[1] - 1
    figures = {
        f"Frame gap, 99th percentile: {quiet:.1f} ms quiet, {loaded:.1f} ms loaded,"
        f" {loaded / quiet:.2f} times (target at most {MAX_SLOWING})": (
            loaded <= MAX_SLOWING * quiet
        ),
        f"Wishes on stage: {len(wishes)} of {sent}, the slowest after {slowest} ms"
        f" (target all, within {MAX_WISH_MS})": len(wishes) == sent and slowest <= MAX_WISH_MS,
        f"Memory: {memory[1]:.1f} MiB after {messages // 5:,} messages, {memory[-1]:.1f} after"
        f" {messages:,}, {growth:+.1%} (target within {MAX_GROWTH:.0%})": growth <= MAX_GROWTH,
    }
    for figure, met in figures.items():
        print("ok  " if met else "MISS", figure)
    return not all(figures.values())


if __name__ == "__main__":
    sys.exit(relay_process() if sys.argv[1:] == ["relay"] else main(*map(int, sys.argv[1:])))
