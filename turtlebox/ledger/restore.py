"""Replacing a data folder's contents with a backup, while the app is closed."""

import logging
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from turtlebox.common.disk import LAST_GOOD, LEDGER, SETTINGS, STACK, DataFolder, writing
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.settings_file import encode_settings, first_readable, without_secrets
from turtlebox.common.text import tr, tr_count
from turtlebox.ledger import database
from turtlebox.ledger.auto_backup import BackupTrigger, automatic_backups, back_up_into
from turtlebox.ledger.backup_file import Backup, unpack
from turtlebox.ledger.backup_settings import adapt_settings, secrets_text
from turtlebox.ledger.folder import LOGS, FolderLock, keep_copies, new_files
from turtlebox.ledger.mark import ORDERS, MissingLedgerError, Numbers, highest, read_mark, reserve
from turtlebox.ledger.restore_losses import Losses, Replacement
from turtlebox.ledger.store import Ledger

_UNREADABLE = (database.DamagedLedgerError, database.NewerLedgerError, MissingLedgerError)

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
        from_shop = any(row.source.startswith("shop:") for row in self.losses.dropped)
        again = tr("Import the shop's latest file again to get its orders back.")
        advice = secrets_text(self.missing_secrets)
        return [again, *advice] if from_shop or self.losses.unknown else advice


def plan_restore(folder: DataFolder, path: Path, progress: Progress = no_progress) -> Restore:
    """Checks a backup, and finds what restoring it would lose. Raises as `restore` does."""
    with (
        writing(Path(tempfile.gettempdir())),
        tempfile.TemporaryDirectory(prefix="turtlebox-", ignore_cleanup_errors=True) as scratch,
    ):
        backup = unpack(folder, path, draft := DataFolder(Path(scratch)), progress)
        with Ledger.read(draft) as restored:
            return Restore(backup, _compare(folder, restored).losses)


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
    with FolderLock(folder), new_files(folder) as draft:
        backup = unpack(folder, path, draft)
        missing = adapt_settings(draft, folder, backup.secrets)
        kept = _copy_replaced_files(folder)
        with Ledger.open(draft) as restored:
            losses = _compare(folder, restored, lambda found: found.record(backup.format)).losses
        for name in (SETTINGS, LAST_GOOD, STACK):
            (draft.path / name).touch()  # So that one which the backup lacks goes.
        _back_up_if_sound(folder)
    _log.info("Restored %s, which dropped %d orders", path.name, len(losses.numbers))
    return Restore(backup, losses, kept, missing)


def start_empty(folder: DataFolder) -> None:
    """Gives a folder whose ledger is missing a new one, which goes on with its numbers."""
    with FolderLock(folder), new_files(folder) as draft:
        if folder.ledger.exists():  # She has put it back meanwhile.
            return
        _copy_replaced_files(folder)
        with Ledger.open(draft) as ledger, ledger.transaction():
            reserve(ledger.db, _given_out(folder))
    _log.info("Started an empty ledger in place of a missing one")


def _compare(
    folder: DataFolder, restored: Ledger, then: Callable[[Replacement], None] = lambda _: None
) -> Replacement:
    """With the folder's ledger, which is open until `then` returns, or else with an empty one."""
    with suppress(*_UNREADABLE), Ledger.read(folder) as present:
        then(found := Replacement(restored, present, read_mark(folder)))
        return found
    with Ledger(database.empty_ledger(), folder) as nothing:
        then(found := Replacement(restored, nothing, _given_out(folder)))
        return found


def _given_out(folder: DataFolder) -> Numbers:
    """Without a ledger. A folder that an earlier release left has no mark, but has backups."""
    backed_up = [{ORDERS: backup.orders} for _, backup in automatic_backups(folder)]
    return highest(read_mark(folder), *backed_up)


def _copy_replaced_files(folder: DataFolder) -> Path | None:
    """The ledger byte for byte, since a damaged one may yet be mended."""
    # Not the log's index: SQLite rebuilds it, and Windows cannot read it while it is locked.
    names = [name for name in (LEDGER, *LOGS, SETTINGS, STACK) if not name.endswith("-shm")]
    stored = [folder.path / name for name in names]
    files: dict[str, Path | bytes] = {path.name: path for path in stored if path.exists()}
    if settings := first_readable(folder.settings):
        files[SETTINGS] = encode_settings(without_secrets(settings))
    return keep_copies(folder, files) if files else None


def _back_up_if_sound(folder: DataFolder) -> None:
    """So that the restore can be undone. Raises StorageError while another program has it open."""
    with suppress(*_UNREADABLE):
        if database.stored_version(folder.ledger):
            back_up_into(folder, folder.backups, BackupTrigger.RESTORE)
            with Ledger.open(folder) as ledger:
                ledger.value("PRAGMA journal_mode = DELETE")
