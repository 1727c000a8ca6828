"""The data folder of a rehearsal: a ledger that is thrown away, with the real settings."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from turtlebox.common.disk import DataFolder
from turtlebox.ledger.lock import FolderLock


@dataclass(frozen=True)
class RehearsalFolder(DataFolder):
    real: DataFolder
    rehearsal = True

    @property
    def settings(self) -> Path:
        return self.real.settings

    @property
    def log(self) -> Path:
        return self.real.log


@contextmanager
def rehearsal_folder(real: DataFolder) -> Iterator[RehearsalFolder]:
    """Keeps the real folder locked, since its settings are in use."""
    with (
        FolderLock(real),
        tempfile.TemporaryDirectory(prefix="turtlebox-", ignore_cleanup_errors=True) as scratch,
    ):
        yield RehearsalFolder(Path(scratch), real)
