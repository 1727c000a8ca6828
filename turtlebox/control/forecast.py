"""The app's one source of odds. They are simulated off the GUI thread, and cached."""

import time
from collections import OrderedDict
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.control.scene import TypicalHaul
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.order import Order
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import GoodsCosts, Odds, games_for, rarest_wishes

_MAX_CACHED = 256
_MAX_WAITING = 64
_MAX_TIERS = 24
_PAUSE_SECONDS = 0.004


class Question(NamedTuple):
    rules: Rules
    wishes: tuple[str, ...]
    packs: int
    games: int
    costs: GoodsCosts | None = None

    def simulate(self, progress: Progress = no_progress) -> Odds:
        """On the caller's thread, which in the app is never the GUI's. Raises BadInputError."""
        from turtlebox.odds.simulate import simulate

        rules, wishes, packs, games, costs = self
        # A fixed seed gives a question the same answer from one start to the next.
        return simulate(rules, wishes, packs, games=games, seed=0, costs=costs, progress=progress)


def wait_for_odds_like(order: Order) -> Odds | None:
    """As `Forecast.odds_like`, but simulates on the caller's thread. For the command line."""
    question = _question_like(order)
    try:
        return question.simulate() if question else None
    except BadInputError:
        return None


def _question_like(order: Order) -> Question | None:
    """None with a top-up in play or turtles to start from, which no simulated order has."""
    if any(top_up.after for top_up in order.top_ups) or any(order.start):
        return None
    return _stage_question(order.rules, order.wishes, order.state.bought)


@lru_cache(maxsize=_MAX_CACHED)
def _stage_question(rules: Rules, wishes: tuple[str, ...], packs: int) -> Question:
    # Colours of one weight have the same odds, so they share an answer.
    colours, alike = list(rules.table_colours), []
    for weight in sorted(rules.colour(wish).weight for wish in wishes):
        index = [colour.weight for colour in colours].index(weight)
        alike.append(colours.pop(index).id)
    return Question(rules, tuple(alike), packs, games_for(packs, most=50_000))


class Forecast(QObject):
    """Answers one question at a time, the stage's before those of the rule editor."""

    changed = Signal()  # An answer came that `typical` or `odds_like` lacked.
    answered = Signal()  # Any answer or refusal came.

    def __init__(self, *, wait_ms: int = 0) -> None:
        """Nothing is simulated for the stage in the first `wait_ms`."""
        super().__init__()
        # A string is the reason why a question has no answer.
        self._known: OrderedDict[Question, Odds | str] = OrderedDict()
        self._for_stage: list[Question] = []
        self._asked: WeakKeyDictionary[QObject, list[Question]] = WeakKeyDictionary()
        self._running: Question | None = None
        self._runner = TaskRunner(self)
        self._runner.failed.connect(self._store)
        self._runner.changed.connect(self._work)
        self._wait = QTimer(self, singleShot=True)
        self._wait.timeout.connect(self._work)
        if wait_ms:
            self._wait.start(wait_ms)

    @property
    def busy(self) -> bool:
        """Whether `changed` is still to come."""
        return bool(self._for_stage)

    def typical(self, rules: Rules, tiers_packs: tuple[int, ...]) -> tuple[TypicalHaul, ...]:
        """Each tier's haul, or () until all are known.

        The wishes are the rarest colours, so that the card promises no buyer too much.
        """
        answers = [
            self._odds_for_stage(_stage_question(rules, rarest_wishes(rules, packs), packs))
            for packs in tiers_packs[:_MAX_TIERS]
        ]
        hauls = tuple(TypicalHaul(odds.packs, *odds.typical) for odds in answers if odds)
        return hauls if len(hauls) == len(answers) else ()

    def odds_like(self, order: Order) -> Odds | None:
        """The odds of orders with the same rules, packs and wishes, if they are known."""
        question = _question_like(order)
        return self._odds_for_stage(question) if question else None

    def ask(self, asker: QObject, questions: Iterable[Question]) -> None:
        """Find these answers, in place of those that `asker` wanted before."""
        self._asked[asker] = [question for question in questions if question not in self._known]
        if self._asked[asker]:
            self._wait.stop()
        self._work()

    def is_answering(self, asker: QObject) -> bool:
        return bool(self._asked.get(asker))

    def answer(self, question: Question) -> Odds | None:
        if question in self._known:
            self._known.move_to_end(question)
        answer = self._known.get(question)
        return answer if isinstance(answer, Odds) else None

    def refusal(self, question: Question) -> str:
        """Why a question has no answer, such as rules that never end."""
        answer = self._known.get(question)
        return answer if isinstance(answer, str) else ""

    def close(self) -> None:
        """Drop the work that is waiting or under way."""
        self._wait.stop()
        self._for_stage.clear()
        self._asked.clear()
        self._work()

    def _odds_for_stage(self, question: Question) -> Odds | None:
        if question not in self._known and question not in self._for_stage:
            # The newest goes first: it is what the stage is waiting for.
            self._for_stage = [question, *self._for_stage[: _MAX_WAITING - 1]]
            self._work()
        return self.answer(question)

    def _work(self) -> None:
        # Rough answers come before fine ones.
        urgent = self._for_stage or sorted(chain(*self._asked.values()), key=attrgetter("games"))
        if self._runner.busy:
            if self._running not in urgent:
                self._runner.cancel()
        elif urgent and not self._wait.isActive():
            self._running = urgent[0]
            self._runner.run(partial(_simulate_gently, urgent[0]), self._store)

    def _store(self, answer: Odds | str) -> None:
        question = self._running
        assert question
        self._known[question] = answer
        if len(self._known) > _MAX_CACHED:
            self._known.popitem(last=False)
        for_stage = question in self._for_stage
        for waiting in (self._for_stage, *self._asked.values()):
            waiting[:] = [other for other in waiting if other != question]
        self.answered.emit()
        if for_stage:
            self.changed.emit()


def _simulate_gently(question: Question, progress: Progress) -> Odds:
    """Sleeps 4 ms after each 4 ms of work, so that the stage keeps its frame rate."""
    resumed = time.monotonic()

    def report(share: float) -> None:
        nonlocal resumed
        progress(share)
        if time.monotonic() - resumed > _PAUSE_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            resumed = time.monotonic()

    return question.simulate(report)
