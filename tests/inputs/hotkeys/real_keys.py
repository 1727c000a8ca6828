"""Presses real keys with xdotool. `test_service.py` runs this on a display of its own."""

import subprocess
from contextlib import closing

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QKeySequenceEdit, QWidget

from tests.inputs.http.client import until
from tests.support import Clock, buy
from turtlebox.common.disk import DataFolder
from turtlebox.control.controller import open_controller
from turtlebox.control.play import AutoMode
from turtlebox.control.settings import Preferences
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.hotkeys.service import Hotkeys

ALL = "ctrl+alt+shift"


def play(controller, hotkeys):
    errors, pressed = [], []
    controller.error_reported.connect(errors.append)
    buy(controller, packs=50)

    def xdotool(words):
        """Ends with F12, to know when all before it has been heard."""
        pressed.clear()
        command = ["xdotool", *words.split(), "key", "F12"]
        with subprocess.Popen(command) as typist:
            until(lambda: typist.poll() is not None)
        return until(lambda: "F12" in pressed) if words else "F12" in pressed

    def switch_on():
        hotkeys.switch(True)
        hotkeys._keyboard.pressed.connect(lambda combo: pressed.append(combo.key))
        until(lambda: xdotool(""))

    def opened():
        return controller.writer.order.state.opened

    switch_on()
    xdotool(f"key u U ctrl+alt+u {ALL}+u shift+alt+ctrl+u")
    assert opened() == 2, "only the whole combination fires, in any order"
    xdotool(f"keydown {ALL}+u sleep 0.9 keyup {ALL}+u")
    assert opened() == 3, "a held key fires once"
    xdotool(f"key {ALL}+f {ALL}+a")
    assert (opened(), controller.auto.mode) == (9, AutoMode.AUTO)
    xdotool(f"key {ALL}+a {ALL}+n {ALL}+z")
    assert controller.auto.mode is AutoMode.BY_HAND
    assert errors == ["This order still has packs to open.", "A simulated draw cannot be undone."]

    window = QWidget()
    QShortcut(QKeySequence("F9"), window, controller.play.unbox)
    window.show()
    xdotool(f"windowfocus --sync {window.winId()}")
    until(window.isActiveWindow)
    xdotool("key F9")
    assert opened() == 10, "the window's own shortcut works"
    hotkeys.bind(COMMANDS["unbox"], "F9")
    xdotool("key F9")
    assert opened() == 11, "it fires once when our window has the focus"

    hotkeys.switch(False)
    switch_on()
    xdotool("key F9")
    assert opened() == 12, "switching off and on leaves one listener"

    hotkeys._keyboard._track("Meta", True)  # As if its release went to a lock screen.
    until(lambda: not hotkeys._keyboard._modifiers)

    field = QKeySequenceEdit(window)
    field.show()
    field.setFocus()
    xdotool("key F9")
    assert (opened(), field.keySequence()[0].key().name) == (12, "Key_F9"), "rebinding is no press"

    field.clearFocus()
    xdotool(f"key {ALL}+F1")
    assert opened() == 12, "a colour does nothing to a simulated order"
    controller.orders.hold(1)
    controller.settings.update(Preferences, real_bags=True)
    buy(controller)
    xdotool(f"key {ALL}+F1 {ALL}+F6 {ALL}+F11 {ALL}+F10")
    assert controller.ledger.order(2).draws == ["red", "blue", "white"], "each colour has a key"


if __name__ == "__main__":
    app = QApplication([])
    with (
        open_controller(DataFolder.choose(), clock=Clock()) as controller,
        closing(Hotkeys(controller)) as hotkeys,
    ):
        play(controller, hotkeys)
    print("played")
