"""The section for chat: its connection, its messages, free games, and who is hidden or blocked."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import asdict
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QCursor, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.text import drop_controls, tr
from turtlebox.console.settings.form import Advanced, Form, Setting, group, switch
from turtlebox.console.widgets.basic import LabelRole, column, row
from turtlebox.console.widgets.controls import Command, Delay, Menu, attempt, button
from turtlebox.console.widgets.forms import Choice, line_edit
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.scene import AudienceSettings
from turtlebox.inputs.chat.reader import ChatMessage, Verb, check_words, read_command
from turtlebox.inputs.chat.settings import ChatSettings, SourceName, Words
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


def _verb_texts() -> dict[Verb, tuple[str, str]]:
    """Each command's name, and what follows it or comes of it."""
    return {
        Verb.WISH: (tr("Wish"), tr("Then a colour, and perhaps a lucky number")),
        Verb.NUMBER: (tr("Lucky number"), tr("Then up to 8 digits")),
        Verb.CLAIM: (tr("Claim an order"), tr("Then the last digits of the shop's order number")),
        Verb.ME: (tr("Ask"), tr("The stage shows their place, or their last haul")),
        Verb.JOIN: (tr("Join"), tr("Queues a free game. A wish may follow.")),
        Verb.LEAVE: (tr("Leave the queue"), tr("Gives up a waiting free game")),
        Verb.OVER: (tr("Guess over"), tr("The next haul will be above its median")),
        Verb.UNDER: (tr("Guess under"), tr("The next haul will be below its median")),
        Verb.VOTE: (tr("Vote in Stack"), ""),
    }


class Connection(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._chat = host.services.chat
        self.platform = Choice(items={name: title for name, (title, _, _) in _platforms().items()})
        self.platform.set_value(self._chat.settings.chosen_source)
        self.room, self.url = (line_edit("", entered=self._switch_on) for _ in range(2))
        self.switch_on = button(tr("Connect"), self._switch_on, "primary")
        self.switch_off = button(tr("Disconnect"), self._chat.connection.switch_off)
        self.take_room = button(tr("That is my room"), self._take_room)
        self._platform = Setting(tr("Platform"), self.platform)
        self._room = Setting("", self.room)
        address = Setting(tr("Address"), self.url, hint=tr("Empty, unless you have changed it."))
        self.state = Setting("", self.take_room, self.switch_off, self.switch_on)
        self.setLayout(column(self._platform, self._room, address, self.state, gap=0))
        self.platform.currentIndexChanged.connect(self._show_platform)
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
        connection, state = self._chat.connection, self._chat.connection.state
        role: LabelRole = "warning" if state.is_trouble else "muted"
        self.state.name.say(connection.text, "good" if state is State.CONNECTED else role)
        self.switch_off.setEnabled(state is not State.OFF)
        self.take_room.setVisible(bool(connection.other_room))

    def _take_room(self) -> None:
        self._chat.connection.take_other_room()
        self._show_platform()

    def _switch_on(self) -> None:
        self._chat.connection.switch_on(self.platform.value, self.room.text(), self.url.text())


class Messages(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._chat = host.services.chat
        self.table: ListTable[ChatMessage] = ListTable(tr("Last messages"), tr("No messages yet."))
        self.table.setFixedHeight(160)
        self.name = line_edit(tr("Viewer"), tr("Test viewer"))
        self.name.setFixedWidth(130)
        self.text = line_edit(tr("Message"), entered=self._send)
        self.text.setPlaceholderText(tr("Pretend to be a viewer: wish red 4821"))
        self.send = button(tr("Send"), self._send)
        self.setLayout(column(self.table, row(self.name, self.text, self.send)))
        self.table.clicked.connect(self._offer_actions)
        self._timer = Delay(self, 300, self._show_messages)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_messages()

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
        if self.isVisible():
            self._timer.start()

    def _read_as(self, message: ChatMessage) -> str:
        settings = self._chat.settings
        if settings.blocks(message.viewer):
            return tr("Blocked")
        command = read_command(message.text, settings.words)
        return _verb_texts()[command.verb][0] if command else ""

    def _send(self) -> None:
        if text := self.text.text():
            self._chat.receive(ChatMessage.of("pretend", self.name.text(), self.name.text(), text))
            self.text.clear()
            self._show_messages()

    def _offer_actions(self, index: QModelIndex) -> None:
        viewer, menu = self.table.list.items[index.row()].viewer, Menu(self)
        name = viewer.name
        self.table.setCurrentIndex(QModelIndex())
        menu.add(tr("Hide the name {name}", name=name), partial(self._chat.hide_name, name))
        menu.add(tr("Block {name}", name=name), partial(self._chat.block, viewer))
        menu.popup(QCursor.pos())


class ChatSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._chat = chat = host.services.chat
        self.connection, self.messages = Connection(host), Messages(host)
        self.blocked = BlockedList(self)
        self.words: dict[str, QLineEdit] = {}
        packs = self.number(ChatSettings, "free_packs")
        packs.setSpecialValueText(tr("No free games"))
        self.entries = switch(chat.open_entries)
        cooldown = self.number(ChatSettings, "cooldown_minutes")
        free_games = tr(
            "A viewer who joins gets a game that costs nothing and ships nothing. Paid orders go"
            " first, and free games stay out of takings, stock and parcels."
        )
        tip = tr("Click one to hide its name or block its viewer.")
        chat.changed.connect(self._show_entries)
        self.on_refresh(self._show_entries)
        offer = Setting(tr("Packs in a free game"), packs)
        entries = Setting(tr("Free games are open"), self.entries)
        limits = group(
            tr("Free games"),
            Setting(tr("Most free games waiting"), self.number(ChatSettings, "free_queue_limit")),
            Setting(tr("Minutes between a viewer's games"), cooldown),
        )
        self.fill(
            group(tr("Connection"), self.connection),
            group(tr("Last messages"), self.messages, about=tip),
            group(tr("Free games"), offer, entries, about=free_games),
            Advanced(limits, self._words_group(), group(tr("Hidden and blocked"), self.blocked)),
        )

    def _show_entries(self) -> None:
        self.entries.setEnabled(self._chat.settings.free_packs > 0)
        self.entries.setChecked(self._chat.free_games.can_join)

    def _words_group(self) -> QWidget:
        rows = []
        for name, words in asdict(self._chat.settings.words).items():
            title, meaning = _verb_texts()[Verb(name)]
            field = self.words[name] = QLineEdit(words, maxLength=100, placeholderText=tr("Off"))
            field.editingFinished.connect(attempt(self, self._save_words))
            rows.append(Setting(title, field, hint=meaning))
        self.defaults = button(tr("Restore the default words"), self._restore_words)
        about = tr(
            "A command is the whole message. Put commas between a command's words, or clear them"
            " to switch it off. While Stack is on, a tile's number is a vote."
        )
        return group(tr("What viewers can say"), *rows, Setting("", self.defaults), about=about)

    def _save_words(self) -> None:
        words = Words(**{name: field.text() for name, field in self.words.items()})
        check_words(words)
        self.settings.update(ChatSettings, words=words)

    def _restore_words(self) -> None:
        for name, words in asdict(Words()).items():
            self.words[name].setText(words)
        self._save_words()


class _Listed(NamedTuple):
    name: str
    effect: str
    remove: Command


class BlockedList(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._chat = form.host.services.chat
        self._settings = form.settings
        empty = tr("No name is hidden, and nobody is blocked.")
        self.table = ListTable[_Listed](tr("Hidden and blocked"), empty)
        self.table.setFixedHeight(160)
        self.name = line_edit(tr("A name to hide"), entered=self._hide)
        self.remove = button(tr("Take off the list"), self._remove)
        hide = button(tr("Hide"), self._hide)
        self.setLayout(column(self.table, row(self.name, hide, None, self.remove)))
        form.on_refresh(self._refresh)

    def _hide(self) -> None:
        if name := self.name.text().strip():
            self._chat.hide_name(name)
            self.name.clear()

    def _remove(self) -> None:
        if listed := self.table.current:
            listed.remove()

    def _refresh(self) -> None:
        chat = self._chat
        listed = [
            _Listed(name, tr("Shown as *** on stage"), partial(chat.hide_name, name, False))
            for name in self._settings.get(AudienceSettings).hidden_names
        ] + [
            _Listed(viewer.name, tr("Blocked"), partial(chat.block, viewer, False))
            for viewer in chat.settings.blocked
        ]
        headings: list[Heading[_Listed]] = [
            Heading(tr("Name"), 24, lambda each: each.name, grows=True),
            Heading(tr("Effect"), 26, lambda each: each.effect),
        ]
        self.table.fill(headings, listed)
        self.remove.setEnabled(bool(listed))
