"""The commands that change buyers and parcels."""

from collections.abc import Sequence

from turtlebox.common.progress import Progress
from turtlebox.control.task import Task
from turtlebox.control.writer import LedgerWriter
from turtlebox.ledger import buyers, shipping
from turtlebox.ledger.store import Ledger

_MAX_SHIPPED_AT_ONCE = 30  # More would hold up the stage, so they go to the background.


class Shipping:
    """`ledger/shipping.py` and `ledger/buyers.py` say what each command does and refuses."""

    def __init__(self, writer: LedgerWriter) -> None:
        self._writer = writer
        self.ship_with = writer.command(shipping.ship_with)
        self.unship = writer.command(shipping.unship_parcel)
        self.hold = writer.command(shipping.hold_parcel)
        self.split = writer.command(shipping.split_off)
        self.merge = writer.command(shipping.merge_parcels)
        self.change = writer.command(shipping.change_parcel)
        self.set_note = writer.command(shipping.set_note)
        self.mark_reported = writer.command(shipping.mark_reported)
        self.give = writer.command(buyers.give_order)
        self.set_buyer_note = writer.command(buyers.set_buyer_note)
        self.answer_namesake = writer.command(buyers.answer_namesake)

    def ship(self, parcels: Sequence[int]) -> Task | None:
        """All of them, or none."""

        def write(ledger: Ledger, progress: Progress) -> None:
            for done, parcel in enumerate(parcels):
                progress(done / len(parcels))
                shipping.ship_parcel(ledger, parcel)

        return self._writer.commit_large(write, in_background=len(parcels) > _MAX_SHIPPED_AT_ONCE)
