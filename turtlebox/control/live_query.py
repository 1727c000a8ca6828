"""A query of the shown ledger that keeps its answer up to date."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QTimer

from turtlebox.common.errors import TurtleboxError
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller, Query
from turtlebox.control.task_runner import TaskRunner


class LiveQuery(TaskRunner):
    """Runs a query off the GUI thread, and again after each change that `when` accepts.

    Changes within `interval_ms` share one run. While the widget that it belongs to is hidden,
    they wait. `then` gets each answer on the GUI thread, and a failure is reported as an error.
    """

    def __init__(
        self,
        controller: Controller,
        parent: QObject,
        then: Callable[[Any], object],
        *,
        when: Callable[[Change], object] = lambda change: change.ledger,
        interval_ms: int = 500,
    ) -> None:
        super().__init__(parent)
        self._controller = controller
        self._deliver = then
        self._when = when
        self._query: Query | None = None
        self._stale = False
        self._timer = QTimer(self, singleShot=True, interval=interval_ms)
        self._timer.timeout.connect(self.run_if_stale)
        self.changed.connect(self._schedule)
        self.failed.connect(controller.error_reported)
        controller.changed.connect(self._note)

    @property
    def watching(self) -> bool:
        return self._query is not None

    def watch(self, query: Query) -> None:
        """Run `query` now, in place of the last one. It must touch no widget."""
        self._query, self._stale = query, False
        try:
            self.run(self._controller.reading(query), self._deliver)
        except TurtleboxError as error:
            self.failed.emit(str(error))

    def watch_soon(self, query: Query) -> None:
        """As `watch`, after one interval, so that the first window need not wait for it."""
        self._query, self._stale = query, True
        self._schedule()

    def stop(self) -> None:
        self._query = None
        self.drop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Show:
            watched.removeEventFilter(self)
            self.run_if_stale()
        return False

    def _note(self, change: Change) -> None:
        if self._query and self._when(change):
            self._stale = True
            self._schedule()

    def _schedule(self) -> None:
        if self._stale and not self._timer.isActive():
            self._timer.start()

    def run_if_stale(self) -> None:
        """Catch up with the changes so far, without waiting for the interval."""
        if not (self._query and self._stale) or self.busy:
            return
        widget = self.parent()
        while widget and not widget.isWidgetType():
            widget = widget.parent()
        if widget and not widget.property("visible"):
            widget.installEventFilter(self)
        else:
            self.watch(self._query)
