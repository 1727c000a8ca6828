"""Stack's file in the data folder: the game in progress, and the best results.

It holds the whole deal and not just its seed, so a game outlives changes to the dealer.
"""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct

from turtlebox.common.disk import explain, write_bytes
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.text import tr
from turtlebox.game.colours import BUILT_IN
from turtlebox.stack.rules.dealer import StackDeal
from turtlebox.stack.rules.game import Move, StackGame, Take
from turtlebox.stack.rules.levels import LevelResult, Seconds, check_seed

FORMAT = 1
_MAX_COORDINATE = 2000  # No tile lies further than this from the grid's corner.


class _SavedGame(Struct, frozen=True):
    deal: StackDeal
    moves: list[Move]
    seconds: Seconds


class StackFile:
    """Reads the file once, keeping what is valid. `error` then says what was wrong, if anything.

    A damaged file is copied aside before it is replaced. One that is too new, or that cannot be
    read, is never replaced.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.game: StackGame | None = None
        self.seconds = 0.0
        self.results: dict[int, LevelResult] = {}
        self.error = ""
        self._writable = True
        self._damaged: bytes | None = None
        try:
            self._read(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._writable = False
            self.error = tr(
                "Cannot read {path}: {cause}. Stack can be played, but is not saved.",
                path=path,
                cause=explain(error),
            )

    def save(self, game: StackGame, seconds: float, results: dict[int, LevelResult]) -> None:
        """Raises StorageError, and then the file is as it was."""
        if not self._writable:
            return
        if self._damaged is not None:
            write_bytes(self._backup_path(), self._damaged, private=True)
            self._damaged = None
        played = _SavedGame(game.deal, game.moves, round(seconds, 3))
        data = {"format": FORMAT, "game": played, "results": results}
        write_bytes(self.path, msgspec.json.encode(data), private=True)

    def _read(self, content: bytes) -> None:
        data = None
        with suppress(ValueError, RecursionError):
            data = json.loads(content)
        if not isinstance(data, dict) or type(data.get("format")) is not int:
            data = {}
        if data.get("format", FORMAT) > FORMAT:
            self._writable = False
            self.error = tr(
                "{path} is from a newer Turtlebox and is left as it is. "
                "Stack can be played, but is not saved.",
                path=self.path,
            )
        elif not all([self._read_game(data.get("game")), self._read_results(data.get("results"))]):
            self._damaged = content
            self.error = tr(
                "{path} is damaged. Stack goes on with what could be read, "
                "and keeps a copy as {name}.",
                path=self.path,
                name=self._backup_path().name,
            )

    def _read_game(self, stored: object) -> bool:
        with suppress(msgspec.ValidationError, TurtleboxError):
            played = msgspec.convert(stored, _SavedGame)
            if _is_valid(played.deal):
                self.game, self.seconds = StackGame(played.deal, played.moves), played.seconds
        return self.game is not None

    def _read_results(self, stored: object) -> bool:
        if not isinstance(stored, dict):
            return False
        for level, result in stored.items():
            with suppress(ValueError, msgspec.ValidationError):
                self.results[int(level)] = msgspec.convert(result, LevelResult)
        return len(self.results) == len(stored)

    def _backup_path(self) -> Path:
        names = (self.path.with_name(f"stack-damaged-{n}.json") for n in count(1))
        return next(name for name in names if not name.exists())


def _is_valid(deal: StackDeal) -> bool:
    """May also raise TurtleboxError for a deal that is not."""
    deal.setup.check()
    check_seed(deal.seed)
    return (
        len(deal.tiles) == deal.setup.tiles
        and all(
            t.colour in BUILT_IN and max(abs(t.x), abs(t.y)) < _MAX_COORDINATE for t in deal.tiles
        )
        and StackGame(deal, map(Take, deal.solution)).position.won
    )
