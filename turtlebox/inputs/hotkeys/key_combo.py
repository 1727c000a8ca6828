"""Key combinations, as Qt's portable text such as `Ctrl+Alt+U`."""

import string
from typing import NamedTuple

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr

MODIFIERS = frozenset({"Ctrl", "Alt", "Shift", "Meta"})

# Qt's names by pynput's. These keys are the same under every keyboard layout.
NAMED_KEYS = {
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
_KEYS = {*string.ascii_uppercase, *string.digits, *NAMED_KEYS.values()}
_NEVER_TYPED = {*(f"F{n}" for n in range(1, 21)), "Pause", "ScrollLock"}


class KeyCombo(NamedTuple):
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
        if self.key not in _KEYS or not self.modifiers <= MODIFIERS or shifted_digit:
            raise BadInputError(
                tr("End a hotkey with a letter, an F key, an arrow, or a digit without Shift.")
            )
        return self


class KeyTracker:
    """Turns keys going down and up into combinations. Auto-repeat is ignored."""

    def __init__(self) -> None:
        self.modifiers: set[str] = set()
        self._down: set[str] = set()

    def press(self, name: str) -> KeyCombo | None:
        # AltGr types letters. No hotkey has it, so holding it matches none.
        if name in MODIFIERS or name == "AltGr":
            self.modifiers.add(name)
        elif name not in self._down:
            self._down.add(name)
            return KeyCombo(frozenset(self.modifiers), name)
        return None

    def release(self, name: str) -> None:
        self.modifiers.discard(name)
        self._down.discard(name)
