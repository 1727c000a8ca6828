"""The data folder of a rehearsal: a ledger that is thrown away, with the real settings."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from turtlebox.common.disk import DataFolder
from turtlebox.ledger.lock import FolderLock


@contextmanager
def rehearsal_folder(real: DataFolder) -> Iterator[DataFolder]:
    """Keeps the real folder locked, since its settings are in use."""
    with (
        FolderLock(real),
        tempfile.TemporaryDirectory(prefix="turtlebox-", ignore_cleanup_errors=True) as scratch,
    ):
        yield DataFolder(Path(scratch), real.path)
