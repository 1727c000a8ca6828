"""Carries calls from the server's thread to the GUI thread."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

T = TypeVar("T")

# A burst of calls is served in turns of this long, and the stage paints between them.
_TURN_SECONDS = 0.004


class Errands(QObject):
    """Runs calls in order. One that is cancelled before its turn never runs."""

    _sent = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._closed = False
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._run)
        self._sent.connect(self._wake, Qt.ConnectionType.QueuedConnection)

    def send(self, call: Callable[[], T]) -> Future[T]:
        """From any thread."""
        future: Future[T] = Future()
        self._waiting.append((call, future))
        if self._closed:
            future.cancel()
        else:
            self._sent.emit()
        return future

    def close(self) -> None:
        self._closed = True
        while self._waiting:
            self._waiting.popleft()[1].cancel()

    def _wake(self) -> None:
        if not self._turn.isActive():
            self._run()

    def _run(self) -> None:
        until = time.perf_counter() + _TURN_SECONDS
        while self._waiting and not self._closed:
            call, future = self._waiting.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except Exception as error:
                    future.set_exception(error)
            if time.perf_counter() > until:
                self._turn.start()
                return
