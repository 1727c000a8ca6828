"""How long the Shipping page takes to open with 500 parcels waiting, and to take a scan.

    python -m tests.benchmarks.shipping [ORDERS]

The ledger has 2,000 orders unless told. Each run is a new process, so opening includes the imports.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from tests.benchmarks.large_ledger import build_ledger
from tests.support import ROOT, caught_up
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.ledger.store import Ledger

PARCELS = 500
RUNS = 5
MAX_OPENING = 0.3


def run_once(folder):
    """Prints the seconds until the list is painted, their CPU, and a label's and a waybill's."""
    qt = QApplication([])
    with open_app(qt, folder) as console:
        caught_up(console).grab()
        began, cpu = time.perf_counter(), time.process_time()
        page = console.show_page("shipping")
        while page.live.busy:  # Asleep, as the app's own loop is, so that the query has the GIL.
            qt.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        console.grab()
        times = [time.perf_counter() - began, time.process_time() - cpu]
        assert page.table.model().rowCount() == PARCELS
        parcel = next(each for each in page.table.list.items if not each.flags)
        page.courier.setCurrentText("圆通速递")
        for text in (f"P{parcel.number}", "YT7512345678901"):
            began = time.perf_counter()
            page.scan.setText(text)
            page.scan.returnPressed.emit()
            console.grab()
            times.append(time.perf_counter() - began)
        console.host.controller.shipping.unship(parcel.number)
        print(*times)


def main(orders):
    with TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch))
        build_ledger(folder, orders)
        folder.settings.write_text('{"audio": {"muted": true}}')
        with Ledger.open(folder) as ledger, ledger.transaction():
            latest = "SELECT number FROM parcels WHERE status = 'open' ORDER BY 1 DESC LIMIT ?"
            surplus = f"UPDATE parcels SET status = 'shipped' WHERE number NOT IN ({latest})"
            ledger.db.execute(surplus, (PARCELS,))
        command = [sys.executable, "-m", "tests.benchmarks.shipping", "--once", scratch]
        outputs = [subprocess.check_output(command, cwd=ROOT) for _ in range(RUNS)]
    opening, cpu, label, waybill = map(
        median, zip(*(map(float, out.split()) for out in outputs), strict=True)
    )
    print(f"{PARCELS} parcels among {orders:,} orders, the median of {RUNS} runs")
    print(f"  Opening   {opening:.3f} s (at most {MAX_OPENING} s), with {cpu:.3f} s of CPU")
    print(f"  A label   {label:.3f} s")
    print(f"  A waybill {waybill:.3f} s")
    return opening > MAX_OPENING


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if sys.argv[1:2] == ["--once"]:
        run_once(DataFolder(Path(sys.argv[2])))
    else:
        sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 2000))
