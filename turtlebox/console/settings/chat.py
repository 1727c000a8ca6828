"""The section for chat: its connection, free games, and hidden names and blocked viewers."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.text import tr
from turtlebox.console.settings.chat_connection import Connection, Messages
from turtlebox.console.settings.chat_words import CommandWords
from turtlebox.console.settings.form import Advanced, Form, Setting, group, switch
from turtlebox.console.widgets.basic import button, column, row
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.window.actions import Host
from turtlebox.control.scene import AudienceSettings
from turtlebox.inputs.chat.settings import (
    MAX_COOLDOWN_MINUTES,
    MAX_FREE_PACKS,
    MAX_FREE_QUEUE,
    ChatSettings,
)


class ChatSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._chat = host.services.chat
        self.connection, self.messages = Connection(host), Messages(host)
        self.words, self.blocked = CommandWords(self), BlockedList(self)
        packs = self.number(ChatSettings, "free_packs", 0, MAX_FREE_PACKS)
        packs.setSpecialValueText(tr("No free games"))
        self.entries = switch(self._chat.open_entries)
        waiting = self.number(ChatSettings, "free_queue_limit", 1, MAX_FREE_QUEUE)
        cooldown = self.number(ChatSettings, "cooldown_minutes", 0, MAX_COOLDOWN_MINUTES)
        free_games = tr(
            "A viewer who joins gets a game that costs nothing and ships nothing. Paid orders go"
            " first, and free games stay out of takings, stock and parcels."
        )
        tip = tr("Click one to hide its name or block its viewer.")
        self._chat.changed.connect(self._show_entries)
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
                self.words,
                group(tr("Hidden and blocked"), self.blocked),
            ),
        )

    def _show_entries(self) -> None:
        self.entries.setEnabled(self._chat.settings.free_packs > 0)
        self.entries.setChecked(self._chat.free_games.can_join)


class _Listed(NamedTuple):
    name: str
    effect: str
    remove: Callable[[], None]


class BlockedList(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._chat = form.host.services.chat
        self._settings, self._reporting = form.settings, form.reporting
        self.table: ListTable[_Listed] = ListTable(
            tr("Hidden and blocked"), tr("No name is hidden, and nobody is blocked.")
        )
        self.table.setFixedHeight(160)
        self.name = QLineEdit(placeholderText=tr("A name to hide"))
        self.name.setAccessibleName(self.name.placeholderText())
        self.name.returnPressed.connect(self._hide)
        self.remove = button(tr("Take off the list"), self._remove)
        self.setLayout(
            column(self.table, row(self.name, button(tr("Hide"), self._hide), None, self.remove))
        )
        form.on_refresh(self._refresh)

    def _hide(self) -> None:
        if name := self.name.text().strip():
            with self._reporting():
                self._chat.hide_name(name)
                self.name.clear()

    def _remove(self) -> None:
        if listed := self.table.current:
            with self._reporting():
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
