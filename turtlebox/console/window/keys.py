"""The play keys. No name contains them, so they work in every window and every text box.

Single letters and digits are an option, and act only while no text box has the focus.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QKeySequenceEdit,
    QWidget,
)
from shiboken6 import isValid

from turtlebox.common.text import tr
from turtlebox.console.playing.panel import COLOUR_DIGITS, COLOUR_KEYS, PlayPanel
from turtlebox.console.widgets.basic import label, set_role
from turtlebox.console.widgets.swatches import ColourPad
from turtlebox.console.window.actions import Host
from turtlebox.console.window.settings import ConsoleSettings
from turtlebox.inputs.commands import COMMANDS

Handlers = dict[str, Callable[[], object]]

_SPEED_STEPS = {"-": -1, "+": 1, "=": 1}


class PlayKeys(QObject):
    """Each key presses its button, so a key can do nothing that the button would not.

    It filters the focused widget's events: a QShortcut would be dead under a modal dialog.
    """

    def __init__(self, host: Host, panel: PlayPanel, name_box: QWidget) -> None:
        super().__init__(host.window)
        self.state = label()  # Says whether the single letters act.
        self._window = host.window
        self._stage = host.services.stage_window
        self._notice = host.notice
        self._settings = host.controller.settings
        self._panel = panel
        self._name_box = name_box
        self._watched: QWidget | None = None

        buttons = [(COMMANDS[name], button.click) for name, button in panel.buttons.items()]
        speeds: Handlers = {
            key: partial(panel.change_speed, steps) for key, steps in _SPEED_STEPS.items()
        }
        self._keys: Handlers = {command.key: click for command, click in buttons}
        self._keys |= {f"Ctrl+{key}": change for key, change in speeds.items()}
        self._letters: Handlers = {command.letter: click for command, click in buttons}
        self._letters |= {**speeds, "Shift++": speeds["+"], "B": name_box.setFocus}

        app = QApplication.instance()
        assert isinstance(app, QApplication)
        self._following = app.focusChanged.connect(self.follow_focus)
        self._settings.changed.connect(self.follow_focus)
        self._stage.key_pressed.connect(self._press_on_stage)
        self._window.installEventFilter(self)
        self.follow_focus()

    @property
    def letters_on(self) -> bool:
        return self._settings.get(ConsoleSettings).letter_keys

    def close(self) -> None:
        """Call it before the window is deleted, which moves the focus one last time."""
        QObject.disconnect(self._following)

    def follow_focus(self) -> None:
        if self._watched and isValid(self._watched) and self._watched is not self._window:
            self._watched.removeEventFilter(self)
        self._watched = QApplication.focusWidget()
        if self._watched and not isinstance(self._watched, QKeySequenceEdit):
            self._watched.installEventFilter(self)
        live = self._letters_live()
        self.state.setText(tr("● Keys live") if live else tr("○ Esc for keys"))
        set_role(self.state, "good" if live else "warning")
        self.state.setHidden(not self.letters_on)
        self._panel.show_letters(live)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress:
            return False
        assert isinstance(event, QKeyEvent)
        return self._press(event) or self._type_into_name_box(event)

    def _press_on_stage(self, event: QKeyEvent) -> None:
        if not self._press(event) and event.text().isalnum():
            self._notice.show_refusal(
                tr("You are typing in the stage window. Click the console first.")
            )

    def _press(self, event: QKeyEvent) -> bool:
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        key = QKeySequence(QKeyCombination(held, Qt.Key(event.key()))).toString()
        handler = None if self._panel.isHidden() else self._handler(key)
        if handler and not event.isAutoRepeat():
            handler()
        return handler is not None

    def _handler(self, key: str) -> Callable[[], object] | None:
        # Space presses a button that was reached with Tab, as it does everywhere.
        on_button = key == "Space" and isinstance(self._watched, QAbstractButton)
        letters = self._letters_live() and not on_button
        window = self._watched.window() if self._watched else self._window
        if (
            window is not self._window
            and key in COLOUR_KEYS
            and (pad := window.findChild(ColourPad))
        ):
            return partial(pad.press, COLOUR_KEYS.index(key))  # A dialog that asks for a colour.
        if not self._panel.pad.isHidden():
            for keys in (COLOUR_KEYS, COLOUR_DIGITS if letters else ()):
                if key in keys:
                    return partial(self._panel.press_colours, [keys.index(key)])
        return self._keys.get(key) or (self._letters.get(key) if letters else None)

    def _letters_live(self) -> bool:
        focus = self._watched
        if not self.letters_on or self._panel.isHidden() or focus is None:
            return False
        return (
            focus is self._panel
            or (isinstance(focus, QAbstractItemView) and focus.window() is self._window)
            or (isinstance(focus, QAbstractButton) and self._panel.isAncestorOf(focus))
        )

    def _type_into_name_box(self, event: QKeyEvent) -> bool:
        """A name begun on a button or a list goes to its box, before a space can press anything."""
        focus, text = self._watched or self._window, event.text().strip()
        if (
            self._letters_live()
            or focus.window() is not self._window
            or focus.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
            or not (text and text.isprintable())
            or event.modifiers()
            & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        ):
            return False
        self._name_box.setFocus()
        self._name_box.keyPressEvent(event)
        return True
