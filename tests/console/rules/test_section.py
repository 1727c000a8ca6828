import re
from itertools import pairwise

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QColorDialog, QLabel

from tests.console.settings.sections import change_language, choose_file, open_section, pick
from tests.support import SAMPLES, buy
from turtlebox.app.assembly import open_app
from turtlebox.common.language import set_language
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.task_runner import Task
from turtlebox.files.rule_file import PRESETS, load_rules, preset, preset_title
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import Colour
from turtlebox.game.prices import Costs, PriceList, Tier
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules
from turtlebox.odds.simulate import simulate

SAMPLE = SAMPLES / "rules-v1.toml"


def cents(label):
    return int(label.text().replace("¥", "").replace(".", ""))


def about(amount):
    return pytest.approx(amount, abs=3)


@pytest.fixture
def controller(console):
    return console.services.controller


@pytest.fixture
def section(console):
    return open_section(console, "rules")


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)


def test_new_rules_show_their_odds_and_apply_from_the_next_order(qtbot, controller, section, until):
    earlier = buy(controller)
    until(lambda: section.odds.odds)
    assert section.odds.payback.text() == "0.63"
    section.rewards["lucky"].setValue(2)
    until(lambda: section.odds.odds)
    assert section.odds.payback.text() == "0.73"
    assert section.presets.currentIndex() == -1
    section.rewards["lucky"].setFocus()
    qtbot.keyClick(section.rewards["lucky"], Qt.Key.Key_Return)
    assert controller.settings.get(SalesSettings).rules == CLASSIC
    section.apply_button.click()
    assert controller.ledger.order(buy(controller).number).rules.rewards == Rewards(lucky=2)
    assert controller.ledger.order(earlier.number).rules == CLASSIC


def test_rules_that_may_never_end_cannot_be_saved(controller, section, until):
    section.rewards["pair"].setValue(2)
    section.apply_button.click()  # Before the simulation has had its say.
    assert "payback is 1.09" in section.host.notice.text()
    until(lambda: not section.apply_button.isEnabled())
    until(lambda: section.odds.mean.text() == "–")
    assert not section.export_button.isEnabled()
    assert controller.settings.get(SalesSettings).rules == CLASSIC
    section.rewards["pair"].setValue(1)
    assert not section.below.isVisible()


def test_every_key_comes_through_import_and_export(section, monkeypatch, tmp_path):
    pick(section.presets, "With a hidden")
    assert section.rules() == preset("hidden-turtle")
    choose_file(monkeypatch, SAMPLE)
    section.import_button.click()
    choose_file(monkeypatch, tmp_path / "mine")
    section.export_button.click()
    assert load_rules(tmp_path / "mine.toml") == load_rules(SAMPLE)

    (tmp_path / "bad.toml").write_text("[rewards]\npiar = 1")
    choose_file(monkeypatch, tmp_path / "bad.toml")
    section.import_button.click()
    assert "Did you mean pair?" in section.host.notice.text()
    assert section.rules() == load_rules(SAMPLE)


def test_colours_are_added_painted_moved_and_removed(section):
    colours = section.colours
    colours.add_button.click()
    new = colours.rows[-1]
    new.id.setText("red")
    assert "colours[1] and colours[11] are both called" in section.status.text()
    assert not section.apply_button.isEnabled()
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
    assert section.rules().colours == (
        *CLASSIC.colours[1:9],
        Colour("gold", "<b>金龟", "#d4af37", 3, hidden=True, bonus=3),
        CLASSIC.colours[9],
    )
    assert section.odds.wish.value == "orange"


def test_a_built_in_id_brings_its_paint(section):
    pick(section.presets, "Nine")
    section.colours.rows[0].id.setText("white")
    assert section.rules().colours[0] == Colour.built_in("white")


def test_prices_show_margins_warn_and_are_saved(controller, section, until):
    controller.settings.update(
        SalesSettings, prices=PriceList(tiers=(Tier(1, 200), Tier(10, 1990)))
    )
    one, ten = section.prices.tiers.rows
    section.prices.turtle.setText("0.7")
    section.prices.postage.setText("３元")
    section.prices.fee.setValue(5)
    until(lambda: not Task._running)
    assert (cents(one.margin), one.loss_chance.text()) == (about(-190), "100.0%")
    assert (cents(ten.margin), cents(ten.break_even)) == (about(220), about(1758))
    assert "Losing money on average: 1 pack." in section.prices.advice.text()
    one.price.setText(one.break_even.text())
    assert "Losing" not in section.prices.advice.text()
    one.price.setText("4")

    section.prices.tiers.add_button.click()
    section.prices.currency.set_value("USD")
    section.prices.spending_cap.setText("300")
    section.apply_button.click()
    sales_settings = controller.settings.get(SalesSettings)
    assert sales_settings.prices == PriceList("USD", (Tier(1, 400), Tier(10, 1990), Tier(20, 3980)))
    assert (sales_settings.costs, sales_settings.spending_cap) == (Costs(70, 300, 500), 30_000)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda section: section.prices.tiers.rows[1].price.setText("9.999"),
            "5-pack tier: Price: “9.999”",
        ),
        (
            lambda section: section.prices.tiers.rows[1].price.clear(),
            "Give the 5-pack tier a price",
        ),
        (lambda section: section.prices.tiers.rows[1].packs.setValue(10), "two 10-pack tiers"),
        (lambda section: section.prices.postage.setText("free"), "Postage per parcel: “free”"),
    ],
)
def test_a_mistaken_price_is_named_and_nothing_is_saved(controller, section, mistake, message):
    mistake(section)
    section.apply_button.click()
    assert message in section.status.text()
    assert controller.settings.get(SalesSettings) == SalesSettings()


def test_hidden_money_stays_hidden_until_asked_for(controller, section, until):
    controller.settings.update(Preferences, hide_money=True)
    controller.settings.update(
        SalesSettings, prices=PriceList(tiers=(Tier(1, 200),)), costs=Costs(turtle=70)
    )
    [tier] = section.prices.tiers.rows
    until(lambda: not Task._running)
    assert not any("¥" in label.text() for label in section.findChildren(QLabel))
    assert "70" not in section.prices.turtle.displayText()
    section.reveal.click()
    assert (cents(tier.margin), tier.price.displayText()) == (about(120), "2.00")


def test_tiers_follow_a_preset_and_the_hiding_of_money(controller, section, until):
    controller.settings.update(SalesSettings, prices=PriceList(tiers=(Tier(10, 1990),)))
    tiers = section.prices.tiers
    until(lambda: tiers.rows[0].turtles.text() == "19.6 (14–30)")
    tiers.rows[0].price.setText("19.5")
    pick(section.presets, "With a hidden")
    [tier] = tiers.rows
    until(lambda: tier.turtles.text().startswith("20.3"))
    assert (tier.price.text(), section.name.text()) == ("19.50", "With a hidden turtle")
    controller.settings.update(Preferences, hide_money=True)
    assert "19" not in tier.margin.text() + tier.price.displayText()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_preset_comes_through_unchanged(console, qtbot, language):
    set_language(language)
    qtbot.wait(10)
    section = open_section(console, "rules")
    for place, name in enumerate(PRESETS):
        pick(section.presets, preset_title(name))
        assert (section.typed().rules, section.presets.currentIndex()) == (preset(name), place)


def test_a_seller_types_her_deal_and_a_prize(qtbot, controller, section, until):
    ten = section.prices.tiers.rows[2]
    for field, typed in [
        (ten.free, "1"),
        (ten.wishes, "2"),
        (ten.minimum, "18"),
        (ten.maximum, "50"),
    ]:
        field.selectAll()
        qtbot.keyClicks(field, typed)
    section.prices.prizes.add_button.click()
    [prize] = section.prices.prizes.rows
    section.prices.turtle.setText("0.3")
    until(lambda: not Task._running)
    without_cost = cents(ten.margin)
    prize.cost.setText("20")
    until(lambda: not Task._running)
    assert prize.frequency.text().startswith("With 10 packs: once in")
    assert cents(ten.margin) < without_cost
    assert section.odds.wish.currentText() == "Every wish allowed"
    section.apply_button.click()

    saved = controller.settings.get(SalesSettings)
    assert saved.rules.deals == (Deal(10, 1, 2, 18, maximum=50), Deal(20))
    assert saved.rules.prizes == (Prize("Big turtle", AwardKind.FAMILY),)
    assert (saved.prices, saved.costs.prizes) == (PriceList(), {"Big turtle": 2000})
    hauls = simulate(saved.rules, ("red", "blue"), 10, games=50_000, seed=0)
    assert (hauls.percentile(0.1), hauls.percentile(99.9)) == (18, 50)
    assert section.prices.tiers.rows[2].maximum.value() == 50


def test_a_cap_below_what_a_tier_always_gives_is_refused(section):
    ten = section.prices.tiers.rows[2]
    ten.minimum.setValue(18)
    ten.maximum.setValue(17)
    assert "10-pack tier always gives 18 turtles" in section.status.text()
    assert not section.apply_button.isEnabled()


def test_a_pair_may_pay_two_once_every_tier_has_a_cap(controller, section):
    section.rewards["pair"].setValue(2)
    for line in section.prices.tiers.rows:
        line.maximum.setValue(4 * line.packs.value())
    section.apply_button.click()
    assert controller.settings.get(SalesSettings).rules.deal_for(10) == Deal(10, maximum=40)


def test_a_deal_without_a_price_sells_at_the_rate_below(controller, section):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(12, free_packs=1),)))
    rows = section.prices.tiers.rows
    assert [(line.packs.value(), line.price.text(), line.free.value()) for line in rows[2:]] == [
        *((10, "19.90", 0), (12, "", 1), (20, "37.90", 1))
    ]
    assert section.typed() == controller.settings.get(SalesSettings)


def test_a_prize_that_the_rules_cannot_give_is_pointed_out(section):
    section.prices.prizes.add_button.click()
    section.no_table.click()
    assert section.prices.prizes.rows[0].frequency.text().startswith("Never")
    assert not section.rewards["family"].isEnabled()


def test_a_chance_is_typed_as_a_percentage(qtbot, section):
    rows = section.colours.rows

    def type_chance(line, text):
        line.chance.selectAll()
        qtbot.keyClicks(line.chance, text)
        qtbot.keyClick(line.chance, Qt.Key.Key_Return)

    type_chance(rows[9], "1")
    type_chance(rows[0], "2.5%")
    assert [line.chance.text() for line in rows] == ["2.5%", *["12.1%"] * 8, "1%"]
    rules = section.rules()
    assert (rules.chance(rules.colours[0]), rules.chance(rules.colours[9])) == (0.025, 0.01)
    type_chance(rows[1], "100")
    assert "Orange: a chance is a percentage" in section.host.notice.text()
    assert section.rules() == rules


def test_a_colour_can_have_its_own_cost(controller, section):
    section.colours.rows[0].cost.setText("1.5")
    section.apply_button.click()
    assert controller.settings.get(SalesSettings).costs == Costs(colours={"red": 150})


def test_a_preset_loses_neither_her_own_rules_nor_the_costs_of_prizes_won(controller, section):
    own = Rules(prizes=(Prize("大龟", AwardKind.FAMILY),))
    controller.settings.update(SalesSettings, rules=own, costs=Costs(prizes={"大龟": 600}))
    buy(controller)
    pick(section.presets, "No table")
    section.apply_button.click()
    assert controller.settings.get(SalesSettings).costs.prizes == {"大龟": 600}
    pick(section.presets, "Yours 1")
    assert section.rules() == own
    section.prices.prizes.rows[0].cost.clear()
    assert section.typed().costs.prizes == {}


def test_digits_typed_after_a_click_replace_the_dash(qtbot, section, until):
    free = section.prices.tiers.rows[2].free
    free.setFocus(Qt.FocusReason.MouseFocusReason)
    until(free.lineEdit().hasSelectedText)
    qtbot.keyClicks(free, "1")
    assert free.value() == 1


def test_a_change_waits_for_its_button_and_can_be_discarded(console, controller, section):
    assert not section.below.isVisible()
    section.prices.tiers.rows[0].price.setText("3")
    assert section.below.isVisible()
    open_section(console, "sound")
    assert "not in force yet" in console.notice.text()
    open_section(console, "rules").discard_button.click()
    assert section.prices.tiers.rows[0].price.text() == "2.00"
    assert not section.below.isVisible()
    assert controller.settings.get(SalesSettings) == SalesSettings()


def test_a_maximum_grows_with_the_tiers_above_its_deal(controller, section):
    rules = Rules(deals=(Deal(5, maximum=30),))
    controller.settings.update(SalesSettings, rules=rules)
    assert [line.maximum.value() for line in section.prices.tiers.rows] == [0, 30, 35, 45]
    assert section.rules() == rules


def test_a_rule_file_s_max_bonus_stays_until_a_maximum_is_typed_over_it(controller, section):
    rules = Rules(deals=(Deal(20, 1, minimum=30, max_bonus=39),))
    controller.settings.update(SalesSettings, rules=rules)
    tier = section.prices.tiers.rows[3]
    assert tier.maximum.text() == "+39"
    assert section.rules() == rules
    tier.maximum.setValue(60)
    assert section.rules().deals == (Deal(20, 1, minimum=30, maximum=60),)


def test_the_chance_of_a_loss_counts_each_order_s_own_prizes(controller, section, until):
    controller.settings.update(
        SalesSettings,
        rules=Rules(prizes=(Prize("charm", AwardKind.LUCKY),)),
        prices=PriceList(tiers=(Tier(10, 1990),)),
        costs=Costs(turtle=30, postage=300, prizes={"charm": 400}),
    )
    [tier] = section.prices.tiers.rows
    until(lambda: tier.loss_chance.text() != "–" and not Task._running)
    assert float(tier.loss_chance.text().removesuffix("%")) == pytest.approx(32, abs=0.7)


def test_odds_are_shown_labelled_and_kept_by_rules_and_wish(qtbot, section, until):
    panel = section.odds
    until(lambda: panel.status.text() == "Simulated: 200,000 orders")
    assert panel.typical.text() == "14–30"
    assert panel.percentiles[50].text() == "18"
    assert panel.mean.text() == "19.6"
    assert "± 0.01" in panel.mean.toolTip()
    with_wish, picture = panel.odds, panel.chart.grab().toImage()

    pick(panel.wish, "No wish")
    until(lambda: panel.status.text() == "Simulated: 200,000 orders")
    assert panel.odds.mean == pytest.approx(15.539, abs=0.04)
    assert panel.chart.grab().toImage() != picture
    pick(panel.wish, "Wishing for Red")
    assert panel.odds is with_wish


def test_a_long_simulation_stops_when_she_leaves(console, section, until):
    pick(section.odds.precision, "10,000,000")
    until(lambda: section.odds.odds)
    assert "Simulating" in section.odds.status.text()
    console.show_page("live")
    until(lambda: not Task._running)
    open_section(console, "rules")
    assert section.odds.odds.games == 5_000


def test_the_notice_goes_onto_the_card_the_png_and_the_stage(
    controller, section, until, monkeypatch, tmp_path
):
    card = section.card
    until(card.export_button.isEnabled)
    before = card.image()
    card.notice.setText("理性消费  🐢")
    card.notice.editingFinished.emit()
    assert controller.playback.scene.notice == "理性消费 🐢"
    choose_file(monkeypatch, tmp_path / "card")
    card.export_button.click()
    saved = QImage(str(tmp_path / "card.png")).convertToFormat(before.format())
    assert saved == card.image() != before

    card.notice.setText("龟" * 101)
    card.notice.editingFinished.emit()
    assert "at most 100 characters" in section.host.notice.text()
    card.reset_button.click()
    assert controller.settings.get(SalesSettings).notice is None


def test_prices_that_cannot_be_read_are_confirmed_before_selling_goes_on(qapp, folder):
    folder.settings.write_text('{"audio": {"muted": true}, "house": {"prices": "dear"}}')
    with open_app(qapp, folder) as console:
        section = open_section(console, "rules")
        assert section.status.isVisible()
        assert "Nothing can be sold" in section.status.text()
        section.apply_button.click()
        assert buy(console.services.controller).amount == 1990
        assert not section.status.isVisible()


def test_the_chart_marks_the_mean_among_its_bars(section, until):
    until(lambda: section.odds.odds)
    place, caption = section.odds.chart.line
    assert caption == f"mean {section.odds.odds.mean:.1f}"
    hauls = [int(number) for number in re.findall(r"\d+", section.odds.chart.bars[int(place)].tick)]
    assert hauls[0] <= round(section.odds.odds.mean) <= hauls[-1]


def test_edits_that_are_not_in_force_outlast_a_change_of_language(console, qtbot, section):
    section.rewards["lucky"].setValue(2)
    section.prices.turtle.setText("0.35")
    section.prices.tiers.add_button.click()
    typed = section.typed()
    for language in ("简体中文", "English"):
        change_language(console, qtbot, language)
        rebuilt = open_section(console, "rules")
        assert rebuilt is not section
        assert rebuilt.typed() == typed
        assert rebuilt.below.isVisible()
    assert console.host.terms.rules == CLASSIC


def test_the_language_waits_while_the_edits_hold_a_mistake(console, section):
    section.prices.turtle.setText("a little")
    general = open_section(console, "general")
    pick(general.language, "简体中文")
    assert "Cost of a turtle" in console.notice.text()
    assert general.language.currentText() == "English"
    assert open_section(console, "rules").prices.turtle.text() == "a little"


def test_a_change_of_language_is_no_edit(console, qtbot, section):
    change_language(console, qtbot, "简体中文")
    assert not open_section(console, "rules").below.isVisible()


def test_no_field_of_a_row_lies_over_another(section):
    section.prices.prizes.add_button.click()
    QApplication.processEvents()
    for edited in (section.colours, section.prices.tiers, section.prices.prizes):
        line = edited.rows[0]
        for left, right in pairwise([*line.fields, line.remove]):
            assert left.geometry().right() < right.geometry().left()
