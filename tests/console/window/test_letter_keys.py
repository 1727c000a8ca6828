"""The play keys with Play > Single-letter keys on."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.console.user import Key, action, click, compose, press, type_text
from tests.support import buy, settle, wait
from turtlebox.control.auto_play import AutoMode
from turtlebox.control.settings import Preferences


@pytest.fixture(autouse=True)
def _letters_on(console):
    action(console, "Single-letter keys").trigger()


def test_orders_by_keyboard(console):
    controller = console.services.controller
    type_text("Ann")
    press(Key.Key_Tab)
    type_text("30")
    press(Key.Key_Return)
    type_text("Bo")
    press(Key.Key_Enter, Key.Key_Escape, Key.Key_Space)
    assert (
        controller.playback.committed_order.buyer,
        controller.playback.committed_order.state.bought,
        controller.playback.committed_order.state.opened,
    ) == (
        "Ann",
        30,
        1,
    )
    press(Key.Key_F)
    assert controller.playback.committed_order.state.opened == 9
    press(Key.Key_Equal, Key.Key_A)
    assert (controller.auto.mode, controller.settings.get(Preferences).speed) == (AutoMode.AUTO, 2)
    press(Key.Key_P, Key.Key_S)
    assert (controller.auto.mode, controller.playback.committed_order.over) == (
        AutoMode.BY_HAND,
        False,
    )
    press(Key.Key_S)
    assert controller.playback.shown_order.status == "finished"
    press(Key.Key_Space, Key.Key_N)
    assert (
        controller.playback.committed_order.buyer,
        controller.playback.committed_order.state.opened,
    ) == ("Bo", 0)


def test_typing_a_name_never_plays(console):
    controller = console.services.controller
    buy(controller)
    console.buy.setFocus()
    type_text("Fans ss-=1")
    compose("san fen")
    compose("", "三分")
    assert console.buy.buyer.text() == "Fans ss-=1三分"
    assert (controller.playback.committed_order, controller.settings.get(Preferences).speed) == (
        None,
        1,
    )
    assert "Esc" in console.keys.state.text()
    press(Key.Key_Escape)
    assert "Keys live" in console.keys.state.text()


def test_a_click_in_the_buy_form_turns_the_play_keys_off(console):
    buy(console.services.controller)
    press(Key.Key_Escape)
    click(console, "wish:red")
    type_text("fan")
    assert (console.buy.buyer.text(), console.services.controller.playback.committed_order) == (
        "fan",
        None,
    )


def test_key_repeat_is_ignored(console):
    controller = console.services.controller
    buy(controller)
    press(Key.Key_Escape, Key.Key_Space)
    for target in (console.play, console.services.stage_window):
        held = QKeyEvent(
            QEvent.Type.KeyPress, Key.Key_Space, Qt.KeyboardModifier.NoModifier, " ", True
        )
        QApplication.sendEvent(target, held)
    assert controller.playback.committed_order.state.opened == 1
    QTest.keyClick(console.services.stage_window, Key.Key_F5)
    assert controller.playback.committed_order.state.opened == 2


def test_a_first_skip_does_not_carry_over_to_the_next_buyer(console):
    controller = console.services.controller
    buy(controller, packs=1), buy(controller)
    controller.play.next()
    press(Key.Key_Escape, Key.Key_S, Key.Key_Space, Key.Key_N, Key.Key_S)
    assert (
        controller.playback.committed_order.number,
        controller.playback.committed_order.state.opened,
    ) == (2, 0)


def test_real_bags_by_keys_and_swatches(console):
    controller = console.services.controller
    action(console, "Real bags").trigger()
    buy(controller, packs=3)
    press(Key.Key_Escape, Key.Key_Space, Key.Key_6, Key.Key_0)
    click(console, "turtle:pink")
    settle(controller)
    assert (controller.playback.committed_order.draws, controller.playback.shown_order.status) == (
        ["blue", "white", "pink"],
        "finished",
    )
    press(Key.Key_Backspace, Key.Key_6)
    assert (
        controller.playback.committed_order.draws,
        controller.playback.committed_order.state.bonus,
    ) == (["blue", "white", "blue"], 1)


def test_digits_do_nothing_to_simulated_orders(console):
    buy(console.services.controller)
    press(Key.Key_Escape, Key.Key_1)
    assert console.services.controller.playback.committed_order is None


def test_switching_to_stack_and_back_keeps_both_games(console):
    controller = console.services.controller
    buy(controller, packs=30)
    controller.play.fill(), controller.auto.run_order()
    action(console, "Play Stack in the break").trigger()
    wait(controller, 2)
    assert (console.games.stack_is_on, controller.auto.mode, console.play.isVisible()) == (
        True,
        AutoMode.BY_HAND,
        False,
    )
    type_text("1")
    press(Key.Key_Return)
    position = console.games.session.game.position
    assert len(position.tray) == 1
    buy(controller)
    controller.play.unbox()  # As a hotkey or a bot would: the pack must be seen.
    type_text(" fa")
    assert (console.games.stack_is_on, controller.playback.committed_order.state.opened) == (
        False,
        10,
    )
    action(console, "Play Stack in the break").trigger()
    assert console.games.session.game.position == position
    click(console, "leaveStack")
    press(Key.Key_Space)
    assert (console.games.stack_is_on, controller.playback.committed_order.state.opened) == (
        False,
        11,
    )
