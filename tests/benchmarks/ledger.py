"""What a year of nights costs: ledgers of 10,000 and 100,000 finished orders against an empty one.

    python -m tests.benchmarks.ledger [SIZE ...]

Ledgers take turns, so that all see the same machine. It takes a few minutes, mostly for the check.
"""

import gc
import os
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psutil
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from tests.benchmarks.large_ledger import build_ledger
from tests.support import ROOT, Clock, buy, caught_up
from turtlebox.common.disk import DataFolder
from turtlebox.console.accounts.orders import OrdersPanel
from turtlebox.console.ledger.order_table import Column
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.style import apply_style
from turtlebox.console.window.host import Host
from turtlebox.control.controller import open_controller
from turtlebox.game.entries import now
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.buyers import buyers_like
from turtlebox.ledger.search import Filter

MAX_RATIO = 1.3
MAX_MS = 100
MAX_GROWTH = 1.3  # Of the check's time per order, and of its memory, from the smaller ledger.
SEARCHES = ("小玥", "momo12", "6", "4821", "#5000", "nobody")

_START = """
import os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
qt = QApplication([])
with open_app(qt, DataFolder(Path(sys.argv[1]))) as console:
    console.grab()
    os._exit(0)
"""

misses = []


def judge(name, figure, most, unit):
    missed = figure > most
    misses.extend([name] * missed)
    print(
        f"  {name:<44}{figure:8.2f}{unit:<3} (at most {most}{unit}){'  MISSED' * missed}",
        flush=True,
    )


def ms(step, *args):
    """With the repainting that follows."""
    start = time.perf_counter()
    step(*args)
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def against_empty(name, times):
    empty = median(times[0])
    print(f"{name}: {empty:.2f} ms on an empty ledger")
    for size in filter(None, times):
        took = median(times[size])
        judge(f"{size:,} orders, {took:.2f} ms", took / empty, MAX_RATIO, "x")


def start_up(folders):
    def start(folder):
        command = [sys.executable, "-c", _START, folder.path]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)

    times = defaultdict(list)
    for _ in range(9):
        for size, folder in folders.items():
            times[size].append(ms(start, folder))
    against_empty("Start-up, to the first painted window", times)


def buy_and_unbox(shows):
    bought, unboxed = defaultdict(list), defaultdict(list)

    def unbox(controller):
        controller.play.unbox()
        controller.clock.now += 60
        controller.tick()

    for turn in range(150):
        for size, controller in shows.items():
            bought[size].append(ms(buy, controller, f"买家{turn}"))
            if controller.writer.order and controller.writer.order.over:
                ms(controller.play.next)
            unboxed[size].append(ms(unbox, controller))
    against_empty("Buy, with the panel", bought)
    against_empty("Unbox, with the panel", unboxed)


def search_and_sort(size, controller, panel):
    """Each is the median of three, from the whole list, and the slowest of its kind is judged."""
    table = panel.table

    def until_listed(step, case):
        step(case)
        while panel.orders._finding.busy:
            QApplication.processEvents()
            time.sleep(0.001)

    def slowest(name, cases, step, text=""):
        times = defaultdict(list)
        for case in list(cases) * 3:
            panel.show_buyer(None)
            panel.set_period(Filter())
            table.sortByColumn(Column.NUMBER, Qt.SortOrder.DescendingOrder)
            panel.search.setText(text)
            caught_up(panel)
            QApplication.processEvents()
            times[case].append(ms(until_listed, step, case))
        worst = max(times, key=lambda case: median(times[case]))
        judge(f"{name} ({worst})", median(times[worst]), MAX_MS, "ms")

    sorts = {
        f"{c.name.lower()} {o.name[:-5].lower()}": (c, o) for c in Column for o in Qt.SortOrder
    }
    print(f"The panel at {size:,} orders")
    slowest("search", SEARCHES, panel.search.setText)
    slowest("sort", sorts, lambda name: table.sortByColumn(*sorts[name]))
    slowest("sort a search", sorts, lambda name: table.sortByColumn(*sorts[name]), "6")
    names = [panel.state.itemText(index) for index in range(panel.state.count())]
    slowest("filter by status", names, panel.state.setCurrentText)
    today = now().date()
    days = {f"{n} days": Filter(days=(today - timedelta(n - 1), today)) for n in (1, 7, 30)}
    slowest("filter by date", days, lambda name: panel.set_period(days[name]))
    slowest("scroll on a page", ["newest first"], lambda _: table.scrollToBottom())
    slowest("complete a name", ["小", "o"], lambda typed: buyers_like(controller.ledger, typed, 8))


def long_history(controller, panel):
    buy(controller, "大户", 9_999, lucky="red")
    controller.orders.move(controller.ledger.last_number, 0)
    controller.play.skip()
    controller.play.next()
    while not controller.writer.order.over:
        controller.play.skip()
    packs = controller.writer.order.state.opened
    controller.play.next()
    panel.search.setText("大户")
    caught_up(caught_up(panel)).history.show_order(None)
    print(f"The history of an order of {packs:,} packs")
    row = controller.shown_ledger.row(controller.ledger.last_number)
    turns = [ms(panel.history.show_order, row)]
    while not panel.history.table.list.items:
        turns.append(ms(time.sleep, 0.001))
    judge(f"longest pause in {sum(turns):.0f} ms of loading", max(turns), MAX_MS, "ms")


def check(size, folder):
    """Processor seconds per order, and the most memory."""
    command = [sys.executable, "-m", "turtlebox", "--data", folder.path, "ledger", "check"]
    process, memory, seconds = psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL), 0, 0
    while process.poll() is None:
        try:
            memory, seconds = max(memory, process.memory_info().rss), sum(process.cpu_times()[:2])
        except psutil.Error:
            break
        time.sleep(0.02)
    assert process.wait() == 0
    print(f"Check of {size:,} orders: {seconds:.1f} s, {memory / 2**20:.0f} MiB")
    return seconds / size, memory


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sizes = sorted(map(int, sys.argv[1:])) or [10_000, 100_000]
    apply_style(QApplication([]), "light")
    with TemporaryDirectory() as scratch:
        folders = {size: DataFolder(Path(scratch, str(size))) for size in (0, *sizes)}
        for size, folder in folders.items():
            build_ledger(folder, size)
        start_up(folders)
        with ExitStack() as stack:
            shows = {
                n: stack.enter_context(open_controller(f, clock=Clock()))
                for n, f in folders.items()
            }
            window, notice = QWidget(), Notice()
            panels = {
                size: OrdersPanel(
                    Host(SimpleNamespace(controller=controller), window, notice, demo=False)
                )
                for size, controller in shows.items()
            }
            for panel in panels.values():
                panel.resize(1300, 420)
                panel.show()
                stack.callback(panel.hide)
            gc.freeze()  # As the app does once it is open.
            buy_and_unbox(shows)
            for size in sizes:
                search_and_sort(size, shows[size], panels[size])
            long_history(shows[0], panels[0])
        first, *rest = (check(size, folders[size]) for size in sizes)
        for seconds, memory in rest:
            judge("growth of time per order", seconds / first[0], MAX_GROWTH, "x")
            judge("growth of memory", memory / first[1], MAX_GROWTH, "x")
        for size in sizes:
            path = Path(scratch, "backup.zip")
            took = ms(back_up, folders[size], path) / 1000
            ledger, backup = (each.stat().st_size / 2**20 for each in (folders[size].ledger, path))
            print(f"Backup of {size:,} orders: {took:.1f} s, {ledger:.0f} MiB to {backup:.0f} MiB")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
