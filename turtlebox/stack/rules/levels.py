"""The twenty levels, the limits of a custom game, and how each level has gone so far."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.game.colours import BUILT_IN

LEVELS = range(1, 21)
COLOURS = range(2, len(BUILT_IN) + 1)
TRAYS = range(3, 11)
MAX_TILES = 300
SEED_DIGITS = 20

Count = Annotated[int, Meta(ge=0)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]


class PowerUp(StrEnum):
    UNDO = "undo"
    SHUFFLE = "shuffle"
    SHELF = "shelf"
    HINT = "hint"

    @property
    def label(self) -> str:
        return {
            PowerUp.UNDO: tr("Undo"),
            PowerUp.SHUFFLE: tr("Shuffle"),
            PowerUp.SHELF: tr("Shelf"),
            PowerUp.HINT: tr("Hint"),
        }[self]

    @property
    def max_uses(self) -> int:
        """How often a custom game may allow it. The shelf has room for three lots."""
        return 3 if self is PowerUp.SHELF else 9


class PowerUps(Struct, frozen=True):
    """How often each help may be used in one game."""

    undo: int = 1
    shuffle: int = 1
    shelf: int = 1
    hint: int = 1

    def of(self, help: PowerUp) -> int:
        return int(getattr(self, help))


class Setup(Struct, frozen=True):
    """`level` is None in a custom game."""

    colours: int
    tiles: int
    tray: int = 7
    helps: PowerUps = PowerUps()
    level: int | None = None

    @classmethod
    def of_level(cls, level: int) -> "Setup":
        """Raises BadInputError if there is no such level."""
        _check_level(level)
        return cls(colours=min(len(BUILT_IN), 2 * level), tiles=_tiles_on(level), level=level)

    @property
    def title(self) -> str:
        return tr("Level {level}", level=self.level) if self.level else tr("Custom game")

    @property
    def shape(self) -> int:
        """The level whose board this game is laid out on: its own, or the first big enough."""
        return self.level or next(level for level in LEVELS if _tiles_on(level) >= self.tiles)

    def following(self) -> "Setup":
        """What a win leads to. The last level and a custom game are followed by their like."""
        return Setup.of_level(min(self.level + 1, LEVELS[-1])) if self.level else self

    def check(self) -> None:
        """Raises BadInputError, naming the first value that is not allowed."""
        if self.level is not None:
            _check_level(self.level)
        _check_range(tr("Number of colours"), self.colours, COLOURS)
        _check_range(tr("Number of tiles"), self.tiles, range(3 * self.colours, MAX_TILES + 1))
        if self.tiles % 3:
            raise BadInputError(tr("The number of tiles must be a multiple of 3."))
        _check_range(tr("Tray size"), self.tray, TRAYS)
        for help in PowerUp:
            _check_range(help.label, self.helps.of(help), range(help.max_uses + 1))


def check_seed(seed: int) -> None:
    if not 0 <= seed < 10**SEED_DIGITS:
        raise BadInputError(
            tr("A seed is a whole number from 0, of at most {digits} digits.", digits=SEED_DIGITS)
        )


def _tiles_on(level: int) -> int:
    return 12 * level if level <= 5 else 60 + 3 * round((level - 5) * 16 / 3)


def _check_level(level: int) -> None:
    _check_range(tr("Level"), level, LEVELS)


def _check_range(what: str, value: int, allowed: range) -> None:
    if value not in allowed:
        raise BadInputError(
            tr(
                "{what}: choose from {least} to {most}, not {value}.",
                what=what,
                least=allowed[0],
                most=allowed[-1],
                value=value,
            )
        )


class Win(Struct, frozen=True):
    seconds: Seconds
    helps: Count
    seed: Count


class LevelResult(Struct, frozen=True):
    """How one level has gone so far. `best` is its quickest win."""

    wins: Count = 0
    losses: Count = 0
    best: Win | None = None

    def after_win(self, win: Win) -> "LevelResult":
        stands = self.best and self.best.seconds <= win.seconds
        return replace(self, wins=self.wins + 1, best=self.best if stands else win)

    def after_loss(self) -> "LevelResult":
        return replace(self, losses=self.losses + 1)


def format_time(seconds: float) -> str:
    """`4:07`, or from an hour on `1:04:07`."""
    minutes, rest = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
