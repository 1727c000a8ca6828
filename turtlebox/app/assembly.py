"""Assembles the app: the controller, the services around it and the console."""

import gc
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

from turtlebox.app.garbage_collection import gc_on_this_thread
from turtlebox.common.disk import DataFolder
from turtlebox.console.widgets.style import apply_font
from turtlebox.console.window.capture import CaptureGuard
from turtlebox.console.window.main_window import Console
from turtlebox.control.backups import AutoBackup
from turtlebox.control.controller import open_controller
from turtlebox.control.watched_folder import WatchedFolder
from turtlebox.game.grid import GridHandler
from turtlebox.inputs.services import START_MS, Services
from turtlebox.ledger.folder import FolderLock


@contextmanager
def open_app(
    qt: QApplication,
    folder: DataFolder,
    *,
    demo: bool = False,
    port: int | None = None,
    clock: Callable[[], float] = time.perf_counter,
) -> Iterator[Console]:
    """Yields the console, on screen. Raises FolderInUseError or StorageError."""
    with ExitStack() as stack:
        apply_font()
        stack.enter_context(gc_on_this_thread())
        controller = stack.enter_context(open_controller(folder, GridHandler.instance(), clock))
        stack.callback(QCoreApplication.sendPostedEvents, None, QEvent.Type.DeferredDelete)
        services = stack.enter_context(closing(Services(controller, port)))
        qt.setStyleSheet("")  # One left by an earlier console would double the time to build this.
        console = Console(services, demo=demo)
        for part in (services.stage_window, console, *_background_parts(qt, console, demo)):
            stack.callback(part.deleteLater)
        stack.callback(console.keys.close)
        console.show()
        QTimer.singleShot(START_MS, console, services.start)
        services.stage_window.restore()
        gc.freeze()  # Collections skip start-up's objects, so that none delays a frame.
        stack.callback(gc.unfreeze)
        yield console


@contextmanager
def rehearsal_folder(real: DataFolder) -> Iterator[DataFolder]:
    """Keeps the real folder locked, since its settings are in use."""
    scratch = tempfile.TemporaryDirectory(prefix="turtlebox-", ignore_cleanup_errors=True)
    with scratch, FolderLock(real):
        yield DataFolder(Path(scratch.name), real.path)


def _background_parts(qt: QApplication, console: Console, demo: bool) -> Iterator[QObject]:
    """Those that work by themselves, and that nothing else needs to reach."""
    services = console.services
    controller = services.controller
    if sys.platform == "win32":
        yield CaptureGuard(qt, controller.settings, services.stage_window)
    if controller.folder.rehearsal:
        return
    if demo:
        from turtlebox.inputs.chat.demo import Demo

        yield Demo(controller, services.chat)
    else:
        watched = WatchedFolder(controller)
        watched.imported.connect(console.notice.show_message)
        yield from (AutoBackup(controller), watched)
