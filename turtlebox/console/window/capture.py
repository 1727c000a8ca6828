"""Keeps the console out of screen capture on Windows.

When the window that OBS captures closes, OBS takes another of the same program by default.
"""

import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QWidget

from turtlebox.common.errors import StorageError
from turtlebox.common.settings import Section, Settings
from turtlebox.stage.window import StageWindow

WDA_NONE, WDA_EXCLUDEFROMCAPTURE = 0x00, 0x11

# Windows has been seen to forget the setting when a window is minimised.
_EVENTS = (QEvent.Type.Show, QEvent.Type.WindowStateChange)

_log = logging.getLogger(__name__)


class CaptureSettings(Section, frozen=True):
    """Once the stage has been open, OBS may be looking for it at any later start too."""

    key: ClassVar[str] = "capture"

    stage_has_opened: bool = False
    show_console: bool = False


def set_display_affinity(handle: int, affinity: int) -> None:
    if sys.platform == "win32":
        import ctypes

        if not ctypes.windll.user32.SetWindowDisplayAffinity(ctypes.c_void_p(handle), affinity):
            _log.warning("Windows refused to change whether a window can be captured")


class CaptureGuard(QObject):
    """Hides every window but the stage's: dialogs, menus and tooltips too."""

    def __init__(
        self,
        qt: QApplication,
        settings: Settings,
        stage: StageWindow,
        set_affinity: Callable[[int, int], None] = set_display_affinity,
    ) -> None:
        super().__init__()
        self._qt = qt
        self._settings = settings
        self._stage = stage
        self._set_affinity = set_affinity
        self._has_opened = False  # Kept here too, in case the settings cannot be saved.
        self._hiding = False
        stage.open_changed.connect(self._follow)
        settings.changed.connect(self._follow)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _EVENTS and isinstance(watched, QWidget):
            self._apply(watched)
        return False

    def _follow(self) -> None:
        if self._stage.is_open and not self._has_opened:
            self._has_opened = True
            with suppress(StorageError):
                self._settings.update(CaptureSettings, stage_has_opened=True)
        wanted = self._settings.get(CaptureSettings)
        hiding = (self._has_opened or wanted.stage_has_opened) and not wanted.show_console
        if hiding != self._hiding:
            self._hiding = hiding
            (self._qt.installEventFilter if hiding else self._qt.removeEventFilter)(self)
            for window in self._qt.topLevelWidgets():
                self._apply(window)

    def _apply(self, widget: QWidget) -> None:
        if widget.isWindow() and widget is not self._stage and (handle := widget.internalWinId()):
            self._set_affinity(handle, WDA_EXCLUDEFROMCAPTURE if self._hiding else WDA_NONE)
