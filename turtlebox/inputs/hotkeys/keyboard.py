"""Listens to the keyboard in every program, through pynput. No key is stored or logged."""

import os
import sys
from importlib.util import find_spec
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.inputs.hotkeys.key_combo import NAMED_KEYS, KeyTracker

_CHECK_MS = 500
# Shift turns X11's Alt keys into Meta_L and Meta_R. pynput has no name for these, or for AltGr.
_X11_KEYS = {0xFFE7: "Alt", 0xFFE8: "Alt", 0xFE03: "AltGr"}
# On a layout with AltGr, Windows sends a left Ctrl with this scan code before each right Alt.
_ALT_GR_SCAN_CODE = 0x21D
_KEY_UP_FLAG = 0x80


class Keyboard(QObject):
    """Listens from when it is made until `close`. Raises NotNowError if the system cannot."""

    pressed = Signal(object)  # A KeyCombo.
    failed = Signal(str)
    _key_changed = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        listener = _listener_class()
        self._tracker = KeyTracker()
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
            self._tracker.release(name)
        elif (combo := self._tracker.press(name)) and self._open:
            self.pressed.emit(combo)

    def _check(self) -> None:
        if not self._listener.is_alive():
            self.failed.emit(tr("The system does not let Turtlebox hear keys in other programs."))
        elif self._tracker.modifiers:
            # A lock screen swallows releases, and plain typing would then count as a hotkey.
            self._tracker.modifiers &= _held_modifiers()


def name_of(key: Any, platform: str) -> str | None:
    """A pynput key by Qt's name. Modifiers change a key's character, so its code decides."""
    if name := getattr(key, "name", None):
        # pynput calls right Alt "alt_gr" on Windows, whatever the layout.
        if name == "alt_gr" and platform != "win32":
            return "AltGr"
        modifiers = {"ctrl": "Ctrl", "cmd": "Meta", "alt": "Alt", "shift": "Shift"}
        return modifiers.get(name.partition("_")[0]) or NAMED_KEYS.get(name)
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
