"""The play keys. No name contains them, so they work in every window and every text box."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QKeySequenceEdit, QWidget
from shiboken6 import isValid

from turtlebox.common.text import tr
from turtlebox.console.live.page import LivePage
from turtlebox.console.playing.bars import ModeBar
from turtlebox.console.playing.colour_pad import COLOUR_KEYS, ColourPad
from turtlebox.console.window.host import Host
from turtlebox.inputs.commands import COMMANDS

_COMMAND_OF = {command.key: name for name, command in COMMANDS.items()}
_SPEED_STEPS = {"Ctrl+-": -1, "Ctrl++": 1, "Ctrl+=": 1}
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class PlayKeys(QObject):
    """It filters the focused widget's events: a QShortcut would be dead under a modal dialog."""

    def __init__(self, host: Host, live: LivePage, modes: ModeBar) -> None:
        super().__init__(live)
        self._host = host
        self._window = host.window
        self._live = live
        self._modes = modes
        self._watched: QWidget | None = None
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        self._following = app.focusChanged.connect(self._follow_focus)
        self._listening = host.services.stage_window.key_pressed.connect(self._press_on_stage)
        self._window.installEventFilter(self)
        self._follow_focus()

    def close(self) -> None:
        """Call it before the widgets are deleted, which moves the focus one last time."""
        QObject.disconnect(self._following)
        QObject.disconnect(self._listening)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        if event.type() == QEvent.Type.KeyPress:
            return self._press(event) or self._type_into_name_box(event)
        # A text box would keep Ctrl+E and Ctrl+K for itself, to edit with as a shell does.
        key = _key_of(event)
        return any(action.shortcut().toString() == key for action in self._window.actions())

    def _follow_focus(self) -> None:
        if self._watched and isValid(self._watched) and self._watched is not self._window:
            self._watched.removeEventFilter(self)
        self._watched = QApplication.focusWidget()
        if self._watched and not isinstance(self._watched, QKeySequenceEdit):
            self._watched.installEventFilter(self)

    def _press_on_stage(self, event: QKeyEvent) -> None:
        if not self._press(event) and event.text().isalnum():
            advice = tr("You are typing in the stage window. Click the console first.")
            self._host.notice.show_refusal(advice)

    def _press(self, event: QKeyEvent) -> bool:
        handler = None if self._live.play.isHidden() else self._handler(_key_of(event))
        if handler and not event.isAutoRepeat():
            handler()
        return handler is not None

    def _handler(self, key: str) -> Callable[[], object] | None:
        panel = self._live.play
        if _COMMAND_OF.get(key) == "pause" and self._host.controller.playback.replaying:
            return partial(panel.press, "pause")  # And not the colour that has the same key.
        if key in COLOUR_KEYS:
            place, window = COLOUR_KEYS.index(key), (self._watched or self._window).window()
            # A dialog that asks for a colour takes the colours' keys.
            if window is not self._window and (pad := window.findChild(ColourPad)):
                return partial(pad.press, place)
            if not panel.pad.isHidden():
                return partial(panel.press_colours, [place])
        if key in _SPEED_STEPS:
            return partial(self._modes.change_speed, _SPEED_STEPS[key])
        return partial(panel.press, _COMMAND_OF[key]) if key in _COMMAND_OF else None

    def _type_into_name_box(self, event: QKeyEvent) -> bool:
        """A name begun on a button or a list goes to its box, before a space can press anything."""
        focus, text = self._watched or self._window, event.text().strip()
        is_typing = text and text.isprintable() and not event.modifiers() & _COMMAND_KEYS
        takes_text = focus.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        on_live = self._live.isVisible() and focus.window() is self._window
        if takes_text or not (is_typing and on_live):
            return False
        self._live.buy.buyer.setFocus()
        self._live.buy.buyer.keyPressEvent(event)
        return True


def _key_of(event: QKeyEvent) -> str:
    held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return QKeySequence(QKeyCombination(held, Qt.Key(event.key()))).toString()
