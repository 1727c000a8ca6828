"""How each award, and each other moment of an order, is shown and heard.

The timeline, the stage and the sounds all read this one table. An award that has no entry gets
the defaults of `Presentation`.
"""

from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct

from turtlebox.game.awards import AwardKind

LANDS_AT = 0.8  # The share of its transition after which a turtle touches down.
BUMPS_AT = 0.4  # Likewise, when a pair meets.
STAMPS_AT = 0.7  # Likewise, when the wax seal or the fortune stamp comes down.
LOOSE_FAN = 5  # The packs that are fanned out at a time where there is no table.

# The keys of `stage.match.motions.MOTIONS`.
Motion = Literal[
    "none",
    "fan",
    "tear",
    "land",
    "undo",
    "gather",
    "jump",
    "showcase",
    "bump",
    "beam",
    "dance",
    "wave",
    "gift",
]


class Moment(StrEnum):
    """What the stage shows besides awards."""

    ENTER = "enter"  # A buyer comes on.
    TEAR = "tear"  # A bag shakes and tears. Its colour is not known yet.
    LAND = "land"  # The turtle pops out and goes to its place.
    TOP_UP = "top_up"
    UNDO = "undo"
    PRIZE = "prize"
    FINISH = "finish"


class Banner(Struct, frozen=True):
    colour: str
    large: bool = False  # A large banner also dims the table.
    at: float = 0  # The share of the transition after which it appears.


class Sound(Struct, frozen=True):
    effect: str  # Its files are `resources/sounds/EFFECT-N.wav`.
    at: float = 0  # The share of the transition after which it plays.
    needs: float = 0  # It is left out of a transition with fewer seconds than this.


class Presentation(Struct, frozen=True):
    seconds: float = 1.5  # At normal speed.
    min_seconds: float = 0.45  # At any speed.
    motion: Motion = "gather"
    banner: Banner | None = Banner("#f5402f", large=True, at=0.2)
    sounds: tuple[Sound, ...] = (Sound("line"),)
    interrupts: bool = True  # Whether its spoken call cuts off the one before.
    counted_at: float = 0.85  # The share of the transition after which the counters change.


_PRESENTATIONS: dict[Moment | AwardKind, Presentation] = {
    AwardKind.LUCKY: Presentation(
        0.8, 0.2, "jump", Banner("#ff9a1f"), (Sound("lucky"),), interrupts=False
    ),
    AwardKind.PAIR: Presentation(
        0.9, 0.2, "bump", Banner("#ff5585", at=0.1), (Sound("pair", BUMPS_AT),), interrupts=False
    ),
    AwardKind.HIDDEN: Presentation(
        1.5, 0.45, "showcase", Banner("#7a52f0", large=True), (Sound("hidden"),)
    ),
    AwardKind.LINE: Presentation(
        1.6, 0.45, "beam", Banner("#f5402f", large=True, at=0.35), (Sound("line"),)
    ),
    AwardKind.FAMILY: Presentation(
        2.6, 0.7, "dance", Banner("#a862e4", large=True, at=0.12), (Sound("family"),)
    ),
    AwardKind.CLEAR: Presentation(
        1.5, 0.45, "wave", Banner("#1e9cf0", large=True, at=0.25), (Sound("clear"),)
    ),
    AwardKind.FREE: Presentation(1.2, 0.3, "none", Banner("#21a85a", large=True), (Sound("free"),)),
    AwardKind.MINIMUM: Presentation(
        1.5, 0.45, "none", Banner("#12a3a0", large=True), (Sound("minimum"),)
    ),
    Moment.ENTER: Presentation(
        1.8, 0.3, "none", None, (Sound("enter"), Sound("seal", STAMPS_AT, needs=0.8))
    ),
    Moment.TEAR: Presentation(0.4, 0, "tear", None, (Sound("tear", needs=0.15),)),
    Moment.LAND: Presentation(
        0.5, 0, "land", None, (Sound("pop", needs=0.4), Sound("land", LANDS_AT)), counted_at=0
    ),
    Moment.PRIZE: Presentation(
        1.8, 0.6, "gift", Banner("#e8456c", large=True, at=0.1), (Sound("prize"),)
    ),
    Moment.TOP_UP: Presentation(0.8, 0.2, "none", Banner("#33b864"), (Sound("top_up"),)),
    Moment.UNDO: Presentation(0.3, 0, "undo", Banner("#7c8aa5"), (Sound("undo"),), counted_at=0.3),
    Moment.FINISH: Presentation(
        1.8,
        0.4,
        "gather",
        None,
        (Sound("finish"), Sound("stamp", STAMPS_AT, needs=0.8)),
        counted_at=0.3,
    ),
}


class Opening(NamedTuple):
    """One way to open a pack. The timeline chooses it before it knows what is in the bag."""

    tear: Presentation
    land: Presentation = _PRESENTATIONS[Moment.LAND]


_QUICK_LAND = Presentation(0.19, 0, "land", None, (Sound("land"),), counted_at=0)
_RIP = Sound("tear", 0.85)

BY_HAND = Opening(_PRESENTATIONS[Moment.TEAR])
REAL_BAG = Opening(Presentation(0, 0, "none", None, ()))
FAN = Opening(Presentation(0.4, 0, "fan", None, (Sound("fan", needs=0.15),)), _QUICK_LAND)
RIPPLE = Opening(Presentation(0.05, 0, "tear", None, ()), _QUICK_LAND)  # The rest of a fan.
ONE_AWAY = Opening(Presentation(1.7, 0.35, "tear", None, (Sound("roll", needs=0.8), _RIP)))
LAST_PACK = Opening(Presentation(1.4, 0.35, "tear", None, (Sound("last_pack", needs=0.7), _RIP)))

SOUNDS = frozenset(
    sound.effect
    for presentation in (*_PRESENTATIONS.values(), *FAN, *ONE_AWAY, *LAST_PACK)
    for sound in presentation.sounds
)


def presentation_of(moment: Moment | AwardKind) -> Presentation:
    return _PRESENTATIONS.get(moment, Presentation())
