"""The waiting orders, in the sequence that they will be played."""

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_WAITING = """FROM main.orders INDEXED BY queue
    WHERE status = 'waiting' AND number IS NOT (SELECT on_stage FROM desk)"""


class Queue:
    """The order on stage is not in it, even before its first pack."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def first(self, count: int, *, held: bool = True, asking: bool = True) -> list[OrderRow]:
        """The first few; if told so, without held orders or those whose wish is to be asked."""
        numbers = self._ledger.column(
            f"SELECT number {_WAITING} AND held <= ? AND ask_wish <= ? ORDER BY position LIMIT ?",
            (held, asking, count),
        )
        return [self._ledger.row(number) for number in numbers]

    def count(self, *, held: bool = True) -> int:
        return int(self._ledger.value(f"SELECT count(*) {_WAITING} AND held <= ?", (held,)))

    def numbers(self) -> list[int]:
        return self._ledger.column(f"SELECT number {_WAITING} ORDER BY position")

    def move(self, number: int, place: int) -> None:
        """Inside a transaction: make an order the one at `place`, counted from 0."""
        was = dict(self._ledger.query(f"SELECT number, position {_WAITING} ORDER BY position"))
        if number not in was:
            raise NotNowError(tr("Order #{number} is not in the queue.", number=number))
        numbers = [other for other in was if other != number]
        numbers.insert(max(place, 0), number)
        self._ledger.db.executemany(
            "UPDATE orders SET position = ? WHERE number = ?",
            [(to, each) for each, to in zip(numbers, was.values(), strict=True) if was[each] != to],
        )
