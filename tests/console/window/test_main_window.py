import re

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QWidget,
)

from tests.console.user import Key, action, click, ctrl, dialog, press, type_text
from tests.support import ROOT, buy, settle, wait
from turtlebox.app.assembly import open_app
from turtlebox.common.language import set_language
from turtlebox.console.widgets.style import DARK, missing_chinese_font, tones
from turtlebox.console.window.host import page_titles
from turtlebox.console.window.layout import ConsoleSettings
from turtlebox.control.play import AutoMode
from turtlebox.control.settings import Preferences

LAPTOP = (1340, 696)  # The default window on a screen of 1366x768 with a task bar.


@pytest.fixture
def controller(console):
    return console.services.controller


def texts(window):
    shown = (each for each in window.findChildren(QWidget) if each.isVisible())
    return [each.text() for each in shown if isinstance(each, QLabel | QAbstractButton)]


def let_layouts_settle():
    for _ in range(3):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def switch_to(language):
    set_language(language)
    let_layouts_settle()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_live_fits_a_laptop_with_a_large_stage(console, controller, language):
    switch_to(language)
    console.resize(*LAPTOP)
    buy(controller, "龟" * 64, 9999)
    controller.play.unbox()
    console.buy.more.click()
    console.ledger.reload()
    console.ledger.table.selectRow(0)
    let_layouts_settle()
    assert console.findChild(QWidget, "stage").width() >= 520
    assert console.live.layout().minimumSize().width() <= console.live.width()
    assert console.live.layout().minimumSize().height() <= console.live.height()


def test_live_grows_with_the_window(console, controller):
    controller.settings.update(Preferences, real_bags=True)
    buy(controller, "小雨")
    controller.play.next()

    def sizes(*window):
        console.resize(*window)
        let_layouts_settle()
        board = console.play.board
        fonts = [each.font().pixelSize() for each in (board.buyer, board.count)]
        return [*fonts, console.live.preview.width(), console.play.pad.buttons[0].height()]

    small, large = sizes(*LAPTOP), sizes(1920, 1010)
    assert min(small) >= 32
    assert all(after > 1.3 * before for before, after in zip(small, large, strict=True))


@pytest.mark.parametrize("height", [480, 600, 660])
def test_the_compact_console_lists_eight(console, controller, height):
    switch_to("zh")
    console.banner.hide()
    for number in range(15):
        buy(controller, f"买家{number}")
    controller.play.unbox()
    console.window_layout.set_compact(True)
    console.resize(400, height)
    console.ledger.reload()
    let_layouts_settle()
    table = console.ledger.table
    assert console.size().toTuple() == (400, height)
    assert table.viewport().height() // table.rowHeight(0) >= 8


def test_a_change_of_language_builds_the_console_again(console, controller):
    type_text("Ann")
    switch_to("zh")
    shown = {*texts(console), *(each.text() for each in console.menu.actions())}
    shown -= {missing_chinese_font()}  # That advice must be readable without one.
    assert [text for text in shown if re.search("[a-z]{4}", text)] == []
    assert console.buy.buyer.text() == "Ann"
    press(Key.Key_Return, Key.Key_F5)
    assert controller.ledger.row(1).opened == 1


def test_nothing_of_the_old_console_listens_after_a_change_of_language(console, controller):
    for page in page_titles():
        console.show_page(page)
    switch_to("zh")
    assert console.page_name == "settings"
    buy(controller)
    controller.play.next()
    controller.play.skip()
    settle(controller)
    ctrl(Key.Key_R)
    assert controller.settings.get(Preferences).real_bags
    assert len(console.findChildren(QWidget, "unboxButton")) == 1


def test_stack_goes_on_through_a_change_of_language(console):
    ctrl(Key.Key_G)
    switch_to("zh")
    type_text("1")
    press(Key.Key_Return)
    assert len(console.games.session.game.position.tray) == 1
    assert not console.play.isVisible()


def test_switching_to_stack_and_back_keeps_both_games(console, controller):
    buy(controller, packs=30)
    controller.play.fill()
    controller.auto.run_order()
    action(console, "Play Stack in the break").trigger()
    wait(controller, 2)
    assert controller.auto.mode is AutoMode.BY_HAND
    assert not console.play.isVisible()
    type_text("1")
    press(Key.Key_Return)
    position = console.games.session.game.position
    controller.play.unbox()  # As a hotkey or a bot would: the pack must be seen.
    type_text(" fa")
    assert not console.games.stack_is_on
    assert controller.ledger.row(1).opened == 10
    action(console, "Play Stack in the break").trigger()
    assert console.games.session.game.position == position
    click(console, "leaveStack")
    assert console.play.isVisible()


def test_a_page_is_built_when_it_is_first_shown(console):
    assert console.pages.count() == 1
    click(console, console.top_bar.tabs["accounts"])
    assert console.pages.count() == 2
    assert not console.live.isVisible()
    ctrl(Key.Key_1)
    assert QApplication.focusWidget() is console.buy.buyer


def test_play_goes_on_under_another_page(console, controller):
    buy(controller, "小雨", 12, lucky="red")
    console.show_page("shipping")
    press(Key.Key_F5)
    click(console, console.slim_bar.buttons["unbox"])
    settle(controller)
    left = controller.playback.shown_order.state.packs_left
    assert controller.ledger.row(1).opened == 2
    assert console.slim_bar.who.text() == f"小雨 · Red · Packs left {left}"


def test_the_shipping_tab_counts_the_parcels(qtbot, console, controller):
    buy(controller)
    controller.play.next()
    controller.play.skip()
    settle(controller)
    qtbot.waitUntil(lambda: console.top_bar.tabs["shipping"].text() == "Shipping  1")


def test_another_page_leaves_the_compact_console(console):
    console.window_layout.set_compact(True)
    ctrl(Key.Key_P)
    assert not console.window_layout.compact
    assert console.page_name == "shipping"


def test_one_switch_hides_all_money(qtbot, console, controller):
    buy(controller)
    qtbot.waitUntil(lambda: sum("19.90" in text for text in texts(console)) == 2)
    action(console, "Hide all money").trigger()
    assert not any("19.90" in text for text in texts(console))


def test_every_control_has_a_name(console):
    kinds = QAbstractButton | QAbstractItemView | QAbstractSpinBox | QComboBox | QLineEdit
    nameless = [
        each
        for each in console.findChildren(QWidget)
        if isinstance(each, kinds)
        and each.isVisible()
        and not isinstance(each, QHeaderView)
        and not isinstance(each.parent(), kinds)
        and not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
    ]
    assert nameless == []


def test_tab_goes_through_buy_then_the_list_then_play(console, controller):
    buy(controller)
    panels, visited = (console.buy, console.ledger, console.play), []
    for _ in range(60):
        focus = QApplication.focusWidget()
        if visited and focus is console.buy.buyer:
            break
        visited += [at for at, panel in enumerate(panels) if panel.isAncestorOf(focus)]
        press(Key.Key_Tab)
    assert visited == sorted(visited)
    assert set(visited) == {0, 1, 2}


def test_the_layout_is_remembered_and_can_be_reset(qapp, folder):
    with open_app(qapp, folder) as console:
        console.services.controller.settings.update(ConsoleSettings, scheme="dark")
        for text in ("Compact console", "Keep the console on top"):
            action(console, text).trigger()
        assert console.width() == 400
        assert console.isVisible()
        assert tones() == DARK
        console.resize(420, 640)
        console.close()
    with open_app(qapp, folder) as console:
        assert console.size().toTuple() == (420, 640)
        assert not console.live.preview.isVisible()
        action(console, "Reset the layout").trigger()
        assert console.live.preview.isVisible()
        saved = console.services.controller.settings.get(ConsoleSettings)
        assert saved == ConsoleSettings(scheme="dark")


def test_the_menu_is_short(console):
    assert len([each for each in console.menu.actions() if not each.isSeparator()]) <= 30


def test_every_menu_dialog_opens_and_fits(console, controller):
    buy(controller)
    controller.play.unbox()
    items = [each for each in console.menu.actions() if each.text().endswith("…")]
    assert len(items) > 4
    for item in items:
        item.trigger()
        opened = dialog(console)
        assert opened.minimumSizeHint().width() <= 1280, item.text()
        assert opened.minimumSizeHint().height() <= 680, item.text()
        opened.done(QDialog.DialogCode.Rejected)


def test_a_menu_item_that_cannot_run_is_disabled_and_its_key_says_why(console):
    item = action(console, "Edit the order on stage")
    click(console, console.top_bar.menu)
    assert not item.isEnabled()
    assert "Nobody is on stage." in item.toolTip()
    console.menu.close()
    ctrl(Key.Key_E)
    assert console.notice.text() == "Nobody is on stage."


def test_a_text_box_keeps_no_key_of_the_menu_for_itself(console):
    for item in filter(lambda each: each.shortcut().count(), console.menu.actions()):
        key = item.shortcut()[0]
        event = QKeyEvent(QEvent.Type.ShortcutOverride, key.key(), key.keyboardModifiers())
        event.ignore()
        QApplication.sendEvent(console.buy.buyer, event)
        assert not event.isAccepted(), item.text()


def test_closing_the_stage_window_asks_over_the_console(console):
    stage = console.services.stage_window
    console.top_bar.stage.click()
    stage.close_wanted.emit()
    assert stage.isVisible()
    assert console.top_bar.stage.accessibleName() == "Stage window is open"
    next(each for each in dialog(console).buttons() if each.text().startswith("Close")).click()
    assert not stage.isVisible()
    assert console.top_bar.stage.accessibleName() == "Open the stage window"


def test_ending_the_stream_asks_and_then_shows_its_accounts(console, controller):
    buy(controller, ask_wish=True)
    console.top_bar.end_stream.click()
    assert "1 question waits in To do" in dialog(console).text()
    next(each for each in dialog(console).buttons() if each.text().startswith("End")).click()
    assert controller.ledger.stream == 2
    assert console.page_name == "accounts"


def test_an_error_outlasts_a_message(qtbot, console, controller):
    controller.error_reported.emit("the disk is full")
    console.notice.show_message("news")
    assert console.notice.text() == "news"
    console.notice.findChild(QTimer).start(0)
    qtbot.waitUntil(lambda: console.notice.text() == "the disk is full")


def test_there_are_at_most_twelve_dialogs():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "turtlebox").rglob("*.py"))
    bases = dict(re.findall(r"^class (\w+)\(.*?(\w*Dialog)\)", source, re.MULTILINE))
    assert 0 < len(bases.keys() - bases.values()) <= 12
