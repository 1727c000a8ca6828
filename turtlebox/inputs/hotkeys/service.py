"""Global hotkeys: the play buttons, while another program has the focus."""

from functools import partial
from typing import ClassVar, cast

from msgspec import defstruct
from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QWindow
from PySide6.QtWidgets import QApplication, QKeySequenceEdit

from turtlebox.common.errors import BadInputError, TurtleboxError
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.play import AutoMode
from turtlebox.control.settings import SalesSettings
from turtlebox.inputs.commands import COMMANDS, Command
from turtlebox.inputs.hotkeys.keyboard import Keyboard, KeyCombo

# The F keys are those of the console. Rules have at most 24 colours.
_COLOUR_KEYS = (*(f"F{number}" for number in range(1, 13)), *"QWERTYIOPSDG")


def _count_bag(place: int, controller: Controller) -> None:
    """It does nothing to a simulated order: the key may be meant for another program."""
    shown = controller.playback.shown_order
    colours = (shown.rules if shown else controller.play.upcoming_rules()).colours
    if controller.play.real_bags and place < len(colours):
        controller.play.turtle(colours[place].id)


def _colour_command(place: int, key: str) -> Command:
    return Command(
        name=f"colour_{place + 1}",
        label=lambda: tr("Colour {n}", n=place + 1),
        tip=lambda: tr("Real bags"),
        hotkey=f"Ctrl+Alt+Shift+{key}",
        run=partial(_count_bag, place),
    )


_PLAY_COMMANDS = tuple(command for command in COMMANDS.values() if command.hotkey)
_COLOUR_COMMANDS = tuple(_colour_command(*each) for each in enumerate(_COLOUR_KEYS))
HOTKEY_COMMANDS = _PLAY_COMMANDS + _COLOUR_COMMANDS


class _Bindings(Section, frozen=True):
    key: ClassVar[str] = "hotkeys"

    enabled: bool = False

    def of(self, command: Command) -> str:
        """The command's key combination, or "" for none."""
        return str(getattr(self, command.name))


HotkeySettings = cast(
    type[_Bindings],
    defstruct(
        "HotkeySettings",
        [(command.name, str, command.hotkey) for command in HOTKEY_COMMANDS],
        bases=(_Bindings,),
    ),
)


def hotkey_label(command: Command) -> str:
    return tr("Auto or pause") if command.name == "auto" else command.label()


class Hotkeys(QObject):
    """Starts and stops listening as the settings say, once Qt's event loop runs."""

    changed = Signal()  # `bindings`, `listening` or `problem`.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.problem = ""
        self._controller = controller
        self._keyboard: Keyboard | None = None
        self._commands: dict[KeyCombo, Command] = {}
        self._closed = False
        controller.settings.changed.connect(self._settings_changed)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusWindowChanged.connect(self._filter_window)
        QTimer.singleShot(0, self, self._apply_settings)

    @property
    def bindings(self) -> _Bindings:
        return self._controller.settings.get(HotkeySettings)

    @property
    def listening(self) -> bool:
        return self._keyboard is not None

    def commands(self) -> dict[Command, str]:
        """The play commands, and one for each colour of the rules in force, with their names."""
        colours = self._controller.settings.get(SalesSettings).rules.colours
        names = {command: hotkey_label(command) for command in _PLAY_COMMANDS}
        return names | dict(zip(_COLOUR_COMMANDS, (each.label for each in colours), strict=False))

    def switch(self, enabled: bool) -> None:
        """Raises StorageError."""
        self._controller.settings.update(HotkeySettings, enabled=enabled)

    def bind(self, command: Command, text: str) -> None:
        """Give a command its keys, or with "" none. Raises BadInputError or StorageError."""
        if text:
            combo = KeyCombo.read(text).checked()
            for other in self.commands():
                if other is not command and KeyCombo.read(self.bindings.of(other)) == combo:
                    raise BadInputError(_taken(other))
        self._controller.settings.update(HotkeySettings, **{command.name: text})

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
        if KeyCombo.read(QKeySequence(event.keyCombination()).toString()) not in self._commands:
            return False
        event.accept()
        return True

    def _filter_window(self, window: QWindow | None) -> None:
        if window and self._keyboard:
            window.installEventFilter(self)

    def _settings_changed(self, section: object) -> None:
        if isinstance(section, HotkeySettings):
            self._apply_settings()

    def _apply_settings(self) -> None:
        if self._closed:
            return
        self.problem = ""
        if self.bindings.enabled:
            self._read_bindings()
            if not self._keyboard:
                self._start()
        else:
            self._stop()
        self.changed.emit()

    def _read_bindings(self) -> None:
        """The settings file may have been edited by hand."""
        self._commands = {}
        for command in filter(self.bindings.of, HOTKEY_COMMANDS):
            try:
                combo = KeyCombo.read(self.bindings.of(command)).checked()
                if (holder := self._commands.setdefault(combo, command)) is not command:
                    raise BadInputError(_taken(holder))
            except BadInputError as error:
                if not (name := self.commands().get(command)):
                    continue  # A colour that the rules do not have.
                self._report(
                    tr("The hotkey for {action} is off. {cause}", action=name, cause=error)
                )

    def _start(self) -> None:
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
        if combo not in self._commands or _rebinding():
            return
        controller, command = self._controller, self._commands[combo]
        if command.name == "auto" and controller.auto.mode is not AutoMode.BY_HAND:
            command = COMMANDS["pause"]
        try:
            if command.name not in ("pause", "next", "undo"):
                controller.play.require_wish()
            command.run(controller)
        except TurtleboxError as error:
            controller.error_reported.emit(str(error))


def _rebinding() -> bool:
    return isinstance(QApplication.focusWidget(), QKeySequenceEdit)


def _taken(holder: Command) -> str:
    return tr("That is already the hotkey for {action}.", action=hotkey_label(holder))
