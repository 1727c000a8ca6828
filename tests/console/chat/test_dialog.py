from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from tests.console.chat.test_strip import choose
from tests.inputs.chat.relay import Relay, frame
from tests.inputs.http.client import until
from turtlebox.console.chat.dialog import ChatDialog
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.chat.settings import Words

CODE = "AB12CD34EF56"


@pytest.fixture
def chat(controller):
    with closing(ChatService(controller)) as chat:
        yield chat


@pytest.fixture
def dialog(chat, controller):
    dialog = ChatDialog(chat, controller.settings)
    dialog.show()
    return dialog


def drawn(dialog):
    fields = [each.displayText() for each in dialog.findChildren(QLineEdit)]
    return " ".join([*fields, *(each.text() for each in dialog.findChildren(QLabel))])


def cells(table, row):
    return [table.list.index(row, at).data() for at in range(table.list.columnCount())]


def test_connecting_shows_the_state_and_messages_but_never_the_code(dialog, chat, controller):
    page = dialog.connection
    with closing(Relay()) as relay:
        page.url.setText(relay.url)
        page.switch_on.click()
        assert dialog.problem.text() == "Enter your 身份码."
        page.room.setText(CODE)
        page.switch_on.click()
        relay.send(frame("blivechat", 1, "<b>小龟", "许愿 粉色", 1))
        until(page.messages.list.rowCount)
        assert page.status.text() == "Connected to blivechat."
        assert cells(page.messages, 0) == ["<b>小龟", "许愿 粉色", "Wish"]
        page.switch_off.click()
    again = ChatDialog(chat, controller.settings)
    assert (again.connection.room.text(), again.connection.status.text()) == (CODE, "Chat is off.")
    for platform in range(4):
        page.platform.setCurrentIndex(platform)
        assert CODE not in drawn(dialog) + drawn(again)


def test_a_pretend_message_takes_the_real_path_with_changed_words(dialog, chat, controller, qtbot):
    def send(text):
        dialog.connection.text.setText(text)
        qtbot.keyClick(dialog.connection.text, Qt.Key.Key_Return)

    dialog.free_games.fields["free_packs"].setValue(4)
    join = dialog.words.fields["join"]
    for words, problem in (("多", "“多” is used for two commands."), ("上车", "")):
        join.setText(words)
        qtbot.keyClick(join, Qt.Key.Key_Return)
        assert dialog.problem.text() == problem
    send("排队")
    send("上车 红")
    (row,) = controller.queue.first(5)
    assert (row.buyer, row.packs, row.wishes) == ("Test viewer", 4, ("red",))
    assert dialog.isVisible()
    dialog.words.defaults.click()
    assert chat.settings.words == Words()


def test_a_viewer_is_blocked_from_a_message_and_let_back_in(dialog, chat):
    page, table = dialog.connection, dialog.blocked.table
    page.text.setText("me")
    page.send.click()
    page.messages.clicked.emit(page.messages.list.index(0, 0))
    choose("Block Test viewer")
    assert cells(table, 0) == ["Test viewer", "Blocked"]
    table.selectRow(0)
    dialog.blocked.remove.click()
    assert (chat.settings.blocked, table.list.rowCount()) == ((), 0)
