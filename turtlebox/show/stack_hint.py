"""Looks for Stack's hint off the GUI thread."""

import time

from PySide6.QtCore import QObject, Signal

from turtlebox.show.task import Progress, Task
from turtlebox.stack.game import Game
from turtlebox.stack.position import Position
from turtlebox.stack.solver import Answer, solve


class HintSearch(QObject):
    """One search at a time. One that was dropped is never heard of again."""

    answered = Signal(object)  # An Answer.
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: Task | None = None
        self._position: Position | None = None

    @property
    def running(self) -> bool:
        return self._task is not None

    def start(self, game: Game) -> None:
        position, guide = game.position, game.way

        def work(progress: Progress) -> tuple[Position, Answer]:
            def breathe() -> None:
                progress(0)
                time.sleep(0)  # Hands the interpreter to the GUI thread, if that is waiting.

            return position, solve(position, guide, breathe=breathe)

        self._task, self._position = Task(work), position
        self._task.done.connect(self._done)
        self._task.failed.connect(self.failed)
        self._task.start()

    def drop(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = self._position = None

    def _done(self, found: tuple[Position, Answer]) -> None:
        position, answer = found
        if position is self._position:
            self.drop()
            self.answered.emit(answer)
