"""Commands of the whole console that ask before they act."""

from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.actions import Host


def open_stage(host: Host, on: bool) -> None:
    window = host.services.stage_window
    if on:
        window.set_open(True)
        return
    question = tr(
        "Close the stage window? Streaming software that captures it may switch to"
        " another window, such as this one with the ledger."
    )
    close = host.attempt(lambda: window.set_open(False))
    ask(host.window, question, tr("Close the stage window"), close)


def ask_to_end_stream(host: Host) -> None:
    def end() -> None:
        summary = f"stream:{host.controller.shown_ledger.stream}"
        if task := host.controller.orders.end_stream():
            task.done.connect(lambda _: host.show_page("accounts", summary))
        else:
            host.show_page("accounts", summary)

    question = tr("End this stream? Waiting orders carry over to the next one.")
    ask(host.window, question, tr("End the stream"), host.attempt(end))
