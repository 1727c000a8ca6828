"""The bar at the top of the console: the pages, and what must always be in sight."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import GAP, SPACE, row, set_role
from turtlebox.console.widgets.controls import Delay, Menu, below, button, describe, icon_button
from turtlebox.console.widgets.icons import icon
from turtlebox.console.window.host import Host, PageName, page_titles
from turtlebox.console.window.layout import ConsoleSettings
from turtlebox.control.live_query import LiveQuery
from turtlebox.control.scene import AudienceSettings
from turtlebox.inputs.chat.sources import State
from turtlebox.ledger.parcels import parcels_to_ship

_MAX_NAME = 24
_WIDE = 1080


class ChatButton(QPushButton):
    """Hidden while chat is off. It turns amber when the connection needs her."""

    def __init__(self, host: Host) -> None:
        super().__init__(icon("chat"), tr("Chat"))
        self._host = host
        self._chat = host.services.chat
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


class TopBar(QFrame):
    def __init__(self, host: Host, menu: Menu, todo: QWidget) -> None:
        super().__init__()
        self._host = host
        self._compact = False
        self.setObjectName("topBar")
        self.tabs = {
            name: button(title, partial(host.show_page, name), "tab", checkable=True)
            for name, title in page_titles().items()
        }
        expand = partial(host.settings.update, ConsoleSettings, compact=False)
        self.expand = button(tr("Full console"), expand, "flat", "expand")
        self.chat = ChatButton(host)
        self.stage = button(clicked=self._switch_stage, icon_name="screen")
        self.end_stream = button(tr("End the stream"), host.end_stream)
        self.menu = icon_button("menu", lambda: menu.popup(below(self.menu)), tr("Menu"))
        status = row(todo, self.chat, self.stage, self.end_stream, self.menu)
        self.setLayout(
            row(self.expand, *self.tabs.values(), None, status, gap=2, margins=(GAP, 1, SPACE, 1))
        )
        host.services.stage_window.open_changed.connect(self._refresh)
        self._parcels = LiveQuery(
            host.controller, self, self._show_parcels, when=lambda c: c.many or c.queue
        )
        self._parcels.watch(lambda ledger, _: parcels_to_ship(ledger))

    def set_page(self, current: PageName) -> None:
        for name, tab in self.tabs.items():
            tab.setChecked(name == current)

    def set_compact(self, compact: bool) -> None:
        self._compact = compact
        self.expand.setVisible(compact)
        for each in (*self.tabs.values(), self.end_stream):
            each.setHidden(compact)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        is_open = self._host.services.stage_window.is_open
        text = tr("Stage window is open") if is_open else tr("Open the stage window")
        self.stage.setText(text if self.width() >= _WIDE else "")
        describe(self.stage, text, tr("The window that your streaming software captures (Ctrl+T)"))
        set_role(self.stage, "on" if is_open else "flat" if self._compact else "")

    def _show_parcels(self, count: int) -> None:
        title = page_titles()["shipping"]
        self.tabs["shipping"].setText(f"{title}  {count}" if count else title)

    def _switch_stage(self) -> None:
        self._host.open_stage(not self._host.services.stage_window.is_open)
