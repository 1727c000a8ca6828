"""Starts Qt and runs the app: what `turtlebox` does without a subcommand."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from turtlebox.app.garbage_collection import gc_paused
from turtlebox.app.qt_startup import start_qt
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import BadInputError
from turtlebox.common.language import Language
from turtlebox.common.text import tr


def launch(folder: DataFolder, language: Language, *, demo: bool, port: int | None) -> int:
    if port is not None and not 0 <= port <= 65535:
        raise BadInputError(tr("A port is a number from 0 to 65535."))
    # Start-up makes little garbage, and the app then runs the collector from a timer.
    with gc_paused(), ExitStack() as stack:
        qt = start_qt(folder)
        from turtlebox.app.run import run

        if demo:
            scratch = tempfile.TemporaryDirectory(
                prefix="turtlebox-demo-", ignore_cleanup_errors=True
            )
            folder = DataFolder(Path(stack.enter_context(scratch)))
        return run(qt, folder, language, demo=demo, port=port)
