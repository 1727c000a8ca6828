"""The stage's own window, which OBS, 直播伴侣 or 直播姬 captures."""

import logging

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer, Signal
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
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.stage.settings import Orientation, StageSettings
from turtlebox.stage.view import StageView
from turtlebox.stage.window_geometry import (
    Monitor,
    Pixels,
    WindowSettings,
    geometry_for,
    monitor_for,
    monitors,
    oriented,
    size_for,
)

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
_EXPOSURE_DEBOUNCE_MS = 500
_MONITORS_SETTLE_MS = 200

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
        self._wanted = controller.settings.get(WindowSettings)
        self._stage = controller.settings.get(StageSettings)
        self._controller = controller
        self._last_geometry = QRect()
        self._drag_offset: QPoint | None = None
        self._geometry_timer = QTimer(self, singleShot=True, interval=_GEOMETRY_DEBOUNCE_MS)
        self._geometry_timer.timeout.connect(self._remember_geometry)
        self._off_air = False
        self._exposure_timer = QTimer(self, singleShot=True, interval=_EXPOSURE_DEBOUNCE_MS)
        self._exposure_timer.timeout.connect(self._check_on_air)

        self.view = StageView(controller, on_air=True)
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
        return self._wanted.open

    @property
    def frameless(self) -> bool:
        return self._wanted.frameless or self._stage.turned

    def sizes(self) -> tuple[Pixels, list[Pixels]]:
        """Its size in physical pixels, and the usual sizes that fit its monitor."""
        wanted, orientation, screens = self._constraints()
        monitor = monitor_for(wanted, screens)
        return size_for(wanted, orientation, monitor), monitor.presets(orientation, self.frameless)

    def set_open(self, open: bool) -> None:
        """Open or close it, and remember that."""
        self._remember_geometry()
        self._apply(replace(self._wanted, open=open))
        self._save()

    def restore(self) -> None:
        """Open or close it, and place it, as the settings say."""
        wanted = self._wanted
        if not wanted.open:
            self.close()
            return
        flags = _FRAMELESS if self.frameless else _FRAMED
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
        self.windowHandle().installEventFilter(self)
        if self._stage.turned and not screen:
            self.lower()  # It can fill the monitor, and must not hide the console.

    def _constraints(self) -> tuple[WindowSettings, Orientation, list[Monitor]]:
        wanted = replace(self._wanted, frameless=self.frameless)
        return wanted, self._stage.window_orientation, monitors(over_task_bar=self._stage.turned)

    def _place(self, full_screen: QScreen | None) -> None:
        self.setWindowState(Qt.WindowState.WindowNoState)
        if full_screen:
            self.setScreen(full_screen)
            self.setGeometry(full_screen.geometry())
            self.setWindowState(Qt.WindowState.WindowFullScreen)
        else:
            self._last_geometry = geometry_for(*self._constraints())
            self.setGeometry(self._last_geometry)

    def _apply(self, wanted: WindowSettings) -> None:
        was_open, self._wanted = self.is_open, wanted
        self.restore()
        if wanted.open != was_open:
            self.open_changed.emit(wanted.open)

    def _save(self) -> None:
        try:
            self._settings.save(self._wanted)
        except StorageError as error:
            _log.warning("The stage window's place is not saved: %s", error)

    def _remember_geometry(self) -> None:
        """Only what the operator did: a place that a missing monitor forced is not kept."""
        now, was = self.geometry(), self._last_geometry
        if not self.isVisible() or self.windowState() or now == was:
            return
        self._last_geometry = now
        self._wanted = replace(self._wanted, corner=(now.x(), now.y()))
        if now.size() != was.size():
            size = now.size() * self.devicePixelRatioF()
            self._wanted = replace(self._wanted, size=(size.width(), size.height()))
        self._save()

    def _settings_changed(self, section: Section) -> None:
        if isinstance(section, WindowSettings) and section != self._wanted:
            self._apply(section)
        elif isinstance(section, StageSettings):
            before, self._stage, size = self._stage, section, self._wanted.size
            if section.turned != before.turned:
                size = None  # The largest that fits, which is the point of turning it.
            elif section.layout == before.layout:
                return
            self._apply(
                replace(self._wanted, size=size and oriented(size, section.window_orientation))
            )
            self._save()

    def _check_on_air(self) -> None:
        """Qt paints no window that is minimised, on another desktop or, on macOS, covered."""
        hidden = self.isVisible() and (self.isMinimized() or not self.windowHandle().isExposed())
        was_off_air, self._off_air = self._off_air, hidden
        if hidden and not was_off_air:
            self._controller.auto.pause()
            self._controller.error_reported.emit(
                tr(
                    "The stage window is minimised or hidden, so viewers see no game. "
                    "Auto is paused. Bring the window back before you go on."
                )
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Expose, QEvent.Type.WindowStateChange):
            self._exposure_timer.start()
        return False

    def _monitors_changed(self) -> None:
        if self.isVisible():
            self._geometry_timer.stop()
            QTimer.singleShot(_MONITORS_SETTLE_MS, self, self.restore)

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
            self._apply(replace(self._wanted, full_screen=None))
            self._save()
        else:
            self.key_pressed.emit(event)

    # The view keeps the presses that a game wants, and passes the others on to here.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.frameless and not self.isFullScreen():
            if QGuiApplication.platformName().startswith("wayland"):  # No window may move itself.
                self.windowHandle().startSystemMove()
            else:
                self._drag_offset = event.globalPosition().toPoint() - self.geometry().topLeft()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_offset is not None:
            # Not `move`, which can still allow for a frame that has been taken off.
            corner = event.globalPosition().toPoint() - self._drag_offset
            self.setGeometry(QRect(corner, self.size()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag_offset = None
