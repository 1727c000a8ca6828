"""A dialog that does its slow work off the GUI thread."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QProgressBar, QWidget

from turtlebox.console.dialog import Dialog
from turtlebox.show.task import Progress, Task


class WorkingDialog(Dialog):
    """Runs one task at a time, and cancels it on closing. A subclass may place `progress`."""

    def __init__(self, title: str, parent: QWidget | None) -> None:
        super().__init__(title, parent)
        self.progress = QProgressBar(self, maximum=100)
        self.progress.hide()
        self._task: Task | None = None
        self._then: Callable[[Any], None] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    def work(self, work: Callable[[Progress], object], then: Callable[[Any], None]) -> None:
        """Start `work` in place of any other. `then` gets its result; a failure shows in place."""
        self._cancel()
        self.report("")
        self._task, self._then = Task(work), then
        self._task.progressed.connect(self._progressed)
        self._task.done.connect(self._done)
        self._task.failed.connect(self._failed)
        self.progress.setValue(0)
        self._task.start()
        self.busy_changed()

    def busy_changed(self) -> None:
        self.progress.setVisible(self.busy)

    def done(self, result: int) -> None:
        self._cancel()
        super().done(result)

    def _cancel(self) -> None:
        if self._task:
            self._task.done.disconnect(self._done)
            self._task.failed.disconnect(self._failed)
            self._task.cancel()
            self._task = self._then = None

    def _progressed(self, share: float) -> None:
        self.progress.setValue(round(100 * share))

    def _done(self, result: object) -> None:
        then, self._task, self._then = self._then, None, None
        self.busy_changed()
        if then:
            then(result)

    def _failed(self, problem: str) -> None:
        self._task = self._then = None
        self.busy_changed()
        self.report(problem)
