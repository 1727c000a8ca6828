import os
import shutil
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from tests.inputs.http.client import until
from tests.support import ROOT, buy, need
from turtlebox.common.errors import BadInputError
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.hotkeys import keyboard
from turtlebox.inputs.hotkeys.service import Hotkeys, HotkeySettings, KeyCombo


@pytest.fixture
def hotkeys(controller):
    with closing(Hotkeys(controller)) as hotkeys:
        until(lambda: True)
        yield hotkeys


def test_they_are_off_by_default(hotkeys):
    assert (hotkeys.listening, hotkeys.problem) == (False, "")


def test_a_hotkey_opens_no_pack_of_an_order_whose_wish_is_unclear(hotkeys, controller, qtbot):
    buy(controller, ask_wish=True)
    combo = KeyCombo.read(hotkeys.bindings.unbox)
    hotkeys._commands = {combo: COMMANDS["unbox"]}  # As when it listens, which needs a screen.
    with qtbot.waitSignal(controller.error_reported):
        hotkeys._run_hotkey(combo)
    assert controller.ledger.row(1).opened == 0


def test_only_safe_and_dependable_keys_can_be_bound(hotkeys):
    for cause, texts in {
        "while you type": ["U", "Shift+U", "Space", "7", "Num+7", "Left"],
        "End a hotkey": ["Ctrl+Shift+1", "Ctrl+Shift+!", "Ctrl++", "Ctrl+É"],
        "hotkey for Fill": ["Shift+Alt+Ctrl+F"],
    }.items():
        for text in texts:
            with pytest.raises(BadInputError, match=cause):
                hotkeys.bind(COMMANDS["unbox"], text)
    assert hotkeys.bindings == HotkeySettings()
    for text in ("F13", "Shift+F5", "Ctrl+1", "Alt+PgDown", ""):
        hotkeys.bind(COMMANDS["unbox"], text)
        assert hotkeys.bindings.unbox == text


def test_a_missing_extra_and_a_bad_saved_key_are_explained(hotkeys, controller, monkeypatch):
    monkeypatch.setattr(keyboard, "find_spec", lambda name: None)
    errors = []
    controller.error_reported.connect(errors.append)
    controller.settings.update(HotkeySettings, enabled=True, next="N")
    assert "hotkey for Next buyer is off" in errors[0]
    assert "“hotkeys” extra" in errors[1]
    assert not hotkeys.listening


@pytest.mark.skipif(sys.platform != "linux", reason="Wayland is Linux's")
def test_wayland_is_explained(hotkeys, monkeypatch):
    need(find_spec("pynput"), "pynput")
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    hotkeys.switch(True)
    assert (hotkeys.listening, "Wayland" in hotkeys.problem) == (False, True)


@pytest.mark.parametrize(
    ("platform", "key", "name"),
    [
        ("win32", {"vk": 0x55, "char": "\x15"}, "U"),
        ("win32", {"vk": 0x61, "char": None}, "1"),
        ("win32", {"vk": 0xBA, "char": ";"}, None),
        ("win32", {"name": "ctrl_l"}, "Ctrl"),
        ("win32", {"name": "alt_gr"}, "Alt"),
        ("linux", {"name": "alt_gr"}, "AltGr"),
        ("linux", {"name": "page_down"}, "PgDown"),
    ],
)
def test_keys_are_named_whatever_the_modifiers_make_of_them(platform, key, name):
    assert keyboard.name_of(SimpleNamespace(**key), platform) == name


def test_on_macos_a_saved_switch_starts_no_listener(hotkeys, monkeypatch):
    monkeypatch.setattr(keyboard, "sys", SimpleNamespace(platform="darwin"))
    hotkeys.switch(True)
    assert (hotkeys.listening, "not available on macOS" in hotkeys.problem) == (False, True)


@pytest.mark.parametrize(("ctrl_scan_code", "opened"), [(0x1D, True), (0x21D, False)])
def test_on_windows_right_alt_fires_unless_it_is_alt_gr(
    hotkeys, controller, monkeypatch, ctrl_scan_code, opened
):
    hooks = {}

    def listener(**given):
        hooks.update(given)
        return SimpleNamespace(start=lambda: None, stop=lambda: None, is_alive=lambda: True)

    monkeypatch.setattr(keyboard, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(keyboard, "_listener_class", lambda: listener)
    buy(controller)
    hotkeys.switch(True)
    for scan_code, key in [
        (ctrl_scan_code, {"name": "ctrl_l"}),
        (0x38, {"name": "alt_gr"}),
        (0x2A, {"name": "shift"}),
        (0x16, {"vk": 0x55}),
    ]:
        if hooks["win32_event_filter"](0x100, SimpleNamespace(scanCode=scan_code, flags=0)):
            hooks["on_press"](SimpleNamespace(**key))
    until(lambda: True)
    assert (controller.writer.order is not None) == opened


def test_real_keys_on_a_real_display():
    tools = shutil.which("Xvfb") and shutil.which("xdotool") and find_spec("pynput")
    need(tools, "Xvfb, xdotool and pynput")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "320x240x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        try:
            display = f":{int(screen.stdout.readline())}"
            own = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "WAYLAND_DISPLAY": ""}
            played = subprocess.run(
                [sys.executable, "-m", "tests.inputs.hotkeys.real_keys"],
                env=os.environ | own,
                cwd=ROOT,
                capture_output=True,
                text=True,
                timeout=90,
            )
        finally:
            screen.terminate()
    assert (played.returncode, played.stdout) == (0, "played\n"), played.stderr
