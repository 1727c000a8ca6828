import socket
from contextlib import ExitStack

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QLineEdit, QMessageBox

from tests.console.settings.sections import open_section
from tests.inputs.http.client import HOST, Api, until
from turtlebox.inputs.http.settings import HttpSettings


@pytest.fixture
def controller(console):
    return console.services.controller


@pytest.fixture
def api(console):
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    console.services.remote.switch(True, port)
    with ExitStack() as cleanup:
        yield Api(console.services.remote, cleanup)


@pytest.fixture
def section(console, api):
    return open_section(console, "obs")


def copied(button):
    button.click()
    return QGuiApplication.clipboard().text()


def test_addresses_are_copied_whole_and_shown_without_tokens(section, api):
    page, tokens, base = section, api.remote.tokens, f"http://{HOST}:{api.remote.port}"
    assert copied(page.overlay.copy) == f"{base}/overlay?token={tokens.overlay}"
    for part in ("table", "outs", "best", "notice"):
        page.parts[part].click()
    page.language.setCurrentText("简体中文")
    options = "parts=order,awards,queue&lang=zh"
    assert copied(page.overlay.copy) == f"{base}/overlay?{options}&token={tokens.overlay}"
    page.route.setCurrentText("Real bag: Red")
    assert copied(page.control.copy) == f"{base}/api/turtle?colour=red&token={tokens.control}"
    assert copied(page.copy_token) == tokens.control
    drawn = " ".join(w.text() for kind in (QLabel, QLineEdit) for w in section.findChildren(kind))
    assert options in drawn
    assert not any(token in drawn for token in tokens)


def test_a_token_is_replaced_only_after_asking(section, api):
    old = api.remote.tokens
    section.control.renew.click()
    assert api.remote.tokens == old
    buttons = section.findChild(QMessageBox).buttons()
    next(each for each in buttons if each.text() == "Replace the token").click()
    assert [new == was for new, was in zip(api.remote.tokens, old, strict=True)] == [False, True]


def test_clients_are_listed_and_get_the_test_event(section, api):
    page = section
    assert not page.test.isEnabled()
    agent = {"User-Agent": "Mozilla/5.0 Chrome/127.0 OBS/31.0.2 Safari/537.36"}
    follower = api.follow(token=api.remote.tokens.overlay, headers=agent)
    model = page.clients.model()
    until(model.rowCount)
    assert [model.index(0, n).data() for n in (0, 1)] == ["OBS/31.0.2", "Overlay (read only)"]
    page.test.click()
    assert until(lambda: follower.named("test"))


def test_the_port_and_the_switch_act_at_once(section, api, controller, qtbot):
    page = section
    with socket.create_server((HOST, 0)) as taken:
        port = taken.getsockname()[1]
        page.port.selectAll()
        qtbot.keyClicks(page.port, f"{port}\r")
        assert "another program is using it" in page.state.hint.text()
    page.retry.click()
    assert page.state.hint.text() == f"Listening on {HOST}:{port}."
    page.serving.click()
    saved = controller.settings.get(HttpSettings)
    assert (api.remote.port, saved.enabled, saved.port) == (None, False, port)
