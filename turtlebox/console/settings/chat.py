"""The section for chat: free games, what viewers can say, and who is hidden or blocked."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import asdict
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.text import tr
from turtlebox.console.settings.chat_connection import Connection, Messages, verb_texts
from turtlebox.console.settings.form import Advanced, Form, Setting, group, switch
from turtlebox.console.widgets.basic import attempt, button, column, row
from turtlebox.console.widgets.forms import line_edit
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.scene import AudienceSettings
from turtlebox.inputs.chat.reader import Verb, check_words
from turtlebox.inputs.chat.settings import (
    MAX_COOLDOWN_MINUTES,
    MAX_FREE_PACKS,
    MAX_FREE_QUEUE,
    ChatSettings,
    Words,
)


class ChatSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._chat = chat = host.services.chat
        self.connection, self.messages = Connection(host), Messages(host)
        self.blocked = BlockedList(self)
        self.words: dict[str, QLineEdit] = {}
        packs = self.number(ChatSettings, "free_packs", 0, MAX_FREE_PACKS)
        packs.setSpecialValueText(tr("No free games"))
        self.entries = switch(chat.open_entries)
        waiting = self.number(ChatSettings, "free_queue_limit", 1, MAX_FREE_QUEUE)
        cooldown = self.number(ChatSettings, "cooldown_minutes", 0, MAX_COOLDOWN_MINUTES)
        free_games = tr(
            "A viewer who joins gets a game that costs nothing and ships nothing. Paid orders go"
            " first, and free games stay out of takings, stock and parcels."
        )
        tip = tr("Click one to hide its name or block its viewer.")
        chat.changed.connect(self._show_entries)
        self.on_refresh(self._show_entries)
        self.fill(
            group(tr("Connection"), self.connection),
            group(tr("Last messages"), self.messages, about=tip),
            group(
                tr("Free games"),
                Setting(tr("Packs in a free game"), packs),
                Setting(tr("Free games are open"), self.entries),
                about=free_games,
            ),
            Advanced(
                group(
                    tr("Free games"),
                    Setting(tr("Most free games waiting"), waiting),
                    Setting(tr("Minutes between a viewer's games"), cooldown),
                ),
                self._words_group(),
                group(tr("Hidden and blocked"), self.blocked),
            ),
        )

    def _show_entries(self) -> None:
        self.entries.setEnabled(self._chat.settings.free_packs > 0)
        self.entries.setChecked(self._chat.free_games.can_join)

    def _words_group(self) -> QWidget:
        rows = []
        for name, words in asdict(self._chat.settings.words).items():
            title, meaning = verb_texts()[Verb(name)]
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
    remove: Callable[[], None]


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
