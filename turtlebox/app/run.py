"""Runs the app until it is closed, and opens it again after a restore or a rehearsal."""

import logging
import platform
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from turtlebox import __version__
from turtlebox.app import recovery
from turtlebox.app.assembly import open_app
from turtlebox.app.error_log import logging_errors
from turtlebox.app.recovery import Outcome, Repair
from turtlebox.app.rehearsal import rehearsal_folder
from turtlebox.common.disk import DataFolder, resource
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.language import Language, current_language, set_language
from turtlebox.common.log import kind_of, logging_to
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.setup.banner import play_sample
from turtlebox.console.window.main_window import Console
from turtlebox.control.settings import Preferences
from turtlebox.ledger.database import DamagedLedgerError
from turtlebox.ledger.lock import FolderInUseError
from turtlebox.ledger.mark import MissingLedgerError

_log = logging.getLogger(__name__)


class _Mode(Enum):
    REAL = auto()
    REHEARSAL = auto()
    SAMPLE = auto()  # A rehearsal, in which an order plays at once.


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
    outcome = Outcome()
    with _quitting_on_signals(qt), logging_to(folder):
        while True:
            try:
                repair = _run_on(qt, folder, outcome, demo=demo, port=port)
            except (DamagedLedgerError, MissingLedgerError) as error:
                _log.error("Cannot open the ledger: %s", kind_of(error))
                repair = recovery.offer_repair(qt, folder, error)
            except TurtleboxError as error:
                if not isinstance(error, FolderInUseError):
                    _log.error("Cannot start: %s", kind_of(error))
                recovery.show_error(qt, error)
                raise
            if repair is None:
                return 0
            outcome = _repair(qt, folder, repair)


def _run_on(
    qt: QApplication, folder: DataFolder, outcome: Outcome, *, demo: bool, port: int | None
) -> Repair | None:
    """Returns what must be done before the app opens again, if that is why it closed."""
    mode = _Mode.REAL
    while True:
        recovery.find_last_good_settings(folder)
        with (
            nullcontext(folder) if mode is _Mode.REAL else rehearsal_folder(folder) as used,
            open_app(qt, used, demo=demo, port=port) as console,
            logging_errors(console.services.controller),
        ):
            versions = (__version__, platform.python_version(), qVersion(), sys.platform)
            _log.info("Started Turtlebox %s with Python %s and Qt %s on %s", *versions)
            if mode is _Mode.SAMPLE:
                play_sample(console.host)
            wanted = _run_console(qt, console, outcome)
            _log.info("Closed")
        if not isinstance(wanted, _Mode):
            return wanted
        mode, outcome = wanted, Outcome()


def _run_console(qt: QApplication, console: Console, outcome: Outcome) -> Repair | _Mode | None:
    """Returns what it was closed for: a repair, or the mode to open in next."""
    controller = console.services.controller
    wanted: list[Repair | _Mode] = []

    def close_for(wish: Repair | _Mode) -> None:
        wanted.append(wish)
        console.close()

    def restore(backup: Path) -> None:
        if console.host.rehearsing:
            console.notice.show_error(tr("End the rehearsal before you restore a backup."))
        else:
            close_for(partial(recovery.restore_backup, controller.folder, backup))

    def reopen(reason: str) -> None:
        close_for(partial(Outcome, warning=reason))

    if outcome.warning:
        console.notice.show_error(outcome.warning)
    if outcome.message:
        console.notice.show_message(outcome.message)
    console.host.restore_wanted.connect(restore)
    console.host.rehearsal_wanted.connect(
        lambda on: close_for(_Mode.REHEARSAL if on else _Mode.REAL)
    )
    console.host.sample_wanted.connect(lambda: close_for(_Mode.SAMPLE))
    controller.ledger_rescued.connect(reopen, Qt.ConnectionType.QueuedConnection)
    console.closed.connect(qt.exit)
    recovery.offer_last_good_settings(console.host)
    qt.exec()
    controller.ledger_rescued.disconnect(reopen)
    console.close()
    return wanted[0] if wanted else None


def _repair(qt: QApplication, folder: DataFolder, repair: Repair) -> Outcome:
    try:
        outcome = repair()
    except TurtleboxError as error:
        _log.error("The restore failed: %s", kind_of(error))
        recovery.show_error(qt, error)
        return Outcome()
    set_language(Settings(folder.settings).get(Preferences).language or current_language())
    return outcome or Outcome()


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
