import errno
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from tests.ledger.nights import alter, contents, spoil
from tests.support import ROOT, buy
from turtlebox.cli.main import main
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import BadInputError, StorageError
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import Preferences
from turtlebox.ledger import backup as backups
from turtlebox.ledger.auto_backup import BackupTrigger, automatic_backups, back_up_automatically
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.database import DamagedLedgerError
from turtlebox.ledger.restore import last_good_backup, plan_restore, restore
from turtlebox.ledger.store import Ledger


@pytest.fixture
def saved(night, tmp_path):
    return back_up(night, tmp_path / "备份 1.zip").path


@pytest.fixture
def other(qapp, tmp_path):
    """Another computer's folder, as a kill leaves it: its one order is still in the log."""
    live, folder = DataFolder(tmp_path / "live"), DataFolder(tmp_path / "other")
    with open_controller(live) as controller:
        buy(controller, "Before")
        controller.settings.update(Preferences, speed=2.0)
        # Windows cannot read the log's index while it is locked.
        shutil.copytree(live.path, folder.path, ignore=shutil.ignore_patterns("*-shm"))
    return folder


def repack(path, **members):
    with zipfile.ZipFile(path) as archive:
        old = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in old.items():
            change = members.get(name.replace("-", ".").split(".")[-2], lambda data: data)
            if (data := change(data)) is not None:
                archive.writestr(name, data)


def test_the_commands_move_everything_to_another_computer(night, tmp_path, capsys):
    path, new = str(tmp_path / "backup.db"), DataFolder(tmp_path / "new")
    assert main(["ledger", "backup", path]) == 0
    assert "5 orders" in capsys.readouterr().out
    assert main(["ledger", "restore", path, "--data", str(new.path), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["orders"], answer["kept"]) == (5, None)
    assert contents(new) == contents(night)
    assert set(contents(new)[1]) == {"settings.json", "stack.json"}


def test_a_backup_beside_the_show_is_one_snapshot(night, controller, tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "_PAGES_AT_ONCE", 2)
    buy(controller)
    path = back_up(night, tmp_path / "b.zip", lambda _: buy(controller)).path
    assert controller.ledger.last_number > 10
    restore(new := DataFolder(tmp_path / "new"), path)
    report = check_ledger(new)
    assert (report.orders, report.found) == (6, 0)


@pytest.mark.parametrize("name", ["ledger.sqlite3", "ledger.sqlite3-wal", "turtlebox.lock"])
def test_the_files_in_use_are_never_touched_and_keep_their_locks(night, controller, tmp_path, name):
    buy(controller)
    back_up(night, tmp_path / "b.zip")
    for attempt in (back_up, plan_restore):
        with pytest.raises(BadInputError, match="in use"):
            attempt(night, night.path / name)
    # Had the lock gone, the last other process to close the ledger would delete its log.
    code = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute('SELECT * FROM desk')"
    subprocess.run([sys.executable, "-c", code, night.ledger], check=True)
    assert (night.path / "ledger.sqlite3-wal").exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: spoil(folder.ledger),
        lambda folder: alter(folder, "UPDATE entries SET json = 'x' WHERE number = 4 AND step = 3"),
    ],
)
def test_a_ledger_that_could_not_go_on_never_replaces_a_good_backup(night, saved, damage):
    good = saved.read_bytes()
    damage(night)
    with pytest.raises(DamagedLedgerError, match="数据 folder"):
        back_up(night, saved)
    assert saved.read_bytes() == good
    assert [path for path in saved.parent.iterdir() if path != night.path] == [saved]


@pytest.mark.parametrize("target", ["nowhere/b.zip", "."])
def test_a_backup_that_cannot_be_written_is_exit_2(night, tmp_path, capsys, target):
    assert main(["ledger", "backup", str(tmp_path / target)]) == 2
    assert "Cannot write" in capsys.readouterr().err
    assert "backup failed" in night.log.read_text(encoding="utf-8")


def newer_ledger(data):
    return data[:60] + (99).to_bytes(4, "big") + data[64:]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (Path.unlink, "no such file"),
        (lambda path: path.write_bytes(b""), "not a Turtlebox backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:-300]), "damaged"),
        (spoil, "damaged"),
        (lambda path: repack(path, backup=lambda _: None), "not a Turtlebox backup"),
        (lambda path: repack(path, backup=lambda _: b"[]"), "damaged"),
        (lambda path: repack(path, settings=lambda _: None), "damaged"),
        (lambda path: repack(path, ledger=lambda _: b""), "damaged"),
        (lambda path: repack(path, ledger=lambda data: data[:-4096]), "damaged"),
        (lambda path: repack(path, backup=lambda _: b'{"format": 99}'), "newer"),
        (lambda path: repack(path, ledger=newer_ledger), "newer"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(night, saved, capsys, damage, words):
    before = contents(night), set(night.path.iterdir())
    damage(saved)
    assert main(["ledger", "restore", str(saved)]) == 2
    assert words in capsys.readouterr().err
    assert (contents(night), set(night.path.iterdir())) == before


def test_restore_is_refused_while_the_app_is_open(saved, controller, capsys):
    assert main(["ledger", "restore", str(saved)]) == 2
    assert "already open" in capsys.readouterr().err


def test_restore_is_refused_while_another_program_reads_the_ledger(saved, other):
    before = contents(other)
    with closing(sqlite3.connect(other.ledger)) as reader:
        reader.execute("SELECT * FROM desk").fetchall()
        with pytest.raises(StorageError, match="locked"):
            restore(other, saved)
    assert contents(other) == before
    assert not list(other.backups.rglob("*-shm"))  # Windows would have refused to read it.


def test_restore_keeps_what_it_replaces_and_can_be_undone(night, saved, other):
    before, log = contents(other), (other.path / "ledger.sqlite3-wal").read_bytes()
    kept = restore(other, saved).kept
    assert contents(other) == contents(night)
    assert (kept / "ledger.sqlite3-wal").read_bytes() == log
    assert contents(DataFolder(kept)) == before
    ((trigger, undo),) = automatic_backups(other)
    assert trigger is BackupTrigger.RESTORE
    restore(other, undo.path)
    assert contents(other) == before  # Without the Stack game, which it never had.


def test_a_damaged_ledger_gets_the_last_backup_that_is_still_good(night):
    assert last_good_backup(night) is None
    before = contents(night)
    good = back_up_automatically(night, BackupTrigger.START)
    spoil(back_up_automatically(night, BackupTrigger.PLAY).path)
    night.ledger.write_bytes(b"ruined" * 999)
    assert last_good_backup(night).backup == good
    kept = restore(night, good.path).kept
    assert contents(night) == before
    assert (kept / "ledger.sqlite3").read_bytes() == b"ruined" * 999


def test_a_kill_at_any_step_leaves_the_old_folder_or_the_new(night, saved, other, tmp_path):
    """The folder is copied before each change to it, as a kill there would leave it."""
    old, new, stops = contents(other), contents(night), []

    def stop_before(step):
        def stopping(*args, **options):
            stops.append(shutil.copytree(other.path, tmp_path / f"stop{len(stops)}"))
            return step(*args, **options)

        return stopping

    with pytest.MonkeyPatch.context() as patch:
        for name in ("rename", "replace", "unlink", "rmdir"):
            patch.setattr(Path, name, stop_before(getattr(Path, name)))
        restore(other, saved)
    outcomes = []
    for stop in map(DataFolder, stops):
        with open_controller(stop):
            outcomes.append([old, new].index(contents(stop)))
    assert outcomes == sorted(outcomes)
    assert outcomes.count(0) >= 2
    assert outcomes.count(1) >= 5
    restore(DataFolder(stops[0]), saved)
    assert contents(DataFolder(stops[0])) == new


@pytest.mark.parametrize(("refusals", "restored"), [(2, True), (99, False)])
def test_a_ledger_that_windows_will_not_replace(
    night, saved, other, monkeypatch, refusals, restored
):
    log_file = other.path / "ledger.sqlite3-wal"
    log, tries, replace = b"a torn log" * 999, count(), Path.replace
    other.ledger.write_bytes(b"ruined" * 999)
    log_file.write_bytes(log)

    def refusing(path, target):
        if target == other.ledger and next(tries) < refusals:
            raise PermissionError(errno.EACCES, "in use", str(target))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr("turtlebox.common.disk.time.sleep", lambda _: None)
    if restored:
        restore(other, saved)
        assert contents(other) == contents(night)
    else:
        with pytest.raises(StorageError, match="open in another program"):
            restore(other, saved)
        assert (other.ledger.read_bytes(), log_file.read_bytes()) == (b"ruined" * 999, log)
        assert not list(other.path.glob("*restoring*"))


def test_a_killed_backup_leaves_nothing_hidden_and_the_next_clears_up(night, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    code = """if True:
        import os, sys, pathlib
        from turtlebox.common.disk import DataFolder
        from turtlebox.ledger.backup import back_up
        back_up(DataFolder.choose(), pathlib.Path(sys.argv[1]), lambda n: n < 0.9 or os._exit(9))
    """
    assert subprocess.run([sys.executable, "-c", code, disk / "a.zip"], cwd=ROOT).returncode == 9
    (left,) = disk.iterdir()
    assert left.name.startswith("turtlebox-unfinished-backup")
    # A backup that starts meanwhile leaves this one's files alone.
    back_up(night, disk / "b.zip", lambda share: share == 0.9 and back_up(night, disk / "c.zip"))
    assert {path.name for path in disk.iterdir()} == {"b.zip", "c.zip"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_backup_needs_to_write_nothing_in_the_data_folder(night, tmp_path):
    before = contents(night)
    (index := night.path / "ledger.sqlite3-shm").unlink(missing_ok=True)
    index.symlink_to(tmp_path / "nowhere")  # SQLite cannot create it, as on a full disk.
    with pytest.raises(StorageError):
        contents(night)
    restore(new := DataFolder(tmp_path / "new"), back_up(night, tmp_path / "b.zip").path)
    assert contents(new) == before


def test_a_restore_that_takes_back_opened_packs_is_recorded(night, saved):
    with open_controller(night) as controller:
        controller.play.unbox(), controller.play.unbox()
    for _ in range(2):
        restore(night, saved)
        with Ledger.read(night) as ledger:
            lost_in_restore = [ledger.order(number).lost_in_restore for number in range(1, 6)]
            assert (lost_in_restore, ledger.row(4).opened) == ([0, 0, 0, 2, 0], 9)
    assert check_ledger(night).found == 0
