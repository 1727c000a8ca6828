"""The orders that wait to be played, in sequence: paid ones first, then free games."""

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_QUEUED = """FROM main.orders AS queued INDEXED BY queue
    WHERE status IN ('waiting', 'playing') AND number IS NOT (SELECT on_stage FROM desk)"""
_CAN_START = """(continues IS NULL OR (
    SELECT status IN ('finished', 'void') FROM main.orders WHERE number = queued.continues
))"""
_NOT_HELD = """NOT held AND (continues IS NULL OR NOT (
    SELECT held FROM main.orders WHERE number = queued.continues
))"""
_READY = f"{_QUEUED} AND {_NOT_HELD}"
_IN_SEQUENCE = "ORDER BY free_game, position"


class Queue:
    """Parked orders are in it. The order on stage is not, even before its first pack.

    `held=False` leaves out held orders, and the continuations of held orders.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def first(self, count: int, *, include_held: bool = True) -> list[OrderRow]:
        select = f"SELECT number {_QUEUED if include_held else _READY} {_IN_SEQUENCE} LIMIT ?"
        return [self._ledger.row(number) for number in self._ledger.column(select, (count,))]

    def next_to_play(self, *, include_ask_wish: bool = True) -> int | None:
        """The first that can start now. `ask_wish` marks an order whose wish is unclear."""
        select = f"SELECT number {_QUEUED} AND NOT held AND {_CAN_START} AND ask_wish <= ?"
        number: int | None = self._ledger.value(
            f"{select} {_IN_SEQUENCE} LIMIT 1", (include_ask_wish,)
        )
        return number

    def count(self, *, held: bool = True) -> int:
        return int(self._ledger.value(f"SELECT count(*) {_QUEUED if held else _READY}"))

    def size(self) -> tuple[int, int]:
        """The orders that are not held, and their packs."""
        orders, packs = next(self._ledger.query(f"SELECT count(*), total(packs) {_READY}"))
        return orders, int(packs)

    def numbers(self) -> list[int]:
        return self._ledger.column(f"SELECT number {_QUEUED} {_IN_SEQUENCE}")

    def has_free_games(self) -> bool:
        return bool(self._ledger.value(f"SELECT 1 {_QUEUED} AND free_game = 1 LIMIT 1"))

    def ahead_of(self, number: int) -> tuple[int, int] | None:
        """The orders and packs before an order, or None if it is held or not in the queue."""
        if (place := self._position(number, _NOT_HELD)) is None:
            return None
        ahead = f"SELECT count(*), total(packs) {_READY} AND (free_game, position) < (?, ?)"
        orders, packs = next(self._ledger.query(ahead, place))
        return orders, int(packs)

    # Writing, each inside a transaction

    def move(self, number: int, place: int) -> None:
        """Make an order the one at `place`, from 0. A free game never passes a paid order."""
        if (found := self._position(number)) is None:
            raise NotNowError(tr("Order #{number} is not in the queue.", number=number))
        if free_game := found[0]:
            place -= self._ledger.value(f"SELECT count(*) {_QUEUED} AND free_game = 0")
        self._place(number, free_game, place)

    def put_after(self, number: int, earlier: int) -> None:
        """Put a paid order behind `earlier`, or first if that is not in the queue."""
        found = self._position(earlier)
        up_to = f"SELECT count(*) {_QUEUED} AND (free_game, position) <= (?, ?)"
        self._place(number, False, self._ledger.value(up_to, found) if found else 0)

    def _position(self, number: int, condition: str = "1") -> tuple[bool, float] | None:
        found = self._ledger.query(
            "SELECT free_game, position FROM main.orders AS queued WHERE number = ? AND "
            "status IN ('waiting', 'playing') AND number IS NOT (SELECT on_stage FROM desk)"
            f" AND {condition}",
            (number,),
        )
        return next(found, None)

    def _place(self, number: int, free_game: bool, place: int) -> None:
        """Takes the position halfway between its neighbours, so that no other row changes."""
        ledger = self._ledger
        others = f"{_QUEUED} AND free_game = {int(free_game)} AND number != {int(number)}"
        place = min(max(place, 0), ledger.value(f"SELECT count(*) {others}"))
        near = ledger.column(f"SELECT position {others} {_IN_SEQUENCE} LIMIT 2 OFFSET {place - 1}")
        if not near:
            return
        if place == 0:
            position = near[0] - 1
        elif len(near) == 1:
            position = near[0] + 1
        elif not near[0] < (position := sum(near) / 2) < near[1]:  # Floats have run out.
            ahead = f"SELECT number {others} {_IN_SEQUENCE} LIMIT {place}"
            ledger.db.execute(
                f"UPDATE orders SET position = position - 2 WHERE number IN ({ahead})"
            )
            position = near[0] - 1
        ledger.db.execute("UPDATE orders SET position = ? WHERE number = ?", (position, number))
