"""Orders and streams as lists show them, without replaying anything."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec

from turtlebox.common.text import fold
from turtlebox.game.awards import AwardKind
from turtlebox.game.events import GameState
from turtlebox.game.order import Mode, Order, Status
from turtlebox.game.prices import Costs


class OrderRow(msgspec.Struct, frozen=True, gc=False):
    """Each field is a column of `orders`. `packs` and `amount` include top-ups."""

    number: int
    ref: str
    buyer: str
    buyer_key: str
    packs: int
    wishes: tuple[str, ...]
    amount: int
    currency: str
    status: Status
    refunded: int
    opened: int
    bonus: int
    created: datetime
    stream: int
    mode: Mode | None
    held: bool
    ask_wish: bool
    ships: bool
    shipped: bool
    note: str
    source: str
    turtles: dict[str, int]
    awards: dict[AwardKind, int]
    prizes: dict[str, int]
    free_packs: int
    continues: int | None
    buyer_id: int | None
    viewer: str
    free_game: bool
    first_stream: int
    parcel: int | None

    @classmethod
    def of(cls, order: Order, state: GameState | None = None) -> "OrderRow":
        """The order as it is stored, or as it was when play had reached `state`."""
        state, purchase = state or order.state, order.purchase
        return cls(
            number=order.number,
            ref=order.ref,
            buyer=order.buyer,
            buyer_key=fold(order.buyer),
            packs=order.state.bought,
            wishes=order.wishes,
            amount=order.amount,
            currency=purchase.currency,
            status=order.status_at(state),
            refunded=order.refunded,
            opened=state.opened,
            bonus=state.bonus,
            created=purchase.at,
            stream=order.stream,
            mode=order.mode,
            held=order.held,
            ask_wish=order.ask_wish,
            ships=order.ships,
            shipped=order.shipped,
            note=purchase.note,
            source=order.source,
            turtles=dict(state.turtles),
            awards=dict(state.awards),
            prizes=dict(state.prizes),
            free_packs=state.deal.free_packs if state.deal else 0,
            continues=order.continues,
            buyer_id=order.buyer_id,
            viewer=order.viewer,
            free_game=order.free_game,
            first_stream=purchase.stream,
            parcel=order.parcel,
        )

    @classmethod
    def from_columns(cls, values: Sequence[Any]) -> "OrderRow":
        """From the values of `COLUMNS`. Raises msgspec.MsgspecError if they make no row."""
        fields = dict(zip(COLUMNS, values, strict=True))
        for name in _JSON_COLUMNS:
            fields[name] = msgspec.json.decode(str(fields[name]))
        return msgspec.convert(fields, cls, strict=False)

    def to_columns(self) -> dict[str, Any]:
        fields = msgspec.structs.asdict(self)
        fields["created"] = self.created.isoformat(timespec="milliseconds")
        for name in _JSON_COLUMNS:
            fields[name] = msgspec.json.encode(fields[name]).decode()
        return fields

    @property
    def is_open(self) -> bool:
        """Whether it still has packs to open."""
        return self.status in (Status.WAITING, Status.PLAYING)

    @property
    def on_the_house(self) -> bool:
        return bool(self.continues) and not self.amount

    @property
    def packs_sold(self) -> int:
        """None of a void order, a free game or a gift."""
        unsold = self.status is Status.VOID or self.free_game or self.on_the_house
        return 0 if unsold else self.packs

    @property
    def takings(self) -> int:
        return self.amount - self.refunded


COLUMNS: tuple[str, ...] = OrderRow.__struct_fields__
# The columns that a draw changes.
PLAY_COLUMNS = ("status", "opened", "bonus", "turtles", "awards", "prizes", "free_packs")
_JSON_COLUMNS = ("turtles", "awards", "wishes", "prizes")


class Stream(msgspec.Struct, frozen=True, array_like=True):
    """One live stream. It starts with its first purchase or pack."""

    number: int
    started: datetime | None
    ended: datetime | None
    costs: Costs | None
    postage_by_order: bool = False  # As version 1 counted it; else for each parcel.
