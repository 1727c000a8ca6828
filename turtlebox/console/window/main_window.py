"""The console: the stage's preview, the operator's controls and the ledger, side by side."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QWidget

from turtlebox.common.errors import NotNowError
from turtlebox.common.language import current_language
from turtlebox.common.text import tr
from turtlebox.console.chat import actions as chat
from turtlebox.console.chat.strip import ChatStrip
from turtlebox.console.importing import actions as importing
from turtlebox.console.ledger import actions as ledger
from turtlebox.console.ledger.panel import LedgerPanel
from turtlebox.console.playing import actions as playing
from turtlebox.console.playing.panel import COLOUR_DIGITS, PlayPanel
from turtlebox.console.playing.prompt import LUCKY_NUMBER_KEY
from turtlebox.console.remote import actions as remote
from turtlebox.console.rules import actions as rules
from turtlebox.console.search.panel import SearchPanel
from turtlebox.console.selling.buy_form import BuyForm
from turtlebox.console.selling.order_menu import OrderActions
from turtlebox.console.selling.queue_panel import QueuePanel
from turtlebox.console.services import Services
from turtlebox.console.setup import actions as setup
from turtlebox.console.setup.banner import Banner
from turtlebox.console.stage import actions as stage
from turtlebox.console.stage.fonts import missing_chinese_font
from turtlebox.console.stock import actions as stock
from turtlebox.console.widgets.basic import GAP, Card, button, column, has_focus, row
from turtlebox.console.widgets.icons import use_skin
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.page import Page
from turtlebox.console.window import general_actions
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup, PageName
from turtlebox.console.window.games import Games
from turtlebox.console.window.keys import PlayKeys
from turtlebox.console.window.layout import COLUMN_WIDTHS, WindowLayout
from turtlebox.console.window.menus import MenuBar
from turtlebox.console.window.pages import Pages
from turtlebox.console.window.top_bar import TopBar
from turtlebox.control.stock import StockWatch
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.view import StageView

FEATURES = (importing, playing, stock, ledger, stage, remote, chat, rules, setup)

# Below these window heights a panel takes its short form, so that the queue keeps eight rows.
_SHORT_PLAY_PANEL = 660
_SHORT_BUY_FORM = 600


class Console(QMainWindow):
    closed = Signal()

    def __init__(self, services: Services, *, demo: bool = False, rehearsal: bool = False) -> None:
        super().__init__()
        self.services = services
        self._demo = demo
        self._controller = controller = services.controller
        self._skin = controller.settings.get(StageSettings).skin
        use_skin(self._skin)

        self.notice = Notice()
        self.host = host = Host(services, self, self.notice, rehearsing=rehearsal)
        self.banner = Banner(host)
        if demo:
            self.banner.hide()
        self.preview = StageView(controller)
        self.buy = BuyForm(host)
        self.play = PlayPanel(host)
        self.chat = ChatStrip(host)
        self.ledger = LedgerPanel(controller)
        self.search = SearchPanel(host, self.ledger.filters.search)
        self.queue = QueuePanel(host, self.search)
        self.keys = PlayKeys(host, self.play, self.buy.buyer)
        self.open_stage = button(
            clicked=lambda: services.stage_window.set_open(True), role="flat", icon_name="screen"
        )
        self._columns, self._game_slot = QSplitter(), column(self.play)
        self.window_layout = WindowLayout(host, self._columns, self._fit_height)
        self.games = Games(host, self.preview, self.play, self._game_slot)
        self.orders = OrderActions(host, self._show_buyer)
        self._menu_bar = MenuBar(self.notice)
        self.top_bar = TopBar(host)
        self._arrange()
        self._connect()

        for error in controller.settings.errors:
            self.notice.show_error(error)
        self.setAcceptDrops(True)
        self._retranslate()
        self.window_layout.restyle()  # Last, or Qt restyles a widget for every layout it joins.
        self.window_layout.apply()
        QTimer.singleShot(1000, self, self._check_font)  # Searching the fonts takes a while.
        has_orders = controller.playback.committed_order or controller.playback.next_up
        (self.play if has_orders and self.keys.letters_on else self.buy).setFocus()

    def show_page(self, name: PageName, target: str = "") -> Page:
        page = self.pages.turn_to(name)
        self.top_bar.tabs[name].setChecked(True)
        if target:
            page.reveal(target)
        return page

    def event(self, event: QEvent) -> bool:
        match event.type():
            case QEvent.Type.LanguageChange:
                self._retranslate()
                self._check_font()
            case QEvent.Type.Move | QEvent.Type.Resize:
                self._fit_height(self.height())
                if event.spontaneous():
                    self.window_layout.save_soon()
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.window_layout.save()
        self.games.show_stack(False)  # This saves Stack's game.
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        importing.open_import(self.host).load_mime(event.mimeData())

    def _arrange(self) -> None:
        controls = QWidget()
        stacked = column(self.buy, self._game_slot, self.chat, self.queue, gap=4)
        stacked.setStretchFactor(self.queue, 1)
        controls.setLayout(stacked)
        controls.setMinimumWidth(COLUMN_WIDTHS[1])
        ledger_card = Card()
        ledger_card.fill(self.ledger)
        self.preview.setMinimumWidth(120)
        self._columns.setHandleWidth(GAP)
        self._columns.setChildrenCollapsible(False)
        for index, part in enumerate((self.preview, controls, ledger_card)):
            self._columns.addWidget(part)
            self._columns.setStretchFactor(index, part is not controls)
        self.open_stage.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        foot = row(self.open_stage, self.notice, self.keys.state)
        foot.setStretch(1, 1)
        live = Page()
        live.setLayout(column(self._columns))
        self.pages = Pages(self.host, live)
        root = column(self.top_bar, self.banner, self.pages, foot, gap=2)
        root.setStretchFactor(self.pages, 1)
        central = QWidget()
        central.setLayout(root)
        self.setCentralWidget(central)
        self.setMenuBar(self._menu_bar)

    def _connect(self) -> None:
        controller, stage_window = self._controller, self.services.stage_window
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self._escape)
        self.search.chosen.connect(self.ledger.select)
        for source in (self.play, self.queue, self.search, self.ledger):
            source.menu_wanted.connect(self._pop_order_menu)
        for listing in (self.queue, self.ledger):
            listing.activated.connect(self.orders.edit)
        self.play.correction_wanted.connect(self.orders.correct)
        self.host.page_wanted.connect(self.show_page)
        self.host.order_menu_wanted.connect(self._pop_order_menu)
        self.host.refund_wanted.connect(self.orders.refund)
        self.host.focus_released.connect(self._focus_home)
        self._menu_bar.order_menu_opening.connect(self._fill_order_menu)
        self.buy.buyer.lines_pasted.connect(self._import_lines)
        self.buy.bags_typed.connect(self._count_bags)
        self.games.switched.connect(self.keys.follow_focus)
        self.ledger.exported.connect(self.notice.show_message)
        self.window_layout.applied.connect(self._follow_stage_window)
        StockWatch(controller, self).warned.connect(self.notice.show_error)
        controller.error_reported.connect(self.notice.show_error)
        controller.settings.error_reported.connect(self.notice.show_error)
        controller.settings.changed.connect(self._follow_skin)
        stage_window.close_wanted.connect(partial(stage.ask_to_close_stage, self.host))
        stage_window.open_changed.connect(self._follow_stage_window)

    def _retranslate(self) -> None:
        self.setWindowTitle(
            tr("Turtlebox console (demo)") if self._demo else tr("Turtlebox console")
        )
        self.preview.setAccessibleName(tr("Preview of the stage"))
        self.open_stage.setText(tr("Open the stage window"))
        self.keys.follow_focus()
        groups = [group for feature in FEATURES for group in feature.menu_groups(self.host)]
        self._menu_bar.build(groups + self._menu_groups() + general_actions.menu_groups(self.host))

    def _menu_groups(self) -> list[MenuGroup]:
        export = Action(tr("Export the listed orders") + "…", self.ledger.export)
        orders = [
            Action(tr("Find a buyer"), self._start_search, "Ctrl+F"),
            Action(tr("Enter the lucky number"), self._start_lucky_number, LUCKY_NUMBER_KEY),
            Action(tr("Edit the order on stage") + "…", self._edit_order_on_stage, "Ctrl+E"),
        ]
        return [
            MenuGroup(Menu.FILE, [export]),
            MenuGroup(Menu.PLAY, self.play.menu_actions(), tr("Play commands")),
            MenuGroup(Menu.PLAY, [self.games.menu_action()]),
            MenuGroup(Menu.ORDER, orders),
            self.window_layout.menu_group(),
        ]

    def _check_font(self) -> None:
        if current_language() == "zh" and (advice := missing_chinese_font()):
            self.notice.show_error(advice)

    def _fit_height(self, height: int) -> None:
        self.play.set_short(height < _SHORT_PLAY_PANEL)
        self.buy.set_short(height < _SHORT_BUY_FORM)

    def _follow_skin(self) -> None:
        if (skin := self._controller.settings.get(StageSettings).skin) != self._skin:
            self._skin = skin
            use_skin(skin)

    def _follow_stage_window(self) -> None:
        on_air = self.services.stage_window.is_open
        self.open_stage.setVisible(not (on_air or self.window_layout.compact))
        self.preview.low_frame_rate = on_air

    def _escape(self) -> None:
        self.search.box.clear()
        self._focus_home()

    def _focus_home(self) -> None:
        uses_panel = self.games.stack_is_on or self.keys.letters_on
        (self.games.panel if uses_panel else self.buy).setFocus()

    def _start_search(self) -> None:
        self.search.box.setFocus()
        self.search.box.selectAll()

    def _start_lucky_number(self) -> None:
        field = self.play.prompt.lucky_number
        if not field.isVisible():
            raise NotNowError(
                tr("A lucky number is for a simulated order on stage, before its first pack.")
            )
        field.setFocus()
        field.selectAll()

    def _import_lines(self, text: str) -> None:
        importing.open_import(self.host).load_text(text)

    def _count_bags(self, digits: str) -> None:
        self.play.press_colours([COLOUR_DIGITS.index(digit) for digit in digits])

    def _show_buyer(self, buyer: str, buyer_id: int | None) -> None:
        if self.window_layout.compact:
            self.search.box.setText(buyer)
        else:
            self.ledger.show_buyer(buyer, buyer_id)

    def _pop_order_menu(self, number: int, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        with self.notice.reporting():
            self.orders.fill(menu, number)
            menu.popup(point)

    def _edit_order_on_stage(self) -> None:
        order = self._controller.playback.committed_order
        if order is None:
            raise NotNowError(tr("Nobody is on stage."))
        self.orders.edit(order.number)

    def _fill_order_menu(self, menu: QMenu) -> None:
        if number := self._chosen_order():
            with self.notice.reporting():
                self.orders.fill(menu, number)
        else:
            menu.addAction(tr("Select an order for more")).setEnabled(False)

    def _chosen_order(self) -> int | None:
        """The order that the Order menu is about: the selected one, else the one on stage."""
        on_stage = self._controller.playback.committed_order
        in_ledger = self.ledger.selected_number()
        if in_ledger and has_focus(self.ledger):
            return in_ledger
        listing = self.search if self.search.isVisible() else self.queue
        return listing.selected_number() or (on_stage.number if on_stage else in_ledger)
