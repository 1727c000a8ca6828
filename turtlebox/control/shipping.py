"""The commands that change buyers and parcels."""

from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Signal

from turtlebox.common.progress import Progress, no_progress
from turtlebox.control.task import Task
from turtlebox.control.writer import LedgerWriter
from turtlebox.ledger import buyers, shipping
from turtlebox.ledger.parcels import Parcel, ParcelChange
from turtlebox.ledger.store import Ledger

P = ParamSpec("P")
T = TypeVar("T")

_MAX_SHIPPED_AT_ONCE = 30  # More would hold up the stage, so they go to the background.


class Shipping(QObject):
    """`ledger/shipping.py` and `ledger/buyers.py` say what each command does and refuses."""

    failed = Signal(str)  # A command in the background was refused.

    def __init__(self, writer: LedgerWriter) -> None:
        super().__init__()
        self._writer = writer

    def ship(self, parcels: Sequence[int]) -> Task | None:
        """All of them, or none."""

        def write(ledger: Ledger, progress: Progress = no_progress) -> None:
            with ledger.transaction():
                for done, parcel in enumerate(parcels):
                    progress(done / len(parcels))
                    shipping.ship_parcel(ledger, parcel)

        if len(parcels) <= _MAX_SHIPPED_AT_ONCE:
            self._write(write)
            return None
        task = self._writer.write_in_background(write)
        task.failed.connect(self.failed)
        return task

    def ship_with(self, parcel: int, tracking: str, courier: str = "") -> None:
        """Give a parcel its waybill, and ship it unless it is shipped."""
        self._write(shipping.ship_with, parcel, tracking, courier)

    def unship(self, parcel: int) -> None:
        self._write(shipping.unship_parcel, parcel)

    def hold(self, parcel: int, held: bool = True) -> None:
        self._write(shipping.hold_parcel, parcel, held)

    def split(self, orders: Sequence[int]) -> int:
        return self._write(shipping.split_off, orders)

    def give(self, order: int, buyer_id: int | None) -> None:
        self._write(buyers.give_order, order, buyer_id)

    def merge(self, parcels: Sequence[int]) -> None:
        self._write(shipping.merge_parcels, parcels)

    def change(self, parcel: int, changes: Sequence[ParcelChange]) -> None:
        self._write(shipping.change_parcel, parcel, changes)

    def set_note(self, parcel: int, note: str) -> None:
        self._write(shipping.set_note, parcel, note)

    def set_buyer_note(self, buyer_id: int, note: str) -> None:
        self._write(buyers.set_buyer_note, buyer_id, note)

    def mark_reported(self, parcels: Sequence[Parcel]) -> None:
        self._write(shipping.mark_reported, parcels)

    def answer_namesake(self, number: int, buyer_id: int | None) -> None:
        """Say whose an order is: one of its `namesake_parcels`, or with None someone else's."""
        self._write(buyers.answer_namesake, number, buyer_id)

    def _write(
        self, change: Callable[Concatenate[Ledger, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self._writer.transaction():
            result = change(self._writer.ledger, *args, **kwargs)
        self._writer.publish_all()
        return result
