"""The menu actions for backups, the ledger's check and the end of a stream."""

from PySide6.QtCore import Qt

from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup


def menu_groups(host: Host) -> list[MenuGroup]:
    controller = host.controller

    def backups() -> None:
        from turtlebox.console.ledger.backup_dialog import BackupDialog

        dialog = host.open(BackupDialog, controller)
        dialog.restore_wanted.connect(host.restore_wanted, Qt.ConnectionType.UniqueConnection)

    def check() -> None:
        from turtlebox.console.ledger.check_dialog import CheckDialog

        host.open(CheckDialog, controller)

    def summary(stream: int | None = None) -> None:
        from turtlebox.console.ledger.summary_dialog import SummaryDialog

        SummaryDialog(controller, host.window, stream).show()

    def end_stream() -> None:
        with host.notice.reporting():
            stream = controller.ledger.stream
            if task := controller.orders.end_stream():
                task.done.connect(lambda _: summary(stream))
            else:
                summary(stream)

    def ask_to_end_stream() -> None:
        question = tr("End this stream? Waiting orders carry over to the next one.")
        ask(host.window, question, tr("End the stream"), end_stream)

    files = [
        Action(tr("Backup and restore") + "…", backups),
        Action(tr("Check the ledger") + "…", check),
    ]
    streams = [
        Action(tr("Stream summary") + "…", summary),
        Action(tr("End the stream") + "…", ask_to_end_stream),
    ]
    return [MenuGroup(Menu.FILE, files), MenuGroup(Menu.PLAY, streams)]
