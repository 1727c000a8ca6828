"""Unexpected errors go to a rotating log and a notice in the console, never onto the stage."""

import logging
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import TracebackType
from typing import TYPE_CHECKING

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError, TurtleboxError
from turtlebox.common.log import logging_to
from turtlebox.common.text import tr

if TYPE_CHECKING:
    from turtlebox.control.controller import Controller

_log = logging.getLogger("turtlebox")
_ERROR_ICON = 0x10


@contextmanager
def logging_crashes(folder: DataFolder) -> Iterator[None]:
    """For bugs that end the app, as while the console is being built. Works without Qt."""
    try:
        yield
    except TurtleboxError:
        raise
    except Exception as error:
        traceback.print_exc()
        report_fatal(folder, _unexpected(folder), error)
        raise NotNowError(_unexpected(folder)) from error


def report_fatal(folder: DataFolder, message: str, error: Exception | None = None) -> None:
    """Logs why the app cannot go on, and shows it to a Windows user who has no terminal."""
    with suppress(OSError):
        folder.path.mkdir(0o700, parents=True, exist_ok=True)
    with logging_to(folder):
        _log.critical("%s", message, exc_info=error)
    if sys.platform == "win32" and sys.__stderr__ is None:
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Turtlebox", _ERROR_ICON)


@contextmanager
def logging_errors(controller: "Controller") -> Iterator[None]:
    """For bugs that the running app survives."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        is_refusal = isinstance(error, TurtleboxError)
        controller.error_reported.emit(str(error) if is_refusal else _unexpected(controller.folder))
        _log.error("Unexpected error", exc_info=(kind, error, trace))

    def report_thread(fault: threading.ExceptHookArgs) -> None:
        report(fault.exc_type, fault.exc_value or fault.exc_type(), fault.exc_traceback)

    def report_qt(kind: QtMsgType, _context: object, message: str) -> None:
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg):
            _log.warning("Qt: %s", message)

    hooks = sys.excepthook, threading.excepthook
    sys.excepthook, threading.excepthook = report, report_thread
    qt_handler = qInstallMessageHandler(report_qt)
    try:
        yield
    finally:
        qInstallMessageHandler(qt_handler)
        sys.excepthook, threading.excepthook = hooks


def _unexpected(folder: DataFolder) -> str:
    return tr("Something unexpected went wrong. The log has the details: {path}", path=folder.log)
