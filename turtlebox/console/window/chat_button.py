"""The top bar's button for chat: the state of its link, and what to do about a viewer."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import set_role
from turtlebox.console.widgets.controls import Delay, Menu, below, describe
from turtlebox.console.widgets.icons import icon
from turtlebox.console.window.host import Host
from turtlebox.control.scene import AudienceSettings
from turtlebox.inputs.chat.sources import State

_MAX_NAME = 24


class ChatButton(QPushButton):
    """Hidden while chat is off. It turns amber when the connection needs her."""

    def __init__(self, host: Host) -> None:
        super().__init__(icon("chat"), tr("Chat"))
        self._host = host
        self._chat = host.services.chat
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves a half-typed name alone.
        self.clicked.connect(self._open_menu)
        self._delay = Delay(self, 50, self._refresh)  # A flood changes chat's state all the time.
        for signal in (self._chat.changed, host.settings.changed):
            signal.connect(self._delay.start_once)
        self.hide()
        self._delay.start()

    def _refresh(self) -> None:
        connection = self._chat.connection
        self.setVisible(self._chat.active or connection.state is not State.OFF)
        set_role(self, "on" if connection.state is State.CONNECTED else "")
        if connection.state.is_trouble:
            set_role(self, "alert")
        describe(self, tr("Chat"), connection.text)

    def _open_menu(self) -> None:
        chat, menu = self._chat, Menu(self)
        menu.add(chat.connection.text)
        if chat.settings.free_packs:
            is_open = chat.free_games.can_join
            text = tr("Close entries") if is_open else tr("Open entries")
            menu.add(text, partial(chat.open_entries, not is_open))
        audience = self._host.settings.get(AudienceSettings)
        hide, block = menu.submenu(tr("Hide a name")), menu.submenu(tr("Block a viewer"))
        viewers = chat.viewers_on_stage()
        for name in dict.fromkeys(viewer.name for viewer in viewers):
            if not audience.hides(name):
                hide.add(name[:_MAX_NAME], partial(chat.hide_name, name))
        for viewer in viewers:
            if viewer.id and not chat.settings.blocks(viewer):
                block.add(viewer.name[:_MAX_NAME], partial(chat.block, viewer))
        for each in filter(Menu.isEmpty, (hide, block)):
            each.add(tr("No names are on stage"))
        menu.add(tr("Chat settings"), partial(self._host.show_page, "settings", "chat"))
        menu.popup(below(self))
