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
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from turtlebox.common.disk import (
    LEDGER,
    SETTINGS,
    STACK,
    DataFolder,
    cannot_read,
    cannot_write,
    writing,
)
from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.settings_file import Stored, parse_settings
from turtlebox.common.text import tr, tr_count
from turtlebox.ledger.backup_settings import is_picture
from turtlebox.ledger.check import check_usable
from turtlebox.ledger.database import DamagedLedgerError, NewerLedgerError
from turtlebox.ledger.folder import LOGS, OTHER_FILES
from turtlebox.ledger.schema import VERSION
from turtlebox.ledger.store import Ledger

MANIFEST = "turtlebox-backup.json"
CHUNK = 1 << 20

_MAX_MANIFEST = 1 << 16
# What zipfile raises for a damaged, cut or encrypted archive.
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, RuntimeError),
    *(ValueError, OSError, msgspec.MsgspecError),
)


class _Versioned(Struct, frozen=True):
    """A backup has its ledger's version, so the release that wrote that can restore it."""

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

    @property
    def sort_key(self) -> tuple[int, int, int, datetime]:
        """Rises with the ledger's progress. The clock, which may be wrong, only breaks ties."""
        return self.epoch, self.orders, self.entries, self.made

    def at(self, path: Path) -> "Backup":
        return Backup(path=path, **msgspec.structs.asdict(self))


class Backup(Manifest, frozen=True, kw_only=True):
    path: Path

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
    with _opened(path) as (_, backup):
        return backup


def settings_in(path: Path) -> Stored:
    """Raises BadInputError."""
    with _opened(path) as (archive, _):
        return parse_settings(archive.read(SETTINGS))


def unpack(
    folder: DataFolder, path: Path, into: DataFolder, progress: Progress = no_progress
) -> Backup:
    """Write the files of a backup that is meant for `folder` into an empty one, and check them.

    Raises BadInputError for a file that is no backup, damaged or too new, else StorageError.
    """
    refuse_live_file(folder, path)
    with _opened(path) as (archive, backup):
        # Only names known here are ever written, whatever the archive holds.
        names = [name for name in backup.files if name in (SETTINGS, STACK) or is_picture(name)]
        members = [archive.getinfo(name) for name in (*names, LEDGER)]
        if sum(member.file_size for member in members) > shutil.disk_usage(into.path).free:
            raise cannot_write(into.path, OSError(errno.ENOSPC, ""))
        for member in members:
            with writing(file := into.path / member.filename):
                file.parent.mkdir(exist_ok=True)
                with file.open("wb") as to:
                    for chunk in _chunks(path, archive, member):
                        to.write(chunk)
                        progress(0.5 * to.tell() / member.file_size)
    try:
        with Ledger.read(into) as ledger:
            check_usable(ledger, lambda _: progress(0.5))
            if backup.orders != order_count(ledger, backup.format):
                raise _damaged(path)
    except DamagedLedgerError as error:
        raise _damaged(path) from error
    except NewerLedgerError as error:
        raise _too_new(path) from error
    return backup


def order_count(ledger: Ledger, version: int) -> int:
    """Before version 3 no number was skipped, and those releases compare with the last one."""
    return ledger.last_number if version < 3 else int(ledger.value("SELECT count(*) FROM orders"))


def refuse_live_file(folder: DataFolder, path: Path) -> None:
    for name in (LEDGER, *LOGS, *OTHER_FILES, folder.lock.name):
        live = folder.path / name
        with suppress(OSError):
            if path.resolve() == live.resolve() or path.samefile(live):
                refusal = tr(
                    "{path} is one of the files in use, not a backup. Choose another.", path=path
                )
                raise BadInputError(refusal)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Backup]]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInputError(cannot_read(path, error)) from error
    with file, _reading(path), zipfile.ZipFile(file) as archive:
        with archive.open(MANIFEST) as member:
            text = member.read(_MAX_MANIFEST)
        if msgspec.json.decode(text, type=_Versioned).format > VERSION:
            raise _too_new(path)
        yield archive, msgspec.json.decode(text, type=Manifest).at(path)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInputError:
        raise
    except _UNREADABLE as error:
        raise _damaged(path) from error


def _chunks(path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A generator, so that a disk that cannot be written is not taken for a damaged backup."""
    with _reading(path), archive.open(member) as source:
        while chunk := source.read(CHUNK):
            yield chunk


def _damaged(path: Path) -> BadInputError:
    return BadInputError(tr("{path} is not a Turtlebox backup, or it is damaged.", path=path))


def _too_new(path: Path) -> BadInputError:
    return BadInputError(tr("{path} is from a newer Turtlebox. Update to restore it.", path=path))
