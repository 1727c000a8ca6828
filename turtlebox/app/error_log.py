"""Unexpected errors go to a rotating log and a notice in the console, never onto the stage."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QtMsgType, qInstallMessageHandler

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller

_log = logging.getLogger("turtlebox")


@contextmanager
def logging_errors(controller: Controller) -> Iterator[None]:
    handler = RotatingFileHandler(
        controller.folder.log,
        maxBytes=1 << 20,
        backupCount=3,
        encoding="utf-8",
        delay=True,
        errors="replace",
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        message = str(error)
        if not isinstance(error, TurtleboxError):
            message = tr(
                "Something unexpected went wrong. The log has the details: {path}",
                path=controller.folder.log,
            )
        controller.error_reported.emit(message)
        _log.error("Unexpected error", exc_info=(kind, error, trace))

    def report_thread(fault: threading.ExceptHookArgs) -> None:
        report(fault.exc_type, fault.exc_value or fault.exc_type(), fault.exc_traceback)

    def report_qt(kind: QtMsgType, _context: object, message: str) -> None:
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg):
            _log.warning("Qt: %s", message)

    hooks = sys.excepthook, threading.excepthook
    logging.getLogger().addHandler(handler)
    sys.excepthook, threading.excepthook = report, report_thread
    qt_handler = qInstallMessageHandler(report_qt)
    try:
        yield
    finally:
        qInstallMessageHandler(qt_handler)
        sys.excepthook, threading.excepthook = hooks
        logging.getLogger().removeHandler(handler)
        with suppress(OSError):  # On a full disk, the last lines cannot be written.
            handler.close()
