"""Simulated hauls, worked out off the GUI thread and cached. Asking never waits."""

import time
from collections import OrderedDict
from collections.abc import Iterable
from functools import partial
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.progress import Progress
from turtlebox.control.scene import TypicalHaul
from turtlebox.control.task import Task
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import Odds, games_for, rarest_wishes

_MAX_CACHED = 256
_MAX_WAITING = 64
_MAX_TIERS = 24
_PAUSE_SECONDS = 0.004


class Question(NamedTuple):
    rules: Rules
    wishes: tuple[str, ...]
    packs: int
    games: int


class Simulator(QObject):
    """Works through the questions last asked, one at a time. All simulators share one cache."""

    changed = Signal()  # An answer came, or the work started or stopped.
    answered = Signal()  # An answer or a refusal came.
    progressed = Signal(float)

    # A string is the reason why a question has no answer.
    _cache: ClassVar[OrderedDict[Question, Odds | str]] = OrderedDict()

    def __init__(self, parent: QObject | None = None, *, background: bool = False) -> None:
        """A `background` simulator takes twice as long, and leaves the stage its frame rate."""
        super().__init__(parent)
        self._background = background
        self._asked: list[Question] = []
        self._running: tuple[Question, Task] | None = None

    @property
    def waiting(self) -> list[Question]:
        return [question for question in self._asked if question not in self._cache]

    @property
    def busy(self) -> bool:
        return bool(self.waiting)

    @property
    def refusal(self) -> str:
        """Why one of the questions last asked has no answer, such as rules that never end."""
        answers = map(self._cache.get, self._asked)
        return next((answer for answer in answers if isinstance(answer, str)), "")

    def answer(self, question: Question) -> Odds | None:
        answer = self._cache.get(question)
        if answer is not None:
            self._cache.move_to_end(question)
        return answer if isinstance(answer, Odds) else None

    def ask(self, questions: Iterable[Question]) -> None:
        """Forget what was asked before, and find the answers that are not known yet."""
        self._asked = list(dict.fromkeys(questions))
        if self._running and self._running[0] not in self._asked:
            self._running[1].cancel()
        self._start_next()

    def cancel(self) -> None:
        self.ask(())

    def _start_next(self) -> None:
        if not self._running and (waiting := self.waiting):
            task = Task(partial(_simulate, waiting[0], self._background))
            task.progressed.connect(self.progressed)
            task.done.connect(self._store)
            task.failed.connect(self._store)
            task.cancelled.connect(self._end)
            self._running = waiting[0], task
            self.progressed.emit(0.0)
            task.start()
        self.changed.emit()

    def _store(self, answer: Odds | str) -> None:
        assert self._running
        self._cache[self._running[0]] = answer
        if len(self._cache) > _MAX_CACHED:
            self._cache.popitem(last=False)
        self._end()
        self.answered.emit()

    def _end(self) -> None:
        self._running = None
        self._start_next()


def _simulate(question: Question, background: bool, progress: Progress) -> Odds:
    from turtlebox.odds.simulate import simulate

    resumed = time.monotonic()

    def report(share: float) -> None:
        nonlocal resumed
        progress(share)
        # Sleep 4 ms after each 4 ms of work, so that the GUI thread gets the GIL.
        if background and time.monotonic() - resumed > _PAUSE_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            resumed = time.monotonic()

    rules, wishes, packs, games = question
    # A fixed seed gives a question the same answer from one start to the next.
    return simulate(rules, wishes, packs, games=games, seed=0, progress=report)


class Forecast(QObject):
    """The stage's and the cards' figures. One that is not known yet is followed by `changed`."""

    changed = Signal()

    def __init__(self, *, wait_ms: int = 0) -> None:
        """Nothing is simulated for the first `wait_ms`."""
        super().__init__()
        self._simulator = Simulator(self, background=True)
        self._simulator.answered.connect(self.changed)
        self._asked: list[Question] = []
        self._wait = QTimer(self, singleShot=True)
        self._wait.timeout.connect(self._submit)
        if wait_ms:
            self._wait.start(wait_ms)

    def typical(self, rules: Rules, tiers_packs: tuple[int, ...]) -> tuple[TypicalHaul, ...]:
        """Each tier's haul, or () until all are known.

        The wishes are the rarest colours, so that the card promises no buyer too much.
        """
        answers = [
            self.odds(rules, rarest_wishes(rules, packs), packs)
            for packs in tiers_packs[:_MAX_TIERS]
        ]
        hauls = tuple(TypicalHaul(odds.packs, *odds.typical) for odds in answers if odds)
        return hauls if len(hauls) == len(answers) else ()

    def close(self) -> None:
        """Drop the work that is waiting or under way."""
        self._wait.stop()
        self._simulator.cancel()

    def odds(self, rules: Rules, wishes: tuple[str, ...], packs: int) -> Odds | None:
        # Colours of one weight have the same odds, so they share an answer.
        colours, alike = list(rules.table_colours), []
        for weight in sorted(rules.colour(wish).weight for wish in wishes):
            index = [colour.weight for colour in colours].index(weight)
            alike.append(colours.pop(index).id)
        question = Question(rules, tuple(alike), packs, games_for(packs, most=50_000))
        odds = self._simulator.answer(question)
        if odds is None and question not in self._asked:
            # The newest goes first: it is what the stage is waiting for.
            self._asked = [question, *self._asked[: _MAX_WAITING - 1]]
            self._submit()
        return odds

    def _submit(self) -> None:
        if not self._wait.isActive():
            self._simulator.ask(self._asked)
