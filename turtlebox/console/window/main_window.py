"""The console: the stage's preview, the operator's controls and the ledger, side by side."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSplitter, QWidget

from turtlebox.common.language import current_language
from turtlebox.common.text import tr
from turtlebox.console.ledger.panel import LedgerPanel
from turtlebox.console.playing.panel import PlayPanel
from turtlebox.console.selling.buy_form import BuyForm
from turtlebox.console.selling.order_menu import OrderActions
from turtlebox.console.selling.queue_panel import QueuePanel
from turtlebox.console.services import Services
from turtlebox.console.stage.fonts import missing_chinese_font
from turtlebox.console.widgets.basic import GAP, Card, button, column, row
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.style import apply_style
from turtlebox.console.window.games import Games
from turtlebox.console.window.keys import PlayKeys
from turtlebox.console.window.menus import Menus
from turtlebox.console.window.settings import ConsoleSettings
from turtlebox.stage.view import StageView

_FULL_SIZE = (1280, 680)
_COMPACT_SIZE = (400, 620)
_COLUMNS = (340, 384, 524)


class Console(QMainWindow):
    closed = Signal()
    restore_wanted = Signal(Path)

    def __init__(self, services: Services, *, demo: bool = False) -> None:
        super().__init__()
        self.services = services
        self._demo = demo
        controller = services.controller
        self._settings = controller.settings
        self._layout = self._settings.get(ConsoleSettings)

        self.notice = Notice()
        self.preview = StageView(controller)
        self.buy = BuyForm(controller, self.notice)
        self.play = PlayPanel(controller, self.notice)
        self.queue = QueuePanel(controller, self.notice)
        self.ledger = LedgerPanel(controller)
        self.open_stage = button(clicked=self._open_stage, role="flat", icon_name="screen")
        self._arrange()
        self.keys = PlayKeys(self, self.play, self.buy)
        self.games = Games(services, self.preview, self.play, self._game_slot, self.notice)
        self.orders = OrderActions(controller, self, self.notice, self._show_buyer)
        self.menus = Menus(self)

        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.return_to_keys)
        for source in (self.play, self.queue, self.ledger):
            source.menu_wanted.connect(self._pop_order_menu)
        for listing in (self.queue, self.ledger):
            listing.activated.connect(self.orders.edit)
        self.games.switched.connect(self.keys.follow_focus)
        self.ledger.exported.connect(self.notice.show_message)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        controller.error_reported.connect(self.notice.show_error)
        self._settings.error_reported.connect(self.notice.show_error)
        self._settings.changed.connect(self._follow_layout)
        services.stage_window.close_wanted.connect(self.ask_to_close_stage)
        services.stage_window.open_changed.connect(self._follow_stage_window)
        services.stage_window.key_pressed.connect(self.keys.press)
        for trouble in self._settings.errors:
            self.notice.show_error(trouble)

        self._remember_soon = QTimer(self, singleShot=True, interval=1500)
        self._remember_soon.timeout.connect(self._remember)
        self._columns.splitterMoved.connect(self._moved)
        self.setAcceptDrops(True)
        self._retranslate()
        self._restyle()  # Last, or Qt styles each widget anew for every layout that it joins.
        self._apply_layout()
        QTimer.singleShot(1000, self, self._check_font)  # Searching the fonts takes a while.
        (
            self.play
            if controller.playback.committed_order or controller.playback.next_up
            else self.buy
        ).setFocus()

    def return_to_keys(self) -> None:
        self.games.panel.setFocus()

    def set_compact(self, compact: bool) -> None:
        self._remember()
        self._settings.update(ConsoleSettings, compact=compact)

    def reset_layout(self) -> None:
        self._settings.save(ConsoleSettings(scheme=self._layout.scheme))
        self._apply_layout()

    def ask_to_close_stage(self) -> None:
        ask(
            self,
            tr(
                "Close the stage window? Streaming software that captures it may switch to"
                " another window, such as this one with the ledger."
            ),
            tr("Close the stage window"),
            self._close_stage,
        )

    def event(self, event: QEvent) -> bool:
        match event.type():
            case QEvent.Type.LanguageChange:
                self._retranslate()
                self._check_font()
            case QEvent.Type.Move | QEvent.Type.Resize if event.spontaneous():
                self._moved()
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._remember()
        self.games.put_stack_on(False)  # Which saves it.
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.menus.open.import_orders().load_mime(event.mimeData())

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
        self._whole = whole = column(self._columns, foot, gap=2)
        whole.setStretch(0, 1)
        whole.setContentsMargins(GAP, 2, GAP, 2)
        central = QWidget()
        central.setLayout(whole)
        self.setCentralWidget(central)

    def _retranslate(self) -> None:
        self.setWindowTitle(
            tr("Turtlebox console (demo)") if self._demo else tr("Turtlebox console")
        )
        self.preview.setAccessibleName(tr("Preview of the stage"))
        self.open_stage.setText(tr("Open the stage window"))
        self.menus.build()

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
        # The least size must be worked out anew before the window can shrink.
        self._columns.refresh()
        for each in (self._whole, self.layout()):
            assert each
            each.invalidate()
            each.activate()
        saved = layout.compact_geometry if layout.compact else layout.geometry
        if not self.restoreGeometry(QByteArray.fromBase64(saved.encode())):
            width, height = _COMPACT_SIZE if layout.compact else _FULL_SIZE
            room = self.screen().availableGeometry()
            self.resize(min(width, room.width()), min(height, room.height() - 32))  # Title bar.
        if not layout.compact:
            self._columns.setSizes(list(layout.columns or _COLUMNS))
        self._apply_on_top()

    def _apply_on_top(self) -> None:
        flag, visible = Qt.WindowType.WindowStaysOnTopHint, self.isVisible()
        if bool(self.windowFlags() & flag) != self._layout.on_top:
            self.setWindowFlag(flag, self._layout.on_top)
            self.setVisible(visible)  # A new flag hides the window.

    def _moved(self) -> None:
        self._remember_soon.start()

    def _remember(self) -> None:
        self._remember_soon.stop()
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        with self.notice.reporting():
            if self._layout.compact:
                self._settings.update(ConsoleSettings, compact_geometry=geometry)
            else:
                self._settings.update(
                    ConsoleSettings, geometry=geometry, columns=tuple(self._columns.sizes())
                )

    def _open_stage(self) -> None:
        self.services.stage_window.set_open(True)

    def _follow_stage_window(self) -> None:
        on_air = self.services.stage_window.is_open
        self.open_stage.setVisible(not (on_air or self._layout.compact))
        self.preview.low_frame_rate = on_air

    def _close_stage(self) -> None:
        with self.notice.reporting():
            self.services.stage_window.set_open(False)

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

    def chosen_order(self) -> int | None:
        """The order that the Order menu is about: the selected one, else the one on stage."""
        on_stage = self.services.controller.playback.committed_order
        focus = QApplication.focusWidget() or self.focusWidget()
        for listing in (self.queue, self.ledger):
            if focus and listing.isAncestorOf(focus) and (number := listing.selected_number()):
                return number
        return on_stage.number if on_stage else self.ledger.selected_number()
