"""Replacing a data folder's contents with a backup, while the app is closed."""

import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec import Struct

from turtlebox.common.disk import DataFolder, cannot_write, retry_if_locked
from turtlebox.common.errors import StorageError, TurtleboxError
from turtlebox.common.text import tr, tr_count
from turtlebox.game.entries import now
from turtlebox.ledger.auto_backup import BackupTrigger, automatic_backups, automatic_path
from turtlebox.ledger.backup import Backup, back_up, check_backup, unpack
from turtlebox.ledger.database import DamagedLedgerError, NewerLedgerError
from turtlebox.ledger.lock import FolderLock
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.swap import (
    LEDGER,
    OTHER_FILES,
    finish_restore,
    ledger_files,
    ready_folder,
)


class Restored(Struct, frozen=True):
    """`kept` is the folder with the files that were replaced, if there were any."""

    backup: Backup
    kept: Path | None

    @property
    def text(self) -> str:
        done = tr_count(
            "Restored the backup of {time}, with {n:,} order.",
            "Restored the backup of {time}, with {n:,} orders.",
            self.backup.orders,
            time=f"{self.backup.made:%Y-%m-%d %H:%M}",
        )
        kept = tr("What it replaced is kept in {path}.", path=self.kept)
        return f"{done} {kept}" if self.kept else done


def restore(folder: DataFolder, path: Path) -> Restored:
    """Raises FolderInUseError, BadInputError or StorageError.

    After a refusal or a kill, the folder opens either as it was or wholly restored.
    """
    ready = ready_folder(folder)
    draft = ready.with_suffix(".part")
    with FolderLock(folder):
        finish_restore(folder)
        try:
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            backup = unpack(folder, path, draft)
            for name in (LEDGER, *OTHER_FILES):
                _sync(draft / name)
            kept = _copy_replaced_files(folder)
            logs = (
                [] if _back_up_if_sound(folder) or not kept else ledger_files(DataFolder(kept))[1:]
            )
            retry_if_locked(draft.rename, ready)
            _swap(folder, draft, logs)
        except OSError as error:
            raise cannot_write(folder.path, error) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return Restored(backup, kept)


def last_good_backup(folder: DataFolder) -> Backup | None:
    """The newest automatic backup that passes its check now."""
    for _, backup in automatic_backups(folder):
        with suppress(TurtleboxError):
            return check_backup(folder, backup.path)
    return None


def _copy_replaced_files(folder: DataFolder) -> Path | None:
    """Copy what is about to be replaced byte for byte, since a damaged ledger may yet be mended."""
    # Not the log's index: SQLite rebuilds it, and Windows cannot read it while it is locked.
    stored = [path for path in ledger_files(folder) if not path.name.endswith("-shm")]
    stored += [folder.path / name for name in OTHER_FILES]
    if not (present := [path for path in stored if path.exists()]):
        return None
    names = (folder.backups / f"replaced-{now():%Y%m%d-%H%M%S}-{n}" for n in count(1))
    kept = next(name for name in names if not name.exists())
    kept.mkdir(parents=True)
    try:
        for path in present:
            _sync(shutil.copyfile(path, kept / path.name))
    except OSError:
        shutil.rmtree(kept, ignore_errors=True)
        raise
    return kept


def _back_up_if_sound(folder: DataFolder) -> bool:
    """Back up a sound ledger, so that the restore can be undone, and checkpoint its WAL.

    Returns whether it was sound. Raises StorageError while another program has it open.
    """
    if folder.ledger.exists():
        with suppress(DamagedLedgerError, NewerLedgerError):
            back_up(folder, automatic_path(folder, BackupTrigger.RESTORE))
            with Ledger.open(folder) as ledger:
                ledger.value("PRAGMA journal_mode = DELETE")
            return True
    return False


def _swap(folder: DataFolder, draft: Path, logs: list[Path]) -> None:
    """If the old ledger cannot be replaced, it gets its `logs` back and the restore is off."""
    try:
        finish_restore(folder)
    except StorageError:
        ready = ready_folder(folder)
        if (ready / LEDGER).exists():
            for log in logs:
                if log.exists() and not (folder.path / log.name).exists():
                    shutil.copyfile(log, folder.path / log.name)
            retry_if_locked(ready.rename, draft)
        raise


def _sync(path: Path) -> None:
    """Creates the file, empty, if it is not there."""
    with path.open("ab") as file:
        os.fsync(file.fileno())
