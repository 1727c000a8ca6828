from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from tests.console.settings.sections import open_section, part
from tests.console.user import action
from tests.inputs.chat.relay import Relay, frame
from tests.inputs.http.client import until
from turtlebox.console.settings.chat import ChatSection
from turtlebox.inputs.chat.settings import Words

CODE = "AB12CD34EF56"


@pytest.fixture
def controller(console):
    return console.services.controller


@pytest.fixture
def chat(console):
    return console.services.chat


@pytest.fixture
def section(console):
    return open_section(console, "chat")


def drawn(section):
    fields = [each.displayText() for each in section.findChildren(QLineEdit)]
    return " ".join([*fields, *(each.text() for each in section.findChildren(QLabel))])


def cells(table, row):
    return [table.list.index(row, at).data() for at in range(table.list.columnCount())]


def test_connecting_shows_the_state_and_messages_but_never_the_code(section, chat, controller):
    page = section.connection
    with closing(Relay()) as relay:
        page.url.setText(relay.url)
        page.switch_on.click()
        assert section.host.notice.text() == "Enter your 身份码."
        page.room.setText(CODE)
        page.switch_on.click()
        relay.send(frame("blivechat", 1, "<b>小龟", "许愿 粉色", 1))
        until(section.messages.table.list.rowCount)
        assert page.state.name.text() == "Connected to blivechat."
        assert cells(section.messages.table, 0) == ["<b>小龟", "许愿 粉色", "Wish"]
        page.switch_off.click()
    again = ChatSection(section.host)
    assert (again.connection.room.text(), again.connection.state.name.text()) == (
        CODE,
        "Chat is off.",
    )
    for platform in range(4):
        page.platform.setCurrentIndex(platform)
        assert CODE not in drawn(section) + drawn(again)


def test_a_pretend_message_takes_the_real_path_with_changed_words(section, chat, controller, qtbot):
    def send(text):
        section.messages.text.setText(text)
        qtbot.keyClick(section.messages.text, Qt.Key.Key_Return)

    part(section, "free_packs").setValue(4)
    join = section.words["join"]
    for words, problem in (("多", "“多” is used for two commands."), ("上车", "")):
        section.host.notice.dismiss()
        join.setText(words)
        qtbot.keyClick(join, Qt.Key.Key_Return)
        assert section.host.notice.text() == problem
    send("排队")
    send("上车 红")
    (row,) = controller.queue.first(5)
    assert (row.buyer, row.packs, row.wishes) == ("Test viewer", 4, ("red",))
    section.defaults.click()
    assert chat.settings.words == Words()


def test_a_viewer_is_blocked_from_a_message_and_let_back_in(section, chat):
    page, table = section.messages, section.blocked.table
    page.text.setText("me")
    page.send.click()
    page.table.clicked.emit(page.table.list.index(0, 0))
    action(page, "Block Test viewer").trigger()
    assert cells(table, 0) == ["Test viewer", "Blocked"]
    table.selectRow(0)
    section.blocked.remove.click()
    assert (chat.settings.blocked, table.list.rowCount()) == ((), 0)
