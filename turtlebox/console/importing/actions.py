"""The menu actions that import orders."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from turtlebox.common.text import tr
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup

if TYPE_CHECKING:
    from turtlebox.console.importing.import_dialog import ImportDialog


def menu_groups(host: Host) -> list[MenuGroup]:
    def paste() -> None:
        open_import(host).load_text(QApplication.clipboard().text())

    actions = [
        Action(tr("Import orders") + "…", lambda: open_import(host), "Ctrl+I"),
        Action(tr("Import from the clipboard") + "…", paste, "Ctrl+Shift+V"),
    ]
    return [MenuGroup(Menu.FILE, actions)]


def open_import(host: Host) -> "ImportDialog":
    from turtlebox.console.importing.import_dialog import ImportDialog

    dialog = host.open(ImportDialog, host.controller)
    dialog.imported.connect(host.notice.show_message, Qt.ConnectionType.UniqueConnection)
    return dialog
