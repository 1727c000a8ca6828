"""The timed facts that make up an order. They are a stored format: only add to them."""

from datetime import datetime

from msgspec import UNSET, Struct, UnsetType, field


def now() -> datetime:
    """The local time with its offset, to the millisecond."""
    moment = datetime.now().astimezone()
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


class _Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    at: datetime = field(default_factory=now)


class Purchase(_Entry, frozen=True, kw_only=True, tag="purchase"):
    """Always the first entry.

    `source` identifies the imported row or HTTP call, so that a repeat adds nothing.
    `ask_wish` marks an order whose `note` left the lucky colour unclear.
    `list_price` says that no amount was given, so that the price list's was taken.
    """

    buyer: str
    packs: int
    amount: int
    currency: str
    seed: str
    stream: int
    lucky: str | None = None
    phrase: str = ""
    ref: str = ""
    note: str = ""
    ask_wish: bool = False
    source: str = ""
    list_price: bool = False


class Edit(_Entry, frozen=True, kw_only=True, tag="edit"):
    """A correction. Packs, lucky colour and phrase can change only before the first pack."""

    buyer: str | UnsetType = UNSET
    ref: str | UnsetType = UNSET
    amount: int | UnsetType = UNSET
    source: str | UnsetType = UNSET
    packs: int | UnsetType = UNSET
    lucky: str | UnsetType | None = UNSET
    phrase: str | UnsetType = UNSET


class TopUp(_Entry, frozen=True, kw_only=True, tag="top_up"):
    packs: int
    amount: int


class Draw(_Entry, frozen=True, kw_only=True, tag="draw"):
    """`manual`: the turtle came out of a real bag."""

    colour: str
    manual: bool = False


class Undo(_Entry, frozen=True, kw_only=True, tag="undo"):
    """Takes back the last real-bag turtle that still counts."""


class Refund(_Entry, frozen=True, kw_only=True, tag="refund"):
    """Money went back. `void` also ends the order; `ships`: its turtles are still sent."""

    reason: str
    amount: int
    ships: bool
    void: bool


class Hold(_Entry, frozen=True, kw_only=True, tag="hold"):
    held: bool


class Ship(_Entry, frozen=True, kw_only=True, tag="ship"):
    shipped: bool


class Carry(_Entry, frozen=True, kw_only=True, tag="carry"):
    """The order was still waiting when its stream ended, and now belongs to `stream`."""

    stream: int


Entry = Purchase | Edit | TopUp | Draw | Undo | Refund | Hold | Ship | Carry
