"""The Backups section of Settings: backing up by hand, the second folder, and restoring."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QShowEvent

from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, PathSetting, Setting, group
from turtlebox.console.widgets.basic import GAP, RIGHT, row
from turtlebox.console.widgets.choosers import file_to_open, file_to_save, open_folder
from turtlebox.console.widgets.controls import allow, button
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.notice import ProgressBar
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.backups import BackupSettings
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.entries import now
from turtlebox.ledger import auto_backup
from turtlebox.ledger.auto_backup import AutomaticBackup, BackupTrigger
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.restore import Restore, plan_restore

_ORDERS_IN_QUESTION = 10  # The rest are under Details.


class BackupSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._folder = host.controller.folder
        self.work = TaskRunner(self, failed=host.notice.show_error)
        self.save_button = button(tr("Back up to a file…"), self._choose_target, "primary", "save")
        self.file_button = button(tr("Restore from a file…"), self._choose_file, icon_name="open")
        self.restore_button = button(tr("Restore the selected backup…"), self._restore_selected)
        empty = tr("There is no automatic backup yet.")
        self.table = ListTable[AutomaticBackup](tr("Automatic backups"), empty, "padded")
        self.table.setFixedHeight(8 * self.table.verticalHeader().defaultSectionSize() + 4)
        private = tr("It holds buyers' names and unplayed orders' seeds, so do not pass it around.")
        self.by_hand = Setting(tr("A copy to keep or to move"), self.save_button, hint=private)
        self.second = PathSetting(tr("Second folder"), self.use_second_folder)
        # Resolved, since Windows may redirect a folder that a Microsoft Store app writes to.
        place = self._folder.path.resolve()
        opener = button(tr("Open the folder"), lambda: open_folder(place))
        self.data = Setting(tr("Data folder"), opener, hint=str(place))
        contents = tr(
            "A backup is one file with your orders, parcels, settings and pictures."
            " Passwords and tokens stay out of it."
        )
        automatic = tr("Made at start, at the end of a stream and every ten minutes of play.")
        buttons = ProgressBar(self.work), None, self.file_button, self.restore_button
        restoring = row(*buttons, margins=(0, GAP, 0, 0))
        self.on_refresh(self._enable)
        self.fill(
            group(tr("Back up"), self.by_hand, self.second, self.data, about=contents),
            group(tr("Automatic backups"), self.table, restoring, about=automatic),
        )
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.table.doubleClicked.connect(self._restore_selected)
        self.work.changed.connect(self._enable)

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def restore_from(self, path: Path) -> None:
        """Check the file, then ask."""
        confirm = partial(self._confirm, self.host.ledger.last_number)
        self._run(partial(plan_restore, self._folder, path), confirm)

    def use_second_folder(self, place: str | None) -> None:
        """Makes a backup at once, so that a folder that cannot be written shows now."""
        self.change(BackupSettings, second_folder=place)
        self._list()
        if place:
            work = partial(auto_backup.back_up_automatically, self._folder, BackupTrigger.PLAY)
            self._run(work, lambda _: self._list())

    def _run(self, work: Callable[[Progress], object], then: Callable[[Any], object]) -> None:
        with self.reporting():
            self.host.controller.require_ledger_in_place()
            self.work.run(work, then)

    def _list(self) -> None:
        def place(each: AutomaticBackup) -> str:
            is_at_home = each[1].path.parent == self._folder.backups
            return tr("Data folder") if is_at_home else tr("Second folder")

        headings: list[Heading[AutomaticBackup]] = [
            Heading(tr("Time"), 18, lambda each: f"{each[1].made:%Y-%m-%d %H:%M:%S}", grows=True),
            Heading(tr("Made"), 20, lambda each: each[0].label, grows=True),
            Heading(tr("Kept in"), 12, place),
            Heading(tr("Orders"), 8, lambda each: f"{each[1].orders:,}", RIGHT),
        ]
        self.table.fill(headings, auto_backup.automatic_backups(self._folder))
        self._enable()

    def _enable(self) -> None:
        second = self.settings.get(BackupSettings).second_folder
        advice = tr("None. Choose one on another disk, and automatic backups go there too.")
        self.second.show_path(second, advice, "warning")
        why_not = tr("Working…") if self.work.busy else ""
        if self._folder.rehearsal:
            why_not = tr("End the rehearsal first.")
        for each in (self.save_button, self.file_button, self.second.choose, self.second.clear):
            allow(each, why_not)
        chosen = self.table.selectionModel().hasSelection()
        allow(self.restore_button, why_not or ("" if chosen else tr("Select a backup first.")))

    def _choose_target(self) -> None:
        name = f"turtlebox-{now():%Y-%m-%d-%H%M}.zip"
        if path := file_to_save(self, tr("Back up"), name, _kinds()):
            work = partial(back_up, self._folder, path)
            self._run(work, lambda backup: self.by_hand.say(backup.saved_text, "good"))

    def _choose_file(self) -> None:
        if path := file_to_open(self, tr("Restore the backup"), _kinds()):
            self.restore_from(path)

    def _restore_selected(self) -> None:
        if self.restore_button.isEnabled() and self.table.current:
            self.restore_from(self.table.current[1].path)

    def _confirm(self, last_number: int, plan: Restore) -> None:
        money = not self.host.hide_money
        losses = plan.losses.lines(money=money, most=_ORDERS_IN_QUESTION)
        paragraphs = [
            tr("Restore the backup of {time}?", time=f"{plan.backup.made:%Y-%m-%d %H:%M}"),
            "\n".join(losses) or tr("No order would be lost."),
            tr(
                "Parcels, stock and settings go back to that time too, and a copy of the present"
                " ones is kept. Orders that have not begun get a new seal and lose their lucky"
                " number. Turtlebox closes, the stage window too, and opens again."
            ),
        ]
        restore = partial(self._restore, last_number, plan.backup.path)
        box = ask(self, "\n\n".join(paragraphs), tr("Restore the backup"), restore)
        if len(plan.losses.dropped) > _ORDERS_IN_QUESTION:
            box.setDetailedText("\n".join(plan.losses.lines(money=money)))

    def _restore(self, last_number: int, path: Path) -> None:
        if self.host.ledger.last_number == last_number:
            self.host.restore_wanted.emit(path)
        else:  # An order came in while she read the question, and it is not listed.
            self.restore_from(path)


def _kinds() -> str:
    return f"{tr('Turtlebox backup')} (*.zip)"
