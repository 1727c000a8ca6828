"""The pages for free games, the command words, and hidden names and blocked viewers."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import asdict
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import GAP, MARGIN, button, column, label, row
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import WholeNumber, form
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.control.audience import AudienceSettings
from turtlebox.inputs.chat.reader import Verb, check_words
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.chat.settings import (
    MAX_COOLDOWN_MINUTES,
    MAX_FREE_PACKS,
    MAX_FREE_QUEUE,
    ChatSettings,
    Words,
)


def _verb_texts() -> dict[Verb, tuple[str, str]]:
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


def verb_label(verb: Verb) -> str:
    return _verb_texts()[verb][0]


class FreeGamesPage(QWidget):
    def __init__(self, chat: ChatService, settings: Settings, dialog: Dialog) -> None:
        super().__init__()
        self._chat = chat
        self._settings = settings
        self._reporting = dialog.reporting
        rows = {
            "free_packs": (tr("Packs in a free game"), 0, MAX_FREE_PACKS),
            "free_queue_limit": (tr("Most free games waiting"), 1, MAX_FREE_QUEUE),
            "cooldown_minutes": (tr("Minutes between a viewer's games"), 0, MAX_COOLDOWN_MINUTES),
        }
        self.fields: dict[str, WholeNumber] = {}
        for name, (title, least, most) in rows.items():
            field = self.fields[name] = WholeNumber(
                title, getattr(chat.settings, name), least, most
            )
            field.setKeyboardTracking(False)
            field.setFixedWidth(140)
            field.valueChanged.connect(partial(self._save, name))
        self.fields["free_packs"].setSpecialValueText(tr("No free games"))
        self.entries = QCheckBox(tr("Free games are open"))
        self.entries.clicked.connect(chat.open_entries)
        about = tr(
            "A viewer who joins gets a game that costs nothing and ships nothing. Paid orders go"
            " first, and free games stay out of takings, stock and packing. With Play > Run the"
            " whole queue, the show runs itself."
        )
        fields = form(*((rows[name][0], field) for name, field in self.fields.items()))
        self.setLayout(column(label(about, "muted", wrap=True), fields, self.entries, None, gap=12))
        chat.changed.connect(self._refresh)
        self._refresh()

    def _save(self, name: str, value: int) -> None:
        with self._reporting():
            self._settings.update(ChatSettings, **{name: value})
        self._refresh()

    def _refresh(self) -> None:
        self.entries.setEnabled(self._chat.settings.free_packs > 0)
        self.entries.setChecked(self._chat.free_games.can_join)


class WordsPage(QWidget):
    def __init__(self, settings: Settings, dialog: Dialog) -> None:
        super().__init__()
        self._settings = settings
        self._reporting = dialog.reporting
        self.fields: dict[str, QLineEdit] = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(MARGIN)
        grid.setVerticalSpacing(GAP)
        grid.setColumnStretch(1, 1)
        for index, (name, words) in enumerate(asdict(settings.get(ChatSettings).words).items()):
            title, meaning = _verb_texts()[Verb(name)]
            field = self.fields[name] = QLineEdit(words, maxLength=100, placeholderText=tr("Off"))
            field.setAccessibleName(title)
            field.editingFinished.connect(self._save)
            for place, widget in enumerate((label(title), field, label(meaning, "muted"))):
                grid.addWidget(widget, index, place)
        self.defaults = button(tr("Restore the default words"), self._restore)
        about = tr(
            "A command is the whole message. Put commas between a command's words, or clear them"
            " to switch it off. While Stack is on, a tile's number is a vote."
        )
        layout = column(
            label(about, "muted", wrap=True), grid, row(self.defaults, None), None, gap=12
        )
        self.setLayout(layout)

    def _save(self) -> None:
        words = Words(**{name: field.text() for name, field in self.fields.items()})
        with self._reporting():
            check_words(words)
            self._settings.update(ChatSettings, words=words)

    def _restore(self) -> None:
        for name, words in asdict(Words()).items():
            self.fields[name].setText(words)
        self._save()


class _Listed(NamedTuple):
    name: str
    effect: str
    remove: Callable[[], None]


class BlockedPage(QWidget):
    def __init__(self, chat: ChatService, settings: Settings, dialog: Dialog) -> None:
        super().__init__()
        self._chat = chat
        self._settings = settings
        self._reporting = dialog.reporting
        self.table: ListTable[_Listed] = ListTable(
            tr("Hidden and blocked"), tr("No name is hidden, and nobody is blocked.")
        )
        self.name = QLineEdit(placeholderText=tr("A name to hide"))
        self.name.setAccessibleName(self.name.placeholderText())
        self.name.returnPressed.connect(self._hide)
        self.remove = button(tr("Take off the list"), self._remove)
        self.setLayout(
            column(self.table, row(self.name, button(tr("Hide"), self._hide), None, self.remove))
        )
        settings.changed.connect(self._refresh)
        self._refresh()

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
