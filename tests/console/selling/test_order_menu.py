import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMenu

from tests.console.user import action, click, dialog
from tests.support import bags, buy, settle
from turtlebox.console.widgets.controls import Menu
from turtlebox.control.settings import SalesSettings
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import Deal, Rules


@pytest.fixture
def controller(console):
    return console.services.controller


def item(console, number, text):
    console.host.order_menu_wanted.emit(number, QPoint())
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    menu.hide()
    return action(menu, text)


def queued(console):
    return [row.buyer for row in console.services.controller.queue.first(10)]


def test_reordering_and_holding(console, controller):
    for buyer in "ABC":
        buy(controller, buyer)
    item(console, 3, "Move to the front").trigger()
    assert queued(console) == list("CAB")
    item(console, 1, "Pass over").trigger()
    assert [each.buyer for each in controller.playback.scene.queue] == list("CB")


def test_saving_an_edit_answers_the_wish(console, controller):
    buy(controller, ask_wish=True, note="不要红色"), buy(controller, ask_wish=True)
    console.host.edit_wanted.emit(1)
    click(dialog(console), "wish:blue")
    dialog(console).packs.setValue(20)
    dialog(console).accept()
    console.host.edit_wanted.emit(2)
    dialog(console).accept()
    assert [(row.wishes, row.ask_wish, row.amount) for row in controller.ledger.rows()] == [
        (("blue",), False, 3790),
        ((), False, 1990),
    ]


def test_correcting_a_played_order(console, controller):
    buy(controller)
    controller.play.unbox()
    settle(controller)
    console.host.edit_wanted.emit(1)
    form = dialog(console)
    assert not form.packs.isEnabled()
    form.buyer.setText("")
    form.accept()
    assert (form.isVisible(), form.problem.text()) == (True, "Enter the buyer's name.")
    form.buyer.setText("Ann")
    form.amount.setText("15")
    form.accept()
    assert (controller.playback.shown_order.buyer, controller.ledger.row(1).amount) == ("Ann", 1500)


def test_topping_up_real_bags(console, controller):
    buy(controller)
    bags(controller, "red")
    item(console, 1, "Add packs").trigger()
    dialog(console).accept()
    order = controller.writer.order
    assert (order.state.bought, order.amount) == (15, 2985)


def test_a_top_up_of_a_begun_sealed_order_is_a_continuation_on_one_of_her_tiers(
    console, controller
):
    tiers = tuple(Tier(packs, packs * 100) for packs in (6, 9, 12, 24))
    controller.settings.update(SalesSettings, prices=PriceList("CNY", tiers))
    buy(controller), buy(controller)
    controller.play.unbox()
    item(console, 1, "Add packs").trigger()
    dialog(console).accept()
    first = controller.queue.first(1)[0]
    assert (first.continues, first.packs, first.amount) == (1, 6, 600)
    assert controller.writer.order.state.bought == 10


def test_parking_and_resuming(console, controller):
    buy(controller, "left"), buy(controller, "here", packs=1)
    controller.play.fill()
    state = controller.writer.order.state
    settle(controller)
    item(console, 1, "Pass over").trigger()
    assert queued(console) == ["left", "here"]
    controller.play.unbox()
    item(console, 1, "Play now").trigger()
    assert controller.writer.order.state == state


def test_wish_and_packs_open_again_once_every_bag_is_undone(console, controller):
    buy(controller)
    bags(controller, "red"), controller.play.undo()
    console.host.edit_wanted.emit(1)
    click(dialog(console), "wish:blue")
    dialog(console).packs.setValue(5)
    dialog(console).accept()
    assert (controller.ledger.row(1).wishes, controller.ledger.row(1).packs) == (("blue",), 5)


def test_an_edit_takes_as_many_wishes_as_the_deal(console, controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, wishes=2),)))
    buy(controller, lucky="red")
    console.host.edit_wanted.emit(1)
    click(dialog(console), "wish:blue")
    dialog(console).accept()
    assert controller.ledger.row(1).wishes == ("red", "blue")
    console.host.edit_wanted.emit(1)
    dialog(console).packs.setValue(5)
    dialog(console).accept()
    assert controller.ledger.row(1).wishes == ("red",)


@pytest.mark.parametrize("played", [False, True])
def test_the_menu_has_only_what_fits_the_order(console, controller, played):
    buy(controller, packs=1)
    if played:
        controller.play.unbox()
        settle(controller)
    menu = Menu(console)
    console.orders.fill(menu, 1)
    texts = [each.text() for each in menu.actions() if each.isEnabled() and each.text()]
    assert ("Pass over" in texts) != played
    assert ("Replay on stage" in texts) == played
    assert len(texts) <= 9


def test_a_refund_offers_reasons(console, controller):
    buy(controller)
    console.host.refund_wanted.emit(1)
    form = dialog(console)
    click(form, form.reasons[1])
    form.accept()
    assert controller.ledger.order(1).entries[-1].reason == "Entered twice"


def test_a_void_needs_its_reason(console, controller):
    buy(controller)
    item(console, 1, "Void or refund").trigger()
    form = dialog(console)
    form.accept()
    assert controller.ledger.row(1).status == "waiting"
    form.reason.setText("拍错了")
    form.accept()
    row = controller.ledger.row(1)
    assert (row.status, row.refunded, row.ships) == ("void", 1990, False)


def test_a_receipt_waits_for_the_stage(console, controller):
    buy(controller, packs=1)
    controller.play.unbox()
    QApplication.clipboard().clear()
    item(console, 1, "Copy receipt").trigger()
    assert QApplication.clipboard().text() == ""
    assert console.notice.text().startswith("Wait until the stage has shown")
    settle(controller)
    item(console, 1, "Copy receipt").trigger()
    assert (
        json.loads(QApplication.clipboard().text())["seed"] == controller.writer.order.purchase.seed
    )


@pytest.mark.parametrize(
    ("text", "field"),
    [("Edit order", "phrase"), ("Add packs", "packs"), ("Void or refund", "reason")],
)
def test_a_dialog_opens_ready_for_typing(console, controller, text, field):
    buy(controller)
    item(console, 1, text).trigger()
    QApplication.processEvents()
    assert dialog(console).focusWidget() is getattr(dialog(console), field)


@pytest.mark.parametrize("reason", ["Entered twice", "Not paid"])
def test_an_order_that_was_never_paid_is_in_neither_takings_nor_refunds(
    console, controller, reason
):
    buy(controller)
    console.host.refund_wanted.emit(1)
    form = dialog(console)
    click(form, next(each for each in form.reasons if each.text() == reason))
    form.accept()
    row = controller.ledger.row(1)
    assert row.status == "void"
    assert row.amount == 0
    assert row.refunded == 0


def test_a_full_refund_ships_nothing_unless_she_says_so(console, controller):
    buy(controller, packs=1)
    controller.play.unbox()
    settle(controller)
    console.host.refund_wanted.emit(1)
    form = dialog(console)
    assert not form.ships.isChecked()
    form.amount.setText("1")
    assert form.ships.isChecked()
    form.amount.setText("2")
    assert not form.ships.isChecked()
    form.ships.click()
    form.reason.setText("Damaged")
    form.accept()
    assert controller.ledger.row(1).ships


def test_more_packs_are_stored_in_the_currency_that_the_field_shows(console, controller):
    buy(controller, packs=1)
    controller.play.unbox()
    settle(controller)
    controller.settings.update(SalesSettings, prices=PriceList("JPY", (Tier(1, 40),)))
    console.orders.open("top_up", 1)
    form = dialog(console)
    form.amount.setText("250")
    form.accept()
    row = controller.ledger.row(2)
    assert (row.amount, row.currency) == (250, "JPY")


@pytest.mark.parametrize("own_order", [False, True])
def test_added_packs_get_their_deal_unless_she_joins_them_to_the_order(
    console, controller, own_order
):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, free_packs=1),)))
    buy(controller, packs=10)
    item(console, 1, "Add packs").trigger()
    form = dialog(console)
    form.packs.setValue(10)
    assert form.own_order.isChecked()
    form.own_order.setChecked(own_order)
    form.accept()
    packs = [controller.ledger.order(row.number).state.to_open for row in controller.ledger.rows()]
    assert packs == ([11, 11] if own_order else [21])
