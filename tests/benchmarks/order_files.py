"""Import and export: `python -m tests.benchmarks.order_files [import|refusal|stage|export]…`."""

import csv
import gc
import io
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.benchmarks.large_ledger import build_ledger
from tests.files.orders.files import DOUYIN, REF, as_xlsx
from turtlebox.common.disk import DataFolder

NOTES = ("-", "许愿粉色", "蓝", "不要红色", "谢谢主播，第{}次来了")


class Run(NamedTuple):
    seconds: float
    mebibytes: float


def run(*args, expect=0):
    """The whole command in its own process, start-up included."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "turtlebox", "orders", *map(str, args)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                processes = [process, *process.children()]
                peak = max(peak, sum(each.memory_info().rss for each in processes))
            time.sleep(0.01)
    assert process.returncode == expect, command
    return Run(time.perf_counter() - start, peak / 2**20)


def shop_rows(count, columns):
    """A 抖店 export, widened to so many columns."""
    more = range(columns - len(DOUYIN))
    yield [*DOUYIN, *(f"其他{at}" for at in more)]
    for at in range(count):
        own = {"子订单编号": f"{int(REF) + at * 7919}", "买家留言": NOTES[at % 5].format(at)}
        own["收件人手机号"] = f"139{at:08}"
        yield [*(DOUYIN | own).values(), *(f"值{each}" if each % 9 else f"{at}" for each in more)]


def shop_file(path, count, columns):
    rows = shop_rows(count, columns)
    if path.suffix == ".xlsx":
        path.write_bytes(as_xlsx(订单=rows))
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
    return path


def long_workbook(path, count, columns):
    """A table of so many rows, written directly as that is far quicker."""
    sheet = "xl/worksheets/sheet1.xml"
    names = ["buyer", "packs", *(f"other {at}" for at in range(columns - 2))]
    template = zipfile.ZipFile(io.BytesIO(as_xlsx(S=[names])))
    with template, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for name in template.namelist():
            head, end, tail = template.read(name).partition(b"</sheetData>")
            row = b'<row><c t="s"><v>0</v></c>' + b"<c><v>7</v></c>" * (columns - 1) + b"</row>"
            book.writestr(name, head + row * count * (name == sheet) + end + tail)
    return path


def importing(work):
    for columns, ending in product((len(DOUYIN), 50), ("csv", "xlsx")):
        path = shop_file(work / f"{columns}.{ending}", 10_000, columns)
        seconds = run("import", path, "--data", work / f"into {path.name}").seconds
        yield f"import of 10,000 rows by {columns} columns, {ending}, s", seconds, 3
    lines = (f"{at}. 买家{at}号 10包 {NOTES[at % 4]}\n" for at in range(1, 10_001))
    (path := work / "list.txt").write_text("".join(lines), encoding="utf-8")
    yield (
        "import of 10,000 typed lines, s",
        run("import", path, "--data", work / "typed").seconds,
        3,
    )


def refusal(work):
    import openpyxl

    (large := work / "large.csv").write_bytes(b"Sam,1\n" * (9 << 20))
    (long := work / "long.csv").write_bytes(b"buyer,packs\n" + b"Sam,1\n" * 200_001)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(sparse := work / "sparse.xlsx")
    for name, path in {
        "over 50 MiB": large,
        "200,001 rows of CSV": long,
        "200,001 rows of xlsx": long_workbook(work / "long.xlsx", 200_001, 13),
        "over 200 MiB unpacked": long_workbook(work / "packed.xlsx", 100_000, 150),
        "a sparse xlsx": sparse,
    }.items():
        done = run("import", path, "--data", work / "unused", expect=2)
        yield f"refusal, {name}, s", done.seconds, 2
        yield f"refusal, {name}, MiB", done.mebibytes, 150


def stage(work):
    """The time between frames of a real stage, while the dialog works through 200,000 rows."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from turtlebox.app.garbage_collection import gc_on_this_thread
    from turtlebox.console.importing.import_dialog import ImportDialog
    from turtlebox.control.controller import open_controller
    from turtlebox.stage.view import StageView

    app = QApplication([])
    sys.setswitchinterval(0.0005)  # This and the collector are set up as in the app.
    path, frames = shop_file(work / "most.csv", 200_000, 13), []
    with gc_on_this_thread(), open_controller(DataFolder(work / "stage")) as controller:
        view, dialog, timer = StageView(controller), ImportDialog(controller), QTimer(interval=16)
        view.resize(540, 960)
        for widget in (view, dialog):
            widget.show()
            widget.grab()
        gc.freeze()
        timer.timeout.connect(lambda: (view.repaint(), frames.append(time.perf_counter())))
        timer.start()
        for name, begin in (
            ("previewing", lambda: dialog.load_file(path)),
            ("saving", dialog.accept),
        ):
            frames[:] = [time.perf_counter()]
            begin()
            while dialog.work.busy:
                app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            gaps = sorted(b - a for a, b in pairwise([*frames, time.perf_counter()]))
            yield f"{name} 200,000 rows, s", sum(gaps), None
            yield (
                f"{name}, 95th percentile between frames, ms",
                1000 * gaps[len(gaps) * 19 // 20],
                50,
            )
            yield f"{name}, longest wait between frames, ms", 1000 * gaps[-1], 250
        assert controller.ledger.last_number == 200_000


def export(work):
    for count in (10_000, 100_000):
        build_ledger(DataFolder(work / str(count)), count)
    for name in ("all.csv", "all.xlsx"):
        small, large = (run("export", work / name, "--data", work / n) for n in ("10000", "100000"))
        yield f"export of 10,000 orders, {name}, s", small.seconds, None
        yield f"export of 100,000 orders, {name}, s", large.seconds, None
        yield f"time for 10 times the orders, {name}", large.seconds / small.seconds, 12
        yield f"memory for 10 times the orders, {name}", large.mebibytes / small.mebibytes, 1.2


def main():
    parts = {"import": importing, "refusal": refusal, "export": export, "stage": stage}
    missed = False
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as work:
            for name, value, most in parts[part](Path(work)):
                miss = most is not None and value > most
                target = "no target" if most is None else f"at most {most}"
                print(f"{name}: {value:.3g} ({target}){' MISSED' * miss}", flush=True)
                missed |= miss
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
