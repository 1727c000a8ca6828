"""Starts Qt and the app, or says what Qt lacks."""

import builtins
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from turtlebox.app.error_log import report_fatal
from turtlebox.app.garbage_collection import gc_paused
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.language import Language
from turtlebox.common.text import tr

if TYPE_CHECKING:
    from PySide6.QtGui import QGuiApplication
    from PySide6.QtWidgets import QApplication

_DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0"
    " libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)


def start_qt(folder: DataFolder) -> "QApplication":
    """Raises NotNowError, or exits with 2 where Qt would abort."""
    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not has_display:
        raise NotNowError(_no_display())
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        report_fatal(folder, _missing_library(error), error)
        raise NotNowError(_missing_library(error)) from error
    # PySide hooks every import to look for its `__feature__` switches, which we do not use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    if isinstance(running := QApplication.instance(), QApplication):
        return running

    # Qt would share each large sprite out among threads, which costs more CPU than it saves time.
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")

    def intercept(kind: QtMsgType, _context: object, cause: str) -> None:
        if kind is QtMsgType.QtFatalMsg:
            message = _diagnose() if sys.platform == "linux" else _missing_library(cause.strip())
            print(f"turtlebox: {message}", file=sys.stderr, flush=True)
            report_fatal(folder, message)
            os._exit(2)  # Qt aborts as soon as this returns.

    before = qInstallMessageHandler(intercept)
    # Fusion is the same on every system, and it obeys a palette.
    app = QApplication(["turtlebox", "-style", "fusion"])
    qInstallMessageHandler(before)
    return app


def start_qt_without_screen() -> "QGuiApplication":
    """For commands that only paint a picture."""
    try:
        from PySide6.QtGui import QGuiApplication
    except ImportError as error:
        raise NotNowError(_missing_library(error)) from error
    if isinstance(running := QGuiApplication.instance(), QGuiApplication):
        return running
    # Elsewhere there is always a desktop, and the offscreen platform has no system fonts.
    offscreen = ["-platform", "offscreen"] if sys.platform == "linux" else []
    return QGuiApplication(["turtlebox", *offscreen])


def _diagnose() -> str:
    import ctypes

    from PySide6.QtCore import QLibraryInfo

    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms/libqxcb.so")
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))
    except OSError as error:
        return _missing_library(error)
    return _no_display()


def _no_display() -> str:
    return tr(
        "There is no screen to open the window on. Start Turtlebox from a desktop, and check"
        " DISPLAY and QT_QPA_PLATFORM if they are set. The commands in turtlebox --help need no"
        " screen."
    )


def _missing_library(error: object) -> str:
    if sys.platform == "linux":
        return tr(
            "A system library is missing ({cause}). On Debian or Ubuntu, run: sudo apt install"
            " {packages}",
            cause=error,
            packages=_DEBIAN_PACKAGES,
        )
    return tr("Qt cannot be loaded ({cause}). Install Turtlebox again.", cause=error)


def launch(folder: DataFolder, language: Language, *, demo: bool, port: int | None) -> int:
    if port is not None and not 0 <= port <= 65535:
        raise BadInputError(tr("A port is a number from 0 to 65535."))
    # Start-up makes little garbage, and the app then runs the collector from a timer.
    with gc_paused(), ExitStack() as stack:
        qt = start_qt(folder)
        from turtlebox.app.run import run

        if demo:
            scratch = tempfile.TemporaryDirectory(
                prefix="turtlebox-demo-", ignore_cleanup_errors=True
            )
            folder = DataFolder(Path(stack.enter_context(scratch)))
        return run(qt, folder, language, demo=demo, port=port)
