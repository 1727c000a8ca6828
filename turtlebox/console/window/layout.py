"""The console's saved size, its compact form and its colour scheme."""

from typing import ClassVar

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QApplication

from turtlebox.common.settings import Section
from turtlebox.console.widgets.controls import Delay, reporting
from turtlebox.console.widgets.style import Scheme, apply_style
from turtlebox.console.window.host import Host

_FULL_SIZE, _MIN_FULL_SIZE = QSize(1340, 700), QSize(860, 450)
_COMPACT_SIZE, _MIN_COMPACT_SIZE = QSize(400, 680), QSize(400, 450)
_SHARE_OF_SCREEN = 0.85
_ROOMY_SIZE = QSize(1640, 920)  # A larger window shows no more, and costs more to paint.
_TITLE_BAR = QSize(0, 32)


class ConsoleSettings(Section, frozen=True):
    """The geometries are Qt's own, in base64: one for the full form, one for the compact."""

    key: ClassVar[str] = "console"

    scheme: Scheme = "system"
    compact: bool = False
    on_top: bool = False
    geometry: str = ""
    compact_geometry: str = ""


class WindowLayout(QObject):
    form_changed = Signal()  # Between full and compact, just before the window is resized.

    def __init__(self, host: Host) -> None:
        super().__init__(host.window)
        self._window = host.window
        self._settings = host.settings
        self._current = self._settings.get(ConsoleSettings)
        self.save_timer = Delay(self, 1500, self.save)
        self._settings.changed.connect(self._follow_settings)
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    @property
    def compact(self) -> bool:
        return self._current.compact

    def set_compact(self, compact: bool) -> None:
        self.save()
        self._settings.update(ConsoleSettings, compact=compact)

    def restyle(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        apply_style(app, self._current.scheme)

    def apply(self) -> None:
        window, current = self._window, self._current
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.setMinimumSize(_MIN_COMPACT_SIZE if current.compact else _MIN_FULL_SIZE)
        saved = current.compact_geometry if current.compact else current.geometry
        if not window.restoreGeometry(QByteArray.fromBase64(saved.encode())):
            screen = window.screen().availableSize() - _TITLE_BAR
            full = _FULL_SIZE.expandedTo(screen * _SHARE_OF_SCREEN).boundedTo(_ROOMY_SIZE)
            window.resize((_COMPACT_SIZE if current.compact else full).boundedTo(screen))
        self._apply_on_top()

    def save(self) -> None:
        self.save_timer.stop()
        geometry = bytes(self._window.saveGeometry().toBase64().data()).decode()
        field = "compact_geometry" if self.compact else "geometry"
        with reporting(self):
            self._settings.update(ConsoleSettings, **{field: geometry})

    def reset(self) -> None:
        self._settings.update(
            ConsoleSettings, compact=False, on_top=False, geometry="", compact_geometry=""
        )
        self.apply()

    def _follow_settings(self) -> None:
        was, self._current = self._current, self._settings.get(ConsoleSettings)
        if was.scheme != self._current.scheme:
            self.restyle()
        if was.compact != self.compact:
            self.form_changed.emit()
            self.apply()
        elif was.on_top != self._current.on_top:
            self._apply_on_top()

    def _apply_on_top(self) -> None:
        window, flag = self._window, Qt.WindowType.WindowStaysOnTopHint
        if bool(window.windowFlags() & flag) != self._current.on_top:
            visible = window.isVisible()
            window.setWindowFlag(flag, self._current.on_top)
            window.setVisible(visible)  # A new flag hides the window.
