import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from tests.files import receipts
from tests.support import SAMPLES
from turtlebox.common.language import set_language
from turtlebox.console.rules.checker_dialog import CheckerDialog
from turtlebox.console.rules.odds_dialog import OddsDialog
from turtlebox.console.rules.rule_card_dialog import RuleCardDialog
from turtlebox.console.rules.rules_dialog import RulesDialog
from turtlebox.console.rules.verify_dialog import VerifyDialog
from turtlebox.control import forecast
from turtlebox.control.checker import CheckerSettings
from turtlebox.control.settings import SalesSettings
from turtlebox.control.task import Task
from turtlebox.files.checker import checker_page
from turtlebox.files.order_code import code_of
from turtlebox.files.receipt import receipt_json
from turtlebox.game.prices import PriceList, Tier

SAMPLE = SAMPLES / "rules-v1.toml"


def pick(box, place):
    box.setCurrentIndex(place)
    box.activated.emit(place)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "kind", [RulesDialog, OddsDialog, CheckerDialog, RuleCardDialog, VerifyDialog]
)
def test_a_dialog_fits_and_names_its_fields(opened, kind, language):
    set_language(language)
    dialog = opened(kind)
    assert dialog.width() <= 1280
    assert dialog.height() <= 680
    for field in dialog.findChildren(QWidget):
        if isinstance(field, QAbstractButton):
            assert field.text() or field.accessibleName()
        elif isinstance(field, QAbstractSpinBox | QComboBox | QPlainTextEdit | QLineEdit):
            assert field.accessibleName() or isinstance(field.parent(), QAbstractSpinBox)


def test_odds_are_shown_labelled_and_cached_by_rules_and_wish(qtbot, opened, until):
    forecast._cache.clear()
    dialog = opened(OddsDialog)
    panel = dialog.panel
    dialog.precision.setCurrentIndex(0)
    until(lambda: not panel.simulator.busy)
    assert panel.status.text() == "Simulated: 100,000 orders"
    assert (panel.typical.text(), panel.percentiles[50].text()) == ("14–30", "18")
    assert panel.mean.text().endswith("± 0.02")
    qtbot.mouseMove(panel.chart, panel.chart.rect().center())
    assert panel.chart.caption.startswith("Haul of 3")
    with_wish, picture = panel.odds, panel.chart.grab().toImage()

    pick(panel.wish, 0)
    until(lambda: not panel.simulator.busy)
    assert panel.odds.mean == pytest.approx(15.539, abs=0.04)
    assert panel.chart.grab().toImage() != picture
    pick(panel.wish, 1)
    assert (panel.odds, panel.simulator.busy) == (with_wish, False)
    dialog.rules.setCurrentIndex(2)
    until(lambda: not panel.simulator.busy)
    assert panel.odds.mean < with_wish.mean - 0.3


def test_a_long_run_shows_progress_and_can_be_stopped(opened, until):
    dialog = opened(OddsDialog)
    panel = dialog.panel
    dialog.precision.setCurrentIndex(2)
    until(lambda: panel.odds and panel.progress.value() > 0)
    assert panel.progress.isVisible()
    panel.stop_button.click()
    until(lambda: not Task._running)
    assert panel.status.text() == "Simulated: 5,000 orders"
    assert (panel.progress.isVisible(), panel.stop_button.text()) == (False, "Simulate again")
    panel.stop_button.click()
    assert panel.simulator.busy
    dialog.close()
    until(lambda: not Task._running)
    assert all(question.games < 10**7 for question in forecast._cache)


def test_the_notice_goes_onto_the_card_the_png_and_the_stage(
    controller, opened, until, choose, tmp_path
):
    controller.settings.update(SalesSettings, prices=PriceList(tiers=(Tier(1, 200),)))
    dialog = opened(RuleCardDialog)
    until(dialog.export_button.isEnabled)
    before = dialog.preview.image
    dialog.notice.setPlainText("理性消费\n🐢")
    choose(tmp_path / "card")
    dialog.export_button.click()
    saved = QImage(str(tmp_path / "card.png")).convertToFormat(before.format())
    assert saved == dialog.preview.image != before
    dialog.action_button.click()
    assert controller.playback.scene.notice == "理性消费 🐢"

    dialog = opened(RuleCardDialog)
    dialog.notice.setPlainText("龟" * 101)
    dialog.action_button.click()
    assert "at most 100 characters" in dialog.problem.text()
    dialog.reset_button.click()
    dialog.action_button.click()
    assert controller.settings.get(SalesSettings).notice is None


def test_a_receipt_is_opened_pasted_or_dropped(qapp, opened, until, choose):
    dialog = opened(VerifyDialog)
    choose(SAMPLES / "receipt-v1.json")
    dialog.open_button.click()
    until(lambda: dialog.verdict)
    assert dialog.headline.text() == "The receipt holds."

    altered = receipt_json(receipts.finished()).replace('"bonus": 5', '"bonus": 6')
    qapp.clipboard().setText(f"小玥 21:04\n{altered}\n对吗？")
    dialog.paste_button.click()
    until(lambda: dialog.verdict)
    assert dialog.headline.text() == "The receipt does not hold at bonus."

    qapp.clipboard().setText(f"https://example.com/#{code_of(receipts.finished())}")
    dialog.paste_button.click()
    until(lambda: dialog.verdict)
    qapp.clipboard().clear()
    assert dialog.verdict.proof == "draws"

    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(SAMPLE)])
    action, none = Qt.DropAction.CopyAction, Qt.KeyboardModifier.NoModifier
    dialog.dropEvent(QDropEvent(QPoint(), action, data, Qt.MouseButton.LeftButton, none))
    until(lambda: "cannot be read" in dialog.headline.text())
    assert dialog.verdict is None
    assert "rules-v1.toml" in dialog.details.toPlainText()


def test_the_checking_page_is_saved_and_given_an_address(controller, opened, choose, tmp_path):
    dialog = opened(CheckerDialog)
    choose(tmp_path / "index")
    dialog.save_button.click()
    assert (tmp_path / "index.html").read_bytes() == checker_page()
    dialog.address.setText("http://example.com")
    dialog.action_button.click()
    assert "https://" in dialog.problem.text()
    dialog.address.setText("example.com/check")
    dialog.action_button.click()
    assert controller.settings.get(CheckerSettings).address == "https://example.com/check"
