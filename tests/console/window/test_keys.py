import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from tests.console.user import Key, action, click, ctrl, dialog, press, type_text
from tests.support import buy, settle
from turtlebox.app.assembly import open_app
from turtlebox.control.play import AutoMode
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.colours import Colour
from turtlebox.game.rules import Rules

NAME = "shasha fan 454 pn-="


@pytest.fixture
def controller(console):
    return console.services.controller


def test_the_keys_play_while_a_name_is_being_typed(console, controller):
    buy(controller, "Ann", 30), buy(controller, "Bo")
    type_text("xiao")
    press(Key.Key_F5)
    assert controller.writer.order.state.opened == 1
    press(Key.Key_F6)
    assert controller.writer.order.state.opened == 9
    ctrl(Key.Key_Equal)
    press(Key.Key_F7)
    assert (controller.auto.mode, controller.settings.get(Preferences).speed) == (AutoMode.AUTO, 2)
    press(Key.Key_F8, Key.Key_F9)
    assert (controller.auto.mode, controller.writer.order.over) == (
        AutoMode.BY_HAND,
        False,
    )
    press(Key.Key_F9)
    ctrl(Key.Key_N)
    type_text("yu")
    assert (controller.writer.order.buyer, console.buy.buyer.text()) == ("Bo", "xiaoyu")


@pytest.mark.parametrize("real_bags", [False, True])
def test_no_name_plays_wherever_it_is_typed(console, controller, real_bags):
    controller.settings.update(Preferences, real_bags=real_bags)
    buy(controller), buy(controller)
    controller.play.next()
    before = controller.settings.get(Preferences)
    places = [
        each
        for each in console.findChildren(QWidget)
        if each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    assert len(places) > 25
    for place in places:
        place.setFocus()
        type_text("s 4")
        console.buy.buyer.clear()
        console.ledger.search.clear()
    press(Key.Key_Escape, Key.Key_Escape)
    type_text(NAME)
    QTest.keyClicks(console.services.stage_window, NAME)
    assert "typing in the stage window" in console.notice.text()
    order = controller.writer.order
    assert (order.number, order.draws, controller.auto.mode) == (1, [], AutoMode.BY_HAND)
    assert (controller.settings.get(Preferences), console.buy.buyer.text()) == (before, NAME)


def test_a_name_begun_on_a_button_goes_to_its_box(console, controller):
    buy(controller)
    console.play.unbox.setFocus()
    type_text("Ann Lee")
    assert (console.buy.buyer.text(), controller.writer.order) == ("Ann Lee", None)


def test_no_bag_is_lost_in_a_text_box(qtbot, console, controller):
    action(console, "Real bags").trigger()
    type_text("Ann")
    press(Key.Key_Return, Key.Key_F4, Key.Key_F5)
    ctrl(Key.Key_F)
    press(Key.Key_F4)
    console.host.refund_wanted.emit(1)
    qtbot.waitUntil(lambda: QApplication.focusWidget() is dialog(console).reason)
    press(Key.Key_F1, Key.Key_F2)
    ctrl(Key.Key_U)
    QTest.keyClick(console.services.stage_window, Key.Key_F10)
    assert controller.writer.order.draws == ["green", "cyan", "green", "red", "white"]


def test_digits_meant_as_colours_can_be_counted_and_never_become_a_buyer_unasked(
    console, controller
):
    action(console, "Real bags").trigger()
    buy(controller)
    type_text("454")
    press(Key.Key_Return)
    assert ("454" in dialog(console).text(), controller.ledger.last_number) == (True, 1)
    dialog(console).reject()
    click(console, console.buy.count_bags)
    assert controller.writer.order.draws == ["green", "cyan", "green"]
    assert console.buy.buyer.text() == ""


def test_each_of_24_colours_has_a_key(console, controller):
    colours = tuple(Colour(id=f"c{n}", name=f"c{n}", hex="#808080") for n in range(24))
    controller.settings.update(SalesSettings, rules=Rules(colours=colours))
    action(console, "Real bags").trigger()
    buy(controller, packs=30)
    for held in (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier):
        press(*(Key[f"Key_F{n}"] for n in range(1, 13)), held=held)
    assert controller.writer.order.draws == [colour.id for colour in colours]


def test_a_held_key_opens_one_pack(console, controller):
    buy(controller)
    press(Key.Key_F5)
    held = QKeyEvent(QEvent.Type.KeyPress, Key.Key_F5, Qt.KeyboardModifier.NoModifier, "", True)
    QApplication.sendEvent(console.buy.buyer, held)
    assert controller.writer.order.state.opened == 1


def test_single_letters_play_nothing_whatever_the_settings_file_says(qapp, qtbot, folder):
    folder.settings.write_text('{"console": {"letter_keys": true}}')
    with open_app(qapp, folder) as console:
        with qtbot.waitActive(console):
            console.activateWindow()
        buy(console.services.controller)
        press(Key.Key_Escape)
        type_text("fan s")
        assert console.services.controller.ledger.row(1).opened == 0
        assert console.buy.buyer.text() == "fan s"


def test_a_first_skip_does_not_carry_over_to_the_next_buyer(console, controller):
    buy(controller, packs=1)
    buy(controller)
    controller.play.next()
    press(Key.Key_F9, Key.Key_F5)
    settle(controller)
    ctrl(Key.Key_N)
    press(Key.Key_F9)
    assert controller.ledger.on_stage == 2
    assert controller.ledger.row(2).opened == 0


@pytest.mark.parametrize("key", [Key.Key_Escape, Key.Key_F8])
def test_the_key_that_stops_a_replay_counts_no_bag(console, controller, key):
    action(console, "Real bags").trigger()
    buy(controller, packs=1)
    buy(controller)
    press(Key.Key_F1)
    settle(controller)
    ctrl(Key.Key_N)
    controller.replay(1)
    assert "Esc stops it" in console.play.prompt.message.text()
    press(key)
    assert not controller.playback.replaying
    assert controller.ledger.row(2).opened == 0


def test_ctrl_e_works_in_the_name_box(console, controller):
    buy(controller)
    controller.play.next()
    type_text("Ann")
    ctrl(Key.Key_E)
    assert dialog(console).windowTitle() == "Edit order"


def test_a_command_that_cannot_run_says_why_to_a_key_and_to_a_click(console, controller):
    press(Key.Key_F5)
    assert not console.play.unbox.isEnabled()
    assert console.notice.text() == "Nobody is waiting. Enter a purchase first."
    buy(controller)
    controller.play.next()
    click(console, "nextButton")
    assert "This order still has packs." in QToolTip.text()
