"""Simulated input: events go where a real mouse and keyboard would send them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

Key = Qt.Key


def click(console, widget):
    """Clicks a widget, or the one with that object name, through its window."""
    if isinstance(widget, str):
        widget = console.findChild(QWidget, widget)
    QApplication.processEvents()
    assert widget.isVisible()
    window = widget.window()
    place = widget.mapTo(window, widget.rect().center())
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)


def press(*keys, held=Qt.KeyboardModifier.NoModifier):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget() or QApplication.activeWindow(), key, held)


def ctrl(key):
    press(key, held=Qt.KeyboardModifier.ControlModifier)


def type_text(text):
    for char in text:  # The focus may move meanwhile.
        QTest.keyClicks(QApplication.focusWidget(), char)


def enter_line(line):
    compose("", line)
    press(Key.Key_Return)


def compose(preedit, commit=""):
    """As an input method does."""
    event = QInputMethodEvent(preedit, [])
    event.setCommitString(commit)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def action(owner, text):
    (found,) = [
        each for each in owner.findChildren(QAction) if each.text().removesuffix("…") == text
    ]
    return found


def dialog(console):
    (found,) = [each for each in console.findChildren(QDialog) if each.isVisible()]
    return found
