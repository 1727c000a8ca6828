"""The automatic backups in a data folder, and which of them are kept."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from turtlebox.common.disk import DataFolder, cannot_write
from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.game.entries import now
from turtlebox.ledger.backup import Backup, back_up, describe


class BackupTrigger(StrEnum):
    START = "start"
    PLAY = "play"
    STREAM_END = "stream-end"
    RESTORE = "before-restore"

    @property
    def label(self) -> str:
        return {
            BackupTrigger.START: tr("At start"),
            BackupTrigger.PLAY: tr("During play"),
            BackupTrigger.STREAM_END: tr("At the end of a stream"),
            BackupTrigger.RESTORE: tr("Before a restore"),
        }[self]


# Each trigger has its own allowance, so that a run of restarts pushes out nothing else.
KEPT = {
    BackupTrigger.START: 3,
    BackupTrigger.PLAY: 6,
    BackupTrigger.STREAM_END: 3,
    BackupTrigger.RESTORE: 3,
}
DAYS_KEPT = 14

_NAME = re.compile(rf"auto-(\d{{8}})-\d{{6}}-\d{{3}}-({'|'.join(BackupTrigger)})\.zip")
_ABANDONED_SECONDS = 3600


def automatic_path(folder: DataFolder, trigger: BackupTrigger) -> Path:
    at = now()
    return folder.backups / f"auto-{at:%Y%m%d-%H%M%S}-{at.microsecond // 1000:03}-{trigger}.zip"


def back_up_automatically(
    folder: DataFolder, trigger: BackupTrigger, progress: Progress = no_progress
) -> Backup:
    """Old backups go only once the new one is good. Raises StorageError."""
    try:
        folder.backups.mkdir(exist_ok=True)
    except OSError as error:
        raise cannot_write(folder.backups, error) from error
    _remove_abandoned_drafts(folder)
    backup = back_up(folder, automatic_path(folder, trigger), progress)
    for path in _expired(folder):
        if path != backup.path:  # It is not the last by name if the clock was set back.
            with suppress(OSError):  # In use, perhaps: it goes next time.
                path.unlink()
    return backup


def automatic_backups(folder: DataFolder) -> list[tuple[BackupTrigger, Backup]]:
    """Newest first, without any that cannot be opened."""
    found = []
    for path, _, trigger in _listed(folder):
        with suppress(BadInputError):
            found.append((trigger, describe(path)))
    return sorted(found, key=lambda each: each[1].made, reverse=True)


def _listed(folder: DataFolder) -> Iterator[tuple[Path, str, BackupTrigger]]:
    """Newest first, each with its day. Files with other names are the user's."""
    for path in sorted(folder.backups.glob("auto-*.zip"), reverse=True):
        if name := _NAME.fullmatch(path.name):
            yield path, name[1], BackupTrigger(name[2])


def _expired(folder: DataFolder) -> Iterator[Path]:
    """All but each trigger's newest, and the last of each of the latest days that have any."""
    room, days = dict(KEPT), set[str]()
    for path, day, trigger in _listed(folder):
        daily = day not in days and len(days) < DAYS_KEPT
        days.add(day)
        room[trigger] -= 1
        if not daily and room[trigger] < 0:
            yield path


def _remove_abandoned_drafts(folder: DataFolder) -> None:
    """Remove the drafts of backups that a kill cut short."""
    for draft in folder.backups.glob(".*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
