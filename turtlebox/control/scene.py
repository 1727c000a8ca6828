"""What viewers may see at one instant. It holds no money, and no turtle still in its bag."""

from msgspec import Struct

from turtlebox.control.presentation import Moment as Moment
from turtlebox.control.presentation import Presentation
from turtlebox.game.awards import AwardKind
from turtlebox.game.events import GameState
from turtlebox.game.grid import Cells
from turtlebox.game.order import Mode, Status
from turtlebox.game.rules import Rules


class Transition(Struct, frozen=True):
    """One award or other moment, which leads from `before` to `after`.

    `colours` are the turtles that take part, `cells` their places, `packs` what is added.
    """

    moment: Moment | AwardKind
    before: GameState
    after: GameState
    cells: Cells = ()
    colours: tuple[str, ...] = ()
    packs: int = 0


class Cue(Struct, frozen=True):
    """A transition with its times, in seconds of the controller's clock."""

    transition: Transition
    presentation: Presentation
    start: float
    end: float

    @property
    def counted_at(self) -> float:
        """When the counters change, as the turtles or the bags get where they are going."""
        return self.start + self.presentation.counted_at * (self.end - self.start)

    def progress(self, now: float) -> float:
        """From 0 at the start to 1 at the end and ever after."""
        if now >= self.end:
            return 1.0
        return 0.0 if now <= self.start else (now - self.start) / (self.end - self.start)


class OrderView(Struct, frozen=True):
    """An order as far as it has been shown. `state` is the latest cue's `after`.

    `luck` is the share of like orders that got fewer turtles, for a haul above the median.
    """

    number: int
    buyer: str
    lucky: str | None
    rules: Rules
    state: GameState
    status: Status
    mode: Mode | None = None
    seal: str | None = None
    phrase: str = ""
    luck: float | None = None


class Waiting(Struct, frozen=True):
    """An order in the queue."""

    number: int
    buyer: str
    packs: int
    lucky: str | None
    seal: str | None


class Haul(Struct, frozen=True):
    """A finished order among the stream's best."""

    number: int
    buyer: str
    packs: int
    turtles: int


class TypicalHaul(Struct, frozen=True):
    """Simulated turtles for a tier: 5th percentile, median and 95th, with a lucky colour."""

    packs: int
    low: int
    median: int
    high: int


class Scene(Struct, frozen=True):
    """All that the stage needs. Names are already masked if the setting asks for it.

    `rules` are those in force for new orders. `cues` are those of the last few seconds, oldest
    first, so that banners and confetti can outlast their transition; Skip or a restart leaves
    none. `queue` is the first few of `waiting` orders.
    """

    rules: Rules
    order: OrderView | None = None
    cues: tuple[Cue, ...] = ()
    queue: tuple[Waiting, ...] = ()
    waiting: int = 0
    best: tuple[Haul, ...] = ()
    typical: tuple[TypicalHaul, ...] = ()
    notice: str = ""
    replay: bool = False
    settled: bool = True  # Every transition of what is committed has begun.
