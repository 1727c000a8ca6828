"""Chat in the main window: its state, entries for free games, and hiding a name."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import (
    Card,
    ElidedLabel,
    LabelRole,
    button,
    describe,
    icon_button,
    plain_caption,
    row,
    set_role,
)
from turtlebox.console.window.actions import Host
from turtlebox.control.audience import AudienceSettings
from turtlebox.inputs.chat.sources import State

_MAX_NAME = 24


def state_role(state: State) -> LabelRole:
    if state in (State.OFF, State.CONNECTING, State.ROOM_OFFLINE):
        return "muted"
    return "good" if state is State.CONNECTED else "warning"


class ChatStrip(Card):
    """Hidden while chat is off. No click in it takes the focus from a name that is half typed."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._chat = chat = host.services.chat
        self.state = ElidedLabel()
        self.entries = button(clicked=self._switch_entries, role="offer")
        self.hide_name = button(clicked=self._offer_names, role="offer")
        self.settings = icon_button("more", partial(host.show_page, "settings", "chat"))
        for each in (self.entries, self.hide_name, self.settings):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setFixedHeight(self.fontMetrics().height() + 8)
        top = row(self.state, self.entries, self.hide_name, self.settings, gap=4)
        top.setStretch(0, 1)
        self.fill(top)
        if layout := self.layout():
            layout.setContentsMargins(10, 3, 6, 3)
        # A flood changes the state hundreds of times a second.
        self._refresh_timer = QTimer(self, singleShot=True, interval=50)
        self._refresh_timer.timeout.connect(self._refresh)
        for signal in (chat.changed, host.controller.settings.changed):
            signal.connect(self._refresh_soon)
        self.hide()
        self._refresh_soon()

    def _refresh(self) -> None:
        chat = self._chat
        state, off = chat.connection.state, chat.connection.state is State.OFF
        self.setVisible(chat.active or not off)
        self.state.setText(tr("Chat") if off else chat.connection.text)
        set_role(self.state, state_role(state))
        self.entries.setVisible(chat.settings.free_packs > 0)
        self.entries.setText(
            tr("Close entries") if chat.free_games.can_join else tr("Open entries")
        )
        self.entries.setToolTip(tr("Whether viewers can join the queue for a free game"))
        self.hide_name.setText(tr("Hide a name"))
        describe(self.settings, tr("Chat settings"))

    def _refresh_soon(self) -> None:
        if not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _switch_entries(self) -> None:
        self._chat.open_entries(not self._chat.free_games.entries_open)

    def _offer_names(self) -> None:
        chat, menu = self._chat, self._menu()
        audience, viewers = (
            self._host.controller.settings.get(AudienceSettings),
            chat.viewers_on_stage(),
        )
        for name in dict.fromkeys(viewer.name for viewer in viewers):
            if not audience.hides(name):
                self._add(menu, name[:_MAX_NAME], partial(chat.hide_name, name))
        if menu.isEmpty():
            menu.addAction(tr("No names are on stage")).setEnabled(False)
        if linked := [each for each in viewers if each.id and not chat.settings.blocks(each)]:
            menu.addSeparator()
            block = menu.addMenu(tr("Block a viewer"))
            for viewer in linked:
                self._add(block, viewer.name[:_MAX_NAME], partial(chat.block, viewer))
        menu.popup(self.hide_name.mapToGlobal(self.hide_name.rect().bottomLeft()))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _add(self, menu: QMenu, text: str, run: Callable[[], None]) -> None:
        menu.addAction(plain_caption(text)).triggered.connect(partial(self._run, run))

    def _run(self, command: Callable[[], None]) -> None:
        with self._host.notice.reporting():
            command()
        self._refresh()
