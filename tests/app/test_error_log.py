"""What the log holds, and an app that cannot start."""

import logging
import os
import shutil
import subprocess
import sys

import pytest

from tests.app.test_launch import in_the_app
from tests.support import ROOT, SAMPLES
from turtlebox.common.errors import BadInputError, StorageError
from turtlebox.common.log import logging_to
from turtlebox.control.task_runner import Task
from turtlebox.ledger.auto_backup import BackupTrigger, back_up_automatically
from turtlebox.ledger.backup import back_up


def start_after(statement, folder):
    program = f"import sys; {statement}; from turtlebox.cli.main import main; sys.exit(main())"
    return subprocess.run(
        [sys.executable, "-c", program, "--data", folder.path / "new", "--lang", "en"],
        cwd=ROOT,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_a_crash_while_the_console_is_being_built_is_logged(folder):
    done = start_after(
        "import turtlebox.app.assembly as a; a.Console = lambda *_, **__: 1 / 0", folder
    )
    log = folder.path / "new" / "turtlebox.log"
    assert (done.returncode, str(log) in done.stderr) == (2, True)
    assert "ZeroDivisionError" in log.read_text(encoding="utf-8")


def test_a_full_log_makes_way_and_three_older_ones_are_kept(folder):
    with logging_to(folder):
        for number in range(5):
            logging.getLogger("turtlebox").info("%s", str(number) * (1 << 20))
    kept = {path.name: path.read_text()[-2] for path in folder.path.glob("turtlebox.log*")}
    assert kept == {
        "turtlebox.log": "4",
        "turtlebox.log.1": "3",
        "turtlebox.log.2": "2",
        "turtlebox.log.3": "1",
    }


def test_qt_that_cannot_load_is_logged(folder):
    done = start_after("sys.modules['PySide6.QtWidgets'] = None", folder)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "PySide6.QtWidgets" in (folder.path / "new/turtlebox.log").read_text(encoding="utf-8")


def test_the_log_tells_the_story_and_names_nobody(qapp, qtbot, folder, tmp_path):
    shutil.copy(SAMPLES / "ledger-2.sqlite3", folder.ledger)
    folder.settings.write_text('{"remote": {"control_token": "SECRET!"}}')
    buyer = "小玥"

    def refuse(_):
        raise BadInputError(buyer)

    def use(console):
        back_up(folder, tmp_path / "b.zip")
        task = Task(refuse)
        with qtbot.waitSignal(task.failed):
            task.start()
        sys.excepthook(KeyError, KeyError(buyer), None)
        console.host.restore_wanted.emit(tmp_path / "b.zip")

    def fail_a_backup(console):
        shutil.rmtree(folder.backups)
        folder.backups.write_text("in the way")
        with pytest.raises(StorageError):
            back_up_automatically(folder, BackupTrigger.PLAY)

    in_the_app(qapp, [], use, fail_a_backup)
    log = folder.log.read_text(encoding="utf-8")
    for words in ("Upgraded", "Started", "refuse failed", "KeyError", "Restored", "play backup"):
        assert words in log
    assert "SECRET" not in log
    assert buyer not in log
