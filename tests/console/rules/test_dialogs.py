import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QColorDialog,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from tests.files import receipts
from tests.support import SAMPLES, buy
from turtlebox.common.language import set_language
from turtlebox.console.rules.odds_dialog import OddsDialog
from turtlebox.console.rules.prices_dialog import PricesDialog
from turtlebox.console.rules.rule_card_dialog import RuleCardDialog
from turtlebox.console.rules.rules_dialog import RulesDialog
from turtlebox.console.rules.verify_dialog import VerifyDialog
from turtlebox.control.forecast import Simulator
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.task import Task
from turtlebox.files.receipt import receipt_json
from turtlebox.files.rule_file import load_rules, preset
from turtlebox.game.awards import Rewards
from turtlebox.game.colours import Colour
from turtlebox.game.prices import Costs, PriceList, Tier
from turtlebox.game.rules import CLASSIC

SAMPLE = SAMPLES / "rules-v1.toml"


@pytest.fixture
def opened(controller):
    parent = QWidget()

    def opened(kind):
        dialog = kind(controller, parent)
        dialog.show()
        return dialog

    yield opened
    for dialog in parent.children():
        dialog.close()
    parent.deleteLater()
    Task.stop_all()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)


@pytest.fixture
def choose(monkeypatch):
    """Answers the system's file dialogs."""

    def choose(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *args: (str(path), ""))

    return choose


def cents(label):
    return int(label.text().replace("¥", "").replace(".", ""))


def about(amount):
    return pytest.approx(amount, abs=3)


def pick(box, place):
    box.setCurrentIndex(place)
    box.activated.emit(place)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "kind", [RulesDialog, OddsDialog, PricesDialog, RuleCardDialog, VerifyDialog]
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


def test_new_rules_show_their_odds_and_apply_from_the_next_order(qtbot, controller, opened, until):
    earlier = buy(controller)
    dialog = opened(RulesDialog)
    until(lambda: dialog.panel.odds)
    assert dialog.panel.payback.text() == "0.63"
    dialog.rewards["lucky"].setValue(2)
    until(lambda: dialog.panel.odds)
    assert dialog.panel.payback.text() == "0.73"
    assert dialog.presets.currentIndex() == -1
    dialog.rewards["lucky"].setFocus()
    qtbot.keyClick(dialog.rewards["lucky"], Qt.Key.Key_Return)
    assert controller.settings.get(SalesSettings).rules == CLASSIC
    dialog.action_button.click()
    assert controller.ledger.order(buy(controller).number).rules.rewards == Rewards(lucky=2)
    assert controller.ledger.order(earlier.number).rules == CLASSIC


def test_rules_that_may_never_end_cannot_be_saved(controller, opened, until):
    dialog = opened(RulesDialog)
    dialog.rewards["pair"].setValue(2)
    dialog.action_button.click()  # Before the simulation has had its say.
    assert "payback is 1.09" in dialog.problem.text()
    until(lambda: not dialog.action_button.isEnabled())
    assert (dialog.panel.mean.text(), dialog.export_button.isEnabled()) == ("–", False)
    assert controller.settings.get(SalesSettings).rules == CLASSIC
    dialog.rewards["pair"].setValue(1)
    assert (dialog.problem.text(), dialog.action_button.isEnabled()) == ("", True)


def test_every_key_comes_through_import_and_export(opened, choose, tmp_path):
    dialog = opened(RulesDialog)
    pick(dialog.presets, 3)
    assert dialog.rules() == preset("hidden-turtle")
    choose(SAMPLE)
    dialog.import_button.click()
    choose(tmp_path / "mine")
    dialog.export_button.click()
    assert load_rules(tmp_path / "mine.toml") == load_rules(SAMPLE)

    (tmp_path / "bad.toml").write_text("[rewards]\npiar = 1")
    choose(tmp_path / "bad.toml")
    dialog.import_button.click()
    assert "Did you mean pair?" in dialog.problem.text()
    assert dialog.rules() == load_rules(SAMPLE)


def test_colours_are_added_painted_moved_and_removed(opened):
    dialog = opened(RulesDialog)
    colours = dialog.colours
    colours.add_button.click()
    new = colours.rows[-1]
    new.id.setText("red")
    assert "colours[1] and colours[11] are both called" in dialog.problem.text()
    assert not dialog.action_button.isEnabled()
    new.id.setText("gold")
    new.name.setText("<b>金龟")
    new.hidden.click()
    new.bonus.setValue(3)
    new.weight.setValue(3)
    new.paint.click()
    chooser = new.findChild(QColorDialog)
    chooser.setCurrentColor(QColor("#d4af37"))
    chooser.accept()
    new.up.click()
    colours.rows[0].remove.click()
    assert new.chance.text() == "25%"
    assert dialog.rules().colours == (
        *CLASSIC.colours[1:9],
        Colour("gold", "<b>金龟", "#d4af37", 3, hidden=True, bonus=3),
        CLASSIC.colours[9],
    )
    assert dialog.panel.wish.currentData() == "orange"


def test_a_built_in_id_brings_its_paint(opened):
    dialog = opened(RulesDialog)
    pick(dialog.presets, 2)
    dialog.colours.rows[0].id.setText("white")
    assert dialog.rules().colours[0] == Colour.built_in("white")


def test_odds_are_shown_labelled_and_cached_by_rules_and_wish(qtbot, opened, until):
    Simulator._cache.clear()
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
    assert all(question.games < 10**7 for question in Simulator._cache)


def test_prices_show_margins_warn_and_are_saved(controller, opened, until):
    controller.settings.update(
        SalesSettings, prices=PriceList(tiers=(Tier(1, 200), Tier(10, 1990)))
    )
    dialog = opened(PricesDialog)
    one, ten = dialog.rows
    dialog.turtle.setText("0.7")
    dialog.postage.setText("３元")
    dialog.fee.setValue(5)
    until(lambda: ten.margin.text() != "–")
    assert (cents(one.margin), one.loss_chance.text()) == (about(-190), "100.0%")
    assert (cents(ten.margin), cents(ten.break_even)) == (about(220), about(1758))
    assert "Losing money on average: 1 pack." in dialog.advice.text()
    one.price.setText(one.break_even.text())
    assert dialog.advice.text() == ""
    one.price.setText("4")

    dialog.add_button.click()
    dialog.currency.setCurrentIndex(dialog.currency.findData("USD"))
    dialog.cap.setText("300")
    dialog.action_button.click()
    sales_settings = controller.settings.get(SalesSettings)
    assert sales_settings.prices == PriceList("USD", (Tier(1, 400), Tier(10, 1990), Tier(20, 3980)))
    assert (sales_settings.costs, sales_settings.spending_cap) == (Costs(70, 300, 500), 30_000)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda dialog: dialog.rows[1].price.setText("9.999"), "Price of the 5-pack tier: “9.999”"),
        (lambda dialog: dialog.rows[1].price.clear(), "Give the 5-pack tier a price"),
        (lambda dialog: dialog.rows[1].packs.setValue(10), "two 10-pack tiers"),
        (lambda dialog: dialog.postage.setText("free"), "Postage per order: “free”"),
    ],
)
def test_a_mistaken_price_is_named_and_nothing_is_saved(controller, opened, mistake, message):
    dialog = opened(PricesDialog)
    mistake(dialog)
    dialog.action_button.click()
    assert message in dialog.problem.text()
    assert controller.settings.get(SalesSettings) == SalesSettings()


def test_hidden_money_stays_hidden_until_asked_for(controller, opened, until):
    controller.settings.update(Preferences, hide_money=True)
    controller.settings.update(
        SalesSettings, prices=PriceList(tiers=(Tier(1, 200),)), costs=Costs(turtle=70)
    )
    dialog = opened(PricesDialog)
    [tier] = dialog.rows
    until(lambda: tier.margin.text() != "–")
    assert not any("¥" in label.text() for label in dialog.findChildren(QLabel))
    assert "70" not in dialog.turtle.displayText()
    dialog.reveal.click()
    assert (cents(tier.margin), tier.price.displayText()) == (about(120), "2.00")


def test_open_prices_follow_new_rules_and_the_hiding_of_money(controller, opened, until):
    controller.settings.update(SalesSettings, prices=PriceList(tiers=(Tier(10, 1990),)))
    [tier] = opened(PricesDialog).rows
    until(lambda: tier.turtles.text() == "19.6")
    controller.settings.update(SalesSettings, rules=preset("hidden-turtle"))
    until(lambda: tier.turtles.text() == "20.3")
    controller.settings.update(Preferences, hide_money=True)
    assert "19" not in tier.margin.text() + tier.price.displayText()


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
    qapp.clipboard().clear()
    assert dialog.headline.text() == "The receipt does not hold at bonus."

    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(SAMPLE)])
    action, none = Qt.DropAction.CopyAction, Qt.KeyboardModifier.NoModifier
    dialog.dropEvent(QDropEvent(QPoint(), action, data, Qt.MouseButton.LeftButton, none))
    until(lambda: "cannot be read" in dialog.headline.text())
    assert dialog.verdict is None
    assert "rules-v1.toml" in dialog.details.toPlainText()
