import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMenu

from tests.console.user import action, click, dialog
from tests.support import buy, settle


@pytest.fixture
def controller(console):
    return console.services.controller


def item(console, number, text):
    console.queue.menu_wanted.emit(number, QPoint())
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    menu.hide()
    return action(menu, text)


def queued(console):
    console.queue.reload()
    return [row.buyer for row in console.queue.model.rows]


def test_the_queue_follows_the_show(qtbot, console, controller):
    buy(controller, "A"), buy(controller, "B")
    qtbot.waitUntil(lambda: console.queue.model.rowCount() == 2)
    controller.play.next()
    qtbot.waitUntil(lambda: console.queue.model.index(0, 1).data() == "B")


def test_reordering_and_holding(console, controller):
    for buyer in "ABC":
        buy(controller, buyer)
    item(console, 3, "Move to the front").trigger()
    assert queued(console) == list("CAB")
    console.queue.table.dropped.emit(3, 2)
    assert queued(console) == list("ACB")
    item(console, 1, "Hold").trigger()
    assert [each.buyer for each in controller.playback.scene.queue] == list("CB")


def test_saving_an_edit_answers_the_wish(console, controller):
    buy(controller, ask_wish=True, note="不要红色"), buy(controller, ask_wish=True)
    console.orders.edit(1)
    click(dialog(console), "wish:blue")
    dialog(console).packs.setValue(20)
    dialog(console).accept()
    console.orders.edit(2)
    dialog(console).accept()
    assert [(row.lucky, row.ask_wish, row.amount) for row in controller.ledger.rows()] == [
        ("blue", False, 3790),
        (None, False, 1990),
    ]


def test_correcting_a_played_order(console, controller):
    buy(controller)
    controller.play.unbox()
    console.orders.edit(1)
    form = dialog(console)
    assert not form.packs.isEnabled()
    form.buyer.setText("")
    form.accept()
    assert (form.isVisible(), form.problem.text()) == (True, "Enter the buyer's name.")
    form.buyer.setText("Ann")
    form.amount.setText("15")
    form.accept()
    assert (controller.playback.shown_order.buyer, controller.ledger.row(1).amount) == ("Ann", 1500)


def test_topping_up(console, controller):
    buy(controller)
    controller.play.unbox()
    item(console, 1, "Top up").trigger()
    dialog(console).accept()
    assert (
        controller.playback.committed_order.state.bought,
        controller.playback.committed_order.amount,
    ) == (15, 2985)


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
    assert not item(console, 1, "Copy receipt").isEnabled()
    settle(controller)
    item(console, 1, "Copy receipt").trigger()
    assert (
        json.loads(QApplication.clipboard().text())["seed"]
        == controller.playback.committed_order.purchase.seed
    )


@pytest.mark.parametrize(
    ("text", "field"), [("Edit order", "phrase"), ("Top up", "packs"), ("Void or refund", "reason")]
)
def test_a_dialog_opens_ready_for_typing(console, controller, text, field):
    buy(controller)
    item(console, 1, text).trigger()
    QApplication.processEvents()
    assert dialog(console).focusWidget() is getattr(dialog(console), field)
