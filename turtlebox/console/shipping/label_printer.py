"""Prints labels in the background, one job at a time, so that no printer holds up play."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QObject

from turtlebox.common.errors import NotNowError, TurtleboxError
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.task_runner import TaskRunner


class LabelSettings(Section, frozen=True):
    """`printer` is the system's name for it. `size` is in mm."""

    key: ClassVar[str] = "labels"

    printer: str = ""
    size: str = "40x30"
    on_finish: bool = False


class LabelPrinter(QObject):
    """With `automatic`, an order's label follows its finish on stage, if the settings say so."""

    def __init__(self, controller: Controller, *, automatic: bool) -> None:
        super().__init__(controller)
        self.work = TaskRunner(self, failed=self._report)
        self._controller = controller
        self._jobs: deque[Sequence[int]] = deque()
        on_stage = controller.shown_ledger.on_stage_row
        # An order finishes again after an undo or a correction, and its label is printed once.
        self._labelled = {on_stage.number} if on_stage and not on_stage.is_open else set()
        self.work.changed.connect(self._start_next)
        if automatic:
            controller.changed.connect(self._follow)

    def print(self, parcels: Sequence[int]) -> None:
        """Returns at once. Raises NotNowError if no printer is chosen."""
        if not self._controller.settings.get(LabelSettings).printer:
            raise NotNowError(tr("Choose a label printer in Settings first."))
        self._jobs.append(parcels)
        self._start_next()

    def _follow(self, change: Change) -> None:
        for order in change.finished:
            settings = self._controller.settings.get(LabelSettings)
            is_new = order.number not in self._labelled
            self._labelled.add(order.number)
            if settings.on_finish and settings.printer and order.parcel and is_new:
                self.print([order.parcel])

    def _start_next(self) -> None:
        if self._jobs and not self.work.busy:
            from turtlebox.console.shipping.label import print_labels  # Slow to import.

            settings, numbers = self._controller.settings.get(LabelSettings), self._jobs.popleft()
            try:
                job = self._controller.reading(
                    partial(print_labels, settings.printer, settings.size, numbers)
                )
            except TurtleboxError as error:
                self._report(str(error))
            else:
                self.work.run(job, lambda _: None)

    def _report(self, cause: str) -> None:
        self._controller.error_reported.emit(tr("A label was not printed. {cause}", cause=cause))
