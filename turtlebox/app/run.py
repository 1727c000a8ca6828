"""Runs the app until it is closed, and opens it again after a restore or a rehearsal."""

import logging
import platform
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from turtlebox import __version__
from turtlebox.app import recovery
from turtlebox.app.assembly import open_app, rehearsal_folder
from turtlebox.app.error_log import logging_errors
from turtlebox.app.recovery import Opening, Repair
from turtlebox.common.disk import DataFolder, resource
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.language import Language, current_language, set_language
from turtlebox.common.log import kind_of, logging_to
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.setup.banner import play_sample
from turtlebox.console.window.main_window import Console
from turtlebox.control.settings import Preferences
from turtlebox.inputs.services import START_MS
from turtlebox.ledger.database import DamagedLedgerError
from turtlebox.ledger.folder import FolderInUseError
from turtlebox.ledger.mark import MissingLedgerError

_log = logging.getLogger(__name__)


def run(
    qt: QApplication, folder: DataFolder, language: Language, *, demo: bool, port: int | None
) -> int:
    qt.setApplicationName("Turtlebox")
    icon = str(resource("art", "icon.svg"))
    QTimer.singleShot(START_MS, lambda: qt.setWindowIcon(QIcon(icon)))
    # We bring our own icons, and a search of the desktop's takes a tenth of start-up on Linux.
    QIcon.setThemeSearchPaths([":/icons"])
    qt.setQuitOnLastWindowClosed(False)
    set_language("en")
    set_language(language)  # Again, now that there is an application to install it in.
    # Painting takes the GIL many times a frame, and must not wait long for it.
    sys.setswitchinterval(0.0005)
    wanted: Opening | Repair | None = Opening()
    with _quitting_on_signals(qt), logging_to(folder):
        while wanted:
            opening = wanted if isinstance(wanted, Opening) else _repair(qt, folder, wanted)
            try:
                recovery.find_last_good_settings(folder)
                with (
                    rehearsal_folder(folder) if opening.rehearsal else nullcontext(folder) as used,
                    open_app(qt, used, demo=demo, port=port) as console,
                    logging_errors(console.services.controller),
                ):
                    wanted = _run_console(qt, console, opening)
            except (DamagedLedgerError, MissingLedgerError) as error:
                _log.error("Cannot open the ledger: %s", kind_of(error))
                wanted = recovery.offer_repair(qt, folder, error)
            except TurtleboxError as error:
                if not isinstance(error, FolderInUseError):
                    _log.error("Cannot start: %s", kind_of(error))
                recovery.show_error(qt, error)
                raise
    return 0


def _run_console(qt: QApplication, console: Console, opening: Opening) -> Opening | Repair | None:
    """Returns what it was closed for, unless that was to quit."""
    versions = (__version__, platform.python_version(), qVersion(), sys.platform)
    _log.info("Started Turtlebox %s with Python %s and Qt %s on %s", *versions)
    host, controller = console.host, console.services.controller
    wanted: list[Opening | Repair] = []

    def close_for(wish: Opening | Repair) -> None:
        wanted.append(wish)
        console.close()

    def restore(backup: Path) -> None:
        if opening.rehearsal:
            console.notice.show_error(tr("End the rehearsal before you restore a backup."))
        else:
            close_for(partial(recovery.restore_backup, controller.folder, backup))

    def reopen(reason: str) -> None:
        close_for(Opening(warning=reason))

    if opening.sample:
        play_sample(host)
    if opening.warning:
        console.notice.show_error(opening.warning)
    if opening.message:
        console.notice.show_message(opening.message)
    host.restore_wanted.connect(restore)
    host.rehearsal_wanted.connect(lambda on: close_for(Opening(rehearsal=on)))
    host.sample_wanted.connect(lambda: close_for(Opening(rehearsal=True, sample=True)))
    controller.ledger_rescued.connect(reopen, Qt.ConnectionType.QueuedConnection)
    console.closed.connect(qt.exit)
    recovery.offer_last_good_settings(host)
    qt.exec()
    controller.ledger_rescued.disconnect(reopen)
    console.close()
    _log.info("Closed")
    return wanted[0] if wanted else None


def _repair(qt: QApplication, folder: DataFolder, repair: Repair) -> Opening:
    try:
        opening = repair()
    except TurtleboxError as error:
        _log.error("The restore failed: %s", kind_of(error))
        recovery.show_error(qt, error)
        return Opening()
    set_language(Settings(folder.settings).get(Preferences).language or current_language())
    return opening or Opening()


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
