"""The bar at the top of the console: the pages, and what must always be in sight."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import GAP, SPACE, row, set_role
from turtlebox.console.widgets.controls import Menu, below, button, describe, icon_button
from turtlebox.console.window.host import Host, PageName, page_titles
from turtlebox.console.window.layout import ConsoleSettings
from turtlebox.control.live_query import LiveQuery
from turtlebox.inputs.services import START_MS
from turtlebox.ledger.parcels import parcels_to_ship

_WIDE = 1080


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
        self.chat: QWidget | None = None
        self.stage = button(clicked=self._switch_stage, icon_name="screen")
        self.end_stream = button(tr("End the stream"), host.end_stream)
        self.menu = icon_button("menu", lambda: menu.popup(below(self.menu)), tr("Menu"))
        self._status = status = row(todo, self.stage, self.end_stream, self.menu)
        self.setLayout(
            row(self.expand, *self.tabs.values(), None, status, gap=2, margins=(GAP, 1, SPACE, 1))
        )
        host.services.stage_window.open_changed.connect(self._refresh)
        self._parcels = LiveQuery(
            host.controller, self, self._show_parcels, when=lambda c: c.many or c.queue
        )
        self._parcels.watch_soon(lambda ledger, _: parcels_to_ship(ledger))
        QTimer.singleShot(START_MS, self, self._add_chat)

    def _add_chat(self) -> None:
        from turtlebox.console.window.chat_button import ChatButton

        self.chat = ChatButton(self._host)
        self._status.insertWidget(1, self.chat)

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
