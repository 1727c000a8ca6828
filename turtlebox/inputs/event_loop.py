"""Runs network code off the GUI thread, and its commands on it.

Import it only when needed: asyncio loads slowly.
"""

import asyncio
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

T = TypeVar("T")
A = TypeVar("A")

# Takes the arguments of calls that came in a row, and gives each one's result or its refusal.
Batch = Callable[[list[A]], Sequence[T | Exception]]

# Return to Qt after this long, so that the stage can paint.
_SLICE_SECONDS = 0.004
_MAX_BATCH = 6


def report_bug(bug: Exception) -> None:
    """On the GUI thread: log a caught exception and tell the operator, as for an uncaught one."""
    sys.excepthook(type(bug), bug, bug.__traceback__)


class _Call(NamedTuple):
    batch: Batch[Any, Any]
    argument: Any
    future: Future[Any]


class MainThreadDispatcher(QObject):
    """Runs calls in order. One that is cancelled before its turn never runs."""

    _sent = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[_Call] = deque()
        self._closed = False
        self._resume = QTimer(self, singleShot=True, interval=0)
        self._resume.timeout.connect(self._run)
        self._sent.connect(self._wake, Qt.ConnectionType.QueuedConnection)

    def send(self, call: Callable[[], T]) -> Future[T]:
        """From any thread."""
        return self.send_batched(lambda _: [call()], None)

    def send_batched(self, batch: Batch[A, T], argument: A) -> Future[T]:
        """From any thread. Consecutive calls to the same `batch` run as one."""
        future: Future[T] = Future()
        self._waiting.append(_Call(batch, argument, future))
        if self._closed:
            future.cancel()
        else:
            self._sent.emit()
        return future

    def close(self) -> None:
        self._closed = True
        self._resume.stop()
        while self._waiting:
            self._waiting.popleft().future.cancel()

    def _wake(self) -> None:
        if not self._resume.isActive():
            self._run()

    def _run(self) -> None:
        until = time.perf_counter() + _SLICE_SECONDS
        while self._waiting and not self._closed:
            self._run_batch()
            if time.perf_counter() > until:
                self._resume.start()
                return

    def _run_batch(self) -> None:
        waiting, batch = self._waiting, self._waiting[0].batch
        taken: list[_Call] = []
        while waiting and waiting[0].batch is batch and len(taken) < _MAX_BATCH:
            if (queued := waiting.popleft()).future.set_running_or_notify_cancel():
                taken.append(queued)
        try:
            results = batch([queued.argument for queued in taken]) if taken else []
        except Exception as error:
            results = [error] * len(taken)
        for queued, result in zip(taken, results, strict=True):
            if isinstance(result, Exception):
                queued.future.set_exception(result)
            else:
                queued.future.set_result(result)


class EventLoop:
    """Runs `main` on a thread of its own, until it returns or `close` cancels it.

    `main` reaches the controller through a MainThreadDispatcher.
    """

    def __init__(self, main: Coroutine[object, object, None], name: str) -> None:
        # Windows's default Proactor loop stops listening when one connection is reset
        # (python/cpython issue 93821).
        self._loop = asyncio.SelectorEventLoop()
        self._main = self._loop.create_task(main)
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def call_soon(self, call: Callable[[], object]) -> None:
        """Run `call` on the loop's thread, unless `main` has ended."""
        with suppress(RuntimeError):  # The loop is closed.
            self._loop.call_soon_threadsafe(call)

    def close(self) -> None:
        """Cancel `main`, and wait for it to clean up."""
        self.call_soon(self._main.cancel)
        self._thread.join(1)  # A DNS lookup cannot be cancelled, and must not hold the window.

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop), suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._main)
