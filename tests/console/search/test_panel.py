import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.console.user import Key, click, compose, ctrl, press
from tests.support import bags, buy, settle
from turtlebox.control.settings import Preferences


@pytest.fixture
def controller(console):
    """小雨 has played #1, 小雨点 is on stage, and 小雨 waits behind 阿布."""
    controller = console.services.controller
    buy(controller, "小雨", 2, ref="A-3751")
    for buyer in ("小雨点", "阿布", "小雨"):
        buy(controller, buyer)
    bags(controller, "red"), bags(controller, "blue")
    settle(controller)
    controller.play.next()
    return controller


@pytest.fixture
def search(qtbot, console):
    def search(text):
        ctrl(Key.Key_F)
        compose("", text)
        qtbot.waitUntil(lambda: console.search.selected_number() is not None)
        model = console.search.table.model()
        return [[model.index(at, n).data() for n in range(3)] for at in range(model.rowCount())]

    return search


def test_the_compact_console_answers_place_wait_and_hauls(console, controller, search):
    console.window_layout.set_compact(True)
    waiting, played, other = search("小雨")
    assert (waiting[0], waiting[2].startswith("No. 2 in the queue, ")) == ("#4", True)
    assert played == ["#1", "小雨", "2 turtles from 2 packs"]
    assert other == ["#2", "小雨点", "On stage now"]
    assert (console.search.isVisible(), console.queue.table.isVisible()) == (True, False)
    press(Key.Key_Escape)
    assert (console.search.isVisible(), console.queue.table.isVisible()) == (False, True)
    assert QApplication.focusWidget() is console.buy.buyer


def test_a_ref_finds_all_of_its_buyers_orders_and_one_click_copies_the_card(
    console, controller, search
):
    assert [line[0] for line in search("3751")] == ["#1", "#4"]
    QApplication.clipboard().clear()
    click(console, console.search.copy_card)
    assert QApplication.clipboard().image().width() >= 1080


def test_an_answer_goes_on_stage_with_the_name_masked(console, controller, search):
    controller.settings.update(Preferences, mask_names=True)
    search("阿布")
    click(console, console.search.on_stage)
    said = controller.playback.scenes.strip.messages[0].text
    assert ("No. 1 in the queue" in said, "阿布" in said) == (True, False)


def test_an_answer_waits_for_the_stage(qtbot, console, controller, search):
    while not controller.playback.committed_order.over:
        controller.play.unbox()
    assert search("#2")[0][2] == "On stage now"
    settle(controller)
    qtbot.waitUntil(console.search.copy_card.isEnabled)


def test_a_clicked_result_is_the_order_in_the_details_pane(qtbot, console, controller, search):
    search("小雨")
    table = console.search.table
    qtbot.waitUntil(lambda: console.ledger.orders.rowCount() == 3)
    middle = table.visualRect(table.model().index(1, 1)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    assert console.ledger.selected_number() == 1
