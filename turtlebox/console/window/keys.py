"""The play keys: bare keys that act only while nothing is being typed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QWidget

from turtlebox.console.playing.panel import PlayPanel
from turtlebox.console.widgets.swatches import COLOUR_KEYS
from turtlebox.inputs.commands import COMMANDS

Key = Qt.Key


class PlayKeys(QObject):
    """Each key presses its button, so a key can do nothing that the button would not."""

    def __init__(self, window: QWidget, panel: PlayPanel, buy_form: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._panel = panel
        self._commands: dict[int, Callable[[], object]] = {
            **{
                getattr(Key, f"Key_{COMMANDS[name].letter}"): button.click
                for name, button in panel.buttons.items()
            },
            Key.Key_Minus: partial(panel.change_speed, -1),
            Key.Key_Plus: partial(panel.change_speed, 1),
            Key.Key_Equal: partial(panel.change_speed, 1),
            Key.Key_B: buy_form.setFocus,
            **{ord(key): partial(self._colour, index) for index, key in enumerate(COLOUR_KEYS)},
        }
        self._shortcuts: dict[int, QShortcut] = {}
        for key, command in self._commands.items():
            shortcut = self._shortcuts[key] = QShortcut(QKeySequence(key), window)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(command)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        self._following = app.focusChanged.connect(self.follow_focus)
        self.follow_focus()

    def close(self) -> None:
        """Call it before the window is deleted, which moves the focus one last time."""
        QObject.disconnect(self._following)

    def follow_focus(self) -> None:
        focus = QApplication.focusWidget()
        live = (
            focus is not None
            and focus.window() is self._window
            and self._panel.isVisible()
            and (
                focus is self._panel
                or isinstance(focus, QAbstractItemView)
                or self._is_play_button(focus)
            )
        )
        for shortcut in self._shortcuts.values():
            shortcut.setEnabled(live)
        # Space presses a button that was reached with Tab, as it does everywhere.
        self._shortcuts[Key.Key_Space].setEnabled(live and not isinstance(focus, QAbstractButton))
        self._panel.show_keys_live(live)

    def press(self, event: QKeyEvent) -> None:
        """Take a key that was pressed in the stage's window."""
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        command = self._commands.get(event.key())
        if command and not held and not event.isAutoRepeat() and not self._panel.isHidden():
            command()

    def _is_play_button(self, widget: QWidget) -> bool:
        return isinstance(widget, QAbstractButton) and self._panel.isAncestorOf(widget)

    def _colour(self, index: int) -> None:
        if self._panel.pad.isEnabled():
            self._panel.pad.press(index)
