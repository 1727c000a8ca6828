import json

from tests.console.settings.sections import choose_file, open_section
from tests.files.orders.files import RECIPIENT, REF, douyin
from tests.support import caught_up
from turtlebox.app.assembly import open_app
from turtlebox.control.watched_folder import WatchSettings
from turtlebox.ledger import todo


def test_a_folder_that_is_chosen_in_settings_imports_by_itself(
    console, qtbot, monkeypatch, tmp_path
):
    controller = console.services.controller
    section = open_section(console, "orders")
    choose_file(monkeypatch, tmp_path)
    section.watched.choose.click()
    assert str(tmp_path) in section.watched.hint.toolTip()
    (tmp_path / "orders.csv").write_bytes(douyin({}).encode())
    qtbot.waitUntil(lambda: controller.ledger.last_number == 1, timeout=30_000)
    assert controller.ledger.row(1).ref == REF
    section.watched.clear.click()
    assert controller.settings.get(WatchSettings).folder == ""


def test_a_row_that_waits_is_answered_after_a_restart(qapp, qtbot, folder, tmp_path):
    (downloads := tmp_path / "downloads").mkdir()
    settings = {"audio": {"muted": True}, "watch": {"folder": str(downloads)}}
    folder.settings.write_text(json.dumps(settings))
    unclear = {"商品规格": "默认", "售后状态": "请打" + RECIPIENT["收件人手机号"]}
    with open_app(qapp, folder) as console:
        (downloads / "orders.csv").write_bytes(douyin(unclear).encode())
        qtbot.waitUntil(lambda: todo.count(console.services.controller.ledger) == 1, timeout=30_000)
    stored = b"".join(path.read_bytes() for path in folder.path.glob("ledger*"))
    assert not any(each.encode() in stored for each in RECIPIENT.values())
    (downloads / "orders.csv").unlink()
    with open_app(qapp, folder) as console:
        rows = console.show_page("todo").rows
        caught_up(console)
        rows.editor.packs.setValue(5)
        rows.queue.click()
        assert console.services.controller.ledger.row(1).ref == REF
