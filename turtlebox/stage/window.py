"""The stage's own window, which OBS, 直播伴侣 or 直播姬 captures."""

import logging

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QMoveEvent,
    QResizeEvent,
    QScreen,
)
from PySide6.QtWidgets import QVBoxLayout, QWidget

from turtlebox.common.errors import StorageError
from turtlebox.common.settings import Section
from turtlebox.control.controller import Controller
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.view import StageView
from turtlebox.stage.window_geometry import WindowSettings, geometry_for, monitors, oriented

# Never translated: capture software finds the window by it.
TITLE = "Turtlebox Stage"

# There is no minimise button, since a minimised window is not captured.
_FRAMED = (
    Qt.WindowType.Window
    | Qt.WindowType.CustomizeWindowHint
    | Qt.WindowType.WindowTitleHint
    | Qt.WindowType.WindowSystemMenuHint
    | Qt.WindowType.WindowCloseButtonHint
)
_FRAMELESS = Qt.WindowType.Window | Qt.WindowType.FramelessWindowHint
_GEOMETRY_DEBOUNCE_MS = 400

_log = logging.getLogger(__name__)


class StageWindow(QWidget):
    """Follows its `WindowSettings`. Call `restore` to open it as it was left.

    Closing it by hand only emits `close_wanted`. Closing it from code, as quitting does, works
    and leaves it remembered as open.
    """

    close_wanted = Signal()
    open_changed = Signal(bool)
    key_pressed = Signal(QKeyEvent)  # The event is valid only during the call.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._settings = controller.settings
        # Kept here too, so that the window obeys even when settings cannot be saved.
        self._window_settings = controller.settings.get(WindowSettings)
        self._orientation = controller.settings.get(StageSettings).layout
        self._last_geometry = QRect()
        self._drag_offset: QPoint | None = None
        self._geometry_timer = QTimer(self, singleShot=True, interval=_GEOMETRY_DEBOUNCE_MS)
        self._geometry_timer.timeout.connect(self._remember_geometry)

        self.view = StageView(controller)
        self.view.setObjectName("broadcastStage")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view)
        self.setObjectName("stageWindow")
        self.setWindowTitle(TITLE)
        self.setMinimumSize(96, 96)  # Even at each usual scale: X11 may size in twos from it.
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)

        controller.settings.changed.connect(self._settings_changed)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenAdded.connect(self._monitors_changed)
        app.screenRemoved.connect(self._monitors_changed)

    @property
    def is_open(self) -> bool:
        return self._window_settings.open

    def set_open(self, open: bool) -> None:
        """Open or close it, and remember that."""
        self._remember_geometry()
        self._apply(replace(self._window_settings, open=open))
        self._save()

    def restore(self) -> None:
        """Open or close it, and place it, as the settings say."""
        wanted = self._window_settings
        if not wanted.open:
            self.close()
            return
        flags = _FRAMELESS if wanted.frameless else _FRAMED
        screens = QGuiApplication.screens()
        screen = next((each for each in screens if each.name() == wanted.full_screen), None)
        if screen and self.isVisible() and self.isFullScreen() and self.screen() is screen:
            return
        if self.isFullScreen():
            self.close()  # Window managers ignore a move made while it leaves full screen.
        if self.windowFlags() != flags:
            self.setWindowFlags(flags)
        self._place(screen)
        self.show()

    def _place(self, full_screen: QScreen | None) -> None:
        self.setWindowState(Qt.WindowState.WindowNoState)
        if full_screen:
            self.setScreen(full_screen)
            self.setGeometry(full_screen.geometry())
            self.setWindowState(Qt.WindowState.WindowFullScreen)
        else:
            self._last_geometry = geometry_for(self._window_settings, self._orientation, monitors())
            self.setGeometry(self._last_geometry)

    def _apply(self, wanted: WindowSettings) -> None:
        was_open, self._window_settings = self.is_open, wanted
        self.restore()
        if wanted.open != was_open:
            self.open_changed.emit(wanted.open)

    def _save(self) -> None:
        try:
            self._settings.save(self._window_settings)
        except StorageError as error:
            _log.warning("The stage window's place is not saved: %s", error)

    def _remember_geometry(self) -> None:
        """Only what the operator did: a place that a missing monitor forced is not kept."""
        now, was = self.geometry(), self._last_geometry
        if not self.isVisible() or self.windowState() or now == was:
            return
        self._last_geometry = now
        self._window_settings = replace(self._window_settings, corner=(now.x(), now.y()))
        if now.size() != was.size():
            size = now.size() * self.devicePixelRatioF()
            self._window_settings = replace(
                self._window_settings, size=(size.width(), size.height())
            )
        self._save()

    def _settings_changed(self, section: Section) -> None:
        if isinstance(section, WindowSettings) and section != self._window_settings:
            self._apply(section)
        elif isinstance(section, StageSettings) and section.layout != self._orientation:
            self._orientation, size = section.layout, self._window_settings.size
            self._apply(
                replace(self._window_settings, size=size and oriented(size, section.layout))
            )
            self._save()

    def _monitors_changed(self) -> None:
        if self.isVisible():
            self._geometry_timer.stop()
            QTimer.singleShot(
                _GEOMETRY_DEBOUNCE_MS // 2, self, self.restore
            )  # Once the system has settled.

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            event.ignore()
            self.close_wanted.emit()
        elif self._geometry_timer.isActive() and self.is_open:
            self._remember_geometry()

    def moveEvent(self, event: QMoveEvent) -> None:
        self._geometry_timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._geometry_timer.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # On a single monitor, a full screen hides the console that could end it.
        if event.key() == Qt.Key.Key_Escape and self.isFullScreen():
            self._apply(replace(self._window_settings, full_screen=None))
            self._save()
        else:
            self.key_pressed.emit(event)

    # The view keeps the presses that a game wants, and passes the others on to here.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._window_settings.frameless and not self.isFullScreen():
            if QGuiApplication.platformName().startswith("wayland"):  # No window may move itself.
                self.windowHandle().startSystemMove()
            else:
                self._drag_offset = event.globalPosition().toPoint() - self.geometry().topLeft()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_offset is not None:
            # Not `move`, which can still allow for a frame that has been taken off.
            self.setGeometry(
                QRect(event.globalPosition().toPoint() - self._drag_offset, self.size())
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag_offset = None
