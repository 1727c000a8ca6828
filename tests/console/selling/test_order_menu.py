import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMenu

from tests.console.user import action, click, dialog
from tests.support import buy, settle


@pytest.fixture
def show(console):
    return console.studio.show


def item(console, number, text):
    console.queue.menu_wanted.emit(number, QPoint())
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    menu.hide()
    return action(menu, text)


def queued(console):
    console.queue.reload()
    return [row.buyer for row in console.queue.model.rows]


def test_the_queue_follows_the_show(qtbot, console, show):
    buy(show, "A"), buy(show, "B")
    qtbot.waitUntil(lambda: console.queue.model.rowCount() == 2)
    show.next()
    qtbot.waitUntil(lambda: console.queue.model.index(0, 1).data() == "B")


def test_reordering_and_holding(console, show):
    for buyer in "ABC":
        buy(show, buyer)
    item(console, 3, "Move to the front").trigger()
    assert queued(console) == list("CAB")
    console.queue.table.dropped.emit(3, 2)
    assert queued(console) == list("ACB")
    item(console, 1, "Hold").trigger()
    assert [each.buyer for each in show.scene.queue] == list("CB")


def test_saving_an_edit_answers_the_wish(console, show):
    buy(show, ask_wish=True, note="不要红色"), buy(show, ask_wish=True)
    console.orders.edit(1)
    click(dialog(console), "wish:blue")
    dialog(console).packs.setValue(20)
    dialog(console).accept()
    console.orders.edit(2)
    dialog(console).accept()
    assert [(row.lucky, row.ask_wish, row.amount) for row in show.ledger.rows()] == [
        ("blue", False, 3790),
        (None, False, 1990),
    ]


def test_correcting_a_played_order(console, show):
    buy(show)
    show.unbox()
    console.orders.edit(1)
    form = dialog(console)
    assert not form.packs.isEnabled()
    form.buyer.setText("")
    form.accept()
    assert (form.isVisible(), form.problem.text()) == (True, "Enter the buyer's name.")
    form.buyer.setText("Ann")
    form.amount.setText("15")
    form.accept()
    assert (show.live.buyer, show.ledger.row(1).amount) == ("Ann", 1500)


def test_topping_up(console, show):
    buy(show)
    show.unbox()
    item(console, 1, "Top up").trigger()
    dialog(console).accept()
    assert (show.order.standing.bought, show.order.amount) == (15, 2985)


def test_a_void_needs_its_reason(console, show):
    buy(show)
    item(console, 1, "Void or refund").trigger()
    form = dialog(console)
    form.accept()
    assert show.ledger.row(1).status == "waiting"
    form.reason.setText("拍错了")
    form.accept()
    row = show.ledger.row(1)
    assert (row.status, row.refunded, row.ships) == ("void", 1990, False)


def test_a_receipt_waits_for_the_stage(console, show):
    buy(show, packs=1)
    show.unbox()
    assert not item(console, 1, "Copy receipt").isEnabled()
    settle(show)
    item(console, 1, "Copy receipt").trigger()
    assert json.loads(QApplication.clipboard().text())["seed"] == show.order.purchase.seed


@pytest.mark.parametrize(
    ("text", "field"), [("Edit order", "phrase"), ("Top up", "packs"), ("Void or refund", "reason")]
)
def test_a_dialog_opens_ready_for_typing(console, show, text, field):
    buy(show)
    item(console, 1, text).trigger()
    QApplication.processEvents()
    assert dialog(console).focusWidget() is getattr(dialog(console), field)
