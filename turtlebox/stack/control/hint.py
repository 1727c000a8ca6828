"""Looks for Stack's hint off the GUI thread."""

import time

from PySide6.QtCore import Signal

from turtlebox.common.progress import Progress
from turtlebox.control.task_runner import TaskRunner
from turtlebox.stack.rules.game import StackGame
from turtlebox.stack.rules.solver import SearchResult, solve


class HintSearch(TaskRunner):
    found = Signal(object)  # A SearchResult.

    def start(self, game: StackGame) -> None:
        position, guide = game.position, game.way

        def work(progress: Progress) -> SearchResult:
            def checkpoint() -> None:
                progress(0)
                time.sleep(0)  # Lets the GUI thread take the GIL.

            return solve(position, guide, checkpoint=checkpoint)

        self.run(work, self.found.emit)
