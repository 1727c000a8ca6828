"""The bar at the top of the console: the pages, and what must always be in sight."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import (
    GAP,
    SPACE,
    below,
    button,
    describe,
    icon_button,
    row,
    set_role,
)
from turtlebox.console.window.actions import Host, PageName
from turtlebox.console.window.chat_button import ChatButton
from turtlebox.console.window.commands import ask_to_end_stream, open_stage
from turtlebox.console.window.pages import page_titles
from turtlebox.console.window.settings import ConsoleSettings
from turtlebox.control.live_query import LiveQuery
from turtlebox.ledger.parcels import parcels_to_ship

_WIDE = 1080


class TopBar(QFrame):
    def __init__(self, host: Host, menu: QMenu) -> None:
        super().__init__()
        self._host = host
        self._compact = False
        self.setObjectName("topBar")
        self.tabs = {
            name: button(title, partial(host.show_page, name, ""), "tab")
            for name, title in page_titles().items()
        }
        for name, tab in self.tabs.items():
            tab.setObjectName(f"{name}Tab")
            tab.setCheckable(True)
        self.expand = button(tr("Full console"), host.attempt(self._expand), "flat", "expand")
        self.chat = ChatButton(host)
        self.stage = button(clicked=host.attempt(self._switch_stage), icon_name="screen")
        self.end_stream = button(tr("End the stream"), partial(ask_to_end_stream, host))
        self.menu = icon_button("menu", lambda: menu.popup(below(self.menu)), tr("Menu"))
        for each in (*self.tabs.values(), self.expand, self.stage, self.end_stream):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._status = row(self.chat, self.stage, self.end_stream, self.menu)
        layout = row(self.expand, *self.tabs.values(), None, self._status, gap=2)
        layout.setContentsMargins(GAP, 1, SPACE, 1)
        self.setLayout(layout)
        host.services.stage_window.open_changed.connect(self._refresh)
        self._parcels = LiveQuery(
            host.controller,
            self,
            self._show_parcels,
            when=lambda change: change.many or change.queue,
        )
        self._parcels.watch(lambda ledger, _: parcels_to_ship(ledger))

    def add(self, widget: QWidget) -> None:
        """Keep a small widget in sight on every page, and in the compact console."""
        self._status.insertWidget(0, widget)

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
        open_stage(self._host, not self._host.services.stage_window.is_open)

    def _expand(self) -> None:
        self._host.controller.settings.update(ConsoleSettings, compact=False)
