"""A progress bar, and a dialog that runs background tasks."""

from collections.abc import Callable
from typing import Any, Protocol

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QProgressBar, QWidget

from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.control.task_runner import TaskRunner


class Work(Protocol):
    @property
    def changed(self) -> SignalInstance: ...
    @property
    def progressed(self) -> SignalInstance: ...
    @property
    def busy(self) -> bool: ...


class ProgressBar(QProgressBar):
    """Shows while `work` is busy. Put it in a layout before that."""

    def __init__(self, work: Work, *, short: bool = False) -> None:
        super().__init__(maximum=1000, textVisible=False)
        self._work = work
        self.setAccessibleName(tr("Progress"))
        if short:
            self.setFixedSize(180, 10)
        self.hide()
        work.changed.connect(self._follow)
        work.progressed.connect(self._advance)

    def _follow(self) -> None:
        self.setVisible(self._work.busy)

    def _advance(self, share: float) -> None:
        self.setValue(round(share * self.maximum()))


class WorkingDialog(Dialog):
    """Shows a failure of its `work` in place, and drops the work on closing."""

    def __init__(self, title: str, parent: QWidget | None, *, action: str = "") -> None:
        super().__init__(title, parent, action=action)
        self.work = TaskRunner(self)
        self.work.failed.connect(self.report)

    @property
    def busy(self) -> bool:
        return self.work.busy

    def run(self, work: Callable[[Progress], object], then: Callable[[Any], object]) -> None:
        self.report("")
        self.work.run(work, then)

    def done(self, result: int) -> None:
        self.work.drop()
        super().done(result)
