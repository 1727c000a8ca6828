"""Goes past every limit, under a memory cap (Linux): python -m tests.endurance.limits"""

import http.client
import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path

from tests.support import CASES, ROOT, turtlebox

CAP = 400 << 20
QUICK_SECONDS = 3


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))


def sized(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


def swollen_workbook(path):
    sheet = "xl/worksheets/sheet1.xml"
    with (
        zipfile.ZipFile(CASES / "order-files/kuaishou.xlsx") as sample,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book,
    ):
        for name in sample.namelist():
            book.writestr(name, sample.read(name) + b" " * ((201 << 20) if name == sheet else 0))
    return path


def commands(scratch):
    rows = scratch / "rows.csv"
    rows.write_text("buyer,packs\n" + "Ann,1\n" * 200_001)
    play, bring = ("play", "--packs"), ("orders", "import")
    return {
        "10,000 packs": ("9,999", *play, 10_000),
        "10^30 packs in odds": ("9,999", "odds", "--packs", 10**30),
        "a phrase of 65": ("64", *play, 1, "--phrase", "x" * 65),
        "a rule file of 64 KiB + 1": (
            "64 KiB",
            *play,
            1,
            "--rules",
            sized(scratch / "a.toml", 65537),
        ),
        "a rule file of 4 GiB": ("64 KiB", *play, 1, "--rules", sized(scratch / "b.toml", 4 << 30)),
        "a receipt of 64 MiB + 1": ("64 MiB", "verify", sized(scratch / "a.json", (64 << 20) + 1)),
        "an order file of 50 MiB + 1": ("50 MiB", *bring, sized(scratch / "a.csv", (50 << 20) + 1)),
        "201 MiB unpacked": ("200 MiB", *bring, swollen_workbook(scratch / "a.xlsx")),
        "200,001 rows": ("200,000", *bring, rows),
    }


def call(port, path, body=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as line:
        headers = {"Authorization": "Bearer limits-benchmark", "Content-Type": "application/json"}
        line.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        return line.getresponse().status


def over_http(data):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "turtlebox", "--data", data, "--listen", str(port)]
    environment = os.environ | {
        "QT_QPA_PLATFORM": "offscreen",
        "TURTLEBOX_TOKEN": "limits-benchmark",
    }
    with subprocess.Popen(command, cwd=ROOT, env=environment, preexec_fn=cap_memory) as app:
        try:
            for _ in range(100):
                with socket.socket() as knock:
                    if knock.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            for what, status, attempt in (
                (
                    "a name of 65",
                    400,
                    lambda: [call(port, "/api/buy", {"buyer": "x" * 65, "packs": 1})],
                ),
                (
                    "a body over 16 KiB",
                    413,
                    lambda: [call(port, "/api/buy", {"buyer": "x" * 16384})],
                ),
                (
                    "over 200 actions a second",
                    429,
                    lambda: (call(port, "/api/pause") for _ in range(2000)),
                ),
            ):
                start = time.perf_counter()
                yield what, status in attempt(), time.perf_counter() - start
        finally:
            app.terminate()


def main():
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "data")
        for what, (limit, *words) in commands(Path(scratch)).items():
            start = time.perf_counter()
            done = turtlebox("--data", data, "--lang", "en", *words, preexec_fn=cap_memory)
            refused = done.returncode == 2 and limit in done.stderr
            results.append((what, refused, time.perf_counter() - start))
        results += over_http(data)
        unchanged = turtlebox("--data", data, "orders", "list", "--json").stdout.strip() == "[]"
    for what, refused, seconds in results:
        print(f"{what:32} {'refused' if refused else 'NOT REFUSED'} in {seconds:.2f} s")
    print(f"Memory cap {CAP >> 20} MiB; the ledger is {'unchanged' if unchanged else 'CHANGED'}")
    return not (unchanged and all(ok and seconds < QUICK_SECONDS for _, ok, seconds in results))


if __name__ == "__main__":
    sys.exit(main())
