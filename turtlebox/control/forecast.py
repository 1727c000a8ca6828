"""Simulated hauls for the rule card and the result card. Asking never waits."""

import logging
import time
from collections import OrderedDict
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.progress import Progress
from turtlebox.control.scene import TypicalHaul
from turtlebox.control.task import Task
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import Odds, games_for, rarest_colour

_MAX_KEPT = 64
_MAX_TIERS = 24
_MAX_LUCK = 0.999  # A sample cannot show that a haul beats every order.
_SHIFT_SECONDS = 0.004

_log = logging.getLogger(__name__)


class _Question(NamedTuple):
    rules: Rules
    lucky: str | None
    packs: int


class Forecast(QObject):
    """Answers from a cache. After a miss it simulates off the GUI thread, then emits `changed`."""

    changed = Signal()

    def __init__(self, *, wait_ms: int = 0) -> None:
        """Nothing is simulated for the first `wait_ms`."""
        super().__init__()
        self._wait = QTimer(self, singleShot=True)
        self._wait.timeout.connect(self._start_next)
        if wait_ms:
            self._wait.start(wait_ms)
        # None: under way, waiting its turn, or without an answer (rules that may never end).
        self._answers: OrderedDict[_Question, Odds | None] = OrderedDict()
        self._waiting: list[_Question] = []
        self._running: tuple[_Question, Task] | None = None

    def typical(self, rules: Rules, tiers_packs: tuple[int, ...]) -> tuple[TypicalHaul, ...]:
        """Each tier's haul, or () until all are known.

        The wish is the rarest colour, so that the card promises no buyer too much.
        """
        lucky = rarest_colour(rules)
        answers = [self._ask(rules, lucky, packs) for packs in tiers_packs[:_MAX_TIERS]]
        hauls = tuple(TypicalHaul(odds.packs, *odds.typical) for odds in answers if odds)
        return hauls if len(hauls) == len(answers) else ()

    def luck(self, rules: Rules, packs: int, lucky: str | None, turtles: int) -> float | None:
        """The share of like orders with fewer turtles. None unless known and above the median."""
        if lucky:  # Colours of one weight have the same odds, so they share an answer.
            weight = rules.colour(lucky).weight
            lucky = next(colour.id for colour in rules.table_colours if colour.weight == weight)
        odds = self._ask(rules, lucky, packs)
        if odds is None or turtles <= odds.percentile(50):
            return None
        return min(odds.share_below(turtles), _MAX_LUCK)

    def close(self) -> None:
        """Drop the work that is waiting or under way."""
        self._wait.stop()
        self._waiting.clear()
        if self._running:
            self._running[1].cancel()

    def _ask(self, rules: Rules, lucky: str | None, packs: int) -> Odds | None:
        question = _Question(rules, lucky, packs)
        if question in self._answers:
            self._answers.move_to_end(question)
            return self._answers[question]
        self._answers[question] = None
        self._waiting.append(question)
        if len(self._answers) > _MAX_KEPT:
            self._answers.popitem(last=False)
            self._waiting = [each for each in self._waiting if each in self._answers]
        self._start_next()
        return None

    def _start_next(self) -> None:
        if self._running or self._wait.isActive() or not self._waiting:
            return
        question = self._waiting.pop()  # The newest is what the stage is waiting for.
        task = Task(partial(_simulate_gently, question))
        task.done.connect(self._keep)
        task.failed.connect(self._give_up)
        self._running = question, task
        task.start()

    def _keep(self, odds: Odds | None) -> None:
        if self._running and self._running[0] in self._answers:
            self._answers[self._running[0]] = odds
        self._running = None
        self._start_next()
        self.changed.emit()

    def _give_up(self, cause: str) -> None:
        _log.info("No forecast: %s", cause)
        self._keep(None)


def _simulate_gently(question: _Question, progress: Progress) -> Odds:
    """Rests as long as it works, which leaves the interpreter to a stage that is painting."""
    from turtlebox.odds.simulate import simulate

    rested = time.monotonic()

    def rest(share: float) -> None:
        nonlocal rested
        progress(share)
        if time.monotonic() - rested > _SHIFT_SECONDS:
            time.sleep(_SHIFT_SECONDS)
            rested = time.monotonic()

    # A fixed seed keeps the cards the same from one start to the next.
    games = games_for(question.packs, most=50_000)
    return simulate(*question, games=games, seed=0, progress=rest)
