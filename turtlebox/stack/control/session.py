"""Stack as it is played on air: every click and every typed call is one of these commands.

A command that raises TurtleboxError has changed nothing.
"""

import math
import time
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from random import Random
from typing import ClassVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError, StorageError, TurtleboxError
from turtlebox.common.settings import Section, Settings
from turtlebox.common.text import tr
from turtlebox.control.task_runner import TaskRunner
from turtlebox.stack.control.motion import DEAL_SECONDS, FLY_SECONDS, Motion
from turtlebox.stack.control.saved_game import StackFile
from turtlebox.stack.control.votes import Votes
from turtlebox.stack.rules.dealer import StackDeal, deal, random_seed
from turtlebox.stack.rules.game import Hint, Move, Shelve, StackGame, Take, Undo
from turtlebox.stack.rules.levels import LevelResult, PowerUp, Setup, Win
from turtlebox.stack.rules.shuffle import shuffle
from turtlebox.stack.rules.solver import SearchResult, Solvability, solve
from turtlebox.stack.rules.typed_moves import Call

# From the last tile to the card that says how the game ended, and from a win to the next deal.
CARD_SECONDS = 0.7
WIN_SECONDS = 5.0


class StackSettings(Section, frozen=True):
    """`custom` is the custom game last dealt."""

    key: ClassVar[str] = "stack"

    labels: bool = True
    custom: Setup = Setup(colours=8, tiles=90)


class HelpStatus(Enum):
    """What viewers are told about a help."""

    SEARCHING = auto()
    NO_WAY = auto()
    OUT_OF_TIME = auto()
    NO_SHUFFLE = auto()


class StackSession(QObject):
    """`game` is the one being played. While the way is shown, `shown` is a replay of its deal."""

    changed = Signal()
    sounded = Signal(str)  # The name of a sound effect.
    said = Signal(str)  # A message for the operator.

    def __init__(
        self, folder: DataFolder, settings: Settings, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        super().__init__()
        self.settings = settings
        self.clock = clock
        self._file = StackFile(folder.stack)
        self.results = self._file.results
        self.game = self._file.game or StackGame(deal(Setup.of_level(1), random_seed()))
        self.shown = self.game
        self.motion = Motion(self.game.position, clock())
        self.help_status: HelpStatus | None = None
        self.help_status_at = -math.inf
        self.new_best = False
        self.votes = Votes()
        self._active = True
        self._seconds, self._counted_to = self._file.seconds, clock()
        self._unsaved = False
        self._search = TaskRunner(self)
        self._search.failed.connect(self._search_failed)
        self._sounds: list[tuple[float, str]] = []
        self._step_at = clock() + WIN_SECONDS
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        settings.changed.connect(self._settings_changed)
        if error := self._file.error:  # Deferred until the signal has been connected.
            QTimer.singleShot(0, self, lambda: self.said.emit(error))
        self._schedule_tick()

    @property
    def seconds(self) -> float:
        """Time played: it runs from the first move, and only while Stack is on."""
        return self._seconds + (self.clock() - self._counted_to if self._running else 0)

    @property
    def showing_way(self) -> bool:
        return self.shown is not self.game

    @property
    def searching(self) -> bool:
        return self._search.busy

    @property
    def labelled(self) -> bool:
        return self.settings.get(StackSettings).labels

    @property
    def result(self) -> LevelResult:
        """How this level has gone so far. Custom games keep no results."""
        return self.results.get(self.game.deal.setup.level or 0, LevelResult())

    def attempt(self, command: Callable[[], object]) -> bool:
        """Run a command for a button. If it is refused, tell the operator why."""
        try:
            command()
        except TurtleboxError as error:
            self.said.emit(str(error))
            return False
        return True

    def set_active(self, active: bool) -> None:
        """Pause and save, or resume. Call it with False before the app ends, too."""
        if active != self._active:
            self._update_seconds()
            self._active, self.votes = active, Votes()
            self._sounds.clear()
            self._step_at = self.clock() + (DEAL_SECONDS if self.showing_way else WIN_SECONDS)
            self._save()

    # Moves

    def take(self, tile: int) -> None:
        self._play(Take(tile))

    def use(self, help: PowerUp) -> None:
        """A hint answers later, and is spent only if it finds a winning move."""
        self.game.check(help)
        match help:
            case PowerUp.UNDO:
                self._play(Undo(), "undo")
            case PowerUp.SHELF:
                self._play(Shelve(), "help")
            case PowerUp.SHUFFLE:
                self._shuffle()
            case PowerUp.HINT:
                self._ask_for_hint()

    def call(self, call: Call) -> None:
        """Take the tile with a number, or use a help."""
        if isinstance(call, PowerUp):
            self.use(call)
            return
        self.game.check()
        if not self.labelled:
            raise NotNowError(tr("Tiles have no numbers now. Switch them on to type moves."))
        tile = self.game.labels.tile(call)
        if tile is None:
            raise NotNowError(tr("No free tile has the number {number}.", number=call))
        self.take(tile)

    def vote(self, viewer: str, number: int) -> None:
        """A viewer's vote for the tile with a number. One that cannot be played is ignored."""
        tile, was_open = self.game.labels.tile(number), self.votes.is_open
        if tile is not None and self._active and self.labelled and not self.game.position.over:
            self.votes.add(viewer, tile, self.clock())
            if not was_open:
                self._emit_changes()

    # Deals

    def start(self, setup: Setup, seed: int | None = None) -> None:
        self._begin(deal(setup, random_seed() if seed is None else seed))

    def retry(self) -> None:
        """The same deal from its start, with all its helps."""
        self._begin(self.game.deal)

    def next(self) -> None:
        """After a win the next level; otherwise another deal of this one."""
        setup = self.game.deal.setup
        self.start(setup.following() if self.game.position.won else setup)

    def show_way(self) -> None:
        """Start playing a lost deal's solution, or stop it. The game stays lost."""
        if not self.game.position.lost:
            raise NotNowError(tr("The way is shown only after a loss."))
        self._put_on_stage(self.game if self.showing_way else StackGame(self.game.deal))
        self._emit_changes()

    def tick(self) -> None:
        """Do what is due: sounds, a vote's result, the way, the next deal. A timer calls this."""
        now = self.clock()
        if now >= self.votes.closes_at:
            self.take(self.votes.ranking()[0][0])
        elif self._active and now >= self._step_due:
            if not self.showing_way:
                self.next()
            elif self.shown.position.won:
                self.show_way()
            else:
                self._step_along_way()
        self._emit_changes()

    # Steps

    @property
    def _running(self) -> bool:
        return self._active and bool(self.game.moves) and not self.game.position.over

    @property
    def _step_due(self) -> float:
        return self._step_at if self.showing_way or self.game.position.won else math.inf

    def _update_seconds(self) -> None:
        self._seconds, self._counted_to = self.seconds, self.clock()

    def _begin(self, dealt: StackDeal) -> None:
        self.game = StackGame(dealt)
        self._seconds, self.new_best = 0.0, False
        self._put_on_stage(self.game)
        self._sound("help")
        self._save()

    def _put_on_stage(self, game: StackGame) -> None:
        self._drop_pending()
        self._sounds.clear()
        self.shown = game
        self.motion = Motion(game.position, self.clock())
        self._step_at = self.clock() + 1.5 * DEAL_SECONDS

    def _play(self, move: Move, sound: str = "take") -> None:
        self._update_seconds()
        self.game.play(move)
        self._drop_pending()
        self._follow(sound)
        if self.game.position.over:
            self._finish()
        self._save()

    def _follow(self, sound: str) -> None:
        self._sound(sound)
        taken = self.motion.follow(self.shown.position, self.clock())
        if taken and taken.pops:
            self._sound("triple", FLY_SECONDS)

    def _finish(self) -> None:
        game = self.game
        self._sound("win" if game.position.won else "lose", CARD_SECONDS)
        self._step_at = self.clock() + WIN_SECONDS
        if level := game.deal.setup.level:
            win = Win(round(self._seconds, 3), game.used.total(), game.deal.seed)
            result = self.result.after_win(win) if game.position.won else self.result.after_loss()
            self.results[level], self.new_best = result, result.best is win

    def _step_along_way(self) -> None:
        solution = self.shown.deal.solution
        self.shown.play(Take(solution[len(self.shown.moves)]))
        self._follow("take")
        pause = min(0.6, max(0.2, 30 / len(solution)))
        self._step_at = self.clock() + (2.0 if self.shown.position.won else pause)

    def _shuffle(self) -> None:
        try:
            # Seeded, so that a room that retries a deal move for move sees the same game.
            random = Random(f"{self.game.deal.seed}:{len(self.game.moves)}")
            shuffled = shuffle(self.game.position, random)
        except NotNowError:
            self._set_help_status(HelpStatus.NO_SHUFFLE)
            raise
        self._play(shuffled, "help")

    def _ask_for_hint(self) -> None:
        if not self.searching and self.game.hinted is None:
            self._search.run(partial(solve, self.game.position, self.game.way), self._answer)
            self._set_help_status(HelpStatus.SEARCHING)

    def _answer(self, answer: SearchResult) -> None:
        if answer.verdict is Solvability.WINS:
            self._play(Hint(answer.way), "help")
        elif answer.verdict is Solvability.NO_WAY:
            self._set_help_status(HelpStatus.NO_WAY)
            self.said.emit(tr("No order of taking wins from here. Another help may still save it."))
        else:
            self._set_help_status(HelpStatus.OUT_OF_TIME)
            self.said.emit(
                tr("No way was found in time, though there may be one. The hint is not spent.")
            )

    def _search_failed(self, message: str) -> None:
        self._drop_pending()
        self._emit_changes()
        self.said.emit(message)

    def _set_help_status(self, help_status: HelpStatus) -> None:
        self.help_status, self.help_status_at = help_status, self.clock()
        self._emit_changes()

    def _drop_pending(self) -> None:
        """The position has changed, so a running search, its status and votes are stale."""
        self.votes = Votes()
        self._search.drop()
        self.help_status = None

    def _sound(self, name: str, delay: float = 0) -> None:
        if self._active:
            self._sounds.append((self.clock() + delay, name))

    def _save(self) -> None:
        """If saving fails, play goes on and the operator is told once."""
        try:
            self._file.save(self.game, self.seconds, self.results)
            self._unsaved = False
        except StorageError as error:
            if not self._unsaved:
                self.said.emit(tr("Stack goes on, but is not saved. {reason}", reason=error))
            self._unsaved = True
        self._emit_changes()

    def _emit_changes(self) -> None:
        now = self.clock()
        due = [name for at, name in self._sounds if at <= now]
        self._sounds = [sound for sound in self._sounds if sound[0] > now]
        for name in due:
            self.sounded.emit(name)
        self._schedule_tick()
        self.changed.emit()

    def _schedule_tick(self) -> None:
        now = self.clock()
        next_second = now + 1 - self.seconds % 1 if self._running else math.inf
        sounds = (at for at, _ in self._sounds)
        due = min(self._step_due, next_second, self.votes.closes_at, *sounds)
        if self._active and due < math.inf:
            self._timer.start(max(0, math.ceil((due - now) * 1000)))
        else:
            self._timer.stop()

    def _settings_changed(self, section: Section) -> None:
        if isinstance(section, StackSettings):
            self.votes = Votes()
            self.changed.emit()
