"""An app that cannot start says why, and leaves it in the log."""

import os
import subprocess
import sys

from tests.support import ROOT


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


def test_qt_that_cannot_load_is_logged(folder):
    done = start_after("sys.modules['PySide6.QtWidgets'] = None", folder)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "PySide6.QtWidgets" in (folder.path / "new/turtlebox.log").read_text(encoding="utf-8")
