"""The CPU time of the whole app beside that of release a10b43c, in the lobby and in play.

    xvfb-run -s "-screen 0 2560x2160x24" python -m tests.benchmarks.cpu [SECONDS]

Both run at once, with default settings, the console and a 1080x1920 stage. Play is Auto through
a queue of 10-pack orders, driven over HTTP. The release is taken from this clone's history.
"""

import io
import json
import os
import secrets
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import psutil

from tests.stage.processes import wait_until
from tests.support import ROOT

RELEASE = "a10b43c"
MAX_SHARE = 0.5
MAX_MIB = 250
WARM_UP_SECONDS = 12
SETTINGS = {"stage_window": {"open": True, "size": [1080, 1920]}}
TOKEN = secrets.token_hex()


class App:
    def __init__(self, tree, data, stack):
        data.mkdir()
        (data / "settings.json").write_text(json.dumps(SETTINGS))
        self.process = psutil.Popen(
            [sys.executable, "-m", "turtlebox", "--data", data, "--lang", "zh", "--listen", "0"],
            cwd=tree,
            env=os.environ | {"PYTHONPATH": str(tree), "TURTLEBOX_TOKEN": TOKEN},
        )
        stack.callback(self.process.wait)
        stack.callback(self.process.terminate)
        self.peak_mib = 0

    def ports(self):
        sockets = self.process.net_connections()
        return [each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN]

    def call(self, route):
        """Returns whether the app did it."""
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", f"/api/{route}", headers={"Authorization": f"Bearer {TOKEN}"})
        with connection.getresponse() as response:
            return response.status == 200

    def start(self):
        wait_until(self.ports)
        [self.port] = self.ports()

    def cpu_seconds(self):
        return sum(self.process.cpu_times()[:2])

    def keep_playing(self):
        if not self.call("auto"):
            assert self.call("next")


def measure(apps, seconds, step=lambda app: None):
    """Each app's share of one core."""
    start, before = time.monotonic(), [app.cpu_seconds() for app in apps]
    while (elapsed := time.monotonic() - start) < seconds:
        for app in apps:
            step(app)
            app.peak_mib = max(app.peak_mib, app.process.memory_info().rss / 2**20)
        time.sleep(2)
    return [(app.cpu_seconds() - was) / elapsed for app, was in zip(apps, before, strict=True)]


def report(name, released, ours):
    print(
        f"{name}: {ours:.1%} of a core, the release {released:.1%}:"
        f" {ours / released:.2f} times (target: at most {MAX_SHARE})"
    )
    return ours <= MAX_SHARE * released


def main():
    seconds = float(sys.argv[1]) if sys.argv[1:] else 90
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(scratch / "release", filter="data")
        apps = [App(scratch / "release", scratch / "old", stack), App(ROOT, scratch / "new", stack)]
        for app in apps:
            app.start()
        measure(apps, WARM_UP_SECONDS)
        met = [report("Lobby", *measure(apps, seconds))]
        for app in apps:
            for number in range(20 + int(seconds) // 8):
                assert app.call(f"buy?buyer=Buyer{number}&packs=10&lucky=red")
        met.append(report("Play", *measure(apps, seconds, App.keep_playing)))
        released, ours = (app.peak_mib for app in apps)
        print(f"Peak memory: {ours:.0f} MiB, the release {released:.0f} (target: under {MAX_MIB})")
    return not (all(met) and ours < MAX_MIB)


if __name__ == "__main__":
    sys.exit(main())
