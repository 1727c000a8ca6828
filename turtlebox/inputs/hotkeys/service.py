"""Global hotkeys: the play buttons, while another program has the focus."""

from enum import StrEnum
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QWindow
from PySide6.QtWidgets import QApplication, QKeySequenceEdit

from turtlebox.common.errors import BadInputError, TurtleboxError
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.control.auto_play import Pace
from turtlebox.control.controller import Controller
from turtlebox.inputs.commands import BUTTONS
from turtlebox.inputs.hotkeys.key_combo import KeyCombo

if TYPE_CHECKING:
    from turtlebox.inputs.hotkeys.keyboard import Keyboard


class Action(StrEnum):
    UNBOX = "unbox"
    FILL = "fill"
    AUTO = "auto"
    NEXT = "next"
    UNDO = "undo"

    @property
    def label(self) -> str:
        return {
            Action.UNBOX: tr("Unbox"),
            Action.FILL: tr("Fill"),
            Action.AUTO: tr("Auto or pause"),
            Action.NEXT: tr("Next buyer"),
            Action.UNDO: tr("Undo"),
        }[self]


class HotkeySettings(Section, frozen=True):
    """Each action's chord, or "" for none.

    Other programs get the keys too, and chat apps have taken Ctrl+Alt with these letters.
    """

    key: ClassVar[str] = "hotkeys"

    enabled: bool = False
    unbox: str = "Ctrl+Alt+Shift+U"
    fill: str = "Ctrl+Alt+Shift+F"
    auto: str = "Ctrl+Alt+Shift+A"
    next: str = "Ctrl+Alt+Shift+N"
    undo: str = "Ctrl+Alt+Shift+Z"

    def of(self, action: Action) -> str:
        return str(getattr(self, action))


class Hotkeys(QObject):
    """Follows its settings, from when the event loop starts."""

    changed = Signal()  # `bindings`, `listening` or `problem`.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.problem = ""
        self._controller = controller
        self._keyboard: Keyboard | None = None
        self._actions: dict[KeyCombo, Action] = {}
        self._closed = False
        controller.settings.changed.connect(self._settings_changed)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusWindowChanged.connect(self._filter_window)
        QTimer.singleShot(0, self, self._follow)

    @property
    def bindings(self) -> HotkeySettings:
        return self._controller.settings.get(HotkeySettings)

    @property
    def listening(self) -> bool:
        return self._keyboard is not None

    def switch(self, enabled: bool) -> None:
        """Raises StorageError."""
        self._controller.settings.update(HotkeySettings, enabled=enabled)

    def bind(self, action: Action, text: str) -> None:
        """Give an action a chord, or with "" none. Raises BadInputError or StorageError."""
        if text:
            combo = KeyCombo.read(text).checked()
            for other in Action:
                if other is not action and KeyCombo.read(self.bindings.of(other)) == combo:
                    raise BadInputError(_taken(other))
        self._controller.settings.update(HotkeySettings, **{action.value: text})

    def restore_defaults(self) -> None:
        """Raises StorageError."""
        self._controller.settings.save(HotkeySettings(enabled=self.bindings.enabled))

    def close(self) -> None:
        self._closed = True
        self._stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Our own windows never see a hotkey, so it cannot fire a shortcut of theirs as well."""
        if not (self._keyboard and isinstance(event, QKeyEvent)) or _rebinding():
            return False
        if KeyCombo.read(QKeySequence(event.keyCombination()).toString()) not in self._actions:
            return False
        event.accept()
        return True

    def _filter_window(self, window: QWindow | None) -> None:
        if window and self._keyboard:
            window.installEventFilter(self)

    def _settings_changed(self, section: object) -> None:
        if isinstance(section, HotkeySettings):
            self._follow()

    def _follow(self) -> None:
        if self._closed:
            return
        self.problem = ""
        if self.bindings.enabled:
            self._read_bindings()
            self._start()
        else:
            self._stop()
        self.changed.emit()

    def _read_bindings(self) -> None:
        """The settings file may have been edited by hand."""
        self._actions = {}
        for action in filter(self.bindings.of, Action):
            try:
                combo = KeyCombo.read(self.bindings.of(action)).checked()
                if (holder := self._actions.setdefault(combo, action)) is not action:
                    raise BadInputError(_taken(holder))
            except BadInputError as error:
                self._report(
                    tr("The hotkey for {action} is off. {cause}", action=action.label, cause=error)
                )

    def _start(self) -> None:
        if self._keyboard:
            return
        from turtlebox.inputs.hotkeys.keyboard import Keyboard

        try:
            self._keyboard = Keyboard()
        except TurtleboxError as error:
            self._report(str(error))
            return
        self._keyboard.pressed.connect(self._run_hotkey)
        self._keyboard.failed.connect(self._fail)
        self._filter_window(QApplication.focusWindow())

    def _stop(self) -> None:
        if self._keyboard:
            self._keyboard.close()
        self._keyboard = None

    def _fail(self, problem: str) -> None:
        self._stop()
        self._report(problem)
        self.changed.emit()

    def _report(self, problem: str) -> None:
        self.problem = problem
        self._controller.error_reported.emit(problem)

    def _run_hotkey(self, combo: KeyCombo) -> None:
        if combo not in self._actions or _rebinding():
            return
        controller, action = self._controller, self._actions[combo]
        pausing = action is Action.AUTO and controller.auto.pace is not Pace.BY_HAND
        try:
            BUTTONS["pause" if pausing else action](controller)
        except TurtleboxError as error:
            controller.error_reported.emit(str(error))


def _rebinding() -> bool:
    return isinstance(QApplication.focusWidget(), QKeySequenceEdit)


def _taken(holder: Action) -> str:
    return tr("That is already the hotkey for {action}.", action=holder.label)
