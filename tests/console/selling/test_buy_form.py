from PySide6.QtWidgets import QAbstractButton

from tests.console.user import Key, click, compose, dialog, press, type_text
from tests.support import buy
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.prices import PriceList, Tier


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
    assert [row.lucky is None for row in console.services.controller.ledger.rows()] == [False, True]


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
