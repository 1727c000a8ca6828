"""The best result on each level."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

Count = Annotated[int, Meta(ge=0)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]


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
