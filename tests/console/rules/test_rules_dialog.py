import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QColorDialog,
    QLabel,
)

from tests.support import SAMPLES, buy
from turtlebox.common.language import set_language
from turtlebox.console.rules.rules_dialog import RulesDialog
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.task import Task
from turtlebox.files.rule_file import PRESETS, load_rules, preset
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


def pick(box, place):
    box.setCurrentIndex(place)
    box.activated.emit(place)


def test_new_rules_show_their_odds_and_apply_from_the_next_order(qtbot, controller, opened, until):
    earlier = buy(controller)
    dialog = opened(RulesDialog)
    until(lambda: dialog.game.odds.odds)
    assert dialog.game.odds.payback.text() == "0.63"
    dialog.game.rewards["lucky"].setValue(2)
    until(lambda: dialog.game.odds.odds)
    assert dialog.game.odds.payback.text() == "0.73"
    assert dialog.presets.currentIndex() == -1
    dialog.game.rewards["lucky"].setFocus()
    qtbot.keyClick(dialog.game.rewards["lucky"], Qt.Key.Key_Return)
    assert controller.settings.get(SalesSettings).rules == CLASSIC
    dialog.action_button.click()
    assert controller.ledger.order(buy(controller).number).rules.rewards == Rewards(lucky=2)
    assert controller.ledger.order(earlier.number).rules == CLASSIC


def test_rules_that_may_never_end_cannot_be_saved(controller, opened, until):
    dialog = opened(RulesDialog)
    dialog.game.rewards["pair"].setValue(2)
    dialog.action_button.click()  # Before the simulation has had its say.
    assert "payback is 1.09" in dialog.problem.text()
    until(lambda: not dialog.action_button.isEnabled())
    until(lambda: dialog.game.odds.mean.text() == "–")
    assert not dialog.export_button.isEnabled()
    assert controller.settings.get(SalesSettings).rules == CLASSIC
    dialog.game.rewards["pair"].setValue(1)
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
    colours = dialog.game.colours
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
    assert dialog.game.odds.wish.currentData() == "orange"


def test_a_built_in_id_brings_its_paint(opened):
    dialog = opened(RulesDialog)
    pick(dialog.presets, 2)
    dialog.game.colours.rows[0].id.setText("white")
    assert dialog.rules().colours[0] == Colour.built_in("white")


def test_prices_show_margins_warn_and_are_saved(controller, opened, until):
    controller.settings.update(
        SalesSettings, prices=PriceList(tiers=(Tier(1, 200), Tier(10, 1990)))
    )
    dialog = opened(RulesDialog)
    one, ten = dialog.selling.tiers.rows
    dialog.selling.turtle.setText("0.7")
    dialog.selling.postage.setText("３元")
    dialog.selling.fee.setValue(5)
    until(lambda: not Task._running)
    assert (cents(one.margin), one.loss_chance.text()) == (about(-190), "100.0%")
    assert (cents(ten.margin), cents(ten.break_even)) == (about(220), about(1758))
    assert "Losing money on average: 1 pack." in dialog.selling.advice.text()
    one.price.setText(one.break_even.text())
    assert "Losing" not in dialog.selling.advice.text()
    one.price.setText("4")

    dialog.selling.tiers.add_button.click()
    dialog.selling.currency.setCurrentIndex(dialog.selling.currency.findData("USD"))
    dialog.selling.spending_cap.setText("300")
    dialog.action_button.click()
    sales_settings = controller.settings.get(SalesSettings)
    assert sales_settings.prices == PriceList("USD", (Tier(1, 400), Tier(10, 1990), Tier(20, 3980)))
    assert (sales_settings.costs, sales_settings.spending_cap) == (Costs(70, 300, 500), 30_000)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda dialog: dialog.selling.tiers.rows[1].price.setText("9.999"),
            "5-pack tier: Price: “9.999”",
        ),
        (lambda dialog: dialog.selling.tiers.rows[1].price.clear(), "Give the 5-pack tier a price"),
        (lambda dialog: dialog.selling.tiers.rows[1].packs.setValue(10), "two 10-pack tiers"),
        (lambda dialog: dialog.selling.postage.setText("free"), "Postage per parcel: “free”"),
    ],
)
def test_a_mistaken_price_is_named_and_nothing_is_saved(controller, opened, mistake, message):
    dialog = opened(RulesDialog)
    mistake(dialog)
    dialog.accept()
    assert message in dialog.problem.text()
    assert controller.settings.get(SalesSettings) == SalesSettings()


def test_hidden_money_stays_hidden_until_asked_for(controller, opened, until):
    controller.settings.update(Preferences, hide_money=True)
    controller.settings.update(
        SalesSettings, prices=PriceList(tiers=(Tier(1, 200),)), costs=Costs(turtle=70)
    )
    dialog = opened(RulesDialog)
    [tier] = dialog.selling.tiers.rows
    until(lambda: not Task._running)
    assert not any("¥" in label.text() for label in dialog.findChildren(QLabel))
    assert "70" not in dialog.selling.turtle.displayText()
    dialog.reveal.click()
    assert (cents(tier.margin), tier.price.displayText()) == (about(120), "2.00")


def test_tiers_follow_a_preset_and_the_hiding_of_money(controller, opened, until):
    controller.settings.update(SalesSettings, prices=PriceList(tiers=(Tier(10, 1990),)))
    dialog = opened(RulesDialog)
    tiers = dialog.selling.tiers
    until(lambda: tiers.rows[0].turtles.text() == "19.6 (14–30)")
    tiers.rows[0].price.setText("19.5")
    pick(dialog.presets, PRESETS.index("hidden-turtle"))
    [tier] = tiers.rows
    until(lambda: tier.turtles.text().startswith("20.3"))
    assert (tier.price.text(), dialog.name.text()) == ("19.50", "With a hidden turtle")
    controller.settings.update(Preferences, hide_money=True)
    assert "19" not in tier.margin.text() + tier.price.displayText()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_preset_comes_through_unchanged(opened, language):
    set_language(language)
    dialog = opened(RulesDialog)
    for place, name in enumerate(PRESETS):
        pick(dialog.presets, place)
        assert (dialog.typed().rules, dialog.presets.currentIndex()) == (preset(name), place)


def test_a_seller_types_her_deal_and_a_prize(qtbot, controller, opened, until):
    dialog = opened(RulesDialog)
    ten = dialog.selling.tiers.rows[2]
    for field, typed in [
        (ten.free, "1"),
        (ten.wishes, "2"),
        (ten.minimum, "18"),
        (ten.maximum, "50"),
    ]:
        field.selectAll()
        qtbot.keyClicks(field, typed)
    dialog.selling.prizes.add_button.click()
    [prize] = dialog.selling.prizes.rows
    until(lambda: not Task._running)
    without_cost = cents(ten.margin)
    prize.cost.setText("20")
    assert prize.frequency.text().startswith("With 10 packs: once in")
    assert cents(ten.margin) < without_cost
    assert dialog.game.odds.wish.currentText() == "Every wish allowed"
    dialog.action_button.click()

    saved = controller.settings.get(SalesSettings)
    assert saved.rules.deals == (Deal(10, 1, 2, 18, max_bonus=39), Deal(20))
    assert saved.rules.prizes == (Prize("Big turtle", AwardKind.FAMILY),)
    assert (saved.prices, saved.costs.prizes) == (PriceList(), {"Big turtle": 2000})
    hauls = simulate(saved.rules, ("red", "blue"), 10, games=50_000, seed=0)
    assert (hauls.percentile(0.1), hauls.percentile(99.9)) == (18, 50)
    assert opened(RulesDialog).selling.tiers.rows[2].maximum.value() == 50


def test_a_cap_below_what_a_tier_always_gives_is_refused(opened):
    dialog = opened(RulesDialog)
    ten = dialog.selling.tiers.rows[2]
    ten.minimum.setValue(18)
    ten.maximum.setValue(17)
    assert "10-pack tier always gives 18 turtles" in dialog.problem.text()
    assert not dialog.action_button.isEnabled()


def test_a_pair_may_pay_two_once_every_tier_has_a_cap(controller, opened):
    dialog = opened(RulesDialog)
    dialog.game.rewards["pair"].setValue(2)
    for line in dialog.selling.tiers.rows:
        line.maximum.setValue(4 * line.packs.value())
    dialog.action_button.click()
    assert controller.settings.get(SalesSettings).rules.deal_for(10) == Deal(10, max_bonus=30)


def test_a_deal_without_a_price_sells_at_the_rate_below(controller, opened):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(12, free_packs=1),)))
    dialog = opened(RulesDialog)
    rows = dialog.selling.tiers.rows
    assert [(line.packs.value(), line.price.text(), line.free.value()) for line in rows[2:]] == [
        *((10, "19.90", 0), (12, "", 1), (20, "37.90", 1))
    ]
    assert dialog.typed() == controller.settings.get(SalesSettings)


def test_a_prize_that_the_rules_cannot_give_is_pointed_out(opened):
    dialog = opened(RulesDialog)
    dialog.selling.prizes.add_button.click()
    dialog.game.no_table.click()
    assert dialog.selling.prizes.rows[0].frequency.text().startswith("Never")
    assert not dialog.game.rewards["family"].isEnabled()


def test_a_chance_is_typed_as_a_percentage(qtbot, opened):
    dialog = opened(RulesDialog)
    rows = dialog.game.colours.rows

    def type_chance(line, text):
        line.chance.selectAll()
        qtbot.keyClicks(line.chance, text)
        qtbot.keyClick(line.chance, Qt.Key.Key_Return)

    type_chance(rows[9], "1")
    type_chance(rows[0], "2.5%")
    assert [line.chance.text() for line in rows] == ["2.5%", *["12.1%"] * 8, "1%"]
    rules = dialog.rules()
    assert (rules.chance(rules.colours[0]), rules.chance(rules.colours[9])) == (0.025, 0.01)
    type_chance(rows[1], "100")
    assert "Orange: a chance is a percentage" in dialog.problem.text()
    assert dialog.rules() == rules


def test_a_colour_can_have_its_own_cost(controller, opened):
    dialog = opened(RulesDialog)
    dialog.game.colours.rows[0].cost.setText("1.5")
    dialog.action_button.click()
    assert controller.settings.get(SalesSettings).costs == Costs(colours={"red": 150})


@pytest.mark.parametrize("kind", ["tiers", "prizes"])
def test_a_row_that_is_added_comes_into_view(opened, until, kind):
    edited = getattr(opened(RulesDialog).selling, kind)
    for _ in range(9):
        edited.add_button.click()
    last = edited.rows[-1]
    until(lambda: last.y() > 200 and last.visibleRegion().boundingRect().height() == last.height())


def test_a_preset_loses_neither_her_own_rules_nor_the_costs_of_prizes_won(controller, opened):
    own = Rules(prizes=(Prize("大龟", AwardKind.FAMILY),))
    controller.settings.update(SalesSettings, rules=own, costs=Costs(prizes={"大龟": 600}))
    buy(controller)
    dialog = opened(RulesDialog)
    pick(dialog.presets, PRESETS.index("no-table"))
    dialog.action_button.click()
    assert controller.settings.get(SalesSettings).costs.prizes == {"大龟": 600}
    dialog = opened(RulesDialog)
    pick(dialog.presets, len(PRESETS))
    assert dialog.rules() == own
    dialog.selling.prizes.rows[0].cost.clear()
    assert dialog.typed().costs.prizes == {}


def test_digits_typed_after_a_click_replace_the_dash(qtbot, opened, until):
    dialog = opened(RulesDialog)
    with qtbot.waitActive(dialog):
        dialog.activateWindow()
    free = dialog.selling.tiers.rows[2].free
    free.setFocus(Qt.FocusReason.MouseFocusReason)
    until(free.lineEdit().hasSelectedText)
    qtbot.keyClicks(free, "1")
    assert free.value() == 1
