"""A dialog's slow work: one piece at a time, off the GUI thread, with a bar."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar

from turtlebox.show.task import Progress, Task
from turtlebox.text import tr


class WorkBar(QProgressBar):
    """Shows while its task runs. A new task replaces the last, whose result is dropped."""

    changed = Signal()  # `busy` has.
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setRange(0, 1000)
        self.setTextVisible(False)
        self.setFixedSize(180, 10)
        self.setAccessibleName(tr("Progress"))
        self.hide()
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
        """Calls `then` with the task's result."""
        self.drop()
        self._task, self._then = task, then
        task.progressed.connect(self._progressed)
        task.done.connect(self._done)
        task.failed.connect(self._failed)
        task.cancelled.connect(self._ended)
        self.setValue(0)
        self.show()
        self.changed.emit()

    def cancel(self) -> None:
        """Asks the task to stop. One that is past stopping still delivers."""
        if self._task:
            self._task.cancel()

    def drop(self) -> None:
        """Stops the task, and hears no more of it."""
        if task := self._task:
            task.cancel()
            task.progressed.disconnect(self._progressed)
            task.done.disconnect(self._done)
            task.failed.disconnect(self._failed)
            task.cancelled.disconnect(self._ended)
        self._task = self._then = None
        self.hide()

    def _progressed(self, share: float) -> None:
        self.setValue(round(share * 1000))

    def _done(self, result: object) -> None:
        then = self._then
        self.drop()
        if then:
            then(result)
        self.changed.emit()

    def _failed(self, message: str) -> None:
        self.drop()
        self.failed.emit(message)
        self.changed.emit()

    def _ended(self) -> None:
        self.drop()
        self.changed.emit()
