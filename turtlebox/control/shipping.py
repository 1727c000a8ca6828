"""The commands that change buyers and parcels."""

from collections.abc import Sequence

from turtlebox.common.progress import Progress
from turtlebox.control.task import Task
from turtlebox.control.writer import LedgerWriter
from turtlebox.ledger import buyers, shipping
from turtlebox.ledger.parcels import Parcel, ParcelChange
from turtlebox.ledger.store import Ledger

_MAX_SHIPPED_AT_ONCE = 30  # More would hold up the stage, so they go to the background.


class Shipping:
    """`ledger/shipping.py` and `ledger/buyers.py` say what each command does and refuses."""

    def __init__(self, writer: LedgerWriter) -> None:
        self._writer = writer

    def ship(self, parcels: Sequence[int]) -> Task | None:
        """All of them, or none."""

        def write(ledger: Ledger, progress: Progress) -> None:
            for done, parcel in enumerate(parcels):
                progress(done / len(parcels))
                shipping.ship_parcel(ledger, parcel)

        return self._writer.commit_large(write, in_background=len(parcels) > _MAX_SHIPPED_AT_ONCE)

    def ship_with(self, parcel: int, tracking: str, courier: str = "") -> None:
        """Give a parcel its waybill, and ship it unless it is shipped."""
        self._writer.commit(shipping.ship_with, parcel, tracking, courier)

    def unship(self, parcel: int) -> None:
        self._writer.commit(shipping.unship_parcel, parcel)

    def hold(self, parcel: int, held: bool = True) -> None:
        self._writer.commit(shipping.hold_parcel, parcel, held)

    def split(self, orders: Sequence[int]) -> int:
        return self._writer.commit(shipping.split_off, orders)

    def give(self, order: int, buyer_id: int | None) -> None:
        self._writer.commit(buyers.give_order, order, buyer_id)

    def merge(self, parcels: Sequence[int]) -> None:
        self._writer.commit(shipping.merge_parcels, parcels)

    def change(self, parcel: int, changes: Sequence[ParcelChange]) -> None:
        self._writer.commit(shipping.change_parcel, parcel, changes)

    def set_note(self, parcel: int, note: str) -> None:
        self._writer.commit(shipping.set_note, parcel, note)

    def set_buyer_note(self, buyer_id: int, note: str) -> None:
        self._writer.commit(buyers.set_buyer_note, buyer_id, note)

    def mark_reported(self, parcels: Sequence[Parcel]) -> None:
        self._writer.commit(shipping.mark_reported, parcels)

    def answer_namesake(self, number: int, buyer_id: int | None) -> None:
        """Say whose an order is: one of its `namesake_parcels`, or with None someone else's."""
        self._writer.commit(buyers.answer_namesake, number, buyer_id)
