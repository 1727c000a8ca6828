"""How long each command holds the stage, on the largest order and queue that the limits allow.

    python -m tests.benchmarks.commands [PACKS [WAITING [OLD_ORDERS]]]

A figure is the longest time for which the event loop did not turn, from the command until all
its work is done. It takes about a minute.
"""

import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from tests.support import SAMPLES, buy, buy_all
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.game.draws import draw
from turtlebox.game.entries import Draw, Edit
from turtlebox.ledger.store import Ledger

MAX_SECONDS = 0.25
MAX_MIGRATION_SECONDS = 5

misses = []


def judge(name, figure, most, note=""):
    misses.extend([name] * (figure > most))
    verdict = "  MISSED" * (figure > most)
    print(f"  {name:<34}{figure:7.3f} s (at most {most}){note}{verdict}", flush=True)


def measure(controller, name, command, *values):
    loop, turns, worked = QEventLoop(), [], []

    def turn():
        turns.append(time.perf_counter())
        worked.append(time.thread_time())
        if len(turns) == 1:
            misses.append(name)  # Qt swallows an exception, which must not pass for speed.
            command(*values)
            misses.pop()
        elif len(turns) > 20 and not (controller.writer.busy or controller.play.skipping):
            loop.quit()

    timer = QTimer(interval=1, timeout=turn)
    timer.start()
    loop.exec()
    timer.stop()
    longest, cpu = (max(b - a for a, b in pairwise(times)) for times in (turns, worked))
    judge(name, longest, MAX_SECONDS, f", CPU {cpu:.3f} s, done in {turns[-1] - turns[0]:.1f} s")


def long_sealed_order(controller, packs):
    number = buy(controller, packs=packs, lucky="red").number
    controller.play.next()
    print(f"A sealed order of {packs:,} packs")
    measure(controller, "skip", controller.play.skip)
    measure(controller, "go on", controller.sales.continue_order, number, 1)
    measure(controller, "start its continuation", controller.play.next)
    controller.play.skip()
    controller.play.next()
    measure(controller, "open", controller.playback.view_of, number)
    measure(controller, "rename", controller.orders.edit, number, Edit(buyer="阿杰"))
    measure(controller, "ship", controller.shipping.ship, [controller.ledger.row(number).parcel])
    measure(controller, "replay", controller.replay, number)
    measure(controller, "stop the replay", controller.playback.stop_replay)


def long_real_order(controller, packs):
    order = controller.ledger.order(buy(controller, packs=packs, lucky="red").number)
    while order.state.packs_left > 1:
        colour = draw(order.rules, order.purchase.seed, "", order.state.opened)
        order.add(Draw(colour=colour, manual=True))
    with controller.writer.transaction():
        controller.ledger.update(order)
    print(f"An order of {order.state.opened:,} real bags")
    measure(controller, "resume", controller.play.resume, order.number)
    measure(controller, "park", controller.orders.hold, order.number)
    controller.play.resume(order.number)
    measure(controller, "undo", controller.play.undo)
    earliest = max(order.state.opened - 1_000, 1)
    measure(controller, "preview a correction", controller.play.preview_correction, earliest, "red")
    measure(controller, "correct", controller.play.correct, earliest, "red")
    controller.orders.refund(order.number, reason="", amount=0, ships=False, void=True)


def long_queue(controller, waiting):
    first = controller.ledger.last_number + 1
    requests = [PurchaseRequest(buyer=f"买家{n}", packs=10) for n in range(waiting)]
    last = first + waiting - 1
    print(f"A queue of {waiting:,}")
    measure(controller, "import", buy_all, controller, requests)
    measure(controller, "buy", buy, controller)
    measure(controller, "move the last to the front", controller.orders.move, last, 0)
    measure(controller, "move it to the middle", controller.orders.move, last, waiting // 2)
    measure(controller, "next", controller.play.next)
    measure(controller, "skip", controller.play.skip)
    measure(controller, "go on", controller.sales.continue_order, first)
    measure(controller, "end the stream", controller.orders.end_stream)
    numbers = range(first + 1, first + 1 + waiting // 5)
    with controller.writer.transaction():
        for number in numbers:
            order = controller.ledger.order(number)
            order.finish()
            controller.ledger.update(order)
    controller.writer.commit(lambda _: None)
    print(f"{len(numbers):,} finished orders")
    parcels = [controller.ledger.row(number).parcel for number in numbers]
    measure(controller, "merge twenty parcels", controller.shipping.merge, parcels[:20])
    measure(controller, "ship all", controller.shipping.ship, parcels[20:])


def migration(folder, orders):
    """The version 1 sample, with its first order copied many times."""
    folder.path.mkdir()
    shutil.copy(SAMPLES / "ledger-1.sqlite3", folder.ledger)
    with closing(sqlite3.connect(folder.ledger)) as db, db:
        columns = ", ".join(name for _, name, *_ in db.execute("PRAGMA table_info(orders)"))
        new = (
            "WITH RECURSIVE new (n) AS"
            f" (SELECT 6 UNION ALL SELECT n + 1 FROM new WHERE n < {orders})"
        )
        copied = columns.replace("number", "n").replace("buyer,", "buyer || n,")
        db.execute(f"{new} INSERT INTO orders SELECT {copied} FROM new, orders WHERE number = 1")
        db.execute(
            f"{new} INSERT INTO entries SELECT n, step, json FROM new, entries WHERE number = 1"
        )
    print(f"A version 1 ledger of {orders:,} orders, {folder.ledger.stat().st_size >> 20} MiB")
    start = time.perf_counter()
    Ledger.open(folder).close()
    judge("check and migrate, once", time.perf_counter() - start, MAX_MIGRATION_SECONDS)


def main(packs=9_999, waiting=50_000, old_orders=100_000):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qt = QApplication([])
    sys.setswitchinterval(0.0005)  # As the app sets it.
    with TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch, "new"))
        folder.path.mkdir()
        folder.settings.write_text('{"audio": {"muted": true}}')
        with open_app(qt, folder) as console:
            controller = console.services.controller
            measure(controller, "nothing, as the window opens", lambda: None)
            long_sealed_order(controller, packs)
            long_real_order(controller, packs)
            long_queue(controller, waiting)
        migration(DataFolder(Path(scratch, "old")), old_orders)
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
