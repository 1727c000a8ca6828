"""Looks for Stack's hint off the GUI thread."""

import time

from PySide6.QtCore import Signal

from turtlebox.common.progress import Progress
from turtlebox.control.task_runner import TaskRunner
from turtlebox.stack.rules.game import StackGame
from turtlebox.stack.rules.solver import Answer, solve


class HintSearch(TaskRunner):
    answered = Signal(object)  # An Answer.

    def start(self, game: StackGame) -> None:
        position, guide = game.position, game.way

        def work(progress: Progress) -> Answer:
            def breathe() -> None:
                progress(0)
                time.sleep(0)  # Hands the interpreter to the GUI thread, if that is waiting.

            return solve(position, guide, breathe=breathe)

        self.run(work, self.answered.emit)
