import json
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest

from tests.support import SAMPLES, buy, buy_all
from turtlebox.cli.main import main
from turtlebox.common.errors import StorageError
from turtlebox.common.log import logging_to
from turtlebox.common.settings import Settings
from turtlebox.control.controller import open_controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences
from turtlebox.ledger.auto_backup import BackupTrigger, automatic_backups, back_up_automatically
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.restore import restore, start_empty
from turtlebox.ledger.store import Ledger

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="about POSIX files")


def buyers(folder):
    with Ledger.read(folder) as ledger:
        return [row.buyer for row in ledger.rows()]


def test_an_absent_folder_is_not_backed_up_over_a_good_backup(night, tmp_path):
    good = back_up(night, tmp_path / "nightly.zip").path
    before = good.read_bytes()
    assert main(["--data", str(tmp_path / "absent"), "ledger", "backup", str(good)]) == 2
    assert good.read_bytes() == before
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize("trace", ["mark", "backups"])
@pytest.mark.parametrize(
    "words",
    [
        *("", "orders list", "ledger check", "ledger backup b.zip", "orders export o.csv"),
        *("orders import list.txt", "orders import list.txt --dry-run"),
    ],
)
def test_a_missing_ledger_is_refused(qapp, night, tmp_path, monkeypatch, capsys, trace, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.txt").write_text("小玥 10包", encoding="utf-8")
    if trace == "backups":
        back_up_automatically(night, BackupTrigger.START)
        night.mark.unlink()
    for path in night.path.glob("ledger.*"):
        path.unlink()
    assert main(words.split()) == 2
    assert "is missing" in capsys.readouterr().err
    assert not night.ledger.exists()


def test_prepared_settings_are_no_trace_of_a_ledger(qapp, folder):
    folder.settings.write_text('{"habits": {"speed": 2}}')
    with open_controller(folder) as controller:
        assert buy(controller).number == 1


def test_a_new_ledger_goes_on_with_the_numbers_and_leaves_the_old_backups(night):
    old = back_up_automatically(night, BackupTrigger.START).path
    night.ledger.unlink()
    start_empty(night)
    with open_controller(night) as controller:
        assert buy(controller).number == 6
        assert controller.playback.scene.voided == 0
    for _ in range(5):
        back_up_automatically(night, BackupTrigger.START)
    assert [backup.orders for _, backup in automatic_backups(night)] == [1, 1, 1, 5]
    assert old.exists()
    assert check_ledger(night).lines() == []


@not_on_windows
@pytest.mark.parametrize(
    "delete",
    [
        lambda folder: shutil.rmtree(folder.path),
        lambda folder: [path.unlink() for path in folder.path.iterdir()],
        lambda folder: folder.ledger.unlink(),
        lambda folder: (folder.path / "ledger.sqlite3-wal").unlink(),
        lambda folder: (folder.ledger.unlink(), folder.ledger.write_bytes(b"another file")),
    ],
)
@pytest.mark.parametrize(
    "write",
    [buy, lambda controller: buy_all(controller, [PurchaseRequest(buyer="a", packs=1)])],
)
def test_a_ledger_deleted_while_open_is_saved_by_the_next_write(qtbot, folder, delete, write):
    with open_controller(folder) as controller:
        controller.settings.update(Preferences, speed=2.0)
        buy(controller, "Paid")
        delete(folder)
        with qtbot.waitSignal(controller.ledger_rescued), pytest.raises(StorageError):
            write(controller)
        assert buyers(folder) == ["Paid"]
        assert Settings(folder.settings).get(Preferences).speed == 2
        with pytest.raises(StorageError, match="saved it again"):
            buy(controller)
    with open_controller(folder) as controller:
        assert buy(controller, "Next").number == 2
    assert buyers(folder) == ["Paid", "Next"]


@not_on_windows
def test_a_ledger_deleted_after_the_last_write_is_saved_on_closing(qapp, folder):
    with open_controller(folder) as controller:
        buy(controller, "Paid")
        shutil.rmtree(folder.path)
    assert buyers(folder) == ["Paid"]


@not_on_windows
def test_the_log_goes_on_after_the_folder_was_deleted(qapp, folder):
    shutil.copy(SAMPLES / "ledger-2.sqlite3", folder.ledger)
    with logging_to(folder), open_controller(folder):
        assert "Upgraded" in folder.log.read_text()
        shutil.rmtree(folder.path)
    assert "saved again" in folder.log.read_text()


def version_in(backup, tmp_path):
    with zipfile.ZipFile(backup) as archive:
        manifest = json.loads(archive.read("turtlebox-backup.json"))
        with closing(sqlite3.connect(archive.extract("ledger.sqlite3", tmp_path))) as db:
            assert db.execute("PRAGMA user_version").fetchone() == (manifest["format"],)
    return manifest["format"]


@pytest.mark.parametrize("version", [1, 2])
def test_an_upgrade_first_keeps_a_backup_of_the_old_version(qapp, folder, tmp_path, version):
    shutil.copy(SAMPLES / f"ledger-{version}.sqlite3", folder.ledger)
    assert version_in(back_up(folder, tmp_path / "by hand.zip").path, tmp_path) == version
    for _ in range(2):
        with open_controller(folder):
            ((trigger, backup),) = automatic_backups(folder)
    assert trigger is BackupTrigger.UPGRADE
    assert version_in(backup.path, tmp_path) == version
    assert restore(folder, backup.path).losses.numbers == []


def test_no_upgrade_without_its_backup(qapp, folder):
    shutil.copy(SAMPLES / "ledger-2.sqlite3", folder.ledger)
    folder.backups.write_text("in the way")
    with pytest.raises(StorageError, match="Cannot write"), open_controller(folder):
        pass
    assert folder.ledger.read_bytes() == (SAMPLES / "ledger-2.sqlite3").read_bytes()


def test_a_journal_that_a_kill_left_is_rolled_back(night, tmp_path):
    before = buyers(night)
    with closing(sqlite3.connect(night.ledger, isolation_level=None)) as db:
        db.executescript(
            "PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN;"
            "UPDATE orders SET buyer = hex(randomblob(99999))"
        )
        killed = shutil.copytree(night.path, tmp_path / "killed")
    assert (killed / "ledger.sqlite3-journal").stat().st_size
    assert buyers(type(night)(killed)) == before


@not_on_windows
def test_our_files_are_private(qapp, night, tmp_path):
    for path in (night.path, *night.path.iterdir()):
        path.chmod(0o755)
    with open_controller(night) as controller:
        controller.settings.update(Preferences, speed=2.0)
        buy(controller)
        wal = (night.path / "ledger.sqlite3-wal").stat().st_mode
    back_up_automatically(night, BackupTrigger.PLAY)
    assert main(["ledger", "restore", str(back_up(night, tmp_path / "b.zip").path)]) == 0
    ours = [night.path, *night.path.rglob("*"), tmp_path / "b.zip"]
    assert night.log in ours
    assert [path.name for path in ours if path.stat().st_mode & 0o077] == []
    assert not wal & 0o077


@not_on_windows
def test_a_folder_that_holds_other_files_keeps_its_permissions(qapp, folder):
    (notes := folder.path / "notes.txt").touch()
    for path in (folder.path, notes):
        path.chmod(0o755)
    with open_controller(folder):
        assert [path.stat().st_mode & 0o777 for path in (folder.path, notes)] == [0o755] * 2


def test_a_version_1_mark_keeps_its_numbers_used(qapp, folder):
    shutil.copy(SAMPLES / "mark-1.json", folder.mark)
    start_empty(folder)
    with open_controller(folder) as controller:
        row = buy(controller)
    assert row.number == 8
    assert row.parcel == 6
