import json
import shutil
import zipfile
from datetime import datetime, timedelta

import pytest

from tests.support import SAMPLES, buy
from turtlebox.app.assembly import rehearsal_folder
from turtlebox.common.errors import StorageError
from turtlebox.common.settings import Settings
from turtlebox.control.backups import BackupSettings
from turtlebox.control.controller import open_controller
from turtlebox.ledger.auto_backup import BackupTrigger, automatic_backups, back_up_automatically
from turtlebox.ledger.restore import last_good_backup, restore
from turtlebox.ledger.store import Ledger

START, PLAY = BackupTrigger.START, BackupTrigger.PLAY
FIRST = datetime(2026, 1, 1, 20).astimezone()


@pytest.fixture
def back_up_at(night, monkeypatch):
    def back_up_at(at, trigger=PLAY):
        for module in ("backup", "auto_backup"):
            monkeypatch.setattr(f"turtlebox.ledger.{module}.now", lambda: at)
        return back_up_automatically(night, trigger).path

    return back_up_at


def test_few_are_kept_and_restarts_push_out_only_restarts(night, back_up_at):
    with Ledger.read(night) as ledger:
        ledger_id = ledger.value("SELECT ledger_id FROM desk")

    def shelve(at, trigger):
        path = night.backups / f"auto-{at:%Y%m%d-%H%M%S}-000-{trigger}.zip"
        manifest = {"format": 1, "turtlebox": "", "made": at.isoformat(), "orders": 5, "files": []}
        manifest["ledger_id"] = ledger_id
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("turtlebox-backup.json", json.dumps(manifest))
        return path

    night.backups.mkdir(exist_ok=True)
    (mine := night.backups / "auto-my own.zip").touch()
    last_of_day = []
    for day in range(30):
        played = [shelve(FIRST + timedelta(day, 600 * n), PLAY) for n in range(8)]
        last_of_day.append(played[-1])
    restarts = [shelve(FIRST + timedelta(30, n), START) for n in range(50)]
    newest = back_up_at(FIRST + timedelta(30, 99), START)
    kept = {mine, newest, *restarts[-2:], *played[-6:], *last_of_day[-13:]}
    assert set(night.backups.iterdir()) == kept
    assert back_up_at(FIRST - timedelta(999), START).exists()


@pytest.mark.parametrize("sales", [0, 1])
def test_a_backup_from_a_clock_that_ran_ahead_is_not_the_latest(night, back_up_at, sales):
    ahead = back_up_at(FIRST + timedelta(365))
    with open_controller(night) as controller:
        for _ in range(sales):
            buy(controller)
    latest = back_up_at(FIRST)
    assert [backup.path for _, backup in automatic_backups(night)] == [latest, ahead]
    assert last_good_backup(night).backup.path == latest


def test_backups_of_the_first_format_go_by_their_orders(night, back_up_at):
    night.backups.mkdir()
    shutil.copy(SAMPLES / "backup-1.zip", night.backups / "auto-20990101-000000-000-play.zip")
    latest = back_up_at(FIRST - timedelta(999))
    assert last_good_backup(night).backup.path == latest


def test_after_a_restore_the_latest_is_of_the_restored_ledger(night):
    earlier = back_up_automatically(night, PLAY)
    with open_controller(night) as controller:
        buy(controller)
    restore(night, earlier.path)
    assert last_good_backup(night).backup.orders == 6
    assert back_up_automatically(night, START) == last_good_backup(night).backup


def test_a_second_folder_is_filled_pruned_and_offered_on_its_own(night, tmp_path):
    second = tmp_path / "U盘"
    with open_controller(night) as controller:
        controller.settings.update(BackupSettings, second_folder=str(second))
    for _ in range(4):
        back_up_automatically(night, START)
    assert [len(list(place.iterdir())) for place in (night.backups, second)] == [3, 3]
    shutil.rmtree(night.backups)
    night.backups.write_text("in the way")
    with pytest.raises(StorageError):
        back_up_automatically(night, PLAY)
    assert last_good_backup(night).backup.path == next(second.glob("*play.zip"))


def test_a_rehearsal_puts_nothing_in_the_second_folder(night, tmp_path):
    Settings(night.settings).update(BackupSettings, second_folder=str(tmp_path / "second"))
    with rehearsal_folder(night) as rehearsal, open_controller(rehearsal):
        back_up_automatically(rehearsal, PLAY)
    assert not (tmp_path / "second").exists()
