import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support import SAMPLES, buy
from turtlebox.camera.control.memory import CameraMemory
from turtlebox.cli.main import main
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import StorageError
from turtlebox.common.settings import Settings
from turtlebox.control.controller import open_controller
from turtlebox.ledger.auto_backup import BackupTrigger, back_up_automatically
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.restore import restore
from turtlebox.ledger.stock import StockItem, stock_levels
from turtlebox.ledger.store import Ledger
from turtlebox.stage.settings import StageSettings


@pytest.fixture
def photos(night, tmp_path):
    (photos := tmp_path / "照片").mkdir()
    for name in ("红色.PNG", "blue.jpg", "holiday.jpg", "red.psd", "pond.jpg"):
        (photos / name).write_text(name, encoding="utf-8")
    Settings(night.settings).update(
        StageSettings, skin=str(photos), background=str(photos / "pond.jpg")
    )
    return photos


def pictures(folder):
    stage = Settings(folder.settings).get(StageSettings)
    skin = {path.name: path.read_bytes() for path in Path(stage.skin).iterdir()}
    return skin, Path(stage.background).read_bytes()


def test_the_skin_and_background_move_with_a_backup(night, photos, tmp_path):
    path = back_up(night, tmp_path / "b.zip").path
    shutil.rmtree(photos)
    restore(new := DataFolder(tmp_path / "new"), path)
    expected = ({"红色.PNG": "红色.PNG".encode(), "blue.jpg": b"blue.jpg"}, b"pond.jpg")
    assert pictures(new) == expected
    restore(night, back_up(new, path).path)
    assert pictures(night) == expected


def test_pictures_that_are_still_there_keep_their_paths(night, photos, tmp_path):
    path = back_up(night, tmp_path / "b.zip").path
    (photos / "pond.jpg").write_text("another picture")
    restore(night, path)
    assert Settings(night.settings).get(StageSettings).skin == str(photos)
    assert pictures(night)[1] == b"pond.jpg"
    assert (photos / "pond.jpg").read_text() == "another picture"


def test_missing_pictures_do_not_stop_a_backup(night, photos, tmp_path):
    shutil.rmtree(photos)
    assert back_up(night, tmp_path / "b.zip").files == [
        *("ledger.sqlite3", "settings.json", "stack.json")
    ]


@pytest.mark.parametrize("name", ["skin/../../x.png", "skin/..\\x.png", "skin/..", "x/x.png"])
def test_a_picture_is_never_written_outside_its_folder(night, photos, tmp_path, name):
    path = back_up(night, tmp_path / "b.zip").path
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()} | {name: b"x"}
    manifest = json.loads(members["turtlebox-backup.json"])
    members["turtlebox-backup.json"] = json.dumps(manifest | {"files": list(members)})
    with zipfile.ZipFile(path, "w") as archive:
        for each, data in members.items():
            archive.writestr(each, data)
    restore(night, path)
    assert not list(tmp_path.rglob("*x.png"))


def test_a_version_2_backup_restores_whole(qapp, folder):
    assert restore(folder, SAMPLES / "backup-2.zip").backup.orders == 5
    skin, background = pictures(folder)
    assert (set(skin), background[:4]) == ({"red.png", "蓝色.png"}, b"\x89PNG")
    assert check_ledger(folder).problems == []
    with Ledger.read(folder) as ledger:
        assert stock_levels(ledger)[StockItem("red")].on_shelf == 100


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


def test_a_restore_does_not_give_the_camera_back_the_trust_that_it_lost(qapp, night, tmp_path):
    Settings(night.settings).update(CameraMemory, automatic=True, streak=200, agreed=200)
    saved = back_up(night, tmp_path / "b.zip").path
    Settings(night.settings).update(CameraMemory, automatic=False, streak=0)
    restore(night, saved)
    assert Settings(night.settings).get(CameraMemory) == CameraMemory(agreed=200)
