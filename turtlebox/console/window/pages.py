"""The console's pages. Each is imported and built when it is first shown."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from turtlebox.console.widgets.page import Page
from turtlebox.console.window.host import Host, PageName


def _page_class(name: PageName) -> Callable[[Host], Page]:
    match name:
        case "shipping":
            from turtlebox.console.shipping.page import ShippingPage

            return ShippingPage
        case "accounts":
            from turtlebox.console.accounts.page import AccountsPage

            return AccountsPage
        case "todo":
            from turtlebox.console.todo.page import TodoPage

            return TodoPage
    from turtlebox.console.settings.page import SettingsPage

    return SettingsPage


class Pages(QStackedWidget):
    def __init__(self, host: Host, live: Page) -> None:
        super().__init__()
        self.current: PageName = "live"
        self._host = host
        self._built: dict[PageName, Page] = {self.current: live}
        self.addWidget(live)
        # No page may keep the window from shrinking to the compact console.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def turn_to(self, name: PageName) -> Page:
        if name not in self._built:
            self._built[name] = _page_class(name)(self._host)
            self.addWidget(self._built[name])
        self.current = name
        self.setCurrentWidget(self._built[name])
        return self._built[name]
