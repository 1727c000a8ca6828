import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.console.user import action, dialog
from tests.endurance.kills import kill_once
from tests.inputs.http.client import until
from tests.support import ROOT, buy, turtlebox
from turtlebox import __version__
from turtlebox.cli.main import main
from turtlebox.console.widgets.style import DARK, tones
from turtlebox.console.window.main_window import Console
from turtlebox.control.settings import Preferences
from turtlebox.control.watched_folder import WatchedFolder, WatchSettings
from turtlebox.ledger.folder import FolderInUseError, FolderLock
from turtlebox.ledger.store import Ledger

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's displays")


def without(*names, **more):
    return {name: value for name, value in os.environ.items() if name not in names} | more


def in_the_app(qapp, words, *visits):
    """Runs the bare command, calling each visit with a console as it opens."""
    visits, seen, faults = list(visits), [], []

    def visit():
        for console in qapp.topLevelWidgets():
            if isinstance(console, Console) and console.isVisible() and console not in seen:
                seen.append(console)
                try:
                    visits.pop(0)(console)
                except Exception as fault:
                    faults.append(fault)
                console.close()

    timer = QTimer(interval=20)
    timer.timeout.connect(visit)
    timer.start()
    code = main(words)
    timer.stop()
    assert (code, faults, visits) == (0, [], [])


@linux_only
def test_the_first_console_has_readable_text_with_chinese_shapes(folder):
    program = """
from PySide6.QtWidgets import QApplication
def report(*_):
    fonts = [each.font() for each in QApplication.allWidgets()]
    print({(each.pointSizeF(), each.families()[-1]) for each in fonts if each.pixelSize() < 0})
QApplication.exec = report
from turtlebox.cli.main import main
main()
"""
    command = [sys.executable, "-c", program, "--data", folder.path]
    env = without(QT_QPA_PLATFORM="offscreen")
    printed = subprocess.check_output(command, cwd=ROOT, env=env, text=True, timeout=120)
    assert printed.strip() == "{(9.75, 'Noto Sans CJK SC')}"


def test_a_killed_app_resumes_its_order(folder):
    for _ in range(2):
        assert kill_once(folder, draws=3, then_seconds=0.05)
    with Ledger.read(folder) as ledger:
        assert ledger.value("SELECT sum(opened) FROM orders") >= 6


def test_a_second_copy_is_told_and_changes_nothing(controller):
    buy(controller)
    before = {path.name: path.stat().st_mtime_ns for path in controller.folder.path.iterdir()}
    second = turtlebox()
    assert (second.returncode, "already open" in second.stderr) == (2, True)
    assert {
        path.name: path.stat().st_mtime_ns for path in controller.folder.path.iterdir()
    } == before
    assert "小玥" in turtlebox("orders", "list").stdout


def test_a_damaged_ledger_stops_the_app_untouched(qapp, folder, capsys):
    folder.ledger.write_bytes(b"scribbles" * 500)
    assert main([]) == 2
    assert "damaged" in capsys.readouterr().err
    assert folder.ledger.read_bytes() == b"scribbles" * 500


@linux_only
@pytest.mark.parametrize("more", [{}, {"QT_QPA_PLATFORM": "none-such"}])
def test_with_no_screen_it_says_what_to_do(more):
    done = turtlebox(env=without("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", **more))
    assert done.returncode == 2
    assert done.stderr.startswith("turtlebox: ")
    assert done.stderr.count("\n") == 1


@linux_only
@pytest.mark.parametrize("library", ["libEGL.so.1", "libxcb-cursor.so.0"])
def test_a_library_that_will_not_load_is_named(tmp_path, library):
    (tmp_path / library).write_bytes(b"")
    environment = without("DISPLAY", QT_QPA_PLATFORM="xcb", LD_LIBRARY_PATH=str(tmp_path))
    done = turtlebox(env=environment)
    assert (done.returncode, "apt install" in done.stderr) == (2, True)


def test_commands_without_a_window_load_no_widgets():
    script = (
        "import sys; from turtlebox.cli.main import main\n"
        "for words in ('play --packs 3', 'orders list', 'ledger check', 'stack deal --level 1'):\n"
        "    assert main(['--lang', 'zh', *words.split()]) == 0\n"
        "assert not {'PySide6.QtWidgets', 'PySide6.QtGui'} & set(sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).returncode
        == 0
    )


def test_the_first_window_waits_for_nothing_that_it_does_not_show(folder):
    script = (
        "import sys; from PySide6.QtWidgets import QApplication\n"
        "QApplication.exec = lambda _: print(*sys.modules)\n"
        "from turtlebox.cli.main import main; main(['--lang', 'zh'])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    loaded = done.stdout.split()
    assert "turtlebox.console.live.page" in loaded, done.stderr
    later = ("inputs.chat", "inputs.http", "inputs.hotkeys", "stage.match", "stage.graphics.canvas")
    slow = ("numpy", "aiohttp", "logging.handlers", *(f"turtlebox.{name}" for name in later))
    assert [name for name in loaded if name.startswith(slow)] == []


def test_the_demo_plays_by_itself_and_leaves_the_real_ledger_alone(qapp, folder):
    folders = []

    def look(console):
        controller = console.services.controller
        assert (controller.auto.mode, controller.playback.scene.waiting > 0) == ("queue", True)
        folders.append(controller.folder.path)

    in_the_app(qapp, ["--demo"], look)
    assert (list(folder.path.iterdir()), folders[0].exists()) == ([], False)


def test_an_unexpected_error_goes_to_the_log_and_the_console(qapp, folder):
    def fail(console):
        QTimer.singleShot(0, lambda: 1 / 0)
        QApplication.processEvents()
        assert "turtlebox.log" in console.notice.text()

    in_the_app(qapp, [], fail)
    assert "ZeroDivisionError" in folder.log.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "words",
    ["nonsense", "orders", "play", "play --packs many", "--listen 70000", "--lang fr", "--data"],
)
def test_bad_input_gets_one_line(capsys, words):
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)


def test_version_and_help():
    assert turtlebox("--version").stdout == f"turtlebox {__version__}\n"
    assert "数据文件夹" in turtlebox("orders", "list", "--help", "--lang", "zh").stdout


def test_restoring_from_the_app_reopens_it_on_the_backup(qapp, folder, tmp_path):
    backup = tmp_path / "night.zip"

    def restore(console):
        buy(console.services.controller, "kept")
        assert turtlebox("ledger", "backup", backup).returncode == 0
        buy(console.services.controller, "later")
        console.host.restore_wanted.emit(backup)

    def look(console):
        assert [row.buyer for row in console.services.controller.ledger.rows()] == ["kept"]
        assert "Restored the backup" in console.notice.text()

    in_the_app(qapp, [], restore, look)


def test_a_failed_restore_is_explained_in_the_chosen_scheme(qapp, folder, tmp_path, monkeypatch):
    folder.settings.write_text('{"console": {"scheme": "dark"}}')
    seen = []
    monkeypatch.setattr("turtlebox.app.recovery.has_screen", lambda _: True)
    monkeypatch.setattr(QMessageBox, "exec", lambda box: seen.append((box.text(), tones())))

    def restore(console):
        console.host.restore_wanted.emit(tmp_path / "gone.zip")

    in_the_app(qapp, [], restore, lambda _: None)
    assert [("gone.zip" in text, scheme) for text, scheme in seen] == [(True, DARK)]


@linux_only
def test_a_log_that_cannot_be_written_stops_nothing(qapp, folder, monkeypatch):
    monkeypatch.setattr("logging.raiseExceptions", False)
    folder.log.symlink_to("/dev/full")

    def fail(console):
        QTimer.singleShot(0, lambda: 1 / 0)
        QApplication.processEvents()
        assert "Something unexpected" in console.notice.text()

    in_the_app(qapp, [], fail)


def test_one_click_plays_a_first_order_that_her_ledger_never_gets(qapp, folder):
    def watch(console):
        controller = console.services.controller
        assert console.host.rehearsing
        until(lambda: controller.playback.shown_order.state.opened > 1)
        console.banner.action.click()

    def look(console):
        assert console.services.controller.ledger.last_number == 0
        assert console.banner.isVisible()

    in_the_app(qapp, [], lambda console: console.banner.sample.click(), watch, look)


def test_a_rehearsal_keeps_her_settings_and_none_of_its_orders(qapp, folder, tmp_path):
    scratch = []

    def start(console):
        buy(console.services.controller, "real")
        action(console, "Rehearse").trigger()
        next(each for each in dialog(console).buttons() if each.text() == "Rehearse").click()

    def rehearse(console):
        controller = console.services.controller
        scratch.append(controller.folder.path)
        assert (buy(controller, "pretend").number, console.banner.isVisible()) == (1, True)
        controller.settings.update(Preferences, speed=4)
        with pytest.raises(FolderInUseError):
            FolderLock(folder)
        console.host.restore_wanted.emit(tmp_path / "night.zip")
        assert "End the rehearsal" in console.notice.text()
        console.banner.action.click()

    def look(console):
        controller = console.services.controller
        assert [row.buyer for row in controller.ledger.rows()] == ["real"]
        assert (controller.settings.get(Preferences).speed, scratch[0].exists()) == (4, False)

    in_the_app(qapp, [], start, rehearse, look)


def test_no_folder_is_watched_in_a_rehearsal(qapp, folder, tmp_path):
    watching = []

    def note(console):
        watching.append(bool(console.services.controller.findChildren(WatchedFolder)))

    def start(console):
        console.services.controller.settings.update(WatchSettings, folder=str(tmp_path))
        note(console)
        action(console, "Rehearse").trigger()

    def rehearse(console):
        note(console)
        console.banner.action.click()

    in_the_app(qapp, [], start, rehearse, note)
    assert watching == [True, False, True]
