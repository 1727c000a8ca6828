from tests.console.settings.sections import choose_file, open_section, words
from tests.files.orders.files import REF, douyin
from turtlebox.control.watched_folder import WatchSettings


def test_a_folder_that_is_chosen_in_settings_imports_by_itself(
    console, qtbot, monkeypatch, tmp_path
):
    controller = console.services.controller
    section = open_section(console, "orders")
    choose_file(monkeypatch, tmp_path)
    section.choose.click()
    assert str(tmp_path) in words(section)
    (tmp_path / "orders.csv").write_bytes(douyin({}).encode())
    qtbot.waitUntil(lambda: controller.ledger.last_number == 1, timeout=30_000)
    assert controller.ledger.row(1).ref == REF
    section.stop.click()
    assert controller.settings.get(WatchSettings).folder == ""
