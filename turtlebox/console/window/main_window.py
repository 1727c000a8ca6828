"""The console: the stage's preview, the operator's controls and the ledger, side by side."""

from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSplitter, QWidget

from turtlebox.common.errors import NotNowError
from turtlebox.common.language import current_language
from turtlebox.common.text import tr
from turtlebox.console.importing import actions as importing
from turtlebox.console.ledger import actions as ledger
from turtlebox.console.ledger.panel import LedgerPanel
from turtlebox.console.packing import actions as packing
from turtlebox.console.playing import actions as playing
from turtlebox.console.playing.panel import PlayPanel
from turtlebox.console.remote import actions as remote
from turtlebox.console.rules import actions as rules
from turtlebox.console.selling.buy_form import BuyForm
from turtlebox.console.selling.order_menu import OrderActions
from turtlebox.console.selling.queue_panel import QueuePanel
from turtlebox.console.services import Services
from turtlebox.console.stage import actions as stage
from turtlebox.console.stage.fonts import missing_chinese_font
from turtlebox.console.widgets.basic import GAP, Card, button, column, row
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.style import apply_style
from turtlebox.console.window import general_actions
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup, setting_switch, switch
from turtlebox.console.window.games import Games
from turtlebox.console.window.keys import PlayKeys
from turtlebox.console.window.menus import MenuBar
from turtlebox.console.window.settings import ConsoleSettings
from turtlebox.stage.view import StageView

FEATURES = (importing, playing, packing, ledger, stage, remote, rules)

_FULL_SIZE = (1280, 680)
_COMPACT_SIZE = (400, 620)
_COLUMNS = (340, 384, 524)


class Console(QMainWindow):
    closed = Signal()

    def __init__(self, services: Services, *, demo: bool = False) -> None:
        super().__init__()
        self.services = services
        self._demo = demo
        controller = services.controller
        self._settings = controller.settings
        self._layout = self._settings.get(ConsoleSettings)

        self.notice = Notice()
        self.host = Host(services, self, self.notice)
        self.preview = StageView(controller)
        self.buy = BuyForm(controller, self.notice)
        self.play = PlayPanel(controller, self.notice)
        self.queue = QueuePanel(controller, self.notice)
        self.ledger = LedgerPanel(controller)
        self.open_stage = button(
            clicked=lambda: services.stage_window.set_open(True), role="flat", icon_name="screen"
        )
        self._arrange()
        self.keys = PlayKeys(self, self.play, self.buy)
        self.games = Games(self.host, self.preview, self.play, self._game_slot)
        self.orders = OrderActions(self.host, self._show_buyer)
        self._menu_bar = MenuBar(self.notice)
        self.setMenuBar(self._menu_bar)

        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.return_to_keys)
        for source in (self.play, self.queue, self.ledger):
            source.menu_wanted.connect(self._pop_order_menu)
        for listing in (self.queue, self.ledger):
            listing.activated.connect(self.orders.edit)
        self._menu_bar.order_menu_opening.connect(self._fill_order_menu)
        self.host.refund_wanted.connect(self.orders.refund)
        self.games.switched.connect(self.keys.follow_focus)
        self.ledger.exported.connect(self.notice.show_message)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        controller.error_reported.connect(self.notice.show_error)
        self._settings.error_reported.connect(self.notice.show_error)
        self._settings.changed.connect(self._follow_layout)
        services.stage_window.close_wanted.connect(partial(stage.ask_to_close_stage, self.host))
        services.stage_window.open_changed.connect(self._follow_stage_window)
        services.stage_window.key_pressed.connect(self.keys.press)
        for error in self._settings.errors:
            self.notice.show_error(error)

        self._save_timer = QTimer(self, singleShot=True, interval=1500)
        self._save_timer.timeout.connect(self._save_geometry)
        self._columns.splitterMoved.connect(self._moved)
        self.setAcceptDrops(True)
        self._retranslate()
        self._restyle()  # Last, or Qt styles each widget anew for every layout that it joins.
        self._apply_layout()
        QTimer.singleShot(1000, self, self._check_font)  # Searching the fonts takes a while.
        has_orders = controller.playback.committed_order or controller.playback.next_up
        (self.play if has_orders else self.buy).setFocus()

    def return_to_keys(self) -> None:
        self.games.panel.setFocus()

    def set_compact(self, compact: bool) -> None:
        self._save_geometry()
        self._settings.update(ConsoleSettings, compact=compact)

    def reset_layout(self) -> None:
        self._settings.save(ConsoleSettings(scheme=self._layout.scheme))
        self._apply_layout()

    def event(self, event: QEvent) -> bool:
        match event.type():
            case QEvent.Type.LanguageChange:
                self._retranslate()
                self._check_font()
            case QEvent.Type.Move | QEvent.Type.Resize if event.spontaneous():
                self._moved()
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._save_geometry()
        self.games.show_stack(False)  # This saves Stack's game.
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        importing.open_import(self.host).load_mime(event.mimeData())

    def _arrange(self) -> None:
        self._game_slot = column(self.play)
        controls = QWidget()
        stacked = column(self.buy, self._game_slot, self.queue)
        stacked.setStretch(2, 1)
        controls.setLayout(stacked)
        controls.setMinimumWidth(_COLUMNS[1])
        self._ledger_card = Card()
        self._ledger_card.fill(self.ledger)
        self.preview.setMinimumWidth(160)
        self._columns = QSplitter()
        self._columns.setHandleWidth(GAP)
        self._columns.setChildrenCollapsible(False)
        for index, (part, stretch) in enumerate(
            ((self.preview, 1), (controls, 0), (self._ledger_card, 1))
        ):
            self._columns.addWidget(part)
            self._columns.setStretchFactor(index, stretch)
        self.open_stage.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        foot = row(self.open_stage, self.notice)
        foot.setStretch(1, 1)
        self._root = root = column(self._columns, foot, gap=2)
        root.setStretch(0, 1)
        root.setContentsMargins(GAP, 2, GAP, 2)
        central = QWidget()
        central.setLayout(root)
        self.setCentralWidget(central)

    def _retranslate(self) -> None:
        self.setWindowTitle(
            tr("Turtlebox console (demo)") if self._demo else tr("Turtlebox console")
        )
        self.preview.setAccessibleName(tr("Preview of the stage"))
        self.open_stage.setText(tr("Open the stage window"))
        groups = [group for feature in FEATURES for group in feature.menu_groups(self.host)]
        self._menu_bar.build(groups + self._menu_groups() + general_actions.menu_groups(self.host))

    def _menu_groups(self) -> list[MenuGroup]:
        export = Action(tr("Export the listed orders") + "…", self.ledger.export)
        edit = Action(tr("Edit the order on stage") + "…", self._edit_order_on_stage, "Ctrl+E")
        layout = [
            switch(tr("Compact console"), lambda: self._layout.compact, self.set_compact, "Ctrl+K"),
            setting_switch(
                tr("Keep the console on top"), self._settings, ConsoleSettings, "on_top"
            ),
            Action(tr("Reset the layout"), self.reset_layout),
        ]
        return [
            MenuGroup(Menu.FILE, [export]),
            MenuGroup(Menu.PLAY, [self.games.menu_action()]),
            MenuGroup(Menu.ORDER, [edit]),
            MenuGroup(Menu.VIEW, layout),
        ]

    def _check_font(self) -> None:
        if current_language() == "zh" and (advice := missing_chinese_font()):
            self.notice.show_error(advice)

    def _follow_layout(self) -> None:
        was, self._layout = self._layout, self._settings.get(ConsoleSettings)
        if was.scheme != self._layout.scheme:
            self._restyle()
        if was.compact != self._layout.compact:
            self._apply_layout()
        elif was.on_top != self._layout.on_top:
            self._apply_on_top()

    def _restyle(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        apply_style(app, self._layout.scheme)

    def _apply_layout(self) -> None:
        layout = self._layout
        self.setWindowState(Qt.WindowState.WindowNoState)
        for part in (self.preview, self._ledger_card):
            part.setVisible(not layout.compact)
        self._follow_stage_window()
        # Qt must recompute the minimum size before the window can shrink.
        self._columns.refresh()
        for each in (self._root, self.layout()):
            assert each
            each.invalidate()
            each.activate()
        saved = layout.compact_geometry if layout.compact else layout.geometry
        if not self.restoreGeometry(QByteArray.fromBase64(saved.encode())):
            width, height = _COMPACT_SIZE if layout.compact else _FULL_SIZE
            available = self.screen().availableGeometry()
            self.resize(
                min(width, available.width()), min(height, available.height() - 32)
            )  # Title bar.
        if not layout.compact:
            self._columns.setSizes(list(layout.columns or _COLUMNS))
        self._apply_on_top()

    def _apply_on_top(self) -> None:
        flag, visible = Qt.WindowType.WindowStaysOnTopHint, self.isVisible()
        if bool(self.windowFlags() & flag) != self._layout.on_top:
            self.setWindowFlag(flag, self._layout.on_top)
            self.setVisible(visible)  # A new flag hides the window.

    def _moved(self) -> None:
        self._save_timer.start()

    def _save_geometry(self) -> None:
        self._save_timer.stop()
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        with self.notice.reporting():
            if self._layout.compact:
                self._settings.update(ConsoleSettings, compact_geometry=geometry)
            else:
                self._settings.update(
                    ConsoleSettings, geometry=geometry, columns=tuple(self._columns.sizes())
                )

    def _follow_stage_window(self) -> None:
        on_air = self.services.stage_window.is_open
        self.open_stage.setVisible(not (on_air or self._layout.compact))
        self.preview.low_frame_rate = on_air

    def _show_buyer(self, buyer: str) -> None:
        if self._layout.compact:
            self.set_compact(False)
        self.ledger.show_buyer(buyer)

    def _pop_order_menu(self, number: int, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        with self.notice.reporting():
            self.orders.fill(menu, number)
            menu.popup(point)

    def _edit_order_on_stage(self) -> None:
        order = self.services.controller.playback.committed_order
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
        on_stage = self.services.controller.playback.committed_order
        focus = QApplication.focusWidget() or self.focusWidget()
        for listing in (self.queue, self.ledger):
            if focus and listing.isAncestorOf(focus) and (number := listing.selected_number()):
                return number
        return on_stage.number if on_stage else self.ledger.selected_number()
