"""The one event that listeners get: what a command, an animation or a setting has changed."""

from typing import NamedTuple

from msgspec import Struct

from turtlebox.common.settings import Section
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow


class RowChange(NamedTuple):
    """An order as it was, or None if it is new, and as it is."""

    was: OrderRow | None
    row: OrderRow

    @property
    def is_play(self) -> bool:
        """Whether it is just packs opened or won, in an order that plays on."""
        was, row = self
        if not (was and was.status is row.status is Status.PLAYING and was.prizes == row.prizes):
            return False
        return was.opened != row.opened or was.bonus != row.bonus


class Change(Struct, kw_only=True):
    """Any change may alter the scene. With no field set, nothing else is different."""

    rows: list[RowChange] = []  # As far as the stage has shown them, oldest change first.
    committed: list[int] = []  # The orders that gained an entry, which may not be shown yet.
    many: bool = False  # Records changed that `rows` does not list, so read them again.
    queue: bool = False  # Who waits, in what sequence, or why.
    todo: bool = False  # A question came or went, and no order changed.
    left_stage: int | None = None  # The order that was on stage, and no longer is.
    stream_ended: int | None = None
    settings: Section | None = None

    @property
    def ledger(self) -> bool:
        """Whether a query of the shown ledger may now give another answer."""
        return bool(self.rows or self.committed or self.many or self.queue)

    @property
    def beyond_packs(self) -> bool:
        """Whether an order has changed by more than the next packs of its play."""
        return self.many or not all(each.is_play for each in self.rows)

    @property
    def finished(self) -> list[OrderRow]:
        """The orders whose finish the stage has just shown."""
        return [
            row
            for was, row in self.rows
            if row.status is Status.FINISHED and not (was and was.status is Status.FINISHED)
        ]

    def touches(self, number: int) -> bool:
        changed = (row.number for _, row in self.rows)
        return self.many or number in self.committed or number in changed
