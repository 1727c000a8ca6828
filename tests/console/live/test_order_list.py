import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.console.user import Key, action, click, compose, ctrl, press
from tests.support import bags, buy, caught_up, settle, wait
from turtlebox.console.ledger.order_table import Column
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences
from turtlebox.ledger.history import history_of
from turtlebox.stage.settings import StageSettings


@pytest.fixture
def controller(console):
    """小雨 has played #1, 小雨点 is on stage, and 小雨 waits behind 阿布."""
    controller = console.services.controller
    console.resize(1340, 696)
    buy(controller, "小雨", 2, ref="A-3751", lucky="green")
    for buyer in ("小雨点", "阿布", "小雨"):
        buy(controller, buyer)
    bags(controller, "red", "blue")
    controller.settings.update(Preferences, real_bags=False)
    settle(controller)
    controller.play.next()
    console.ledger.reload()
    return controller


@pytest.fixture
def search(qtbot, console):
    def search(text):
        ctrl(Key.Key_F)
        compose("", text)
        qtbot.waitUntil(lambda: console.ledger.table.number is not None)
        return console.ledger.orders.numbers

    return search


def column(console, which):
    model = console.ledger.orders
    return [model.cells(place)[which].text for place in range(model.rowCount())]


def click_cell(console, place, which):
    table = console.ledger.table
    cell = table.visualRect(table.model().index(place, which)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell)


def test_one_list_has_who_is_on_who_waits_and_who_is_done(qtbot, console, controller):
    assert column(console, Column.NUMBER) == ["2", "3", "4", "1"]
    assert column(console, Column.STATUS) == ["Playing", "Up next", "Waiting", "2 turtles"]
    qtbot.waitUntil(lambda: console.ledger.counts.text() == "4 orders · 2 turtles")
    assert console.ledger.takings.text() == "¥63.70"


def test_the_totals_count_each_turtle_as_it_is_shown(qtbot, console, controller):
    controller.play.unbox()
    settle(controller)
    caught_up(console.ledger)
    controller.play.unbox()
    controller.play.unbox()
    assert console.ledger.counts.text() == "4 orders · 3 turtles"
    settle(controller)
    assert console.ledger.counts.text() == "4 orders · 5 turtles"


def test_the_list_follows_the_show_by_itself(qtbot, console, controller):
    controller.orders.hold(3)
    buy(controller, "团子")
    expected = ["Playing", "Passed over", "Up next", "Waiting", "2 turtles"]
    qtbot.waitUntil(lambda: column(console, Column.STATUS) == expected)


def test_a_new_stream_lists_only_what_was_carried_over(qtbot, console, controller):
    controller.orders.end_stream()
    qtbot.waitUntil(lambda: console.ledger.orders.numbers == [2, 3, 4])
    qtbot.waitUntil(lambda: console.ledger.counts.text() == "3 orders · 0 turtles")


def test_hiding_money_reaches_rows_and_totals(qtbot, console, controller):
    qtbot.waitUntil(lambda: "¥" in console.ledger.takings.text())
    action(console, "Hide all money").trigger()
    assert set(column(console, Column.AMOUNT)) == {"•••"}
    assert console.ledger.takings.text() == "•••"


def test_a_long_queue_is_read_as_it_is_scrolled(qtbot, console, controller):
    controller.sales.buy_together([PurchaseRequest(buyer=f"b{n}", packs=1) for n in range(150)])
    qtbot.waitUntil(lambda: console.ledger.orders.rowCount() == 100)
    console.ledger.table.scrollToBottom()
    qtbot.waitUntil(lambda: console.ledger.orders.rowCount() == 154)


def test_an_order_is_dragged_or_moved_and_stays_selected(qtbot, console, controller):
    console.ledger.table.move_above(4, 0)
    qtbot.waitUntil(lambda: console.ledger.orders.numbers == [2, 4, 3, 1])
    click_cell(console, 1, Column.BUYER)
    click(console, console.ledger.answer.down)
    qtbot.waitUntil(lambda: console.ledger.orders.numbers == [2, 3, 4, 1])
    assert console.ledger.table.number == 4


def test_a_click_on_a_wish_changes_it(console, controller):
    click_cell(console, 1, Column.WISHES)
    click(console.ledger.table.wish_strip, "wish:green")
    assert controller.ledger.row(3).wishes == ("green",)
    assert not console.ledger.table.wish_strip.isVisible()


def test_a_rows_dots_open_its_menu(console, controller):
    click_cell(console, 1, Column.MENU)
    menu = QApplication.activePopupWidget()
    menu.hide()
    assert menu.actions()[0].text() == "#3  阿布"


def test_the_history_opens_from_a_row(console, controller):
    click_cell(console, 3, Column.BUYER)
    click(console, console.ledger.answer.history)
    assert console.ledger.history.isVisible()
    assert console.ledger.history.title.text() == "#1  小雨"
    press(Key.Key_Escape)
    assert console.ledger.table.isVisible()


def test_the_details_follow_the_order_on_stage_again_after_a_search(console, controller, search):
    console.resize(1900, 1000)
    search("阿布")
    assert console.ledger.history.title.text() == "#3  阿布"
    console.ledger.search.clear()
    assert console.ledger.history.title.text() == "#2  小雨点"


def test_the_history_grows_with_each_pack_and_keeps_its_last_line_in_sight(console, controller):
    console.resize(1900, 1000)
    table = console.ledger.history.table
    for _ in range(10):
        controller.play.unbox()
        settle(controller)
        QApplication.processEvents()
        assert table.list.items == history_of(controller.ledger, 2).lines
    assert table.verticalScrollBar().value() == table.verticalScrollBar().maximum() > 0
    table.setMaximumHeight(table.height() - 40)
    QApplication.processEvents()
    assert table.verticalScrollBar().value() == table.verticalScrollBar().maximum()


def test_the_history_catches_up_with_auto(qtbot, console, controller):
    console.resize(1900, 1000)
    controller.auto.run_order()
    while controller.playback.shown_order.state.opened < 3:
        wait(controller, 0.1)
    shown = history_of(controller.shown_ledger, 2).lines
    assert len(shown) > 3
    qtbot.waitUntil(lambda: console.ledger.history.table.list.items == shown)


def test_the_compact_console_answers_place_wait_and_hauls(console, controller, search):
    console.window_layout.set_compact(True)
    assert search("小雨") == [4, 1, 2]
    assert console.ledger.answer.text.text().startswith("#4 · No. 2 in the queue, ")
    console.ledger.table.selectRow(1)
    assert console.ledger.answer.text.text() == "#1 · 2 turtles from 2 packs"
    press(Key.Key_Escape)
    assert console.ledger.orders.numbers == [2, 3, 4, 1]
    assert QApplication.focusWidget() is console.buy.buyer


def test_a_ref_finds_its_buyers_orders_and_one_click_copies_the_card(
    qtbot, console, controller, search
):
    assert search("3751") == [1, 4]
    QApplication.clipboard().clear()
    click(console, console.ledger.answer.copy_card)
    qtbot.waitUntil(lambda: QApplication.clipboard().image().width() >= 1080)


def test_an_answer_goes_on_stage_with_the_name_masked(console, controller, search):
    controller.settings.update(Preferences, mask_names=True)
    search("阿布")
    click(console, console.ledger.answer.on_stage)
    said = controller.playback.scenes.strip.messages[0].text
    assert "No. 1 in the queue" in said
    assert "阿布" not in said


def test_an_answer_waits_for_the_stage(qtbot, console, controller, search):
    while not controller.writer.order.over:
        controller.play.unbox()
    search("#2")
    assert console.ledger.answer.text.text() == "#2 · On stage now"
    assert not console.ledger.answer.copy_card.isVisible()
    settle(controller)
    qtbot.waitUntil(console.ledger.answer.copy_card.isVisible)


def test_its_turtles_follow_the_skin(console, controller, tmp_path):
    table = console.ledger.table

    def wish_pixel():
        centre = table.visualRect(table.model().index(3, Column.WISHES)).center()
        return table.viewport().grab().toImage().pixelColor(centre + QPoint(1, 1)).name()

    QApplication.processEvents()
    assert wish_pixel() != "#123456"
    picture = QImage(64, 64, QImage.Format.Format_RGB32)
    picture.fill(QColor("#123456"))
    picture.save(str(tmp_path / "green.png"))
    controller.settings.update(StageSettings, skin=str(tmp_path))
    assert wish_pixel() == "#123456"
