"""Chat in the top bar: its state, entries for free games, and hiding a name."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QPushButton

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import below, describe, plain_caption, popup_menu, set_role
from turtlebox.console.widgets.icons import icon
from turtlebox.console.window.actions import Host
from turtlebox.control.scene import AudienceSettings
from turtlebox.inputs.chat.sources import State

_MAX_NAME = 24


class ChatButton(QPushButton):
    """Hidden while chat is off. It turns amber when the connection needs her."""

    def __init__(self, host: Host) -> None:
        super().__init__(icon("chat"), "")
        self._host = host
        self._chat = host.services.chat
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._open_menu)
        # A flood changes the state hundreds of times a second.
        self._timer = QTimer(self, singleShot=True, interval=50)
        self._timer.timeout.connect(self._refresh)
        for signal in (self._chat.changed, host.controller.settings.changed):
            signal.connect(self._refresh_soon)
        self.hide()
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        connection = self._chat.connection
        self.setVisible(self._chat.active or connection.state is not State.OFF)
        set_role(self, "on" if connection.state is State.CONNECTED else "")
        if connection.state.is_trouble:
            set_role(self, "alert")
        self.setText(tr("Chat"))
        describe(self, tr("Chat"), connection.text)

    def _open_menu(self) -> None:
        chat, menu = self._chat, popup_menu(self)
        menu.addAction(plain_caption(chat.connection.text)).setEnabled(False)
        if chat.settings.free_packs:
            is_open = chat.free_games.can_join
            text = tr("Close entries") if is_open else tr("Open entries")
            self._add(menu, text, partial(chat.open_entries, not is_open))
        audience = self._host.controller.settings.get(AudienceSettings)
        hide, block = menu.addMenu(tr("Hide a name")), menu.addMenu(tr("Block a viewer"))
        viewers = chat.viewers_on_stage()
        for name in dict.fromkeys(viewer.name for viewer in viewers):
            if not audience.hides(name):
                self._add(hide, name[:_MAX_NAME], partial(chat.hide_name, name))
        for viewer in viewers:
            if viewer.id and not chat.settings.blocks(viewer):
                self._add(block, viewer.name[:_MAX_NAME], partial(chat.block, viewer))
        for each in filter(QMenu.isEmpty, (hide, block)):
            each.addAction(tr("No names are on stage")).setEnabled(False)
        self._add(menu, tr("Chat settings"), partial(self._host.show_page, "settings", "chat"))
        menu.popup(below(self))

    def _add(self, menu: QMenu, text: str, run: Callable[[], None]) -> None:
        menu.addAction(plain_caption(text)).triggered.connect(self._host.attempt(run))
