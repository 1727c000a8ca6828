"""Carries calls from the server's thread to the GUI thread."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

T = TypeVar("T")

# A burst of calls is served in turns of this long, and the stage paints between them.
_SHORTEST_TURN = 0.004
# Where painting is slow, calls get as much time as it takes, or they would pile up for good.
_LONGEST_TURN = 0.05


class Errands(QObject):
    """Runs calls in order. One that is cancelled before its turn never runs."""

    _sent = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._closed = False
        self._paused_at = 0.0
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._resume)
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
        self._turn.stop()
        while self._waiting:
            self._waiting.popleft()[1].cancel()

    def _wake(self) -> None:
        if not self._turn.isActive():
            self._run(_SHORTEST_TURN)

    def _resume(self) -> None:
        self._run(min(max(time.perf_counter() - self._paused_at, _SHORTEST_TURN), _LONGEST_TURN))

    def _run(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while self._waiting and not self._closed:
            call, future = self._waiting.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except Exception as error:
                    future.set_exception(error)
            if time.perf_counter() > until:
                self._paused_at = time.perf_counter()
                self._turn.start()
                return
