"""Listens to the keyboard in every program, through pynput. No key is stored or logged."""

import os
import string
import sys
from importlib.util import find_spec
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.text import tr

_MODIFIERS = frozenset({"Ctrl", "Alt", "Shift", "Meta"})

# Qt's names by pynput's. These keys are the same under every keyboard layout.
_NAMED_KEYS = {
    **{f"f{n}": f"F{n}" for n in range(1, 21)},
    **{name.lower(): name for name in ("Space", "Backspace", "Home", "End", "Pause")},
    **{name.lower(): name for name in ("Left", "Right", "Up", "Down")},
    "enter": "Return",
    "insert": "Ins",
    "delete": "Del",
    "page_up": "PgUp",
    "page_down": "PgDown",
    "scroll_lock": "ScrollLock",
}
_KEYS = {*string.ascii_uppercase, *string.digits, *_NAMED_KEYS.values()}
_NEVER_TYPED = {*(f"F{n}" for n in range(1, 21)), "Pause", "ScrollLock"}

_CHECK_MS = 500
# Shift turns X11's Alt keys into Meta_L and Meta_R. pynput has no name for these, or for AltGr.
_X11_KEYS = {0xFFE7: "Alt", 0xFFE8: "Alt", 0xFE03: "AltGr"}
# On a layout with AltGr, Windows sends a left Ctrl with this scan code before each right Alt.
_ALT_GR_SCAN_CODE = 0x21D
_KEY_UP_FLAG = 0x80


class KeyCombo(NamedTuple):
    """Read from Qt's portable text, such as `Ctrl+Alt+U`."""

    modifiers: frozenset[str]
    key: str

    @classmethod
    def read(cls, text: str) -> "KeyCombo":
        *modifiers, key = text.split("+")
        return cls(frozenset(modifiers) - {"Num"}, key)

    def checked(self) -> "KeyCombo":
        """Raises BadInputError unless it is safe and dependable as a global hotkey."""
        if self.key not in _NEVER_TYPED and not self.modifiers - {"Shift"}:
            raise BadInputError(
                tr("That key would fire while you type. Add Ctrl or Alt, or use an F key.")
            )
        # With Shift, what a digit's key is called depends on the layout.
        shifted_digit = self.key.isdigit() and "Shift" in self.modifiers
        if self.key not in _KEYS or not self.modifiers <= _MODIFIERS or shifted_digit:
            raise BadInputError(
                tr("End a hotkey with a letter, an F key, an arrow, or a digit without Shift.")
            )
        return self


class Keyboard(QObject):
    """Listens from when it is made until `close`. Raises NotNowError if the system cannot."""

    pressed = Signal(object)  # A KeyCombo.
    failed = Signal(str)
    _key_changed = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        listener = _listener_class()
        self._modifiers: set[str] = set()
        self._down: set[str] = set()  # The other keys, so that auto-repeat is ignored.
        self._open = True
        self._key_changed.connect(self._track, Qt.ConnectionType.QueuedConnection)
        self._listener = listener(
            on_press=lambda key: self._on_key(key, True),
            on_release=lambda key: self._on_key(key, False),
            win32_event_filter=lambda _, event: self._filter_alt_gr(event),
        )
        self._listener.start()
        self._check_timer = QTimer(self, interval=_CHECK_MS)
        self._check_timer.timeout.connect(self._check)
        self._check_timer.start()

    def close(self) -> None:
        self._open = False
        self._check_timer.stop()
        if self._listener.is_alive():
            self._listener.stop()

    def _on_key(self, key: Any, down: bool) -> bool:
        """On pynput's thread, which ends when this returns False."""
        if self._open and (name := name_of(key, sys.platform)):
            self._key_changed.emit(name, down)
        return self._open

    def _filter_alt_gr(self, event: Any) -> bool:
        """On pynput's thread, which skips the event when this returns False."""
        if event.scanCode != _ALT_GR_SCAN_CODE:
            return True
        self._key_changed.emit("AltGr", not event.flags & _KEY_UP_FLAG)
        return False

    def _track(self, name: str, down: bool) -> None:
        if not down:
            self._modifiers.discard(name)
            self._down.discard(name)
        # AltGr types letters. No hotkey has it, so holding it matches none.
        elif name in _MODIFIERS or name == "AltGr":
            self._modifiers.add(name)
        elif name not in self._down and self._open:
            self._down.add(name)
            self.pressed.emit(KeyCombo(frozenset(self._modifiers), name))

    def _check(self) -> None:
        if not self._listener.is_alive():
            self.failed.emit(tr("The system does not let Turtlebox hear keys in other programs."))
        elif self._modifiers:
            # A lock screen swallows releases, and plain typing would then count as a hotkey.
            self._modifiers &= _held_modifiers()


def name_of(key: Any, platform: str) -> str | None:
    """A pynput key by Qt's name. Modifiers change a key's character, so its code decides."""
    if name := getattr(key, "name", None):
        # pynput calls right Alt "alt_gr" on Windows, whatever the layout.
        if name == "alt_gr" and platform != "win32":
            return "AltGr"
        modifiers = {"ctrl": "Ctrl", "cmd": "Meta", "alt": "Alt", "shift": "Shift"}
        return modifiers.get(name.partition("_")[0]) or _NAMED_KEYS.get(name)
    code: int | None = getattr(key, "vk", None)
    char: str = getattr(key, "char", None) or ""
    if platform == "win32" and code is not None:
        code = code - 0x30 if code in range(0x60, 0x6A) else code  # The number pad.
        char = chr(code) if code in range(0x30, 0x5B) else ""
    elif code in _X11_KEYS:
        return _X11_KEYS[code]
    return char.upper() if char.isascii() and char.isalnum() else None


def _listener_class() -> Any:
    # pynput's listener can abort a Qt app there (its issues 424, 510 and 511).
    if sys.platform == "darwin":
        raise NotNowError(
            tr(
                "Global hotkeys are not available on macOS. Give one of the control addresses to"
                " the Shortcuts app or a Stream Deck."
            )
        )
    if not find_spec("pynput"):
        raise NotNowError(
            tr("Global hotkeys need pynput. Install Turtlebox with its “hotkeys” extra.")
        )
    if sys.platform == "linux" and os.environ.get("WAYLAND_DISPLAY"):
        raise NotNowError(
            tr(
                "Wayland does not let a program hear keys meant for another. Use an X11 session,"
                " or give a desktop shortcut one of the control addresses."
            )
        )
    try:
        from pynput.keyboard import Listener
    except ImportError as error:
        cause = str(error).partition("\n")[0]
        raise NotNowError(tr("Global hotkeys cannot start: {cause}", cause=cause)) from error
    return Listener


def _held_modifiers() -> set[str]:
    if sys.platform == "win32":
        # Qt asks for this thread's idea of the keys, which can be old while another has focus.
        import ctypes

        codes = {0x10: "Shift", 0x11: "Ctrl", 0x12: "Alt", 0x5B: "Meta", 0x5C: "Meta"}
        state = ctypes.windll.user32.GetAsyncKeyState
        held = {name for code, name in codes.items() if state(code) & 0x8000}
    else:
        flag = Qt.KeyboardModifier
        flags = {
            flag.ShiftModifier: "Shift",
            flag.ControlModifier: "Ctrl",
            flag.AltModifier: "Alt",
            flag.MetaModifier: "Meta",
        }
        pressed = QGuiApplication.queryKeyboardModifiers()
        held = {name for each, name in flags.items() if pressed & each}
    return held | {"AltGr"} if "Alt" in held else held
