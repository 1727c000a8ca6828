import pytest
from PySide6.QtWidgets import QAbstractButton

from tests.console.user import dialog
from tests.files.orders.files import take
from tests.files.orders.test_matching import ref, row, shop
from tests.inputs.chat.viewers import say
from tests.support import buy, caught_up
from turtlebox.app.assembly import open_app
from turtlebox.control.settings import Preferences
from turtlebox.ledger import todo
from turtlebox.ledger.parcels import parcel_numbered


@pytest.fixture
def controller(console):
    return console.services.controller


def page(console):
    console.todo.click()
    return caught_up(console).pages.currentWidget()


def on_live(console):
    return caught_up(console).live.todo.card


def press(card, text):
    buttons = card.findChildren(QAbstractButton)
    (found,) = (each for each in buttons if text in (each.text(), each.accessibleName()))
    found.click()


def cells(table):
    model = table.model()
    return [
        [model.index(at, column).data() for column in range(model.columnCount())]
        for at in range(model.rowCount())
    ]


def test_a_wish_is_asked_for_and_set_on_live(console, controller):
    buy(controller, ask_wish=True, note="红或蓝")
    assert "红或蓝" in on_live(console).text.text()
    assert console.todo.text() == "To do  1"
    press(on_live(console), "Wish: Blue")
    assert controller.ledger.row(1).wishes == ("blue",)
    assert on_live(console) is None
    assert console.todo.text() == "To do"


def test_namesakes_are_parted_or_kept_together(console, controller):
    for _ in range(3):
        buy(controller, "小雨")
    press(on_live(console), "Someone else")
    press(on_live(console), "Same as parcel 1")
    assert [order.parcel for order in controller.ledger.rows()] == [1, 2, 1]
    assert on_live(console) is None


def test_questions_outlast_the_stream_and_a_restart(qapp, folder, clock):
    with open_app(qapp, folder, clock=clock) as console:
        controller = console.services.controller
        buy(controller, "小雨")
        buy(controller, "小雨")
        buy(controller, "<b>阿布")
        say(console.services.chat, "许愿 红 7", "<b>阿布")
        controller.orders.end_stream()
    with open_app(qapp, folder, clock=clock) as console:
        assert caught_up(console).todo.text() == "To do  2"
        assert on_live(console).text.text() == "Is <b>阿布 in chat this buyer? · Red · 7"
        press(on_live(console), "Accept")
        assert console.services.controller.ledger.row(3).wishes == ("red",)


def test_a_dismissed_suggestion_leaves(qtbot, console, controller):
    buy(controller, "阿布")
    say(console.services.chat, "wish blue", "阿布")
    qtbot.waitUntil(lambda: on_live(console) is not None)
    press(on_live(console), "Not her")
    qtbot.waitUntil(lambda: on_live(console) is None)
    assert controller.ledger.row(1).wishes == ()


def test_a_refund_is_answered_by_keeping_the_order(console, controller):
    take(controller, shop(row(1, "小雨")))
    take(controller, shop(row(1, "小雨", refund="退款成功")))
    press(page(console).cards[0], "It is still paid")
    assert not controller.ledger.row(1).held
    assert page(console).cards == []


def test_the_refund_of_a_top_up_leaves_the_order_standing(console, controller):
    take(controller, shop(row(1, "小雨")))
    controller.sales.top_up(1, 5)
    take(controller, shop(row(2, "小雨", 5)))
    page(console).rows.link_all.click()
    take(controller, shop(row(2, "小雨", 5, refund="退款成功")))
    press(page(console).cards[0], "Void or refund…")
    refund = dialog(console)
    refund.reason.setText("Cancelled")
    refund.accept()
    assert controller.ledger.row(1).takings == 1990
    assert controller.ledger.row(1).status == "waiting"
    take(controller, shop(row(1, "小雨", refund="退款成功")))
    assert todo.refunded_in_shop(controller.ledger, 1) == 1990


def test_one_click_links_the_single_fits_and_no_other(console, controller):
    for name in ("小雨", "团子", "阿布"):
        buy(controller, name)
    take(controller, shop(row(1, "小雨"), row(2, "tb_1"), row(3, "tb_2")))
    rows = page(console).rows
    assert rows.isVisible()
    assert cells(rows.table)[0][4] == "Same name, pack count, amount"
    assert cells(rows.table)[1][4] == "2 orders fit: choose one"
    rows.link_all.click()
    caught_up(console)
    assert [order.ref for order in controller.ledger.rows()] == [ref(1), "", ""]
    rows.link.click()
    assert console.notice.text() == "Choose an order, or type its number"
    rows.orders.setEditText("３")
    rows.link.click()
    caught_up(console)
    rows.queue.click()
    assert [order.ref for order in controller.ledger.rows()] == [ref(1), "", ref(2), ref(3)]
    assert cells(page(console).payments.table)[0][6] == "No shop row yet"


@pytest.mark.parametrize("typed", ["", "2"])
def test_an_order_typed_meanwhile_is_offered_and_her_choice_stays(console, controller, typed):
    buy(controller, "小雨")
    take(controller, shop(row(1, "小雨")))
    orders = page(console).rows.orders
    orders.setEditText(typed or orders.currentText())
    before = orders.currentText()
    buy(controller, "阿布", packs=3)
    caught_up(console)
    assert [orders.itemData(at)[0] for at in range(orders.count())] == [1, 2]
    assert orders.currentText() == before


def test_a_link_is_undone_from_the_list_of_typed_orders(console, controller):
    buy(controller, "小雨")
    take(controller, shop(row(1, "小雨")))
    page(console).rows.link_all.click()
    payments = page(console).payments
    payments.table.selectRow(0)
    payments.unlink.click()
    assert controller.ledger.row(1).ref == ""
    caught_up(console)
    payments.elsewhere.click()
    page(console).rows.queue_all.click()
    assert controller.ledger.row(2).ref == ref(1)


def test_a_row_without_packs_is_completed_or_left_out(console, controller):
    text = shop(row(1, "小雨", 0, amount="9.90"), row(2, "阿布", 0, amount="9.90"))
    take(controller, text)
    rows = page(console).rows
    rows.queue.click()
    assert console.notice.text() == "Enter the number of packs."
    rows.editor.packs.setValue(5)
    rows.editor.wishes.setText("红")
    rows.queue.click()
    caught_up(console)
    rows.leave_out.click()
    assert controller.ledger.row(1).wishes == ("red",)
    assert take(controller, text) == ["SKIP IMPORTED", "SKIP DECLINED"]
    assert take(controller, shop(row(3, "团子", 0))) == ["QUEUE"]
    assert todo.count(controller.ledger) == 0


def test_other_goods_are_offered_to_their_buyers_parcel(console, controller):
    take(controller, shop(row(1, "阿布"), row(2, "小雨"), row(3, "小雨", 0, goods="收纳盒")))
    page(console).rows.not_packs.click()
    press(page(console).cards[0], "Put it in")
    assert parcel_numbered(controller.ledger, 2).goods.prizes == {"收纳盒 默认": 1}


def test_hidden_money_stays_hidden(console, controller):
    buy(controller, "小雨")
    take(controller, shop(row(1, "小雨")))
    controller.settings.update(Preferences, hide_money=True)
    shown = page(console)
    assert "19.9" not in str(cells(shown.rows.table) + cells(shown.payments.table))
    assert "19.9" not in shown.rows.orders.currentText()
