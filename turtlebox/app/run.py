"""Runs the app until it is closed, and deals with a data folder that will not open."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from turtlebox.app.assembly import open_app
from turtlebox.app.error_log import logging_errors
from turtlebox.app.rehearsal import rehearsal_folder
from turtlebox.common.disk import DataFolder, resource
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.language import Language, current_language, set_language
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import message_box
from turtlebox.console.widgets.style import apply_style
from turtlebox.console.window.main_window import Console
from turtlebox.control.settings import Preferences
from turtlebox.ledger.database import DamagedLedgerError
from turtlebox.ledger.lock import FolderInUseError

_SECOND_COPY_MS = 8000


def run(
    qt: QApplication, folder: DataFolder, language: Language, *, demo: bool, port: int | None
) -> int:
    qt.setApplicationName("Turtlebox")
    qt.setWindowIcon(QIcon(str(resource("art", "icon.svg"))))
    # We bring our own icons, and a search of the desktop's takes a tenth of start-up on Linux.
    QIcon.setThemeSearchPaths([":/icons"])
    qt.setQuitOnLastWindowClosed(False)
    set_language("en")
    set_language(language)  # Again, now that there is an application to install it in.
    # Painting takes the GIL many times a frame, and must not wait long for it.
    sys.setswitchinterval(0.0005)
    message = ""
    with _quitting_on_signals(qt):
        while True:
            try:
                backup = _run_on(qt, folder, message, demo=demo, port=port)
            except DamagedLedgerError as error:
                backup = _offer_backup(qt, folder, error)
            except TurtleboxError as error:
                _show_error(qt, error)
                raise
            if backup is None:
                return 0
            message = _restore(qt, folder, backup)


def _run_on(
    qt: QApplication, folder: DataFolder, message: str, *, demo: bool, port: int | None
) -> Path | None:
    """Returns the backup that the operator wants restored, if that is why the app closed."""
    rehearsing = False
    while True:
        with (
            rehearsal_folder(folder) if rehearsing else nullcontext(folder) as used,
            open_app(qt, used, demo=demo, port=port) as console,
            logging_errors(console.services.controller),
        ):
            wanted = _run_console(qt, console, message)
        if not isinstance(wanted, bool):
            return wanted
        rehearsing, message = wanted, ""


def _run_console(qt: QApplication, console: Console, message: str) -> Path | bool | None:
    """Returns what it was closed for: a backup to restore, or whether to rehearse next."""
    wanted: list[Path | bool] = []

    def close_for(wish: Path | bool) -> None:
        if isinstance(wish, Path) and console.host.rehearsing:
            console.notice.show_error(tr("End the rehearsal before you restore a backup."))
        else:
            wanted.append(wish)
            console.close()

    if message:
        console.notice.show_message(message)
    console.host.restore_wanted.connect(close_for)
    console.host.rehearsal_wanted.connect(close_for)
    console.closed.connect(qt.exit)
    qt.exec()
    console.close()
    return wanted[0] if wanted else None


def _restore(qt: QApplication, folder: DataFolder, backup: Path) -> str:
    """Returns what to tell the operator once the app has opened again."""
    from turtlebox.ledger.restore import restore

    try:
        restored = restore(folder, backup)
    except TurtleboxError as error:
        _show_error(qt, error)
        return ""
    set_language(Settings(folder.settings).get(Preferences).language or current_language())
    return restored.text


def _offer_backup(qt: QApplication, folder: DataFolder, error: DamagedLedgerError) -> Path:
    """Raises `error` unless the operator takes the last good backup."""
    from turtlebox.ledger.restore import last_good_backup

    backup = last_good_backup(folder) if _has_screen(qt) else None
    if backup is None:
        _show_error(qt, error)
        raise error
    offer = tr(
        "The last good backup is from {time}. Restore it? Orders entered since then are not in"
        " it; the damaged ledger is kept.",
        time=f"{backup.made:%Y-%m-%d %H:%M}",
    )
    box = _standalone_box(qt, f"{error}\n\n{offer}")
    taken: list[bool] = []
    take = box.addButton(tr("Restore the backup"), QMessageBox.ButtonRole.AcceptRole)
    take.clicked.connect(lambda: taken.append(True))
    box.addButton(tr("Quit"), QMessageBox.ButtonRole.RejectRole)
    box.exec()
    if not taken:
        raise error
    return backup.path


def _show_error(qt: QApplication, error: TurtleboxError) -> None:
    """Whoever started the app with a double click has no terminal to read."""
    if _has_screen(qt):
        box = _standalone_box(qt, str(error))
        if isinstance(error, FolderInUseError):
            QTimer.singleShot(_SECOND_COPY_MS, box, box.close)
        box.exec()


def _standalone_box(qt: QApplication, text: str) -> QMessageBox:
    if not qt.styleSheet():  # A console that has been open leaves the operator's own scheme.
        apply_style(qt, "system")
    return message_box(None, text)


def _has_screen(qt: QApplication) -> bool:
    return qt.platformName() not in ("offscreen", "minimal")


@contextmanager
def _quitting_on_signals(qt: QApplication) -> Iterator[None]:
    """Python handles a signal only while it runs, so a timer calls it now and then."""
    timer = QTimer(interval=500)
    timer.timeout.connect(lambda: None)
    timer.start()
    handlers = {
        each: signal.signal(each, lambda *_: qt.exit()) for each in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        timer.stop()
        for each, handler in handlers.items():
            signal.signal(each, handler)
