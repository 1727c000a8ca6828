"""The timed facts that make up an order. They are a stored format: only add to them."""

from datetime import datetime

from msgspec import UNSET, Struct, UnsetType, field
from msgspec.structs import force_setattr


def now() -> datetime:
    """The local time with its offset, to the millisecond."""
    moment = datetime.now().astimezone()
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


class _Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    at: datetime = field(default_factory=now)


class Purchase(_Entry, frozen=True, kw_only=True, tag="purchase"):
    """Always the first entry.

    `source` identifies the imported row or HTTP call, so that a repeat adds nothing.
    `ask_wish` marks an order whose `note` left the wish unclear.
    `list_price` says that no amount was given, so that the price list's was taken.
    `viewer` is the chat account that may set the order's wish.
    """

    buyer: str
    packs: int
    amount: int
    currency: str
    seed: str
    stream: int
    wishes: tuple[str, ...] = ()
    phrase: str = ""
    ref: str = ""
    note: str = ""
    ask_wish: bool = False
    source: str = ""
    list_price: bool = False
    continues: int | None = None
    viewer: str = ""
    free_game: bool = field(name="free", default=False)
    # Ledgers 1 and 2 stored the wishes as "red,blue".
    _joined_wishes: str | None = field(name="lucky", default=None)

    def __post_init__(self) -> None:
        if self._joined_wishes:
            force_setattr(self, "wishes", tuple(self._joined_wishes.split(",")))


class Edit(_Entry, frozen=True, kw_only=True, tag="edit"):
    """A correction. Packs, wishes and phrase can change only while no pack is open."""

    buyer: str | UnsetType = UNSET
    ref: str | UnsetType = UNSET
    amount: int | UnsetType = UNSET
    source: str | UnsetType = UNSET
    packs: int | UnsetType = UNSET
    wishes: tuple[str, ...] | UnsetType = UNSET
    phrase: str | UnsetType = UNSET
    viewer: str | UnsetType = UNSET
    # Ledger 2 kept parcels in these three. Only an order's history still reads them.
    buyer_id: str | UnsetType = UNSET
    parcel_note: str | UnsetType = UNSET
    tracking: str | UnsetType = UNSET
    _joined_wishes: str | UnsetType | None = field(name="lucky", default=UNSET)  # As in `Purchase`.

    def __post_init__(self) -> None:
        if (joined := self._joined_wishes) is not UNSET:
            force_setattr(self, "wishes", tuple(joined.split(",")) if joined else ())

    @property
    def changes_game(self) -> bool:
        return (self.packs, self.wishes, self.phrase) != (UNSET, UNSET, UNSET)


class Start(_Entry, frozen=True, kw_only=True, tag="start"):
    """The turtles that a continuation starts from: nine cells, or the loose turtles."""

    turtles: tuple[str | None, ...]


class TopUp(_Entry, frozen=True, kw_only=True, tag="top_up"):
    packs: int
    amount: int


class Draw(_Entry, frozen=True, kw_only=True, tag="draw"):
    """`manual`: the turtle came out of a real bag. `camera`: the camera entered it."""

    colour: str
    manual: bool = False
    camera: bool = False


class Undo(_Entry, frozen=True, kw_only=True, tag="undo"):
    """Takes back the last real-bag turtle that still counts."""


class Correct(_Entry, frozen=True, kw_only=True, tag="correct"):
    """Real bag number `pack`, from 1, held `colour`.

    `dropped` counts the last bags, which the order no longer wins. `top_ups` has the number of
    packs opened before each top-up, if that changed for any.
    """

    pack: int
    colour: str
    dropped: int = 0
    top_ups: tuple[int, ...] = ()


class Refund(_Entry, frozen=True, kw_only=True, tag="refund"):
    """Money went back. `void` also ends the order; `ships`: its turtles are still sent."""

    reason: str
    amount: int
    ships: bool
    void: bool


class Hold(_Entry, frozen=True, kw_only=True, tag="hold"):
    """A held order is passed over. One that is held in mid-play is parked."""

    held: bool


class Ship(_Entry, frozen=True, kw_only=True, tag="ship"):
    shipped: bool


class Move(_Entry, frozen=True, kw_only=True, tag="move"):
    """The order went to another parcel, or its parcel to another buyer."""

    parcel: int
    buyer_id: int


class Carry(_Entry, frozen=True, kw_only=True, tag="carry"):
    """The order was still in the queue when its stream ended, and now belongs to `stream`."""

    stream: int


class LostInRestore(_Entry, frozen=True, kw_only=True, tag="taken_back"):
    """Restoring a backup took back `packs` packs that had been opened."""

    packs: int


class Reseal(_Entry, frozen=True, kw_only=True, tag="reseal"):
    """A restore replaced the seed, which may have been seen, and cleared the phrase."""

    seed: str


Entry = (
    Purchase
    | Edit
    | Start
    | TopUp
    | Draw
    | Undo
    | Correct
    | Refund
    | Hold
    | Ship
    | Move
    | Carry
    | LostInRestore
    | Reseal
)
