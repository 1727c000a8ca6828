"""Servers and programs that last as long as a test needs them."""

import subprocess
import time
from contextlib import contextmanager

from tests.support import ROOT


@contextmanager
def running(command, env, **options):
    with subprocess.Popen(command, env=env, cwd=ROOT, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)
