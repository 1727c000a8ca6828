"""Runs one background task at a time, and delivers only the latest result."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.progress import Progress
from turtlebox.control.task import Task


class TaskRunner(QObject):
    """A new task replaces the last, whose result is dropped."""

    changed = Signal()  # A task has started, or has ended and been delivered.
    progressed = Signal(float)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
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
