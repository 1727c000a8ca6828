"""The ledger as far as the stage has shown it.

A turtle is committed before its bag opens on stage. Whatever lists or counts orders for people
reads a `ShownLedger`, so that it gives no turtle away.
"""

from typing import Self

from turtlebox.common.disk import DataFolder
from turtlebox.game.entries import Draw
from turtlebox.game.order import CHECKPOINT_PACKS, Order
from turtlebox.ledger.database import explained
from turtlebox.ledger.rows import COLUMNS, PLAY_COLUMNS, OrderRow
from turtlebox.ledger.store import Ledger

_SELECTED = ", ".join(
    f"iif(number = (SELECT number FROM shown), (SELECT {name} FROM shown), {name}) AS {name}"
    if name in PLAY_COLUMNS
    else name
    for name in ("rules_id", "position", *COLUMNS)
)
# SQLite looks a name up among a connection's temporary views first, so every query goes through
# this one without knowing.
_VIEWS = f"""
    PRAGMA temp_store = MEMORY;
    CREATE TEMP TABLE shown (number, {", ".join(PLAY_COLUMNS)});
    INSERT INTO shown DEFAULT VALUES;
    CREATE TEMP VIEW orders AS SELECT {_SELECTED} FROM main.orders;
"""
_SHOW = f"UPDATE shown SET {', '.join(f'{name} = :{name}' for name in ('number', *PLAY_COLUMNS))}"


class ShownLedger(Ledger):
    """Read-only. Its rows and orders have no turtle that the stage has yet to show."""

    on_stage_row: OrderRow | None = None  # Set by `show`.

    @classmethod
    def as_far_as(cls, folder: DataFolder, on_stage: OrderRow | None) -> Self:
        ledger = cls.read(folder)
        with explained(ledger.path):
            ledger.db.executescript(_VIEWS)
        ledger.show(on_stage)
        return ledger

    def snapshot(self) -> Self:
        """Another connection, for a task, which stays as this one is now while play goes on."""
        twin = self.as_far_as(self.folder, self.on_stage_row)
        twin.freeze()
        return twin

    def show(self, on_stage: OrderRow | None) -> None:
        """Set how far the order on stage has been shown."""
        self.on_stage_row = on_stage
        self.db.execute(_SHOW, on_stage.to_columns() if on_stage else dict.fromkeys(COLUMNS))

    def order(self, number: int) -> Order:
        order, shown = super().order(number), self.on_stage_row
        if not (shown and shown.number == number and shown.opened < order.state.opened):
            return order
        # Undoing or correcting a bag shows all before it, so the hidden draws are the last ones.
        draws = [step for step, entry in enumerate(order.entries) if isinstance(entry, Draw)]
        hidden = {0, *draws[shown.opened - order.state.opened :]}
        earlier = Order(number, order.rules, order.purchase)
        earlier.buyer_id, earlier.parcel = order.buyer_id, order.parcel
        earlier.resume(
            [entry for step, entry in enumerate(order.entries) if step not in hidden],
            order.checkpoints[: shown.opened // CHECKPOINT_PACKS],
        )
        earlier.mode, earlier.ask_wish, earlier.held = order.mode, order.ask_wish, order.held
        return earlier
