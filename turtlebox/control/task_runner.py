"""Slow work on a thread of its own, with its results delivered on the GUI thread."""

import logging
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt, Signal

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.log import kind_of
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr

_log = logging.getLogger(__name__)


class _CancelledError(Exception):
    pass


class Task(QObject):
    """Connect its signals, then `start`. It ends with one of `done`, `failed` and `cancelled`.

    `work` must touch no widget, and open its own ledger connection. A running task keeps itself
    alive, so it needs no parent.
    """

    progressed = Signal(float)
    done = Signal(object)
    failed = Signal(str)
    cancelled = Signal()
    _ended = Signal()

    _running: ClassVar[set["Task"]] = set()

    def __init__(self, work: Callable[[Progress], object]) -> None:
        super().__init__()
        self._work = work
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._reported = 0.0
        self._result: object = None
        self._error: Exception | None = None
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        Task._running.add(self)
        self._thread.start()

    def cancel(self) -> None:
        """Stop at the next report of progress. After the last report, it still ends `done`."""
        self._stop.set()

    @classmethod
    def stop_all(cls) -> None:
        """Cancel every task and wait for it, before the files that they use go away."""
        for task in cls._running:
            task.cancel()
        while cls._running:
            cls._running.pop()._thread.join()

    def _progress(self, share: float) -> None:
        if self._stop.is_set():
            raise _CancelledError
        if (now := time.monotonic()) - self._reported > 0.05:
            self._reported = now
            self.progressed.emit(share)

    def _run(self) -> None:
        try:
            self._result = self._work(self._progress)
        except Exception as error:
            self._error = error
        self._ended.emit()

    def _deliver(self) -> None:
        if self not in Task._running:
            return
        self._thread.join()
        Task._running.remove(self)
        match self._error:
            case None:
                self.done.emit(self._result)
            case _CancelledError():
                self.cancelled.emit()
            case TurtleboxError():
                work = getattr(self._work, "func", self._work)  # It may be a partial.
                name = getattr(work, "__qualname__", "A task")
                _log.warning("%s failed: %s", name, kind_of(self._error))
                self.failed.emit(str(self._error))
            case bug:
                sys.excepthook(type(bug), bug, bug.__traceback__)
                self.failed.emit(tr("Something unexpected went wrong. The log has the details."))


class TaskRunner(QObject):
    """Runs one task at a time. A new one replaces the last, whose result is dropped."""

    changed = Signal()  # A task has started, or has ended and been delivered.
    progressed = Signal(float)
    failed = Signal(str)

    def __init__(self, parent: QObject, failed: Callable[[str], object] | None = None) -> None:
        super().__init__(parent)
        if failed:
            self.failed.connect(failed)
        self._task: Task | None = None
        self._then: Callable[[Any], object] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    def run(self, work: Callable[[Progress], object], then: Callable[[Any], object]) -> None:
        task = Task(work)
        self.follow(task, then)
        task.start()

    def follow(self, task: Task, then: Callable[[Any], object]) -> None:
        """Calls `then` with the task's result. If `then` refuses, that is a failure too."""
        self.drop()
        self._task, self._then = task, then
        task.progressed.connect(self.progressed)
        task.done.connect(self._done)
        task.failed.connect(self._end)
        task.cancelled.connect(self._end)
        self.progressed.emit(0.0)
        self.changed.emit()

    def cancel(self) -> None:
        """Asks the task to stop. One that is nearly done may still deliver."""
        if self._task:
            self._task.cancel()

    def drop(self) -> None:
        """Stops the task, and ignores its result."""
        if task := self._task:
            task.cancel()
            task.disconnect(self)
        self._task = self._then = None

    def _done(self, result: object) -> None:
        then = self._then
        self.drop()
        try:
            if then:
                then(result)
        except TurtleboxError as error:
            self.failed.emit(str(error))
        self.changed.emit()

    def _end(self, failure: str | None = None) -> None:
        self.drop()
        if failure is not None:
            self.failed.emit(failure)
        self.changed.emit()
