"""Replacing a data folder's contents with a backup, while the app is closed."""

import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from turtlebox.common.disk import DataFolder, cannot_write, retry_if_locked, sync_file
from turtlebox.common.errors import StorageError, TurtleboxError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.settings_file import encode_settings, first_readable, without_secrets
from turtlebox.common.text import tr, tr_count
from turtlebox.ledger.auto_backup import BackupTrigger, add_automatic_backup, automatic_backups
from turtlebox.ledger.backup_file import Backup, unpack, unpacked
from turtlebox.ledger.backup_pictures import install_pictures
from turtlebox.ledger.backup_settings import keep_present_secrets, secrets_text
from turtlebox.ledger.database import DamagedLedgerError, NewerLedgerError, stored_version
from turtlebox.ledger.lock import FolderLock
from turtlebox.ledger.mark import (
    ORDERS,
    MissingLedgerError,
    Numbers,
    highest,
    read_mark,
    reserve,
)
from turtlebox.ledger.restore_files import (
    LAST_GOOD,
    LEDGER,
    OTHER_FILES,
    finish_restore,
    keep_copies,
    ledger_files,
    ready_folder,
)
from turtlebox.ledger.restore_losses import Losses, record_restore, renumber_parcels, restore_losses
from turtlebox.ledger.store import Ledger

T = TypeVar("T")

_UNREADABLE = (DamagedLedgerError, MissingLedgerError, NewerLedgerError)

_log = logging.getLogger(__name__)


class Restore(Struct, frozen=True):
    """What a restore did, or would do. `kept` is the folder with the files that it replaced."""

    backup: Backup
    losses: Losses
    kept: Path | None = None
    missing_secrets: list[str] = []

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

    @property
    def advice(self) -> list[str]:
        return secrets_text(self.missing_secrets)


def plan_restore(folder: DataFolder, path: Path, progress: Progress = no_progress) -> Restore:
    """Checks a backup, and finds what restoring it would lose. Raises as `restore` does."""
    with unpacked(folder, path, progress) as (backup, draft), Ledger.read(draft) as restored:
        return Restore(backup, _beside_present(folder, partial(restore_losses, restored)))


def last_good_backup(folder: DataFolder) -> Restore | None:
    """The plan for the newest automatic backup that passes its check now."""
    for _, backup in automatic_backups(folder):
        with suppress(TurtleboxError):
            return plan_restore(folder, backup.path)
    return None


def restore(folder: DataFolder, path: Path) -> Restore:
    """Raises FolderInUseError, BadInputError or StorageError.

    After a refusal or a kill, the folder opens either as it was or wholly restored.
    """
    with _drafting(folder) as draft:
        backup = unpack(folder, path, draft.path)
        install_pictures(draft, folder)
        missing = keep_present_secrets(draft, folder, backup.manifest.secrets)
        kept = _copy_replaced_files(folder)
        with Ledger.open(draft) as restored:
            if backup.manifest.format < 3:
                _beside_present(folder, partial(renumber_parcels, restored))
            losses = _beside_present(folder, partial(record_restore, restored))
        for name in (*OTHER_FILES, LAST_GOOD):
            (draft.path / name).touch(0o600)  # An empty file stands for one that must go.
        sound = _back_up_if_sound(folder)
        _swap(folder, draft, ledger_files(DataFolder(kept))[1:] if kept and not sound else [])
    _log.info("Restored %s, which dropped %d orders", path.name, len(losses.numbers))
    return Restore(backup, losses, kept, missing)


def start_empty(folder: DataFolder) -> None:
    """Gives a folder whose ledger is missing a new one, which goes on with its numbers."""
    with _drafting(folder) as draft:
        if folder.ledger.exists():  # She has put it back meanwhile.
            return
        _copy_replaced_files(folder)
        with Ledger.open(draft) as ledger, ledger.transaction():
            reserve(ledger.db, _given_out(folder))
        _swap(folder, draft, [])
    _log.info("Started an empty ledger in place of a missing one")


@contextmanager
def _drafting(folder: DataFolder) -> Iterator[DataFolder]:
    """Locks the folder, and yields an empty one in which to prepare its new files."""
    draft = ready_folder(folder).with_suffix(".part")
    with FolderLock(folder):
        finish_restore(folder)
        try:
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(0o700)
            yield DataFolder(draft)
            folder.make_private()
        except OSError as error:
            raise cannot_write(folder.path, error) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _beside_present(folder: DataFolder, compare: Callable[[Ledger | None, Numbers], T]) -> T:
    """Calls `compare` with the folder's ledger, or with None if that cannot be read."""
    with suppress(*_UNREADABLE), Ledger.read(folder) as present:
        return compare(present, read_mark(folder))
    return compare(None, _given_out(folder))


def _given_out(folder: DataFolder) -> Numbers:
    """Without a ledger. A folder that an earlier release left has no mark, but has backups."""
    backed_up = [{ORDERS: backup.orders} for _, backup in automatic_backups(folder)]
    return highest(read_mark(folder), *backed_up)


def _copy_replaced_files(folder: DataFolder) -> Path | None:
    """The ledger byte for byte, since a damaged one may yet be mended."""
    # Not the log's index: SQLite rebuilds it, and Windows cannot read it while it is locked.
    stored = [path for path in ledger_files(folder) if not path.name.endswith("-shm")]
    stored += [folder.path / name for name in OTHER_FILES]
    files: dict[str, Path | bytes] = {path.name: path for path in stored if path.exists()}
    if settings := first_readable(folder.settings):
        files[folder.settings.name] = encode_settings(without_secrets(settings))
    return keep_copies(folder, files) if files else None


def _back_up_if_sound(folder: DataFolder) -> bool:
    """Back up a sound ledger, so that the restore can be undone, and checkpoint its WAL.

    Returns whether it was sound. Raises StorageError while another program has it open.
    """
    with suppress(*_UNREADABLE):
        if stored_version(folder.ledger):
            add_automatic_backup(folder, folder.backups, BackupTrigger.RESTORE)
            with Ledger.open(folder) as ledger:
                ledger.value("PRAGMA journal_mode = DELETE")
            return True
    return False


def _swap(folder: DataFolder, draft: DataFolder, logs: list[Path]) -> None:
    """If the old ledger cannot be replaced, it gets its `logs` back and the restore is off."""
    for path in draft.path.iterdir():
        sync_file(path)
    retry_if_locked(draft.path.rename, ready := ready_folder(folder))
    try:
        finish_restore(folder)
    except StorageError:
        if (ready / LEDGER).exists():
            for log in logs:
                if log.exists() and not (folder.path / log.name).exists():
                    shutil.copyfile(log, folder.path / log.name)
            retry_if_locked(ready.rename, draft.path)
        raise
