"""Connects to chat, and shows the last few messages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QCursor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from turtlebox.common.text import drop_controls, tr
from turtlebox.console.settings.chat_words import verb_label
from turtlebox.console.settings.form import Setting
from turtlebox.console.widgets.basic import LabelRole, button, column, plain_caption, row, set_role
from turtlebox.console.widgets.choice import Choice
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.window.actions import Host
from turtlebox.inputs.chat.message import ChatMessage
from turtlebox.inputs.chat.reader import read_command
from turtlebox.inputs.chat.settings import SourceName
from turtlebox.inputs.chat.sources import SOURCES, State


def _platforms() -> dict[SourceName, tuple[str, str, str]]:
    """Each source's title, the name of its room, and what to know before connecting."""
    return {
        "blivechat": (
            tr("Bilibili, through blivechat"),
            tr("Your 身份码"),
            tr("Start blivechat on this computer first. It is someone else's program."),
        ),
        "douyinlive": (
            tr("Douyin, through douyinLive"),
            tr("Room number"),
            tr("Start douyinLive on this computer first. It is someone else's program."),
        ),
        "douyin-barrage-grab": (
            tr("Douyin, through DouyinBarrageGrab"),
            tr("Room number"),
            tr(
                "Start DouyinBarrageGrab on this computer first. It is someone else's program,"
                " and installs a root certificate and a system proxy."
            ),
        ),
        "twitch": ("Twitch", tr("Channel"), tr("No account and no other program are needed.")),
    }


class Connection(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._chat, self._reporting = host.services.chat, host.notice.reporting
        self.platform = Choice(items={name: title for name, (title, _, _) in _platforms().items()})
        self.platform.set_value(self._chat.settings.chosen_source)
        self.room, self.url = QLineEdit(), QLineEdit()
        self.switch_on = button(tr("Connect"), self._switch_on, "primary")
        self.switch_on.setObjectName("connectChat")
        self.switch_off = button(tr("Disconnect"), self._switch_off)
        self.take_room = button(tr("That is my room"), self._take_room)
        self._platform = Setting(tr("Platform"), self.platform)
        self._room = Setting("", self.room)
        address = Setting(tr("Address"), self.url, hint=tr("Empty, unless you have changed it."))
        self.state = Setting("", self.take_room, self.switch_off, self.switch_on)
        self.setLayout(column(self._platform, self._room, address, self.state, gap=0))
        self.platform.currentIndexChanged.connect(self._show_platform)
        self.room.returnPressed.connect(self._switch_on)
        self.url.returnPressed.connect(self._switch_on)
        self._chat.changed.connect(self._show_state)
        self._show_platform()
        self._show_state()

    def _show_platform(self) -> None:
        """The saved room belongs to one platform, so a 身份码 never appears in a plain field."""
        source, settings = self.platform.value, self._chat.settings
        _, room_name, hint = _platforms()[source]
        saved, secret = source == settings.chosen_source, source == "blivechat"
        self.room.setText(str(settings.room) if saved else "")
        self.room.setEchoMode(QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal)
        self.room.setAccessibleName(room_name)
        self._room.name.setText(room_name)
        self.url.setText(settings.url if saved else "")
        self.url.setPlaceholderText(SOURCES[source].default_url)
        self._platform.say(hint)

    def _show_state(self) -> None:
        connection = self._chat.connection
        self.state.name.setText(connection.text)
        role: LabelRole = "warning" if connection.state.is_trouble else "muted"
        set_role(self.state.name, "good" if connection.state is State.CONNECTED else role)
        self.switch_off.setEnabled(connection.state is not State.OFF)
        self.take_room.setVisible(bool(connection.other_room))

    def _take_room(self) -> None:
        with self._reporting():
            self._chat.connection.take_other_room()
        self._show_platform()

    def _switch_on(self) -> None:
        with self._reporting():
            source = self.platform.value
            self._chat.connection.switch_on(source, self.room.text(), self.url.text())

    def _switch_off(self) -> None:
        with self._reporting():
            self._chat.connection.switch_off()


class Messages(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._chat, self._reporting = host.services.chat, host.notice.reporting
        self.table: ListTable[ChatMessage] = ListTable(tr("Last messages"), tr("No messages yet."))
        self.table.setFixedHeight(160)
        self.name = QLineEdit(tr("Test viewer"))
        self.name.setAccessibleName(tr("Viewer"))
        self.name.setFixedWidth(130)
        self.text = QLineEdit(placeholderText=tr("Pretend to be a viewer: wish red 4821"))
        self.text.setAccessibleName(tr("Message"))
        self.send = button(tr("Send"), self._send)
        self.setLayout(column(self.table, row(self.name, self.text, self.send)))
        self.text.returnPressed.connect(self._send)
        self.table.clicked.connect(self._offer_actions)
        self._timer = QTimer(self, interval=300)
        self._timer.timeout.connect(self._show_messages)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_messages()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _show_messages(self) -> None:
        """The list stands still under the mouse, so that a click meets the intended row."""
        recent, shown = list(self._chat.recent), self.table.list
        if not shown.headings or (recent != shown.items and not self.table.underMouse()):
            headings: list[Heading[ChatMessage]] = [
                Heading(tr("Viewer"), 18, lambda message: message.viewer.name),
                Heading(tr("Message"), 20, lambda message: drop_controls(message.text), grows=True),
                Heading(tr("Read as"), 16, self._read_as),
            ]
            self.table.fill(headings, recent)

    def _read_as(self, message: ChatMessage) -> str:
        settings = self._chat.settings
        if settings.blocks(message.viewer):
            return tr("Blocked")
        command = read_command(message.text, settings.words)
        return verb_label(command.verb) if command else ""

    def _send(self) -> None:
        if text := self.text.text():
            with self._reporting():
                name = self.name.text()
                self._chat.receive(ChatMessage.of("pretend", name, name, text))
                self.text.clear()
            self._show_messages()

    def _offer_actions(self, index: QModelIndex) -> None:
        viewer = self.table.list.items[index.row()].viewer
        self.table.setCurrentIndex(QModelIndex())
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, command in (
            (
                tr("Hide the name {name}", name=viewer.name),
                partial(self._chat.hide_name, viewer.name),
            ),
            (tr("Block {name}", name=viewer.name), partial(self._chat.block, viewer)),
        ):
            menu.addAction(plain_caption(text)).triggered.connect(partial(self._run, command))
        menu.popup(QCursor.pos())

    def _run(self, command: Callable[[], None]) -> None:
        with self._reporting():
            command()
