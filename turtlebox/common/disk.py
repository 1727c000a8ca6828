"""Where things are on disk, and how a file is read or replaced safely."""

import errno
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from turtlebox.common.errors import BadInputError, StorageError
from turtlebox.common.text import drop_controls, tr

LEDGER = "ledger.sqlite3"
SETTINGS = "settings.json"
LAST_GOOD = "settings-last-good.json"
STACK = "stack.json"
MARK = "turtlebox.mark"
PICTURE_ENDINGS = (".png", ".webp", ".jpg", ".jpeg", ".bmp", ".gif")

_PACKAGE = Path(__file__).parent.parent
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_OUR_FILES = re.compile(
    r"ledger\.sqlite3|(settings|stack)(-.*)?\.json$|turtlebox\.(log|lock|mark)|(backups|pictures)$"
)


def resource(*parts: str) -> Path:
    """A file of `resources/`, in a wheel, a frozen build or a checkout."""
    bundled = _PACKAGE / "_resources"
    return (bundled if bundled.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


class DataFolder:
    """The folder with everything that a user stores.

    A rehearsal's will be thrown away. It shares the settings and the log of the `real` one.
    """

    def __init__(self, path: Path, real: Path | None = None) -> None:
        self.path = path
        self.rehearsal = real is not None
        self.ledger = path / LEDGER
        self.stack = path / STACK
        self.mark = path / MARK
        self.lock = path / "turtlebox.lock"
        self.backups = path / "backups"
        self.settings = (real or path) / SETTINGS
        self.last_good = (real or path) / LAST_GOOD
        self.log = (real or path) / "turtlebox.log"

    @classmethod
    def choose(cls, given: str | None = None) -> "DataFolder":
        """The `--data` folder, else `TURTLEBOX_DATA`, else the platform's."""
        if chosen := given or os.environ.get("TURTLEBOX_DATA"):
            return cls(Path(chosen).expanduser().absolute())
        import platformdirs

        usual = platformdirs.user_data_path("Turtlebox", appauthor=False)
        if sys.platform == "win32":
            from_store = "PythonSoftwareFoundation.Python." in sys.base_prefix
            return cls(windows_data_path(usual, Path.home(), store_python=from_store))
        return cls(usual)

    def make_private(self) -> None:
        """Closes our files to the computer's other users, and the folder if it holds no others."""
        with suppress(OSError):
            entries = list(self.path.iterdir())
            ours = [path for path in entries if _OUR_FILES.match(path.name)]
            whole = [self.path] if ours == entries else []
            for path in (*whole, *ours, *self.backups.glob("auto-*.zip")):
                make_private(path)


def windows_data_path(usual: Path, home: Path, *, store_python: bool) -> Path:
    """`usual`, except for data that Microsoft Store's Python writes or has written.

    Windows redirects that Python's new AppData folders into its package, and deletes them with
    it. So its data goes in the home folder, and data that is already in a package is moved there.
    """

    def last_used(path: Path) -> float:
        """0 for a folder that has had no ledger."""
        found = (path / name for name in (LEDGER, MARK) if (path / name).exists())
        return next((file.stat().st_mtime for file in found), 0)

    safe = home / "Turtlebox Data"
    if last_used(usual) and not store_python:
        return usual
    if last_used(safe):
        return safe
    packages = usual.parent.glob("Packages/PythonSoftwareFoundation.Python.*/LocalCache/Local")
    if redirected := [path for each in packages if last_used(path := each / usual.name)]:
        latest = max(redirected, key=last_used)
        with suppress(OSError):  # Refused while the app has it open; the next start moves it.
            return latest.rename(safe)
        return latest
    return safe if store_python and not last_used(usual) else usual


def explain(error: OSError) -> str:
    """The cause of a failed read or write, in the user's language."""
    # Windows refuses to open a folder with the same error as a read-only file.
    folder = error.errno == errno.EACCES and error.filename and Path(error.filename).is_dir()
    match errno.EISDIR if folder and os.name == "nt" else error.errno:
        case errno.ENOSPC:
            return tr("the disk is full")
        case errno.ENOENT:
            return tr("there is no such file or folder")
        case errno.EISDIR:
            return tr("it is a folder")
        case errno.EINVAL | errno.ENAMETOOLONG:
            return tr("the system does not allow that name")
        case errno.EEXIST | errno.ENOTDIR:
            return tr("a file stands where a folder is needed")
        case errno.EACCES | errno.EPERM | errno.EROFS:
            return tr("it is read-only, or open in another program")
    return error.strerror or str(error)


def cannot_read(path: Path, error: OSError) -> str:
    return tr("Cannot read {path}: {cause}.", path=path, cause=explain(error))


def cannot_write(path: Path, error: OSError) -> StorageError:
    return StorageError(tr("Cannot write {path}: {cause}.", path=path, cause=explain(error)))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusals into a StorageError that names `path`."""
    try:
        yield
    except OSError as error:
        raise cannot_write(path, error) from error


def read_bytes(path: Path, limit: int) -> bytes:
    """A file that a user brought. Raises BadInputError if unreadable or over `limit` bytes."""
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)  # A pipe has no size.
    except OSError as error:
        raise BadInputError(cannot_read(path, error)) from error
    if too_large or len(data) > limit:
        size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise BadInputError(tr("{path} is larger than the limit of {size}.", path=path, size=size))
    return data


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary file to write and close, which then replaces `path` in one step.

    On any failure `path` is as it was. Raises StorageError if the disk refuses.
    """
    temporary = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        with writing(path):
            yield temporary
            sync_file(temporary)
            retry_if_locked(temporary.replace, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def sync_file(path: Path) -> None:
    """Returns once the file's content would survive a power cut."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":  # There, fsync stops at the drive's cache.
            import fcntl

            with suppress(OSError):  # Network drives do not have it.
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def make_private(path: Path) -> None:
    """On Windows this does nothing: there, a file takes the permissions of its folder."""
    with suppress(OSError):  # Some disks have no permissions.
        if not path.is_symlink() and (mode := path.stat().st_mode) & 0o077 and os.name != "nt":
            path.chmod(mode & 0o700)


def write_bytes(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace `path` with `data`, wholly or not at all. Raises StorageError."""
    with replacing(path) as temporary:
        temporary.touch(0o600 if private else 0o666)
        temporary.write_bytes(data)


def retry_if_locked(step: Callable[..., object], *values: object) -> None:
    """Windows refuses to move or delete a file for as long as a virus scanner has it open."""
    for wait in (0.02, 0.1, 0.3, 0.6):
        try:
            step(*values)
            return
        except PermissionError:
            time.sleep(wait)
    step(*values)


def safe_file_name(text: str) -> str:
    """A user's text as a file name, without its ending, that every system accepts."""
    name = re.sub(r'[<>:"/\\|?*]', "_", drop_controls(text))[:50].strip(" .")
    return f"_{name}" if not name or _RESERVED_ON_WINDOWS.match(name) else name
