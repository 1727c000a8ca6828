"""The questions at start-up, when the ledger or the settings cannot be read."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6 import QtWidgets
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import StorageError, TurtleboxError
from turtlebox.common.money import format_money
from turtlebox.common.settings import Settings
from turtlebox.common.settings_file import faults_in, section_of, write_settings
from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import ask, message_box
from turtlebox.console.widgets.style import apply_style
from turtlebox.console.window.host import Host
from turtlebox.control.settings import SalesSettings
from turtlebox.ledger.folder import FolderInUseError, FolderLock
from turtlebox.ledger.mark import MissingLedgerError

_SECOND_COPY_MS = 8000


class Opening(NamedTuple):
    """How the console opens, and what it says. `warning` stays until she dismisses it."""

    rehearsal: bool = False
    sample: bool = False  # An order plays at once.
    message: str = ""
    warning: str = ""


# What must be done while the app is closed.
Repair = Callable[[], Opening | None]


def restore_backup(folder: DataFolder, path: Path) -> Opening:
    from turtlebox.ledger.restore import restore

    done = restore(folder, path)
    return Opening(message=done.text, warning=" ".join(done.advice))


def offer_repair(qt: QApplication, folder: DataFolder, error: StorageError) -> Repair:
    """For a ledger that is damaged or missing. Raises `error` unless she takes a repair."""
    from turtlebox.ledger.restore import last_good_backup, start_empty

    if not has_screen(qt):
        raise error
    lines, repairs = [str(error)], dict[str, Repair]()
    if missing := isinstance(error, MissingLedgerError):
        lines = [tr("The ledger is missing: {path}", path=folder.ledger)]
    if plan := last_good_backup(folder):
        offer = tr(
            "The last good backup is from {time}. Orders in it: {orders:,}.",
            time=f"{plan.backup.made:%Y-%m-%d %H:%M}",
            orders=plan.backup.orders,
        )
        lines.append(" ".join([offer, *plan.losses.lines()]))
        repairs[tr("Restore the backup")] = partial(restore_backup, folder, plan.backup.path)
    if missing:
        lines.append(
            tr("If you moved it, quit and put it back. An empty ledger leaves your backups alone.")
        )
        repairs[tr("Start with an empty ledger")] = partial(start_empty, folder)
    box, chosen = _standalone_box(qt, "\n\n".join(lines)), list[Repair]()
    for text, repair in repairs.items():
        choice = box.addButton(text, box.ButtonRole.AcceptRole)
        choice.clicked.connect(lambda _=False, repair=repair: chosen.append(repair))
    box.setDefaultButton(box.addButton(tr("Quit"), box.ButtonRole.RejectRole))
    box.exec()  # This deletes the box, so it cannot be asked afterwards.
    if not chosen:
        raise error
    return chosen[0]


def find_last_good_settings(folder: DataFolder) -> None:
    """If the settings broke before a good copy was kept, takes that copy from a backup."""
    if folder.last_good.exists() or not Settings(folder.settings).fault(SalesSettings):
        return
    from turtlebox.ledger.auto_backup import backed_up_settings

    for data in backed_up_settings(folder):
        if (terms := section_of(data, SalesSettings.key)) and not faults_in(terms, SalesSettings):
            with suppress(TurtleboxError), FolderLock(folder):
                write_settings(folder.last_good, data)
            return


def offer_last_good_settings(host: Host) -> None:
    """Until she agrees, the console is open but sells nothing."""
    settings = host.controller.settings
    if not (fault := settings.fault(SalesSettings)) or settings.too_new:
        return
    terms = settings.get(SalesSettings)
    price = format_money(terms.prices.price(1), terms.prices.currency)
    facts = {"rules": terms.rules.name, "price": price}
    if section_of(settings.last_good, SalesSettings.key):
        action = tr("Use the last good settings")
        offer = tr(
            "The last good settings have the rules “{rules}” and {price} for one pack.", **facts
        )
    else:
        action = tr("Use these settings")
        offer = tr(
            "No earlier settings were found. Turtlebox can go on with the rules “{rules}” and"
            " {price} for one pack.",
            **facts,
        )
    stop = tr("Nothing is sold until you agree, or mend the file and start again. A copy is kept.")

    def accept() -> None:
        settings.accept_stand_ins()
        host.notice.clear()

    ask(host.window, f"{fault}\n\n{offer}\n\n{stop}", action, accept)


def show_error(qt: QApplication, error: TurtleboxError) -> None:
    """Whoever started the app with a double click has no terminal to read."""
    if has_screen(qt):
        box = _standalone_box(qt, str(error))
        if isinstance(error, FolderInUseError):
            QTimer.singleShot(_SECOND_COPY_MS, box, box.close)
        box.exec()


def has_screen(qt: QApplication) -> bool:
    return qt.platformName() not in ("offscreen", "minimal")


def _standalone_box(qt: QApplication, text: str) -> "QtWidgets.QMessageBox":
    if not qt.styleSheet():  # A console that has been open leaves the operator's own scheme.
        apply_style(qt, "system")
    return message_box(None, text)
