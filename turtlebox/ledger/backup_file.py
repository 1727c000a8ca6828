"""A backup is one zip file with a manifest. This describes, unpacks and checks one."""

import errno
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct

from turtlebox.common.disk import DataFolder, cannot_read, cannot_write
from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, between, no_progress
from turtlebox.common.settings_file import Stored, parse_settings
from turtlebox.common.text import tr, tr_count
from turtlebox.ledger.backup_pictures import is_picture_member
from turtlebox.ledger.check import check_usable
from turtlebox.ledger.database import DamagedLedgerError, NewerLedgerError
from turtlebox.ledger.restore_files import LAST_GOOD, LEDGER, OTHER_FILES, ledger_files
from turtlebox.ledger.schema import VERSION
from turtlebox.ledger.store import Ledger

FORMAT = (
    VERSION  # A backup has its ledger's version, so the release that wrote that can restore it.
)
MANIFEST = "turtlebox-backup.json"
CHUNK = 1 << 20

_MAX_MANIFEST = 1 << 16
# What zipfile raises for a damaged, cut or encrypted archive.
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, RuntimeError),
    *(ValueError, OSError, msgspec.MsgspecError),
)


class _Versioned(Struct, frozen=True):
    format: Annotated[int, Meta(ge=1)]


class Manifest(_Versioned, frozen=True):
    """`epoch` rises whenever a ledger has gone back since its last automatic backup.

    `secrets` names the settings that were left out.
    """

    turtlebox: str
    made: Annotated[datetime, Meta(tz=True)]
    orders: int
    files: list[str]
    entries: int = 0
    epoch: int = 0
    ledger_id: str = ""
    secrets: list[str] = []


class Backup(Struct, frozen=True):
    path: Path
    manifest: Manifest

    @property
    def made(self) -> datetime:
        return self.manifest.made

    @property
    def orders(self) -> int:
        return self.manifest.orders

    @property
    def sort_key(self) -> tuple[int, int, int, datetime]:
        """Rises with the ledger's progress. The clock, which may be wrong, only breaks ties."""
        return self.manifest.epoch, self.orders, self.manifest.entries, self.made

    @property
    def saved_text(self) -> str:
        return tr_count(
            "Backed up {n:,} order to {path}.",
            "Backed up {n:,} orders to {path}.",
            self.orders,
            path=self.path,
        )


def describe(path: Path) -> Backup:
    """What a backup says of itself, unchecked. Raises BadInputError."""
    with _opened(path) as (_, manifest):
        return Backup(path, manifest)


def settings_in(path: Path) -> Stored:
    """Raises BadInputError."""
    with _opened(path) as (archive, _):
        return parse_settings(archive.read(DataFolder(Path()).settings.name))


@contextmanager
def unpacked(
    folder: DataFolder, path: Path, progress: Progress = no_progress
) -> Iterator[tuple[Backup, DataFolder]]:
    """A backup that could be restored to `folder`, in a scratch folder. Raises as `unpack` does."""
    try:
        with TemporaryDirectory(prefix="turtlebox-", ignore_cleanup_errors=True) as scratch:
            yield unpack(folder, path, Path(scratch), progress), DataFolder(Path(scratch))
    except OSError as error:
        raise cannot_write(Path(error.filename or "."), error) from error


def unpack(folder: DataFolder, path: Path, into: Path, progress: Progress = no_progress) -> Backup:
    """Write a backup's files into an empty folder, and check them.

    Raises BadInputError for a file that is no backup, damaged or too new, else StorageError.
    """
    refuse_live_file(folder, path)
    with _opened(path) as (archive, manifest):
        # Only names known here are ever written, whatever the archive holds.
        names = [name for name in manifest.files if name in OTHER_FILES or is_picture_member(name)]
        sizes = {name: archive.getinfo(name).file_size for name in (*names, LEDGER)}
        if sum(sizes.values()) > shutil.disk_usage(into).free:
            raise cannot_write(into, OSError(errno.ENOSPC, ""))
        for name, size in sizes.items():
            with archive.open(name) as source:
                _extract(path, source, size, into / name, between(progress, 0, 0.5))
    try:
        with Ledger.read(DataFolder(into)) as ledger:
            check_usable(ledger, lambda _: progress(0.5))
            if manifest.orders != order_count(ledger, manifest.format):
                raise _damaged(path)
    except DamagedLedgerError as error:
        raise _damaged(path) from error
    except NewerLedgerError as error:
        raise _too_new(path) from error
    return Backup(path, manifest)


def order_count(ledger: Ledger, version: int) -> int:
    """Before version 3 no number was skipped, and those releases compare with the last one."""
    return ledger.last_number if version < 3 else int(ledger.value("SELECT count(*) FROM orders"))


def refuse_live_file(folder: DataFolder, path: Path) -> None:
    others = (folder.path / name for name in (*OTHER_FILES, LAST_GOOD))
    for live in (*ledger_files(folder), folder.lock, folder.mark, *others):
        with suppress(OSError):
            if path.resolve() == live.resolve() or path.samefile(live):
                raise BadInputError(
                    tr(
                        "{path} is one of the files in use, not a backup. Choose another.",
                        path=path,
                    )
                )


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInputError(cannot_read(path, error)) from error
    with file, _reading(path), zipfile.ZipFile(file) as archive:
        with archive.open(MANIFEST) as member:
            text = member.read(_MAX_MANIFEST)
        if msgspec.json.decode(text, type=_Versioned).format > FORMAT:
            raise _too_new(path)
        yield archive, msgspec.json.decode(text, type=Manifest)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInputError:
        raise
    except _UNREADABLE as error:
        raise _damaged(path) from error


def _extract(backup: Path, source: IO[bytes], size: int, path: Path, progress: Progress) -> None:
    """Tells a backup that cannot be read from a disk that cannot be written."""
    try:
        path.parent.mkdir(exist_ok=True)
        path.touch(0o600)
        with path.open("wb") as to:
            while True:
                with _reading(backup):
                    chunk = source.read(CHUNK)
                if not chunk:
                    return
                to.write(chunk)
                progress(to.tell() / size)
    except OSError as error:
        raise cannot_write(path, error) from error


def _damaged(path: Path) -> BadInputError:
    return BadInputError(tr("{path} is not a Turtlebox backup, or it is damaged.", path=path))


def _too_new(path: Path) -> BadInputError:
    return BadInputError(tr("{path} is from a newer Turtlebox. Update to restore it.", path=path))
