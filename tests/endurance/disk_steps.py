"""Kills a first launch, an upgrade and a restore before each system call that changes the disk.

python -m tests.endurance.disk_steps [SCENARIO...]    (Linux, with strace)
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from tests.ledger.nights import contents, play_a_night
from tests.support import SAMPLES, Clock, buy
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import StorageError
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import Preferences
from turtlebox.ledger.auto_backup import BackupTrigger, automatic_backups
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.restore import plan_restore, restore, start_empty

# With `?`, strace skips a call that this processor does not have.
CALLS = ",".join(
    f"?{name}"
    for name in (
        *("openat", "write", "pwrite64", "sendfile", "ftruncate", "fsync", "fdatasync"),
        *("rename", "renameat", "renameat2", "unlink", "unlinkat", "mkdir", "mkdirat", "rmdir"),
        *("chmod", "fchmod", "fchmodat"),
    )
)


def launch(folder):
    with open_controller(folder):
        pass


def restore_saved(folder):
    restore(folder, folder.path.parent / "saved.zip")


def old_ledger(version):
    def prepare(folder):
        folder.path.mkdir()
        shutil.copy(SAMPLES / f"ledger-{version}.sqlite3", folder.ledger)

    return prepare


def night_since_a_backup(folder):
    with open_controller(folder, clock=Clock()) as controller:
        play_a_night(controller)
        back_up(folder, folder.path.parent / "saved.zip")
        buy(controller, "Later")
        controller.settings.update(Preferences, speed=2.0)


def missing_ledger(folder):
    night_since_a_backup(folder)
    folder.ledger.unlink()


def damaged_ledger(folder):
    night_since_a_backup(folder)
    folder.ledger.write_bytes(b"ruined" * 999)


SCENARIOS = {
    "first-launch": (lambda folder: None, launch),
    "upgrade-from-1": (old_ledger(1), launch),
    "upgrade-from-2": (old_ledger(2), launch),
    "restore": (night_since_a_backup, restore_saved),
    "restore-damaged": (damaged_ledger, restore_saved),
    "restore-missing": (missing_ledger, restore_saved),
    "start-empty": (missing_ledger, start_empty),
}


def traced(act, folder, *options):
    """Runs `act` in a child process under strace. Returns the trace, and whether it was killed."""
    go, release = os.pipe()
    if not (child := os.fork()):
        try:
            os.read(go, 1)
            act(folder)
            os._exit(0)
        finally:
            os._exit(1)
    log = folder.path.parent / "trace"
    with subprocess.Popen(["strace", "-qq", "-o", log, "-p", str(child), *options]) as strace:
        while "TracerPid:\t0" in Path(f"/proc/{child}/status").read_text():
            assert strace.poll() is None
            time.sleep(0.002)
        time.sleep(0.01)
        os.write(release, b".")
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os.close(go)
    os.close(release)
    assert code in (0, -signal.SIGKILL)
    return log.read_text(errors="replace"), bool(code)


def steps_in(trace):
    """Each call that changes the disk, as its name and its place among calls of that name."""
    seen = Counter()
    for name, rest in re.findall(r"^(\w+)\((.*)", trace, re.MULTILINE):
        seen[name] += 1
        if name != "openat" or "O_CREAT" in rest:
            yield name, seen[name]


def state(qt, folder, *, command_first=False):
    """What the app opens on: its data and next number, or else its refusal."""
    try:
        if command_first:
            contents(folder)
        with open_app(qt, folder) as console:
            found = contents(folder), console.services.controller.ledger.last_number
            console.close()
    except StorageError as error:
        return type(error).__name__
    assert check_ledger(folder).lines() == []
    return found


def kill_at_each_step(qt, scratch, prepare, act):
    template, folder = DataFolder(scratch / "template"), DataFolder(scratch / "data")
    prepare(template)

    def afresh():
        shutil.rmtree(folder.path, ignore_errors=True)
        if template.path.exists():
            shutil.copytree(template.path, folder.path)
        return folder

    act(afresh())  # Here first, so that no child has anything left to import.
    before = state(qt, afresh())
    trace, _ = traced(act, afresh(), "-e", f"trace={CALLS}")
    after, outcomes = state(qt, folder), Counter()
    for turn, (name, place) in enumerate(steps_in(trace)):
        kill = f"inject={name}:signal=KILL:when={place}"
        _, killed = traced(act, afresh(), "-e", f"trace={name}", "-e", kill)
        found = state(qt, folder, command_first=turn % 2)
        assert found in (before, after), (name, place, found)
        outcomes["done" if found == after else "undone"] += killed
        if template.ledger.exists() and act is launch:
            backups = automatic_backups(folder)
            assert {trigger for trigger, _ in backups} == {BackupTrigger.UPGRADE}
            assert plan_restore(folder, backups[0][1].path).backup.format < 3
        if found != after:
            act(folder)
            assert state(qt, folder) == after, (name, place)
    return outcomes


def main(names):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    qt = QApplication([])
    qInstallMessageHandler(lambda *_: None)  # Offscreen, Qt complains at every window.
    for name in names or SCENARIOS:
        with tempfile.TemporaryDirectory() as scratch:
            outcomes = kill_at_each_step(qt, Path(scratch), *SCENARIOS[name])
        print(f"{name}: {outcomes.total()} kills, each left whole: {dict(outcomes)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
