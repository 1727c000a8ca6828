import json
import zipfile

import pytest

from tests.support import SAMPLES, buy
from turtlebox.cli.main import main
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import StorageError
from turtlebox.control.controller import open_controller
from turtlebox.ledger.auto_backup import BackupTrigger, back_up_automatically
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.restore import restore


def settings(secret, port=4455):
    return {
        "remote": {"control_token": f"{secret}1", "overlay_token": f"{secret}2"},
        "obs": {"password": f"{secret}3", "port": port},
        "chat": {"source": "blivechat", "room": f"{secret}4", "url": f"ws://a:{secret}5@relay"},
    }


def write(folder, data, ending=""):
    folder.settings.write_text(json.dumps(data) + ending)


def read(folder):
    return json.loads(folder.settings.read_bytes())


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("ending", ["", ","])
def test_a_backup_holds_no_secret(night, tmp_path, ending):
    write(night, settings("SECRET"), ending)
    assert b"SECRET" not in unzipped(back_up(night, tmp_path / "b.zip").path)


def test_a_restore_keeps_the_secrets_of_today(night, tmp_path):
    write(night, settings("old", port=1))
    saved = back_up(night, tmp_path / "b.zip").path
    write(night, settings("SECRET", port=2))
    done = restore(night, saved)
    assert read(night) == settings("SECRET", port=1)
    assert done.advice == []
    assert b"SECRET" not in (done.kept / "settings.json").read_bytes()


def test_a_new_computer_is_asked_for_them(night, tmp_path, capsys):
    write(night, settings("old"))
    saved = back_up(night, tmp_path / "b.zip").path
    assert main(["ledger", "restore", str(saved), "--data", str(tmp_path / "new")]) == 0
    said = capsys.readouterr().out
    for words in ("身份码", "OBS's password", "new addresses", "relay's address"):
        assert words in said


def test_an_old_backup_does_not_bring_its_tokens_to_life(qapp, folder, tmp_path):
    with (
        zipfile.ZipFile(SAMPLES / "backup-2.zip") as sample,
        zipfile.ZipFile(tmp_path / "old.zip", "w") as old,
    ):
        for name in sample.namelist():
            is_settings = name == "settings.json"
            old.writestr(name, json.dumps(settings("old")) if is_settings else sample.read(name))
    assert "remote.control_token" in restore(folder, tmp_path / "old.zip").missing_secrets
    assert "old" not in folder.settings.read_text()


def test_a_public_room_is_no_secret(night, tmp_path):
    write(night, chat := {"chat": {"source": "twitch", "room": "turtles"}})
    restore(new := DataFolder(tmp_path / "new"), back_up(night, tmp_path / "b.zip").path)
    assert read(new) == chat


@pytest.mark.parametrize(
    "bad", [{"house": {"rules": 7}}, {"look": {"skin": 7}}, {"house": []}, ","]
)
def test_a_bad_value_does_not_stop_the_second_folder(qapp, night, tmp_path, bad):
    chosen = {"backups": {"second_folder": str(tmp_path / "second")}}
    write(night, chosen)
    with open_controller(night):
        write(night, chosen, bad) if bad == "," else write(night, chosen | bad)
    back_up_automatically(night, BackupTrigger.PLAY)
    assert len(list((tmp_path / "second").iterdir())) == 1


def test_a_backup_of_unreadable_settings_restores_to_no_defaults(qapp, night, tmp_path):
    (night.path / "settings-last-good.json").unlink()
    night.settings.write_text("{,")
    restore(new := DataFolder(tmp_path / "new"), back_up(night, tmp_path / "b.zip").path)
    with open_controller(new) as controller, pytest.raises(StorageError, match="Nothing can be"):
        buy(controller)
