"""The console: a top bar, four pages, and a foot for messages and for who is on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QSizePolicy

from turtlebox.common.language import current_language
from turtlebox.common.text import tr
from turtlebox.console.live.page import LivePage
from turtlebox.console.playing.bars import ModeBar, SlimBar
from turtlebox.console.selling.order_actions import OrderActions
from turtlebox.console.setup.banner import Banner
from turtlebox.console.todo.cards import TodoButton
from turtlebox.console.widgets.basic import MARGIN, SPACE, column, pane, row, stack
from turtlebox.console.widgets.choosers import TakesDrops
from turtlebox.console.widgets.controls import Delay, leave_focus_alone
from turtlebox.console.widgets.icons import use_skin
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.page import Page
from turtlebox.console.widgets.style import missing_chinese_font
from turtlebox.console.window.games import Games
from turtlebox.console.window.host import Host, PageName, page_titles
from turtlebox.console.window.keys import PlayKeys
from turtlebox.console.window.layout import WindowLayout
from turtlebox.console.window.menus import ConsoleMenu
from turtlebox.console.window.top_bar import TopBar
from turtlebox.control.stock import StockWatch
from turtlebox.inputs.services import Services
from turtlebox.stage.settings import StageSettings

_FOOT_HEIGHT = 38  # Two lines of a message, so that the pages do not jump.


def _page_class(name: PageName) -> Callable[[Host], Page]:
    """A page is imported when it is first shown, which keeps start-up quick."""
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


class Console(TakesDrops, QMainWindow):
    """Widgets set their texts once, so a change of language builds them all again."""

    closed = Signal()

    def __init__(self, services: Services, *, demo: bool = False) -> None:
        super().__init__()
        self.services = services
        self._demo = demo
        self.page_name: PageName = "live"
        controller = services.controller
        self._skin = controller.settings.get(StageSettings).skin
        use_skin(self._skin)
        self.notice = Notice()
        self.reporting = self.notice.reporting
        self.host = Host(services, self, self.notice, demo=demo)
        self.window_layout = WindowLayout(self.host)
        self.games = Games(self.host)
        self.orders = OrderActions(self.host)
        self._rebuild_timer = Delay(self, 0, self._rebuild)
        self._build()
        self._connect()
        for error in controller.settings.errors:
            self.notice.show_error(error)
        self.setAcceptDrops(True)
        self.window_layout.restyle()  # Last, or Qt restyles a widget for every layout it joins.
        self.window_layout.apply()

    def show_page(self, name: PageName, target: str = "") -> Page:
        if name != "live" and self.window_layout.compact:
            self.window_layout.set_compact(False)
        if name not in self._built:
            self._built[name] = _page_class(name)(self.host)
            self.pages.addWidget(self._built[name])
        self.page_name, page = name, self._built[name]
        self.pages.setCurrentWidget(page)
        self.top_bar.set_page(name)
        self.modes.setVisible(name == "live" and not self.window_layout.compact)
        self.slim_bar.setHidden(name == "live")
        self._focus_home()
        if target:
            page.reveal(target)
        return page

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange and self._language != current_language():
            self._rebuild_timer.start()  # Later, since a widget of the old ones is asking.

    def moveEvent(self, event: QEvent) -> None:
        if event.spontaneous():
            self.window_layout.save_timer.start()

    resizeEvent = moveEvent

    def closeEvent(self, event: QCloseEvent) -> None:
        self.window_layout.save()
        self.games.show_stack(False)  # This saves Stack's game.
        self.closed.emit()

    def take(self, data: QMimeData) -> None:
        self.host.open_import().take(data)

    def _build(self) -> None:
        host, self._language = self.host, current_language()
        demo = tr("Turtlebox console (demo)")
        self.setWindowTitle(demo if self._demo else tr("Turtlebox console"))
        self.live = live = LivePage(host)
        self.buy, self.play, self.ledger = live.buy, live.play, live.ledger
        self._built: dict[PageName, Page] = {"live": live}
        self.pages = stack(live)
        # No page may keep the window from shrinking to the compact console.
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.menu = ConsoleMenu(host, live, self.games, self.window_layout)
        self.todo = TodoButton(host)
        self.todo.first_changed.connect(live.todo.show_question)
        self.top_bar = TopBar(host, self.menu, self.todo)
        self.banner = Banner(host)
        if self._demo:
            self.banner.hide()
        self.modes, self.slim_bar = ModeBar(host, live.play), SlimBar(host, live.play)
        self.keys = PlayKeys(host, live, self.modes)
        live.buy.buyer.lines_pasted.connect(lambda text: host.open_import().load_text(text))

        foot = row(self.modes, self.slim_bar, (self.notice, 1), gap=MARGIN)
        foot.setContentsMargins(SPACE, 0, SPACE, 0)
        body = pane(column(self.top_bar, self.banner, (self.pages, 1), foot, gap=0))
        leave_focus_alone(body)
        self.setCentralWidget(body)
        self.games.move_to(live)
        self._follow_form()
        QTimer.singleShot(1000, self, self._check_font)  # Searching the fonts takes a while.

    def _rebuild(self) -> None:
        name, place = self.page_name, self._built[self.page_name].place()
        typed = self.buy.buyer.line()
        self.keys.close()
        for action in self.actions():
            self.removeAction(action)
        self._build()
        self.buy.buyer.setText(typed)
        self.show_page(name, place)

    def _connect(self) -> None:
        controller, host = self.host.controller, self.host
        keys = {f"Ctrl+{number}": name for number, name in enumerate(page_titles(), 1)}
        keys |= {"Ctrl+5": "todo", "Ctrl+P": "shipping"}
        for key, name in keys.items():
            QShortcut(QKeySequence(key), self).activated.connect(partial(host.show_page, name))
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self._escape)
        host.page_wanted.connect(self.show_page)
        host.focus_released.connect(self._focus_home)
        self.window_layout.form_changed.connect(self._follow_form)
        self.stock_watch = StockWatch(controller, self)
        controller.error_reported.connect(self.notice.show_error)
        controller.settings.error_reported.connect(self.notice.show_error)
        controller.settings.changed.connect(self._follow_skin)
        self.services.stage_window.close_wanted.connect(partial(host.open_stage, False))

    def _follow_form(self) -> None:
        compact = self.window_layout.compact
        self.live.set_compact(compact)
        self.top_bar.set_compact(compact)
        self.notice.setMinimumHeight(22 if compact else _FOOT_HEIGHT)
        self.show_page("live")

    def _check_font(self) -> None:
        if current_language() == "zh" and (advice := missing_chinese_font()):
            self.notice.show_error(advice)

    def _follow_skin(self) -> None:
        if (skin := self.host.settings.get(StageSettings).skin) != self._skin:
            self._skin = skin
            use_skin(skin)

    def _escape(self) -> None:
        if self.host.controller.playback.replaying:
            self.play.press("pause")
        elif self.page_name == "live":
            self.ledger.clear()
            self._focus_home()

    def _focus_home(self) -> None:
        if self.page_name != "live":
            self._built[self.page_name].setFocus()
        else:
            (self.games.panel if self.games.stack_is_on else self.buy).setFocus()
