import pytest

from tests.console.settings.sections import choose_file, open_section, words
from tests.console.user import dialog
from tests.support import buy
from turtlebox.control.settings import Preferences
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.backup_file import describe


@pytest.fixture
def section(night, console):
    return open_section(console, "backups")


def places(section):
    model = section.table.model()
    return [model.index(at, 2).data() for at in range(model.rowCount())]


def question(qtbot, console, section):
    qtbot.waitUntil(lambda: not section.work.busy)
    return dialog(console)


def press(box, text):
    next(each for each in box.buttons() if each.text() == text).click()


def test_backing_up_by_hand(qtbot, section, tmp_path, monkeypatch):
    choose_file(monkeypatch, tmp_path / "b.zip")
    section.save_button.click()
    qtbot.waitUntil(lambda: "Backed up 5 orders" in words(section))
    assert describe(tmp_path / "b.zip").orders == 5


def test_a_second_folder_gets_a_backup_at_once(qtbot, console, section, tmp_path):
    section.use_second_folder(str(tmp_path / "unplugged" / "disk"))
    qtbot.waitUntil(lambda: "unplugged" in console.notice.text())
    section.use_second_folder(str(tmp_path / "U盘"))
    qtbot.waitUntil(lambda: not section.work.busy)
    assert places(section)[0] == "Second folder"
    section.second.clear.click()
    assert set(places(section)) == {"Data folder"}


def test_a_file_that_is_no_backup_is_refused(qtbot, console, section, tmp_path):
    (tmp_path / "photo.zip").write_bytes(b"no backup")
    section.restore_from(tmp_path / "photo.zip")
    qtbot.waitUntil(lambda: "not a Turtlebox backup" in console.notice.text())


def test_she_sees_every_order_that_a_restore_drops(qtbot, night, console, section, tmp_path):
    controller, wanted = console.services.controller, []
    console.host.restore_wanted.connect(wanted.append)
    saved = back_up(night, tmp_path / "b.zip").path
    buy(controller, "Ann")
    section.restore_from(saved)
    box = question(qtbot, console, section)
    assert "#6  Ann  10 packs  ¥19.90" in box.text()
    controller.settings.update(Preferences, hide_money=True)
    for _ in range(20):
        buy(controller, "Meanwhile")
    press(box, "Restore the backup")
    box = question(qtbot, console, section)
    assert wanted == []
    assert "21 orders" in box.text()
    assert "#26  Meanwhile" in box.detailedText()
    assert "¥" not in box.text()
    press(box, "Restore the backup")
    assert wanted == [saved]
