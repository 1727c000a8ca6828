"""Imports each shop export that is saved into a folder while the app is open."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.errors import BadInputError, TurtleboxError
from turtlebox.common.formatting import joined
from turtlebox.common.progress import Progress
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.control.task_runner import TaskRunner

if TYPE_CHECKING:
    from turtlebox.files.orders.preview import Preview

_LOOK_MS = 1500
_KINDS = (".csv", ".tsv", ".xls", ".xlsx", ".ods")
_UNFINISHED = (".part", ".crdownload", ".download", ".aria2")  # Beside a file that is not whole.
_LOOKS_IF_CUT_OFF = 20
_FEW_ROWS = 200  # So many are stored between two frames, and no key press is refused meanwhile.

_Stamp = tuple[int, int, int]  # A file's inode, size and time, which a new name leaves as they are.


class WatchSettings(Section, frozen=True):
    key: ClassVar[str] = "watch"

    folder: str = ""


class WatchedFolder(QObject):
    """Looks every so often, since a system's own signals miss writes and network drives."""

    imported = Signal(str)  # What was done, for the notice bar.

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self._folder = ""
        self._done: set[_Stamp] | None = None  # None until the folder could be read.
        self._looks: dict[_Stamp, int] = {}  # How often each new file was found unchanged.
        self.work = TaskRunner(self)
        self.work.failed.connect(controller.error_reported)
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self.look)
        controller.settings.changed.connect(self._follow_settings)
        self._follow_settings()

    def look(self) -> None:
        """The timer calls this."""
        controller, folder = self._controller, self._folder
        can_sell = not (controller.writer.busy or controller.settings.fault(SalesSettings))
        if folder and can_sell and not self.work.busy:
            self.work.run(lambda _: _order_files(folder), self._found)

    def _follow_settings(self) -> None:
        folder = self._controller.settings.get(WatchSettings).folder
        if folder != self._folder:
            self.work.drop()
            self._folder, self._looks = folder, {}
            files = _order_files(folder) if folder else None
            self._done = None if files is None else set(files)
            self._timer.stop()
            if folder:
                self._timer.start()

    def _found(self, files: dict[_Stamp, Path] | None) -> None:
        if files is None:
            return  # A drive that is unplugged may come back.
        if self._done is None:
            self._done = set(files)
        self._looks = {each: self._looks.get(each, -1) + 1 for each in files.keys() - self._done}
        settled = [stamp for stamp, looks in self._looks.items() if looks]
        whole = (each for each in settled if _is_whole(files[each], self._looks[each]))
        if stamp := min(whole, key=lambda stamp: stamp[2], default=None):
            self._read(files[stamp], stamp, self._done)

    def _read(self, path: Path, stamp: _Stamp, done: set[_Stamp]) -> None:
        from turtlebox.control.imports import Draft  # Its readers would slow start-up.
        from turtlebox.files.orders.table import read_file

        ledger = self._controller.ledger
        previewing = Draft(lambda: read_file(path)).preview_work(self._controller)
        before = ledger.last_number, ledger.stream

        def work(progress: Progress) -> "Preview | None":
            try:
                return previewing(progress)
            except BadInputError:  # Some other file.
                return None

        def store(preview: "Preview | None") -> None:
            # A row may be an order that she typed meanwhile, so then the file is read again.
            if self._controller.writer.busy or before != (ledger.last_number, ledger.stream):
                done.discard(stamp)
            elif preview and preview.table.is_export:
                self._store(path.name, preview)

        done.add(stamp)
        self.work.run(work, store)

    def _store(self, name: str, preview: "Preview") -> None:
        from turtlebox.control import imports

        controller = self._controller
        message = joined(name, preview.outcome or tr("Nothing in it is new."))
        try:
            if preview.queued + len(preview.updates) + len(preview.to_do) > _FEW_ROWS:
                task = imports.start_storing(controller, preview)
                self.work.follow(task, lambda _: self.imported.emit(message))
                return
            terms = controller.settings.require(SalesSettings)
            controller.writer.commit(imports.store, terms, preview)
        except TurtleboxError as error:
            controller.error_reported.emit(
                tr("{file} was not imported. {why}", file=name, why=error)
            )
        else:
            self.imported.emit(message)


def _order_files(folder: str) -> dict[_Stamp, Path] | None:
    """None if the folder cannot be read."""
    try:
        with os.scandir(folder) as entries:
            return {
                (stat.st_ino, stat.st_size, stat.st_mtime_ns): Path(entry.path)
                for entry in entries
                if entry.name.lower().endswith(_KINDS) and not entry.name.startswith((".", "~"))
                if entry.is_file() and (stat := entry.stat())
            }
    except OSError:
        return None


def _is_whole(path: Path, looks: int) -> bool:
    """A workbook that is cut off cannot be read at all, but a text can, with a wrong last row."""
    try:
        if any(path.with_name(path.name + ending).exists() for ending in _UNFINISHED):
            return False
        with path.open("rb") as file:
            first = file.readline(1 << 16)
            file.seek(max(path.stat().st_size - (1 << 16), 0))
            last = file.read().rstrip(b"\0").rpartition(b"\n")[2]
    except OSError:  # Windows locks a file while it is written.
        return False
    if not last or first.startswith((b"PK", b"\xd0\xcf")) or last.endswith(b"</html>"):
        return True
    # Some shops end no line after the last row. Then it must have every cell, and have stayed so.
    separator = max((b",", b"\t", b";"), key=first.count)
    return looks >= _LOOKS_IF_CUT_OFF and last.count(separator) >= first.count(separator)
