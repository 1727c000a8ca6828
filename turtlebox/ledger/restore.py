"""Replacing a data folder's contents with a backup, while the app is closed."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec import Struct

from turtlebox.common.disk import DataFolder, cannot_write, retry_if_locked, sync_file
from turtlebox.common.errors import StorageError, TurtleboxError
from turtlebox.common.text import tr, tr_count
from turtlebox.game.entries import now
from turtlebox.ledger.auto_backup import BackupTrigger, add_automatic_backup, automatic_backups
from turtlebox.ledger.backup_file import Backup, check_backup, unpack
from turtlebox.ledger.backup_pictures import install_pictures
from turtlebox.ledger.database import DamagedLedgerError, NewerLedgerError
from turtlebox.ledger.lock import FolderLock
from turtlebox.ledger.restore_files import (
    LEDGER,
    OTHER_FILES,
    finish_restore,
    ledger_files,
    ready_folder,
)
from turtlebox.ledger.restore_losses import record_restore_losses
from turtlebox.ledger.store import Ledger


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
            install_pictures(DataFolder(draft), folder)
            kept = _copy_replaced_files(folder)
            _record_losses(DataFolder(draft), folder)
            for name in (LEDGER, *OTHER_FILES):
                (draft / name).touch()  # See `swap`: an empty file stands for a missing one.
                sync_file(draft / name)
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
            sync_file(shutil.copyfile(path, kept / path.name))
    except OSError:
        shutil.rmtree(kept, ignore_errors=True)
        raise
    return kept


def _record_losses(draft: DataFolder, folder: DataFolder) -> None:
    """A ledger that cannot be read does not say which packs were opened."""
    with (
        suppress(DamagedLedgerError, NewerLedgerError),
        Ledger.read(folder) as replaced,
        Ledger.open(draft) as restored,
    ):
        record_restore_losses(restored, replaced)


def _back_up_if_sound(folder: DataFolder) -> bool:
    """Back up a sound ledger, so that the restore can be undone, and checkpoint its WAL.

    Returns whether it was sound. Raises StorageError while another program has it open.
    """
    if folder.ledger.exists():
        with suppress(DamagedLedgerError, NewerLedgerError):
            add_automatic_backup(folder, folder.backups, BackupTrigger.RESTORE)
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
