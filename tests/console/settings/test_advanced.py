import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent

from tests.console.settings.sections import choose_file, open_section
from tests.files import receipts
from tests.ledger.nights import alter
from tests.support import SAMPLES
from turtlebox.control.checker import CheckerSettings
from turtlebox.files.checker import checker_page
from turtlebox.files.order_code import code_of
from turtlebox.files.receipt import receipt_json


@pytest.fixture
def section(console):
    return open_section(console, "advanced")


def test_a_receipt_is_opened_pasted_or_dropped(qapp, qtbot, section, monkeypatch):
    check = section.receipt
    choose_file(monkeypatch, SAMPLES / "receipt-v1.json")
    check.open_button.click()
    qtbot.waitUntil(lambda: bool(check.verdict))
    assert check.result.hint.text() == check.verdict.headline
    assert check.verdict.holds

    altered = receipt_json(receipts.finished()).replace('"bonus": 5', '"bonus": 6')
    qapp.clipboard().setText(f"小玥 21:04\n{altered}\n对吗？")
    check.paste_button.click()
    qtbot.waitUntil(lambda: bool(check.verdict))
    assert check.result.hint.text() == "The receipt does not hold at bonus."

    qapp.clipboard().setText(f"https://example.com/#{code_of(receipts.finished())}")
    check.paste_button.click()
    qtbot.waitUntil(lambda: bool(check.verdict))
    qapp.clipboard().clear()
    assert check.verdict.proof == "draws"

    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(SAMPLES / "rules-v1.toml")])
    action, none = Qt.DropAction.CopyAction, Qt.KeyboardModifier.NoModifier
    check.dropEvent(QDropEvent(QPoint(), action, data, Qt.MouseButton.LeftButton, none))
    qtbot.waitUntil(lambda: "cannot be read" in check.result.hint.text())
    assert check.verdict is None
    assert "rules-v1.toml" in check.details.toPlainText()


def test_the_checking_page_is_saved_given_an_address_and_tried(section, monkeypatch, tmp_path):
    choose_file(monkeypatch, tmp_path / "index")
    section.save_button.click()
    assert (tmp_path / "index.html").read_bytes() == checker_page()

    section.address.setText("http://example.com")
    section.address.editingFinished.emit()
    assert "https://" in section.address_row.hint.text()
    assert not section.try_button.isEnabled()

    section.address.setText("example.com/check")
    section.address.editingFinished.emit()
    assert section.settings.get(CheckerSettings).address == "https://example.com/check"

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    section.try_button.click()
    assert opened[0].toString().startswith("https://example.com/check#TB")


def test_the_ledger_s_check_gives_its_verdict(night, section, qtbot):
    def verdict():
        section.check_button.click()
        qtbot.waitUntil(lambda: not section.checking.busy)
        return section.verdict.hint.text()

    assert "5 orders were replayed" in verdict()
    alter(night, "DELETE FROM orders WHERE number = 2")
    assert verdict().startswith("Found ")
    assert "Order #2 is missing." in section.findings.toPlainText()
