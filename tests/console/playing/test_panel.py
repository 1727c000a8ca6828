from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QSpinBox, QTableView, QWidget

from tests.console.user import Key, action, click, compose, press, type_text
from tests.support import buy, settle, wait
from turtlebox import GridHandler
from turtlebox.control.controller import Pace
from turtlebox.control.settings import Habits


def test_an_order_by_mouse(console):
    show = console.studio.show
    console.findChild(QLineEdit, "buyerName").setText("小玥")
    console.findChild(QSpinBox, "packCount").setValue(6)
    click(console, "wish:pink")
    click(console, "buyButton")
    presses = 0
    while not (show.order and show.order.over):
        click(console, "unboxButton")
        presses += 1
        assert show.order.standing.opened == presses
        assert GridHandler.instance().cells == show.order.standing.table
    settle(show)
    row = show.ledger.row(1)
    assert (row.buyer, row.packs, row.lucky, row.amount) == ("小玥", 6, "pink", 1194)
    assert (row.status, row.opened) == ("finished", presses)
    model = console.findChild(QTableView, "ledgerTable").model()
    cells = [model.index(0, column).data() for column in range(model.columnCount())]
    assert {"小玥", "¥11.94", "Finished"} <= set(cells)
    assert console.findChild(QWidget, "stage").isVisible()


def test_orders_by_keyboard(console):
    show = console.studio.show
    type_text("Ann")
    press(Key.Key_Tab)
    type_text("30")
    press(Key.Key_Return)
    type_text("Bo")
    press(Key.Key_Enter, Key.Key_Escape, Key.Key_Space)
    assert (show.order.buyer, show.order.standing.bought, show.order.standing.opened) == (
        "Ann",
        30,
        1,
    )
    press(Key.Key_F)
    assert show.order.standing.opened == 9
    press(Key.Key_Equal, Key.Key_A)
    assert (show.pace, show.settings.get(Habits).speed) == (Pace.AUTO, 2)
    press(Key.Key_P, Key.Key_S)
    assert (show.pace, show.order.over) == (Pace.BY_HAND, False)
    press(Key.Key_S)
    assert show.live.status == "finished"
    press(Key.Key_Space, Key.Key_N)
    assert (show.order.buyer, show.order.standing.opened) == ("Bo", 0)


def test_a_press_too_many_never_opens_the_next_buyers_pack(console):
    show = console.studio.show
    buy(show, packs=1), buy(show)
    for _ in range(4):
        click(console, "unboxButton")
    assert [row.opened for row in show.ledger.rows()] == [1, 0]


def test_typing_a_name_never_plays(console):
    show = console.studio.show
    buy(show)
    console.buy.setFocus()
    type_text("Fans ss-=1")
    compose("san fen")
    compose("", "三分")
    assert console.buy.buyer.text() == "Fans ss-=1三分"
    assert (show.order, show.settings.get(Habits).speed) == (None, 1)
    assert "Esc" in console.play.keys_state.text()
    press(Key.Key_Escape)
    assert "Keys live" in console.play.keys_state.text()


def test_clicking_unbox_leaves_a_half_typed_name_alone(console):
    buy(console.studio.show)
    type_text("An")
    click(console, "unboxButton")
    type_text("na fan")
    assert (console.buy.buyer.text(), console.studio.show.order.standing.opened) == ("Anna fan", 1)


def test_a_click_in_the_buy_form_turns_the_play_keys_off(console):
    buy(console.studio.show)
    press(Key.Key_Escape)
    click(console, "wish:red")
    type_text("fan")
    assert (console.buy.buyer.text(), console.studio.show.order) == ("fan", None)


def test_key_repeat_is_ignored(console):
    show = console.studio.show
    buy(show)
    press(Key.Key_Escape, Key.Key_Space)
    for target in (console.play, console.studio.stage_window):
        held = QKeyEvent(
            QEvent.Type.KeyPress, Key.Key_Space, Qt.KeyboardModifier.NoModifier, " ", True
        )
        QApplication.sendEvent(target, held)
    assert show.order.standing.opened == 1
    QTest.keyClick(console.studio.stage_window, Key.Key_Space)
    assert show.order.standing.opened == 2


def test_a_first_skip_does_not_carry_over_to_the_next_buyer(console):
    show = console.studio.show
    buy(show, packs=1), buy(show)
    show.next()
    press(Key.Key_Escape, Key.Key_S, Key.Key_Space, Key.Key_N, Key.Key_S)
    assert (show.order.number, show.order.standing.opened) == (2, 0)


def test_the_buttons_do_not_give_the_finish_away(console):
    show = console.studio.show
    buy(show, packs=1)
    click(console, "unboxButton")
    assert (show.order.over, console.play.unbox.isEnabled()) == (True, True)
    wait(show, 1)
    assert not console.play.unbox.isEnabled()


def test_real_bags_by_keys_and_swatches(console):
    show = console.studio.show
    action(console, "Real bags").trigger()
    buy(show, packs=3)
    press(Key.Key_Escape, Key.Key_Space, Key.Key_6, Key.Key_0)
    click(console, "turtle:pink")
    settle(show)
    assert (show.order.draws, show.live.status) == (["blue", "white", "pink"], "finished")
    press(Key.Key_Backspace, Key.Key_6)
    assert (show.order.draws, show.order.standing.bonus) == (["blue", "white", "blue"], 1)


def test_digits_do_nothing_to_simulated_orders(console):
    buy(console.studio.show)
    press(Key.Key_Escape, Key.Key_1)
    assert console.studio.show.order is None


def test_switching_to_stack_and_back_keeps_both_games(console):
    show = console.studio.show
    buy(show, packs=30)
    show.fill(), show.auto()
    action(console, "Play Stack in the break").trigger()
    wait(show, 2)
    assert (console.games.stack_is_on, show.pace, console.play.isVisible()) == (
        True,
        Pace.BY_HAND,
        False,
    )
    type_text("1")
    press(Key.Key_Return)
    position = console.games.session.game.position
    assert len(position.tray) == 1
    buy(show)
    show.unbox()  # As a hotkey or a bot would: the pack must be seen.
    type_text(" fa")
    assert (console.games.stack_is_on, show.order.standing.opened) == (False, 10)
    action(console, "Play Stack in the break").trigger()
    assert console.games.session.game.position == position
    click(console, "leaveStack")
    press(Key.Key_Space)
    assert (console.games.stack_is_on, show.order.standing.opened) == (False, 11)
