"""Opens the import dialog, which is slow to load and so is not imported at start-up."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from turtlebox.console.window.actions import Host

if TYPE_CHECKING:
    from turtlebox.console.importing.import_dialog import ImportDialog


def open_import(host: Host) -> "ImportDialog":
    from turtlebox.console.importing.import_dialog import ImportDialog

    dialog = host.open(ImportDialog, host.controller)
    dialog.imported.connect(host.notice.show_message, Qt.ConnectionType.UniqueConnection)
    dialog.refund_asked.connect(host.refund_wanted, Qt.ConnectionType.UniqueConnection)
    return dialog
