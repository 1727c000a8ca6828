import re

import pytest
from PySide6.QtCore import QEvent, QTimer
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

from tests.console.user import Key, action, dialog, press, type_text
from tests.support import buy
from turtlebox.app.assembly import open_app
from turtlebox.console.stage.fonts import missing_chinese_font
from turtlebox.console.widgets.style import DARK, tones
from turtlebox.console.window.settings import ConsoleSettings
from turtlebox.control.settings import Preferences


def texts(window):
    shown = (each for each in window.findChildren(QWidget) if each.isVisible())
    return [each.text() for each in shown if isinstance(each, QLabel | QAbstractButton)]


def switch_to_chinese(console):
    action(console, "简体中文").trigger()
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.mark.parametrize("chinese", [False, True])
def test_it_fits_a_laptop(console, chinese):
    if chinese:
        switch_to_chinese(console)
    buy(console.services.controller, "龟" * 64, 9999)
    console.services.controller.play.unbox()
    console.buy.more.click()
    console.ledger.table.selectRow(0)
    QApplication.processEvents()
    least = console.minimumSizeHint()
    assert least.width() <= 1280
    assert least.height() <= 680


@pytest.mark.parametrize("height", [480, 600, 660])
def test_the_compact_queue_shows_eight(console, height):
    switch_to_chinese(console)
    console.banner.skip.click()
    for number in range(15):
        buy(console.services.controller, f"买家{number}")
    console.services.controller.play.unbox()
    console.window_layout.set_compact(True)
    for _ in range(2):  # The first resize stops at the tall form's minimum.
        console.resize(400, height)
        QApplication.processEvents()
    console.queue.reload()
    table = console.queue.table
    assert console.height() == height
    assert table.viewport().height() // table.rowHeight(0) >= 8


def test_the_language_switches_live_and_keeps_what_is_typed(console):
    type_text("Ann")
    switch_to_chinese(console)
    shown = [*texts(console), *(each.text() for each in console.menuBar().actions())]
    shown = set(shown) - {missing_chinese_font()}  # That advice must be readable without one.
    assert [text for text in shown if re.search("[a-z]{4}", text)] == []
    assert (console.play.unbox.text().strip(), console.buy.buyer.text()) == ("拆包", "Ann")
    assert console.services.controller.settings.get(Preferences).language == "zh"


def test_one_switch_hides_all_money(console):
    buy(console.services.controller)
    console.ledger.table.selectRow(0)
    assert any("19.90" in text for text in texts(console))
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


def test_tab_goes_through_buy_then_play_then_the_lists(console):
    buy(console.services.controller)
    panels, visited = (console.buy, console.play, console.queue, console.ledger), []
    while len(visited) < 60 and (
        not visited or QApplication.focusWidget() is not console.buy.buyer
    ):
        focus = QApplication.focusWidget()
        visited += [at for at, panel in enumerate(panels) if panel.isAncestorOf(focus)]
        press(Key.Key_Tab)
    assert visited == sorted(visited)
    assert set(visited) == {0, 1, 2, 3}


def test_the_layout_is_remembered_and_can_be_reset(qapp, folder):
    with open_app(qapp, folder) as console:
        for text in ("Compact console", "Keep the console on top", "Dark"):
            action(console, text).trigger()
        assert (console.width(), console.isVisible(), tones()) == (400, True, DARK)
        console.resize(420, 640)
        console.close()
    with open_app(qapp, folder) as console:
        assert (console.size().toTuple(), console.ledger.isVisible()) == ((420, 640), False)
        action(console, "Reset the layout").trigger()
        assert console.ledger.isVisible()
        assert console.services.controller.settings.get(ConsoleSettings) == ConsoleSettings(
            scheme="dark"
        )


def test_every_menu_dialog_opens_and_fits(console):
    buy(console.services.controller)
    console.services.controller.play.unbox()
    titles = [
        item.text().removesuffix("…")
        for menu in console.menuBar().actions()
        for item in menu.menu().actions()
        if item.text().endswith("…") and not item.text().startswith("Export")
    ]
    assert len(titles) > 15
    for title in titles:
        action(console, title).trigger()
        opened = dialog(console)
        least = opened.minimumSizeHint()
        assert (least.width() <= 1280, least.height() <= 680) == (True, True), title
        opened.done(QDialog.DialogCode.Rejected)


def test_closing_the_stage_window_asks_over_the_console(console):
    stage = console.services.stage_window
    console.open_stage.click()
    stage.close_wanted.emit()
    assert (stage.isVisible(), console.open_stage.isVisible()) == (True, False)
    next(each for each in dialog(console).buttons() if each.text().startswith("Close")).click()
    assert (stage.isVisible(), console.open_stage.isVisible()) == (False, True)


def test_an_error_outlasts_a_message(qtbot, console):
    console.services.controller.error_reported.emit("the disk is full")
    console.notice.show_message("news")
    assert console.notice.text() == "news"
    console.notice.findChild(QTimer).start(0)
    qtbot.waitUntil(lambda: console.notice.text() == "the disk is full")
