"""What viewers may see at one instant. It has no takings, and no turtle still in its bag."""

from datetime import datetime
from typing import ClassVar, NamedTuple

from msgspec import Struct

from turtlebox.common.settings import Section
from turtlebox.common.text import fold, tr
from turtlebox.control.presentation import Moment, Presentation
from turtlebox.game.awards import AwardKind
from turtlebox.game.events import GameState
from turtlebox.game.grid import Cells
from turtlebox.game.order import Mode, Status
from turtlebox.game.outs import Out
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Rules

_LONG_WAIT = 6  # Hours. An estimate past a stream's length means nothing.


class AudienceSettings(Section, frozen=True):
    key: ClassVar[str] = "audience"

    hidden_names: tuple[str, ...] = ()

    def hides(self, name: str) -> bool:
        return any(fold(name) == fold(hidden) for hidden in self.hidden_names)


class Tally(Struct, frozen=True):
    """Guesses that a haul will be over or under its median. A haul equal to it is neither.

    `words` are what viewers send for over and under. Once the finish has been shown, `right` has
    the first few of the `right_count` viewers who were right.
    """

    over: int
    under: int
    median: int | None
    right: tuple[str, ...] = ()
    right_count: int = 0
    words: tuple[str, str] = ("", "")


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
    prize: str = ""


class Cue(Struct, frozen=True):
    """A transition with its times, in seconds of the controller's clock."""

    transition: Transition
    presentation: Presentation
    start: float
    end: float
    fanned: bool = False  # The packs that come next are laid out on the table.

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
    """An order as viewers may see it. `state` is the game as far as it has been shown."""

    number: int
    buyer: str
    wishes: tuple[str, ...]
    rules: Rules
    state: GameState
    status: Status
    mode: Mode | None = None
    seal: str | None = None
    phrase: str = ""
    free_game: bool = False  # Nothing was bought, and nothing ships.
    on_the_house: bool = False
    outs: tuple[Out, ...] = ()
    continues: int | None = None
    earlier_turtles: int | None = None  # For a continuation, those of the orders before it.
    # A finished haul among simulated orders like it, if that is known:
    percentile: float | None = None  # The share with fewer turtles, plus half of those that tie.
    luck: float | None = None  # The share with fewer turtles, only for a haul above the median.
    record: bool = False  # It is luckier than the stream's other lucky hauls.
    played: datetime | None = None  # When its last pack was opened, once it is over.
    lost_in_restore: int = 0  # The opened packs that restoring a backup took back.


class Waiting(Struct, frozen=True):
    """An order in the queue."""

    number: int
    buyer: str
    packs: int
    wishes: tuple[str, ...]
    seal: str | None


class Haul(Struct, frozen=True):
    """A finished order among the stream's best."""

    number: int
    buyer: str
    packs: int
    turtles: int


class LuckyHaul(Haul, frozen=True):
    luck: float  # As in `OrderView`.
    wished: bool = True


class TypicalHaul(Struct, frozen=True):
    """Simulated turtles for a tier: 5th percentile, median and 95th, with a wish."""

    packs: int
    low: int
    median: int
    high: int


class Message(Struct, frozen=True):
    """A line for the stage's strip, with its times on the controller's clock.

    An empty one is a gap in a run of messages, for chat's guesses and invitation.
    """

    text: str
    start: float
    end: float
    about: OrderView | None = None  # The order that an answer from the operator is about.


class Audience(Struct, frozen=True):
    """How chat takes part. `join_word` is what to say for a free game, while those are open."""

    upcoming: Tally | None = None  # Guesses at the next order.
    current: Tally | None = None  # Guesses at the order on stage.
    join_word: str = ""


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
    wait: float = 0  # Seconds until an order that joined the queue now would begin.
    best: tuple[Haul, ...] = ()  # By turtles.
    luckiest: tuple[LuckyHaul, ...] = ()
    voided: int = 0
    typical: tuple[TypicalHaul, ...] = ()
    prices: PriceList | None = None
    notice: str = ""
    messages: tuple[Message, ...] = ()
    audience: Audience = Audience()
    real_bags: bool = False
    replay: bool = False
    settled: bool = True  # Every transition of what is committed has begun.


class Place(NamedTuple):
    place: int  # From 1.
    seconds: float


def wait_text(seconds: float) -> str:
    """Rounded more coarsely the longer it is, since it is an estimate."""
    minutes = round(seconds / 60)
    if minutes < 1:
        return tr("under 1 min")
    if minutes < 120:
        return tr("about {n} min", n=minutes if minutes < 20 else 5 * round(minutes / 5))
    hours = round(minutes / 60)
    return tr("about {n} h", n=hours) if hours <= _LONG_WAIT else tr("over {n} h", n=_LONG_WAIT)


def place_text(place: Place) -> str:
    return tr("No. {place} in the queue, {wait}", place=place.place, wait=wait_text(place.seconds))
