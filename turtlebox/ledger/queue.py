"""Who is next and why an order waits. Paid orders go first, then free games.

A continuation goes on at an earlier order's table. One that was voided before it began does not
count: the orders on either side of it follow each other.
"""

import json
from collections.abc import Iterator
from typing import Any

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_CANCELLED = "status = 'void' AND NOT opened AND continues IS NOT NULL"

_OPEN = "status IN ('waiting', 'playing') AND number IS NOT (SELECT on_stage FROM desk)"
_QUEUED = f"FROM main.orders INDEXED BY queue WHERE {_OPEN}"
_READY = f"""{_QUEUED} AND NOT held AND NOT (ask_wish AND :unattended)
    AND number NOT IN (SELECT value FROM json_each(:blocked))"""
_IN_SEQUENCE = "ORDER BY free_game, position"


def continuation_of(ledger: Ledger, number: int) -> int | None:
    find = f"SELECT number, {_CANCELLED} FROM main.orders WHERE continues = ?"
    for later, cancelled in list(ledger.query(find, (number,))):
        if found := continuation_of(ledger, later) if cancelled else int(later):
            return found
    return None


def table_owner(ledger: Ledger, number: int) -> int:
    """The order whose table a continuation of order `number` starts from."""
    find = f"SELECT continues FROM main.orders WHERE number = ? AND {_CANCELLED}"
    while earlier := ledger.value(find, (number,)):
        number = earlier
    return number


def earlier_turtles(ledger: Ledger, number: int) -> int:
    """The turtles of all the orders that this one continues, back to the last void one."""
    total = ledger.value(
        """WITH RECURSIVE chain (continues, opened) AS (
            SELECT continues, 0 FROM orders WHERE number = ?
            UNION ALL SELECT orders.continues, orders.opened FROM orders
            JOIN chain ON number = chain.continues WHERE status != 'void' OR NOT orders.opened
        ) SELECT total(opened) FROM chain""",
        (number,),
    )
    return int(total)


class Queue:
    """Parked orders are in it. The order on stage is not, even before its first pack.

    An order is ready unless `why_passed_over` gives a reason. Ready orders play in sequence.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.unattended = False  # The whole queue is being run, so nobody can ask for a wish.

    def first(self, count: int) -> list[OrderRow]:
        return [self._ledger.row(number) for number in self.numbers(count)]

    def count(self) -> int:
        return int(self._ledger.value(f"SELECT count(*) {_QUEUED}"))

    def numbers(self, limit: int = -1) -> list[int]:
        return self._ledger.column(f"SELECT number {_QUEUED} {_IN_SEQUENCE} LIMIT ?", (limit,))

    def has_free_games(self) -> bool:
        return bool(self._ledger.value(f"SELECT 1 {_QUEUED} AND free_game = 1 LIMIT 1"))

    def ready(self, count: int) -> list[OrderRow]:
        """The next orders to play."""
        found = self._select_ready("number", f"{_IN_SEQUENCE} LIMIT :count", count=count)
        return [self._ledger.row(number) for (number,) in list(found)]

    def size(self, clause: str = "", **values: object) -> tuple[int, int]:
        """The ready orders, or those of them that `clause` selects, and their packs."""
        orders, packs = next(self._select_ready("count(*), total(packs)", clause, **values))
        return orders, int(packs)

    def ahead_of(self, number: int) -> tuple[int, int] | None:
        """The orders and packs that play before an order, or None unless it is ready."""
        place = self._position(number)
        if place is None or self.why_passed_over(self._ledger.row(number)):
            return None
        before = "AND (free_game, position) < (:free_game, :position)"
        return self.size(before, free_game=place[0], position=place[1])

    def why_passed_over(self, row: OrderRow) -> str:
        """For an order in the queue, or "" if it plays in its turn. Viewers may read it."""
        if row.held:
            return tr("Passed over")
        if row.ask_wish and self.unattended:
            return tr("Waits for a wish")
        if row.continues and (earlier := self._blocked().get(row.number)):
            return tr("Waits for #{number}", number=earlier)
        return ""

    def _select_ready(self, columns: str, clause: str = "", **values: object) -> Iterator[Any]:
        values |= {"unattended": self.unattended, "blocked": json.dumps(list(self._blocked()))}
        return self._ledger.query(f"SELECT {columns} {_READY} {clause}", values)

    def _blocked(self) -> dict[int, int]:
        """The continuations that cannot play yet, each with the order that it waits for."""
        blocked: dict[int, int] = {}
        passed_over = "SELECT held OR (ask_wish AND ?) FROM main.orders WHERE number = ?"
        for later, earlier in self._continuations():
            if (
                earlier in blocked
                or self._ledger.value(passed_over, (self.unattended, earlier))
                or self._overtakes(later, earlier)  # Ledger 2 could store this.
            ):
                blocked[later] = earlier
        return blocked

    def _continuations(self) -> list[tuple[int, int]]:
        """Those in the queue, oldest first, each with the order whose table it starts from."""
        found = self._ledger.query(
            "SELECT number, continues FROM main.orders INDEXED BY queued_continuations"
            f" WHERE continues IS NOT NULL AND {_OPEN} ORDER BY number"
        )
        return [(later, table_owner(self._ledger, earlier)) for later, earlier in list(found)]

    def _overtakes(self, later: int, earlier: int) -> bool:
        one, other = self._position(later), self._position(earlier)
        return bool(one and other and one < other)

    # Writing, each inside a transaction

    def move(self, number: int, place: int) -> None:
        """Make an order the one at `place`, from 0.

        A free game never passes a paid order, nor a continuation the order that it continues.
        """
        if (found := self._position(number)) is None:
            raise NotNowError(tr("Order #{number} is not in the queue.", number=number))
        if free_game := found[0]:
            place -= self._ledger.value(f"SELECT count(*) {_QUEUED} AND free_game = 0")
        self._place(number, free_game, place)
        self.keep_continuations_behind()

    def keep_continuations_behind(self) -> None:
        """Move each continuation that stands before its earlier order to just behind it."""
        for later, earlier in self._continuations():
            if self._overtakes(later, earlier):
                self.put_after(later, earlier)

    def put_after(self, number: int, earlier: int) -> None:
        """Put a paid order behind `earlier`, or first if that is not in the queue."""
        found = self._position(earlier)
        up_to = f"SELECT count(*) {_QUEUED} AND (free_game, position) <= (?, ?) AND number != ?"
        self._place(number, False, self._ledger.value(up_to, (*found, number)) if found else 0)

    def _position(self, number: int) -> tuple[bool, float] | None:
        select = f"SELECT free_game, position FROM main.orders WHERE number = ? AND {_OPEN}"
        return next(self._ledger.query(select, (number,)), None)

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
