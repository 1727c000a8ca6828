import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support import SAMPLES
from turtlebox.common.disk import DataFolder
from turtlebox.common.settings import Settings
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
    assert back_up(night, tmp_path / "b.zip").manifest.files == [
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
