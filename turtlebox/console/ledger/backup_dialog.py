"""Backing up by hand, and choosing a backup to restore."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from turtlebox.common.disk import DataFolder
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import RIGHT, ElidedLabel, button, label, row
from turtlebox.console.widgets.choosers import file_to_open, file_to_save, or_any_file
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.forms import form
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.widgets.progress import ProgressBar, WorkingDialog
from turtlebox.control.backups import BackupSettings
from turtlebox.control.controller import Controller
from turtlebox.game.entries import now
from turtlebox.ledger.auto_backup import (
    AutomaticBackup,
    BackupTrigger,
    automatic_backups,
    back_up_automatically,
)
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.backup_file import Backup, check_backup


class BackupDialog(WorkingDialog):
    # The Path of a checked backup that the operator has confirmed. The app must close first.
    restore_wanted = Signal(object)

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Backup and restore"), parent)
        self._controller = controller
        self.save_button = button(tr("Back up to a file…"), self._choose_target, "primary", "save")
        self.file_button = button(tr("Restore from a file…"), self._choose_file, icon_name="open")
        self.restore_button = button(tr("Restore the selected backup…"), self._restore_selected)
        self.outcome = label(role="good", wrap=True)
        self.table: ListTable[AutomaticBackup] = ListTable(
            tr("Automatic backups"), tr("There is no automatic backup yet.")
        )
        self.table.pad()
        self.data_folder, self.second_folder = ElidedLabel(), ElidedLabel()
        self.choose_button = button(tr("Choose…"), self._choose_second_folder)
        self.remove_button = button(tr("Stop using it"), partial(self.use_second_folder, None))
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.work.changed.connect(self._enable)
        self.table.doubleClicked.connect(self._restore_selected)

        by_hand = tr(
            "A backup is one file with the ledger, settings, rules, your skin and background, and "
            "the saved Stack game. "
            "Keep one on another disk, or use it to move to another computer. "
            "It holds the seeds of unplayed orders, so do not pass it around."
        )
        automatic = tr("Made at start, at the end of a stream and every ten minutes of play.")
        self.body.addWidget(label(by_hand, "muted", wrap=True))
        self.body.addLayout(row(self.save_button, self.file_button, None))
        self.body.addWidget(label(tr("Automatic backups"), "heading"))
        data = row(self.data_folder, button(tr("Open the folder"), self._open_data_folder))
        second = row(self.second_folder, self.remove_button, self.choose_button)
        for line in (data, second):
            line.setStretch(0, 1)
        self.body.addLayout(form((tr("Data folder"), data), (tr("Second folder"), second)))
        self.body.addWidget(self.table, 1)
        beneath = row(label(automatic, "muted", wrap=True), self.restore_button)
        beneath.setStretch(0, 1)
        self.body.addLayout(beneath)
        self.body.addWidget(ProgressBar(self.work))
        self.body.addWidget(self.outcome)
        self.outcome.hide()
        self._list()
        self.resize(680, 580)

    def back_up_to(self, path: Path) -> None:
        self.run(partial(back_up, self._controller.folder, path), self._backed_up)

    def restore_from(self, path: Path) -> None:
        """Check the file, then ask."""
        self.run(partial(check_backup, self._controller.folder, path), self._confirm)

    def use_second_folder(self, place: Path | None) -> None:
        """Makes a backup at once, so that a folder that cannot be written shows now."""
        with self.reporting():
            self._controller.settings.update(BackupSettings, second_folder=place and str(place))
            self._list()
            if place:
                work = partial(back_up_automatically, self._controller.folder, BackupTrigger.PLAY)
                self.run(work, lambda _: self._list())

    def _list(self) -> None:
        folder = self._controller.folder
        second = self._controller.settings.get(BackupSettings).second_folder
        # Resolved, since Windows may redirect a folder that a Microsoft Store app writes to.
        self.data_folder.setText(str(folder.path.resolve()))
        self.second_folder.setText(second or tr("None. Choose one on another disk."))
        self.remove_button.setVisible(bool(second))
        self.table.fill(_headings(folder), automatic_backups(folder))
        self._enable()

    def _open_data_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.data_folder.text()))

    def _choose_second_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, tr("Second folder")):
            self.use_second_folder(Path(chosen))

    def _enable(self) -> None:
        if self.busy:
            self.outcome.hide()
        for each in (self.save_button, self.file_button, self.choose_button, self.remove_button):
            each.setEnabled(not self.busy)
        self.restore_button.setEnabled(not self.busy and self.table.selectionModel().hasSelection())

    def _choose_target(self) -> None:
        name = f"turtlebox-{now():%Y-%m-%d-%H%M}.zip"
        if path := file_to_save(self, tr("Backup and restore"), name, _kinds()):
            self.back_up_to(path)

    def _choose_file(self) -> None:
        if path := file_to_open(self, tr("Backup and restore"), or_any_file(_kinds())):
            self.restore_from(path)

    def _restore_selected(self) -> None:
        if self.restore_button.isEnabled() and self.table.current:
            self.restore_from(self.table.current[1].path)

    def _backed_up(self, backup: Backup) -> None:
        self.outcome.setText(backup.saved_text)
        self.outcome.show()

    def _confirm(self, backup: Backup) -> None:
        question = tr(
            "Restore the backup of {time}? Orders in it: {then:,}. Orders in the ledger now: "
            "{now:,}.\n\nThe ledger, settings and rules are replaced, and a copy of the present "
            "ones is kept. Turtlebox closes, the stage window too, and opens again.",
            time=f"{backup.made:%Y-%m-%d %H:%M}",
            then=backup.orders,
            now=self._controller.ledger.last_number,
        )
        ask(self, question, tr("Restore the backup"), partial(self._restore, backup.path))

    def _restore(self, path: Path) -> None:
        self.accept()
        self.restore_wanted.emit(path)


def _kinds() -> str:
    return f"{tr('Turtlebox backup')} (*.zip)"


def _headings(folder: DataFolder) -> list[Heading[AutomaticBackup]]:
    def place(each: AutomaticBackup) -> str:
        return tr("Data folder") if each[1].path.parent == folder.backups else tr("Second folder")

    return [
        Heading(tr("Time"), 18, lambda each: f"{each[1].made:%Y-%m-%d %H:%M:%S}", grows=True),
        Heading(tr("Made"), 20, lambda each: each[0].label, grows=True),
        Heading(tr("Kept in"), 12, place),
        Heading(tr("Orders"), 8, lambda each: f"{each[1].orders:,}", RIGHT),
    ]
