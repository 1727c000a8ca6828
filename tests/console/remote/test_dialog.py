import socket
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QLineEdit, QMessageBox

from tests.inputs.http.client import HOST, until
from turtlebox.console.remote.dialog import RemoteDialog
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.hotkeys.service import Hotkeys, HotkeySettings
from turtlebox.inputs.http.settings import HttpSettings


@pytest.fixture
def dialog(api, controller, qtbot):
    with closing(Hotkeys(controller)) as hotkeys:
        dialog = RemoteDialog(api.remote, hotkeys)
        qtbot.addWidget(dialog)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        dialog.show()
        yield dialog


def copied(button):
    button.click()
    return QGuiApplication.clipboard().text()


def test_addresses_are_copied_whole_and_shown_without_tokens(dialog, api):
    page, tokens, base = dialog.server, api.remote.tokens, f"http://{HOST}:{api.remote.port}"
    assert copied(page.overlay.copy) == f"{base}/overlay?token={tokens.overlay}"
    for part in ("table", "outs", "best", "notice"):
        page.overlay.parts[part].click()
    page.overlay.language.setCurrentText("简体中文")
    options = "parts=order,awards,queue&lang=zh"
    assert copied(page.overlay.copy) == f"{base}/overlay?{options}&token={tokens.overlay}"
    page.control.route.setCurrentText("Real bag: Red")
    assert copied(page.control.copy) == f"{base}/api/turtle?colour=red&token={tokens.control}"
    assert copied(page.control.copy_token) == tokens.control
    drawn = " ".join(w.text() for kind in (QLabel, QLineEdit) for w in dialog.findChildren(kind))
    assert options in drawn
    assert not any(token in drawn for token in tokens)


def test_a_token_is_replaced_only_after_asking(dialog, api):
    old = api.remote.tokens
    dialog.server.control.renew.click()
    assert api.remote.tokens == old
    buttons = dialog.findChild(QMessageBox).buttons()
    next(each for each in buttons if each.text() == "Replace the token").click()
    assert [new == was for new, was in zip(api.remote.tokens, old, strict=True)] == [False, True]


def test_clients_are_listed_and_get_the_test_event(dialog, api):
    page = dialog.server
    assert not page.test.isEnabled()
    agent = {"User-Agent": "Mozilla/5.0 Chrome/127.0 OBS/31.0.2 Safari/537.36"}
    follower = api.follow(token=api.remote.tokens.overlay, headers=agent)
    model = page.clients.model()
    until(model.rowCount)
    assert [model.index(0, n).data() for n in (0, 1)] == ["OBS/31.0.2", "Overlay (read only)"]
    page.test.click()
    assert until(lambda: follower.named("test"))


def test_the_port_and_the_switch_act_at_once(dialog, api, controller, qtbot):
    page = dialog.server
    with socket.create_server((HOST, 0)) as taken:
        port = taken.getsockname()[1]
        page.port.selectAll()
        qtbot.keyClicks(page.port, f"{port}\r")
        assert "another program is using it" in page.status.text()
    page.retry.click()
    assert page.status.text() == f"Listening on {HOST}:{port}."
    page.switch.click()
    saved = controller.settings.get(HttpSettings)
    assert (api.remote.port, saved.enabled, saved.port) == (None, False, port)


def test_hotkeys_are_rebound_refused_removed_and_restored(dialog, controller, qtbot):
    dialog.tabs.setCurrentWidget(page := dialog.keys)
    edit, control = page.edits[COMMANDS["unbox"]], Qt.KeyboardModifier.ControlModifier
    qtbot.keyClick(edit, Qt.Key.Key_F9, control)
    until(lambda: controller.settings.get(HotkeySettings).unbox == "Ctrl+F9")
    qtbot.keyClick(edit, Qt.Key.Key_U)
    assert "while you type" in until(dialog.problem.text)
    assert (
        edit.keySequence().toString() == controller.settings.get(HotkeySettings).unbox == "Ctrl+F9"
    )
    page.removers[COMMANDS["unbox"]].click()
    assert controller.settings.get(HotkeySettings).unbox == ""
    page.defaults.click()
    assert controller.settings.get(HotkeySettings) == HotkeySettings()
