"""The automatic backups in a data folder, and which of them are kept."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from turtlebox.common.disk import DataFolder, make_private, writing
from turtlebox.common.errors import BadInputError, StorageError
from turtlebox.common.log import kind_of
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.settings_file import Stored, without_secrets
from turtlebox.common.text import Worded, tr_later
from turtlebox.game.entries import now
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.backup_file import Backup, describe, settings_in
from turtlebox.ledger.backup_settings import read_settings


class BackupTrigger(Worded):
    START = "start", tr_later("At start")
    PLAY = "play", tr_later("During play")
    STREAM_END = "stream-end", tr_later("At the end of a stream")
    RESTORE = "before-restore", tr_later("Before a restore")
    UPGRADE = "before-upgrade", tr_later("Before an upgrade")


# Each trigger has its own allowance, so that a run of restarts pushes out nothing else.
_KEPT = dict.fromkeys(BackupTrigger, 3) | {BackupTrigger.PLAY: 6}
_DAYS_KEPT = 14

_NAME = re.compile(rf"auto-\d{{8}}-\d{{6}}-\d{{3}}-({'|'.join(BackupTrigger)})\.zip")

AutomaticBackup = tuple[BackupTrigger, Backup]

_log = logging.getLogger(__name__)


def second_folder(folder: DataFolder) -> Path | None:
    """Where the operator wants automatic backups besides the data folder."""
    # A rehearsal borrows the real settings, and its ledger must not get among the real backups.
    chosen = read_settings(DataFolder(folder.path)).second_folder
    # A path from another system, which a restore may bring, is not absolute here.
    return Path(chosen) if chosen and Path(chosen).is_absolute() else None


def back_up_automatically(
    folder: DataFolder, trigger: BackupTrigger, progress: Progress = no_progress
) -> Backup:
    """Into the data folder and any second folder. Old backups go only once the new one is good.

    Raises StorageError if either fails, after trying both.
    """
    try:
        return back_up_into(folder, folder.backups, trigger, progress)
    finally:
        if second := second_folder(folder):
            back_up_into(folder, second, trigger, progress)


def back_up_into(
    folder: DataFolder, place: Path, trigger: BackupTrigger, progress: Progress = no_progress
) -> Backup:
    """Write one into `place`, and delete those that it makes too old. Raises StorageError."""
    at = now()
    path = place / f"auto-{at:%Y%m%d-%H%M%S}-{at.microsecond // 1000:03}-{trigger}.zip"
    latest = next((backup for _, backup in automatic_backups(folder)), None)
    try:
        with writing(place):
            place.mkdir(0o700, exist_ok=True)
        # A fault in one order must not keep her from a ledger that the earlier release opened.
        backup = back_up(folder, path, progress, latest, check=trigger is not BackupTrigger.UPGRADE)
    except StorageError as error:
        _log.error("The %s backup into %s failed: %s", trigger, place, kind_of(error))
        raise
    if trigger is not BackupTrigger.RESTORE:  # Or it might delete the one that is being restored.
        for old in _expired(place, backup.ledger_id):
            with suppress(OSError):  # In use, perhaps: it goes next time.
                old.unlink()
    for _, kept in _listed(place):
        make_private(kept.path)  # Those of earlier releases hold secrets.
    return backup


def automatic_backups(folder: DataFolder) -> list[AutomaticBackup]:
    """Those of both folders, the latest first."""
    return _listed(*filter(None, (folder.backups, second_folder(folder))))


def backed_up_settings(folder: DataFolder) -> Iterator[Stored]:
    """Those of the automatic backups that can be read, the latest first."""
    for _, backup in automatic_backups(folder):
        with suppress(BadInputError):
            yield without_secrets(settings_in(backup.path))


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


def _expired(place: Path, ledger_id: str) -> Iterator[Path]:
    """All but each trigger's latest, and the last of each of the latest days that have any.

    Those of another ledger, such as one that went missing, are never too old.
    """
    room, days = dict(_KEPT), set[date]()
    for trigger, backup in _listed(place):
        if backup.ledger_id != ledger_id:
            continue
        daily = backup.made.date() not in days and len(days) < _DAYS_KEPT
        days.add(backup.made.date())
        room[trigger] -= 1
        if not daily and room[trigger] < 0:
            yield backup.path
