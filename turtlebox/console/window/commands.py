"""Commands of the whole console that open a dialog or ask before they act."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from turtlebox.common.text import tr, tr_count
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.host import Host
from turtlebox.ledger import todo

if TYPE_CHECKING:
    from turtlebox.console.importing.import_dialog import ImportDialog


def open_stage(host: Host, on: bool) -> None:
    window = host.services.stage_window
    if on:
        window.set_open(True)
        return
    question = tr(
        "Close the stage window? Streaming software that captures it may switch to"
        " another window, such as this one with the ledger."
    )
    ask(host.window, question, tr("Close the stage window"), lambda: window.set_open(False))


def end_stream(host: Host) -> None:
    def end() -> None:
        summary = f"stream:{host.ledger.stream}"
        if task := host.controller.orders.end_stream():
            task.done.connect(lambda _: host.show_page("accounts", summary))
        else:
            host.show_page("accounts", summary)

    question = tr("End this stream? Waiting orders carry over to the next one.")
    if count := todo.count(host.ledger):
        waiting = tr_count(
            "{n} question waits in To do, and stays there until you answer.",
            "{n} questions wait in To do, and stay there until you answer.",
            count,
        )
        question += f"\n\n{waiting}"
    ask(host.window, question, tr("End the stream"), end)


def open_import(host: Host) -> "ImportDialog":
    from turtlebox.console.importing.import_dialog import ImportDialog

    dialog = host.open(ImportDialog, host.controller)
    dialog.imported.connect(host.notice.show_message, Qt.ConnectionType.UniqueConnection)
    dialog.refund_asked.connect(host.refund_wanted, Qt.ConnectionType.UniqueConnection)
    return dialog


def set_rehearsing(host: Host, on: bool) -> None:
    playback = host.controller.playback
    if on and (playback.shown_order or playback.next_up):
        question = tr(
            "Real orders are open. They wait until you end the rehearsal, and any order that"
            " arrives meanwhile is thrown away with it."
        )
        ask(host.window, question, tr("Rehearse"), lambda: host.rehearsal_wanted.emit(True))
    else:
        host.rehearsal_wanted.emit(on)
