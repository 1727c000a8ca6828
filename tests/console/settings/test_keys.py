from PySide6.QtCore import Qt

from tests.console.settings.sections import open_section
from tests.inputs.http.client import until
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.hotkeys.service import HotkeySettings


def test_hotkeys_are_rebound_refused_removed_and_restored(console, qtbot):
    page, controller = open_section(console, "keys"), console.services.controller
    edit, control = page.edits[COMMANDS["unbox"]], Qt.KeyboardModifier.ControlModifier
    qtbot.keyClick(edit, Qt.Key.Key_F9, control)
    until(lambda: controller.settings.get(HotkeySettings).unbox == "Ctrl+F9")
    qtbot.keyClick(edit, Qt.Key.Key_U)
    assert "while you type" in until(console.notice.text)
    assert (
        edit.keySequence().toString() == controller.settings.get(HotkeySettings).unbox == "Ctrl+F9"
    )
    page.removers[COMMANDS["unbox"]].click()
    assert controller.settings.get(HotkeySettings).unbox == ""
    page.defaults.click()
    assert controller.settings.get(HotkeySettings) == HotkeySettings()
