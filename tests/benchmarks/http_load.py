"""The whole app under a bot's load: python -m tests.benchmarks.http_load [SECONDS]

The console and the stage window are open and an order is playing. A second process keeps 20
clients on the events and buys 100 times a second. The same show without it is the baseline.
"""

import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

CLIENTS = 20
RATE = 100
SECONDS = 30
MAX_ANSWER_MS = 50
MAX_SLOWING = 1.5


def p99(values):
    return statistics.quantiles(values, n=100)[-1]


async def load(port, seconds):
    """Prints "ready", then one line of JSON with what the clients saw."""
    import aiohttp

    answers, refusals, heard = {}, [], [0] * CLIENTS

    async def follow(index):
        async with session.get("/api/events") as response:
            async for data in response.content.iter_any():
                heard[index] += data.count(b"event: opened")

    async def purchase(index, due):
        order = {"buyer": f"观众{index % 500}", "packs": 10, "lucky": "red", "ref": f"b{index}"}
        try:
            async with asyncio.timeout(10), session.post("/api/buy", json=order) as response:
                answer = await response.json()
        except TimeoutError:
            refusals.append({"error": "No answer in 10 s."})
            return
        if response.status == 200:
            # From when it was due, so that a call which had to wait its turn counts in full.
            answers[order["ref"]] = answer["number"], (time.perf_counter() - due) * 1000
        else:
            refusals.append(answer)

    async with aiohttp.ClientSession(
        f"http://127.0.0.1:{port}",
        headers={"Authorization": f"Bearer {os.environ['TURTLEBOX_TOKEN']}"},
        timeout=aiohttp.ClientTimeout(total=seconds + 30),
    ) as session:
        followers = [asyncio.create_task(follow(index)) for index in range(CLIENTS)]
        await asyncio.sleep(0.5)
        print("ready", flush=True)
        start, purchases = time.perf_counter(), []
        for index in range(RATE * seconds):
            due = start + index / RATE
            await asyncio.sleep(due - time.perf_counter())
            purchases.append(asyncio.create_task(purchase(index, due)))
        await asyncio.gather(*purchases)
        following = sum(
            not task.done() and count > 0 for task, count in zip(followers, heard, strict=True)
        )
        for task in followers:
            task.cancel()
    print(json.dumps({"answers": answers, "refusals": refusals, "following": following}))


def measure(seconds):
    """Returns frame intervals without and with load, the clients' report and the stored refs."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["TURTLEBOX_TOKEN"] = os.urandom(16).hex()
    from PySide6.QtCore import QEventLoop, QProcess, QTimer
    from PySide6.QtWidgets import QApplication

    from turtlebox.app.assembly import open_app
    from turtlebox.common.disk import DataFolder
    from turtlebox.control.purchases import PurchaseRequest

    frames = []

    def intervals(seconds):
        frames.clear()
        loop = QEventLoop()
        QTimer.singleShot(seconds * 1000, loop.quit)
        loop.exec()
        return [(later - sooner) * 1000 for sooner, later in pairwise(frames)]

    qt = QApplication([])
    sys.setswitchinterval(0.0005)  # As the app sets it.
    with (
        tempfile.TemporaryDirectory() as path,
        open_app(qt, DataFolder(Path(path)), port=0) as console,
    ):
        services = console.services
        services.stage_window.set_open(True)
        services.stage_window.view._timer.timeout.connect(
            lambda: frames.append(time.perf_counter())
        )
        services.controller.sales.buy(PurchaseRequest(buyer="小玥", packs=500, wishes=("red",)))
        services.controller.auto.run_order()
        intervals(3)  # Pictures are cached, and the forecasts are worked out.
        quiet = intervals(seconds)

        bots, loop = QProcess(), QEventLoop()
        bots.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        bots.readyRead.connect(loop.quit)
        bots.finished.connect(loop.quit)
        bots.start(sys.executable, ["-m", __spec__.name, str(seconds), str(services.remote.port)])
        loop.exec()
        loaded = intervals(seconds)
        while bots.state() != QProcess.ProcessState.NotRunning:
            loop.exec()
        report = json.loads(bots.readAll().data().splitlines()[-1])
        stored = [
            (row.ref, row.number) for row in services.controller.ledger.rows("WHERE ref != ''")
        ]
    return quiet, loaded, report, stored


def main(seconds):
    quiet, loaded, report, stored = measure(seconds)
    answers, sent = report["answers"], RATE * seconds
    answered = sorted((ref, number) for ref, (number, _) in answers.items())
    once = answered == sorted(row for row in stored if row[0] in answers)
    waits = [wait for _, wait in answers.values()]
    slowing = p99(loaded) / p99(quiet)
    figures = {
        f"Purchases answered: {len(answers)} (target {sent})": len(answers) == sent,
        f"Each of them in the ledger once: {once} (target True)": once,
        f"Event clients served: {report['following']} (target {CLIENTS})": (
            report["following"] == CLIENTS
        ),
        f"Answer: median {statistics.median(waits):.1f} ms, 99th percentile {p99(waits):.1f} ms"
        f" (target under {MAX_ANSWER_MS})": p99(waits) < MAX_ANSWER_MS,
        f"Frame interval, 99th percentile: {p99(quiet):.1f} ms quiet, {p99(loaded):.1f} ms loaded,"
        f" {slowing:.2f} times (target at most {MAX_SLOWING})": slowing <= MAX_SLOWING,
    }
    for figure, met in figures.items():
        print("ok  " if met else "MISS", figure)
    for refusal in report["refusals"][:1]:
        print("First refusal:", refusal["error"])
    return not all(figures.values())


if __name__ == "__main__":
    seconds, *port = map(int, sys.argv[1:] or [SECONDS])
    if port:
        asyncio.run(load(*port, seconds))
    else:
        sys.exit(main(seconds))
