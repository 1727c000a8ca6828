"""When automatic backups are made."""

from contextlib import suppress
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QObject, QTimer, QTimerEvent, Signal

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import StorageError
from turtlebox.common.progress import Progress
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.task_runner import TaskRunner
from turtlebox.ledger.database import DamagedLedgerError

AFTER_START_MS = 2_000  # So that it does not slow start-up.
OF_PLAY_MS = 600_000

_LOOK_MS = 3_000


class BackupSettings(Section, frozen=True):
    """Automatic backups also go into `second_folder`."""

    key: ClassVar[str] = "backups"

    second_folder: str | None = None


class AutoBackup(QObject):
    """At start, at the end of a stream, and ten minutes after the first change not yet backed up.

    Failures go to `controller.error_reported`.
    """

    made = Signal(object)  # The Backup.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._waiting: set[str] = set()
        self._runner = TaskRunner(self)
        self._runner.failed.connect(self._failed)
        self._runner.changed.connect(self._start_next)
        self._play = QTimer(self, singleShot=True, interval=OF_PLAY_MS)
        self._play.timeout.connect(partial(self._request, "play"))
        controller.changed.connect(self._follow)
        QTimer.singleShot(AFTER_START_MS, self, partial(self._request, "start"))
        self.startTimer(_LOOK_MS)

    def timerEvent(self, event: QTimerEvent) -> None:
        """A ledger that was deleted is saved again even if she writes nothing more."""
        if not self._controller.writer.busy:  # Or the copy would miss what a task is writing.
            with suppress(StorageError):  # The next write reports it.
                self._controller.require_ledger_in_place()

    def _follow(self, change: Change) -> None:
        if change.stream_ended:
            self._request("stream-end")
        elif (change.ledger or change.committed or change.settings) and not self._play.isActive():
            self._play.start()

    def _request(self, trigger: str) -> None:
        self._waiting.add(trigger)
        self._start_next()

    def _start_next(self) -> None:
        if self._waiting and not self._runner.busy:
            self._play.stop()
            work = partial(_back_up, self._controller.folder, self._waiting.pop())
            self._runner.run(work, self.made.emit)

    def _failed(self, cause: str) -> None:
        message = tr("The automatic backup failed. {cause}", cause=cause)
        self._controller.error_reported.emit(message)


def _back_up(folder: DataFolder, trigger: str, progress: Progress) -> object:
    # Imported here, so that start-up does not wait for zipfile.
    from turtlebox.ledger.auto_backup import BackupTrigger, back_up_automatically

    try:
        return back_up_automatically(folder, BackupTrigger(trigger), progress)
    except DamagedLedgerError as error:  # For a large ledger, start-up has not found the damage.
        advice = tr("Earlier backups are under Settings, Backups.")
        raise StorageError(f"{error} {advice}") from error
