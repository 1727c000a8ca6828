"""Runs the dialogs' simulations off the GUI thread, and remembers their answers."""

from collections import OrderedDict
from collections.abc import Iterable
from functools import partial
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QObject, Signal

from turtlebox.common.progress import Progress
from turtlebox.control.task import Task
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import Odds

_MAX_KEPT = 64


class Question(NamedTuple):
    rules: Rules
    lucky: str | None
    packs: int
    games: int


class Simulator(QObject):
    """Works through the questions last asked, one at a time. All simulators share one cache."""

    changed = Signal()  # An answer came, or the work stopped.
    progressed = Signal(float)

    _answers: ClassVar[OrderedDict[Question, Odds]] = OrderedDict()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.refusal = ""
        self._waiting: list[Question] = []
        self._running: tuple[Question, Task] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def answer(self, question: Question) -> Odds | None:
        return self._answers.get(question)

    def ask(self, questions: Iterable[Question]) -> None:
        """Forget what was asked before, and find the answers that are not known yet."""
        self.refusal = ""
        self._waiting = []
        for question in dict.fromkeys(questions):
            if question in self._answers:
                self._answers.move_to_end(question)
            else:
                self._waiting.append(question)
        if self._running and self._running[0] not in self._waiting:
            self._running[1].cancel()
        self._go_on()

    def cancel(self) -> None:
        self.ask(())

    def _go_on(self) -> None:
        if self._waiting and not self._running:
            question = self._waiting[0]
            task = Task(partial(_simulate, question))
            task.progressed.connect(self.progressed)
            task.done.connect(self._keep)
            task.failed.connect(self._refuse)
            task.cancelled.connect(self._end)
            self._running = question, task
            self.progressed.emit(0.0)
            task.start()
        self.changed.emit()

    def _keep(self, odds: Odds) -> None:
        assert self._running
        self._answers[self._running[0]] = odds
        if len(self._answers) > _MAX_KEPT:
            self._answers.popitem(last=False)
        self._waiting = [each for each in self._waiting if each != self._running[0]]
        self._end()

    def _refuse(self, cause: str) -> None:
        if self._running and self._running[0] in self._waiting:
            self.refusal, self._waiting = cause, []
        self._end()

    def _end(self) -> None:
        self._running = None
        self._go_on()


def _simulate(question: Question, progress: Progress) -> Odds:
    from turtlebox.odds.simulate import simulate

    rules, lucky, packs, games = question
    # A fixed seed: the same question has the same answer each time that it is asked.
    return simulate(rules, lucky, packs, games=games, seed=0, progress=progress)
