"""Opening a data folder to change it, and saving a ledger that is deleted while open."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from turtlebox.common.disk import LEDGER, DataFolder
from turtlebox.common.errors import StorageError
from turtlebox.common.text import tr
from turtlebox.ledger.database import explained, stored_version
from turtlebox.ledger.folder import WAL, FolderLock, finish_restore, keep_copies, new_files
from turtlebox.ledger.mark import checked_ledger_path, read_mark, reserve
from turtlebox.ledger.schema import VERSION
from turtlebox.ledger.store import Ledger

_log = logging.getLogger(__name__)


@contextmanager
def locked_ledger(
    folder: DataFolder, on_rescue: Callable[[str], object] = lambda _: None
) -> Iterator[Ledger]:
    """Locks the folder, and opens its ledger to write. Raises FolderInUseError or StorageError.

    `on_rescue` is told once the ledger has been deleted and saved again. From then on writes
    are refused, since every connection still leads to the deleted file.
    """
    with ExitStack() as stack:
        stack.enter_context(FolderLock(folder))
        finish_restore(folder)
        version = stored_version(checked_ledger_path(folder))
        if upgrading := 0 < version < VERSION:
            # Imported here, so that start-up does not wait for zipfile.
            from turtlebox.ledger.auto_backup import BackupTrigger, back_up_into

            back_up_into(folder, folder.backups, BackupTrigger.UPGRADE)
        folder.make_private()
        ledger = stack.enter_context(Ledger.open(folder))
        if upgrading:
            _log.info("Upgraded the ledger from version %d to %d", version, VERSION)
        # An older file may have been copied over it. This also leaves the folder's first mark.
        with ledger.transaction():
            if skipped := reserve(ledger.db, read_mark(folder)):
                _log.warning("The ledger lacks orders #%d to #%d", skipped[0], skipped[-1])
        if os.name != "nt":
            ledger.require_in_place = _Watch(ledger, on_rescue).check
        try:
            yield ledger
        finally:
            with suppress(StorageError):
                ledger.require_in_place()


class _Watch:
    """Linux and macOS let a file be deleted or replaced while it is open."""

    def __init__(self, ledger: Ledger, on_rescue: Callable[[str], object]) -> None:
        self._files = {name: ledger.folder.path / name for name in (LEDGER, WAL)}
        self._ledger = ledger
        self._on_rescue = on_rescue
        self._opened = self._identities()
        self._rescued = False

    def check(self) -> None:
        """Raises StorageError if a write would go to a deleted file."""
        if not self._rescued and self._identities() == self._opened:
            return
        message = tr(
            "The ledger {path} was deleted or replaced while open. Turtlebox has saved it again"
            " with every order. If your last step was refused, repeat it.",
            path=self._ledger.path,
        )
        if not self._rescued:
            self._save_again()
            self._rescued = True
            _log.warning("The ledger was deleted while open, and has been saved again")
            self._on_rescue(message)
        raise StorageError(message)

    def _save_again(self) -> None:
        """It goes in as a restore does, so that a kill leaves it whole."""
        folder, path = self._ledger.folder, self._ledger.path
        with new_files(folder) as draft:
            with explained(path), closing(sqlite3.connect(draft.ledger)) as copy:
                self._ledger.db.backup(copy)
            if self._identities().get(LEDGER) not in (None, self._opened.get(LEDGER)):
                keep_copies(folder, {LEDGER: path})

    def _identities(self) -> dict[str, tuple[int, int]]:
        found = {}
        for name, path in self._files.items():
            with suppress(OSError):
                status = path.stat()
                found[name] = status.st_dev, status.st_ino
        return found
