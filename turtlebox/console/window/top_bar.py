"""The bar at the top of the console: the pages, and what must always be in sight."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from turtlebox.console.widgets.basic import GAP, MARGIN, button, row
from turtlebox.console.window.actions import Host, PageName
from turtlebox.console.window.pages import page_titles


class TopBar(QFrame):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.setObjectName("topBar")
        self.tabs = {
            name: button(title, partial(host.show_page, name, ""), "tab")
            for name, title in page_titles().items()
        }
        for name, tab in self.tabs.items():
            tab.setObjectName(f"{name}Tab")
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs["live"].setChecked(True)
        self._status = row()
        layout = row(*self.tabs.values(), None, self._status, gap=2)
        layout.setContentsMargins(GAP, 0, MARGIN, 0)
        self.setLayout(layout)

    def add(self, widget: QWidget) -> None:
        """Keep a small widget in sight on every page, and in the compact console."""
        self._status.insertWidget(0, widget)

    def set_count(self, name: PageName, count: int) -> None:
        """Show on a page's tab how much waits there."""
        title = page_titles()[name]
        self.tabs[name].setText(f"{title}  {count}" if count else title)
