import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QInputMethodEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from tests.stack.games import heard, let_pass, lose, win
from tests.stack.sessions import close_sessions, open_session  # noqa: F401
from turtlebox.console.widgets.basic import column
from turtlebox.stack.console.dialogs import CustomGameDialog, ResultsDialog
from turtlebox.stack.console.panel import StackPanel
from turtlebox.stack.rules.dealer import deal
from turtlebox.stack.rules.game import Take
from turtlebox.stack.rules.levels import PowerUp, PowerUps, Setup


@pytest.fixture
def session(qapp, folder):
    return open_session(folder, 5)


@pytest.fixture
def panel(qtbot, session):
    """In an active window, below a field for a buyer's name."""
    window = QWidget()
    qtbot.addWidget(window)
    panel = StackPanel(session)
    window.setLayout(column(QLineEdit(objectName="buyerName"), panel))
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    panel.setFocus()
    yield panel  # noqa: PT022 (the window must outlive the test)


def enter(qtbot, text):
    """Types as an input method does, wherever the focus is, and presses Enter."""
    commit = QInputMethodEvent()
    commit.setCommitString(text)
    QApplication.sendEvent(QApplication.focusWidget(), commit)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)


def click(qtbot, widget):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(8, widget.height() // 2))


def test_a_level_is_won_by_keyboard_and_enter_deals_the_next(qtbot, panel, session):
    session.start(Setup.of_level(1))
    for tile in session.game.deal.solution:
        qtbot.keyClicks(QApplication.focusWidget(), f"{session.game.labels.shown[tile]}\r")
    assert (panel.status.text(), panel.next.text()) == ("Won in 0:00", "Next level")
    enter(qtbot, "")
    assert session.game.deal.setup.level == 2
    assert panel.level.currentText() == "Level 2"


def test_calls_from_a_chinese_input_method_play_in_turn(qtbot, panel, session):
    tiles = [session.game.labels.tile(number) for number in (1, 12)]
    enter(qtbot, "１，３号、撤销　１２")
    assert set(session.game.position.tray) == set(tiles)
    assert not panel.entry.text()
    assert not panel.helps[PowerUp.UNDO].isEnabled()


def test_a_wrong_number_stops_the_calls_and_is_left_to_type_over(qtbot, panel, session):
    said, first = heard(session.said), session.game.labels.tile(1)
    enter(qtbot, "1 98 2")
    assert session.game.moves == [Take(first)]
    assert said == ["No free tile has the number 98."]
    assert panel.entry.selectedText() == "98 2"
    enter(qtbot, "2 oops")
    assert len(session.game.moves) == 1
    enter(qtbot, "2")
    assert len(session.game.moves) == 2


def test_typing_a_buyers_name_plays_nothing_and_buttons_leave_it_the_focus(qtbot, panel, session):
    name = panel.window().findChild(QLineEdit, "buyerName")
    name.setFocus()
    qtbot.keyClicks(name, "1 2 ushm\r")
    assert (name.text(), session.game.moves) == ("1 2 ushm", [])
    click(qtbot, panel.helps[PowerUp.SHUFFLE])
    assert session.game.power_ups_left(PowerUp.SHUFFLE) == 0
    assert name.hasFocus()


def test_a_seed_is_shown_and_can_be_entered(qtbot, panel, session):
    assert panel.seed.text() == "1"
    session.call(1)
    panel.seed.setFocus()
    panel.seed.selectAll()
    enter(qtbot, "no")
    let_pass(session, 2)
    assert (panel.seed.text(), len(session.game.moves)) == ("no", 1)
    enter(qtbot, "４８２９１３")
    assert session.game.deal == deal(Setup.of_level(5), 482913)
    assert panel.seed.text() == "482913"
    assert panel.entry.hasFocus()


def test_a_level_is_chosen_on_purpose_and_not_by_the_wheel(qtbot, panel, session):
    game, none = session.game, Qt.KeyboardModifier.NoModifier
    turn = (QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase)
    QApplication.sendEvent(panel.level, QWheelEvent(QPointF(5, 5), QPointF(5, 5), *turn, False))
    assert session.game is game
    qtbot.keyClick(panel.level, Qt.Key.Key_Down)
    assert session.game.deal.setup.level == 6


def test_the_way_is_offered_after_a_loss(qtbot, panel, session):
    assert not panel.way.isEnabled()
    lose(session)
    click(qtbot, panel.way)
    assert (session.showing_way, panel.way.text()) == (True, "Stop showing")
    click(qtbot, panel.retry)
    assert (session.showing_way, session.game.moves) == (False, [])


def test_numbers_can_be_switched_off(qtbot, panel, session, folder):
    click(qtbot, panel.labels)
    enter(qtbot, "1")
    assert session.game.moves == []
    assert not open_session(folder).labelled


def test_a_custom_game_has_no_level(panel, session):
    session.start(Setup(8, 90, helps=PowerUps(9, 9, 3, 9)))
    assert panel.level.placeholderText() == "Custom game"
    assert panel.level.currentIndex() == -1


def test_a_custom_game_is_checked_dealt_and_remembered(qtbot, panel, session):
    click(qtbot, panel.custom)
    dialog = panel.findChild(CustomGameDialog)
    for spin, value in [(dialog.colours, 5), (dialog.tiles, 12), (dialog.tray, 5)]:
        spin.setValue(value)
    dialog.helps[PowerUp.UNDO].setValue(0)
    dialog.seed.setText("77")
    click(qtbot, dialog.action_button)
    assert "from 15 to 300" in dialog.problem.text()
    dialog.tiles.setValue(45)
    click(qtbot, dialog.action_button)
    assert session.game.deal == deal(Setup(5, 45, 5, PowerUps(undo=0)), 77)
    assert CustomGameDialog(session, panel).tiles.value() == 45


def test_best_results_are_listed_and_their_deals_can_be_played(qtbot, panel, session):
    session.start(Setup.of_level(2), 31)
    win(session)
    session.next()
    click(qtbot, panel.best)
    dialog = panel.findChild(ResultsDialog)
    model = dialog.table.model()
    assert [model.index(1, n).data() for n in range(6)] == ["2", "0:23", "0", "31", "1", "0"]
    dialog.table.selectRow(1)
    click(qtbot, dialog.action_button)
    assert session.game.deal == deal(Setup.of_level(2), 31)
