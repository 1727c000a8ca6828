import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from tests.console.user import Key, click, compose, ctrl, dialog, enter_line, press, type_text
from tests.support import buy
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import Deal, Rules
from turtlebox.ledger import todo


def test_the_folded_fields(console):
    type_text("Ann")
    click(console, console.buy.more)
    for text in ("good luck", "6917926768823643751", "9,50"):
        type_text(text)
        press(Key.Key_Tab)
    console.buy.price.setFocus()
    press(Key.Key_Return)
    order = console.services.controller.ledger.order(1)
    assert (order.phrase, order.ref, order.amount) == ("good luck", "6917926768823643751", 950)
    assert console.buy.phrase.text() == console.buy.price.text() == console.buy.buyer.text() == ""


def test_a_refusal_keeps_what_was_typed(console):
    type_text("Ann")
    console.buy.price.setText("lots")
    press(Key.Key_Return)
    assert "“lots” is not an amount" in console.notice.text()
    assert (console.buy.buyer.text(), console.services.controller.ledger.last_number) == ("Ann", 0)


def test_a_wish_is_for_one_order_only(console):
    for buyer, swatch in (("A", "randomWish"), ("B", None)):
        type_text(buyer)
        if swatch:
            click(console, swatch)
        press(Key.Key_Return)
    assert [not row.wishes for row in console.services.controller.ledger.rows()] == [False, True]


def test_earlier_buyers_are_offered_and_never_forced(console):
    controller = console.services.controller
    buy(controller, "Anna"), buy(controller, "Joanne & co"), buy(controller, "Bo")
    type_text("ann")
    press(Key.Key_Return)
    type_text("anne")
    click(console, console.buy.buyer.offers[0])
    press(Key.Key_Return)
    type_text("ann")
    press(Key.Key_Down, Key.Key_Down, Key.Key_Down, Key.Key_Return)
    assert [row.buyer for row in controller.ledger.rows()][3:] == ["ann", "Joanne & co", "Anna"]


def test_full_width_digits_count_packs(console):
    press(Key.Key_Tab)
    compose("", "２５")
    assert console.buy.packs.value() == 25


def test_quick_buttons_follow_the_price_list(console):
    console.services.controller.settings.update(
        SalesSettings, prices=PriceList("USD", (Tier(9, 1200), Tier(18, 2000)))
    )
    (quick,) = [each for each in console.buy.findChildren(QAbstractButton) if each.text() == "18"]
    click(console, quick)
    assert (console.buy.packs.value(), console.buy.buy_button.text()) == (18, "Buy  $20.00")
    console.services.controller.settings.update(Preferences, hide_money=True)
    assert console.buy.buy_button.text() == "Buy"


def test_the_cap_asks_first(console):
    controller = console.services.controller
    controller.settings.update(SalesSettings, spending_cap=1000)
    type_text("<b>Ann</b>")
    press(Key.Key_Return)
    box = dialog(console)
    assert ("<b>Ann</b>" in box.text(), controller.ledger.last_number) == (True, 0)
    next(each for each in box.buttons() if each.text() == "Sell anyway").click()
    assert controller.ledger.last_number == 1


def test_nothing_folded_away_goes_into_an_order(console):
    type_text("Ann")
    click(console, console.buy.more)
    console.buy.price.setText("1")
    click(console, console.buy.more)
    press(Key.Key_Return)
    assert console.services.controller.ledger.row(1).amount == 1990


def orders(console):
    return [(row.buyer, row.packs, row.wishes) for row in console.services.controller.ledger.rows()]


def test_a_line_is_a_whole_order_and_leaves_nothing_for_the_next(console):
    tiers = tuple(Tier(packs, packs * 100) for packs in (6, 9, 12, 24))
    console.services.controller.settings.update(SalesSettings, prices=PriceList("CNY", tiers))
    for line in ("小雨 12 红", "阿布 蓝色 5包", "小鱼 88", "豆豆 24", "糖糖"):
        enter_line(line)
    assert orders(console) == [
        ("小雨", 12, ("red",)),
        ("阿布", 5, ("blue",)),
        ("小鱼 88", 9, ()),
        ("豆豆", 24, ()),
        ("糖糖", 9, ()),
    ]


def test_the_form_shows_its_reading_and_a_click_overrules_it(console):
    type_text("Ann 20 red")
    assert console.buy.reading.text() == "“Ann” · 20 packs · Wish: Red"
    assert console.buy.buy_button.text() == "Buy  ¥37.90"
    click(console, "wish:blue")
    press(Key.Key_Return)
    assert orders(console) == [("Ann", 20, ("blue",))]


def test_a_number_that_passes_through_a_tier_leaves_the_packs_as_they_were(console):
    console.buy.packs.setValue(7)
    type_text("Ann 1")
    assert console.buy.packs.value() == 1
    type_text("99")
    press(Key.Key_Return)
    assert orders(console) == [("Ann 199", 7, ())]


def test_several_wishes_where_the_deal_allows_them(console):
    rules = Rules(deals=(Deal(10, wishes=2),))
    console.services.controller.settings.update(SalesSettings, rules=rules)
    enter_line("A 10 红 蓝")
    for line in ("B", "C 5"):
        type_text(line)
        for colour in ("red", "green", "pink"):
            click(console, f"wish:{colour}")
        press(Key.Key_Return)
    enter_line("D 5 红 蓝")
    assert [wishes for *_, wishes in orders(console)] == [
        ("red", "blue"),
        ("green", "pink"),
        ("pink",),
        (),
    ]
    assert console.services.controller.ledger.row(4).ask_wish
    console.buy.packs.setValue(5)
    type_text("E red blue")
    (ten,) = [each for each in console.buy.findChildren(QAbstractButton) if each.text() == "10"]
    click(console, ten)
    assert console.buy.wish.wishes() == ("red", "blue")


def test_what_an_input_method_still_composes_is_part_of_the_name(console):
    compose("", "🐢小")
    compose("王")
    click(console, "buyButton")
    assert (orders(console), console.buy.buyer.line()) == ([("🐢小王", 10, ())], "")


def test_several_pasted_lines_open_the_import_preview(qtbot, console):
    QApplication.clipboard().setText("小雨 12 红\r\n阿布 蓝色 5包\r\n")
    ctrl(Key.Key_V)
    assert (console.buy.buyer.text(), orders(console)) == ("", [])
    preview = dialog(console)
    qtbot.waitUntil(preview.action_button.isEnabled)
    preview.accept()
    qtbot.waitUntil(lambda: orders(console) == [("小雨", 12, ("red",)), ("阿布", 5, ("blue",))])


@pytest.mark.parametrize("line", ["Ann 0包", "Ann 10000包"])
def test_a_count_beyond_the_limits_is_refused_and_not_cut_short(console, line):
    enter_line(line)
    assert (orders(console), console.buy.buyer.text()) == ([], line)
    assert console.notice.text() == console.buy.reading.text() == "An order has 1 to 9,999 packs."


def test_a_line_with_a_doubt_takes_a_second_enter(console):
    ledger = console.services.controller.ledger
    enter_line("王姐 两单 红")
    assert ledger.last_number == 0
    assert console.buy.buy_button.text().startswith("Confirm")
    press(Key.Key_Return)
    assert orders(console) == [("王姐", 10, ("red",))] * 2
    enter_line("王姐 两单 红")
    assert ledger.last_number == 2


@pytest.mark.parametrize("line", ["王姐 两单 红", "王姐 10包 两单 红", "王姐 10包x2 红"])
def test_two_of_a_deal_are_two_orders_with_its_terms_and_price(console, line):
    controller = console.services.controller
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, free_packs=1),)))
    enter_line(line)
    assert "2 × 10 packs" in console.buy.reading.text()
    assert console.buy.buy_button.text() == "Confirm  ¥39.80"
    press(Key.Key_Return)
    rows = controller.ledger.rows()
    assert [(row.packs, row.amount, row.parcel) for row in rows] == [(10, 1990, 1)] * 2
    assert controller.ledger.order(2).state.to_open == 11
    assert todo.open_questions(controller.ledger, *todo.Kind) == []


def test_an_amount_for_two_orders_is_shared_between_them(console):
    enter_line("王姐 两单 39.81")
    press(Key.Key_Return)
    assert [row.amount for row in console.services.controller.ledger.rows()] == [1991, 1990]


def test_a_line_that_is_understood_takes_one(console):
    enter_line("果果 @主播 我要10x2 樱花粉")
    row = console.services.controller.ledger.row(1)
    assert row.buyer == "果果"
    assert row.packs == 20
    assert row.wishes == ("pink",)
