"""The automatic backups in a data folder, and which of them are kept."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from enum import StrEnum
from pathlib import Path

from turtlebox.common.disk import DataFolder, cannot_write
from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.game.entries import now
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.backup_file import Backup, describe
from turtlebox.ledger.backup_settings import read_settings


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

_NAME = re.compile(rf"auto-\d{{8}}-\d{{6}}-\d{{3}}-({'|'.join(BackupTrigger)})\.zip")

AutomaticBackup = tuple[BackupTrigger, Backup]


def second_folder(folder: DataFolder) -> Path | None:
    """Where the operator wants automatic backups besides the data folder."""
    # A rehearsal borrows the real settings, and its ledger must not get among the real backups.
    chosen = read_settings(DataFolder(folder.path)).backups.second_folder
    # A path from another system, which a restore may bring, is not absolute here.
    return Path(chosen) if chosen and Path(chosen).is_absolute() else None


def back_up_automatically(
    folder: DataFolder, trigger: BackupTrigger, progress: Progress = no_progress
) -> Backup:
    """Into the data folder and any second folder. Old backups go only once the new one is good.

    Raises StorageError if either fails, after trying both.
    """

    def back_up_into(place: Path) -> Backup:
        backup = add_automatic_backup(folder, place, trigger, progress)
        # An earlier version left hidden drafts in the data folder when it was killed.
        for path in (*_expired(place), *folder.backups.glob(".*.part")):
            with suppress(OSError):  # In use, perhaps: it goes next time.
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        return backup

    try:
        return back_up_into(folder.backups)
    finally:
        if second := second_folder(folder):
            back_up_into(second)


def add_automatic_backup(
    folder: DataFolder, place: Path, trigger: BackupTrigger, progress: Progress = no_progress
) -> Backup:
    """Write one into `place`, and delete none. Raises StorageError."""
    try:
        place.mkdir(exist_ok=True)
    except OSError as error:
        raise cannot_write(place, error) from error
    at = now()
    path = place / f"auto-{at:%Y%m%d-%H%M%S}-{at.microsecond // 1000:03}-{trigger}.zip"
    latest = next((backup for _, backup in automatic_backups(folder)), None)
    return back_up(folder, path, progress, latest)


def automatic_backups(folder: DataFolder) -> list[AutomaticBackup]:
    """Those of both folders, the latest first."""
    return _listed(*filter(None, (folder.backups, second_folder(folder))))


def _listed(*places: Path) -> list[AutomaticBackup]:
    """The latest first. Files with other names, or that cannot be opened, are left alone."""
    found = []
    for place in set(places):
        with suppress(OSError):  # A disk that is not connected.
            for path in place.glob("auto-*.zip"):
                if name := _NAME.fullmatch(path.name):
                    with suppress(BadInputError):
                        found.append((BackupTrigger(name[1]), describe(path)))
    return sorted(found, key=lambda each: each[1].sort_key, reverse=True)


def _expired(place: Path) -> Iterator[Path]:
    """All but each trigger's latest, and the last of each of the latest days that have any."""
    room, days = dict(KEPT), set[date]()
    for trigger, backup in _listed(place):
        daily = backup.made.date() not in days and len(days) < DAYS_KEPT
        days.add(backup.made.date())
        room[trigger] -= 1
        if not daily and room[trigger] < 0:
            yield backup.path
