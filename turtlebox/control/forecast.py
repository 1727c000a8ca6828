"""Simulated hauls, worked out off the GUI thread and cached."""

import time
from collections import OrderedDict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.control.scene import TypicalHaul
from turtlebox.control.task import Task
from turtlebox.game.order import Order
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


# A string is the reason why a question has no answer.
_cache: OrderedDict[Question, Odds | str] = OrderedDict()


def _stage_question(rules: Rules, wishes: tuple[str, ...], packs: int) -> Question:
    # Colours of one weight have the same odds, so they share an answer.
    colours, alike = list(rules.table_colours), []
    for weight in sorted(rules.colour(wish).weight for wish in wishes):
        index = [colour.weight for colour in colours].index(weight)
        alike.append(colours.pop(index).id)
    return Question(rules, tuple(alike), packs, games_for(packs, most=50_000))


def _question_like(order: Order) -> Question | None:
    """None with a top-up in play or turtles to start from, which no simulated order has."""
    if any(top_up.after for top_up in order.top_ups) or any(order.start):
        return None
    return _stage_question(order.rules, order.wishes, order.state.bought)


def wait_for_odds_like(order: Order) -> Odds | None:
    """As `Forecast.odds_like`, but simulates on this thread if the answer is not known."""
    if (question := _question_like(order)) is None:
        return None
    if question not in _cache:
        try:
            _remember(question, _simulate(question, False, no_progress))
        except BadInputError as refusal:
            _remember(question, str(refusal))
    return _answer(question)


def _remember(question: Question, answer: Odds | str) -> None:
    _cache[question] = answer
    if len(_cache) > _MAX_CACHED:
        _cache.popitem(last=False)


def _answer(question: Question) -> Odds | None:
    answer = _cache.get(question)
    if answer is not None:
        _cache.move_to_end(question)
    return answer if isinstance(answer, Odds) else None


class Simulator(QObject):
    """Works through the questions last asked, one at a time. All simulators share one cache."""

    changed = Signal()  # An answer came, or the work started or stopped.
    answered = Signal()  # An answer or a refusal came.
    progressed = Signal(float)

    def __init__(self, parent: QObject | None = None, *, background: bool = False) -> None:
        """A `background` simulator takes twice as long, and leaves the stage its frame rate."""
        super().__init__(parent)
        self._background = background
        self._asked: list[Question] = []
        self._running: tuple[Question, Task] | None = None

    @property
    def waiting(self) -> list[Question]:
        return [question for question in self._asked if question not in _cache]

    @property
    def busy(self) -> bool:
        return bool(self.waiting)

    @property
    def refusal(self) -> str:
        """Why one of the questions last asked has no answer, such as rules that never end."""
        answers = map(_cache.get, self._asked)
        return next((answer for answer in answers if isinstance(answer, str)), "")

    def answer(self, question: Question) -> Odds | None:
        return _answer(question)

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
        _remember(self._running[0], answer)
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

    @property
    def busy(self) -> bool:
        return self._wait.isActive() or self._simulator.busy

    def typical(self, rules: Rules, tiers_packs: tuple[int, ...]) -> tuple[TypicalHaul, ...]:
        """Each tier's haul, or () until all are known.

        The wishes are the rarest colours, so that the card promises no buyer too much.
        """
        answers = [
            self._odds(_stage_question(rules, rarest_wishes(rules, packs), packs))
            for packs in tiers_packs[:_MAX_TIERS]
        ]
        hauls = tuple(TypicalHaul(odds.packs, *odds.typical) for odds in answers if odds)
        return hauls if len(hauls) == len(answers) else ()

    def odds_like(self, order: Order) -> Odds | None:
        """The odds of orders with the same rules, packs and wishes, if they are known."""
        question = _question_like(order)
        return self._odds(question) if question else None

    def close(self) -> None:
        """Drop the work that is waiting or under way."""
        self._wait.stop()
        self._simulator.cancel()

    def _odds(self, question: Question) -> Odds | None:
        odds = self._simulator.answer(question)
        if odds is None and question not in self._asked:
            # The newest goes first: it is what the stage is waiting for.
            self._asked = [question, *self._asked[: _MAX_WAITING - 1]]
            self._submit()
        return odds

    def _submit(self) -> None:
        if not self._wait.isActive():
            self._simulator.ask(self._asked)
