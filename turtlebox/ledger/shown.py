"""The ledger as far as the stage has shown it.

A turtle is committed before its bag opens on stage. Whatever lists or counts orders for people
reads a `ShownLedger`, so that it gives no turtle away.
"""

from typing import Self

from turtlebox.common.disk import DataFolder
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
# these without knowing.
_VIEWS = f"""
    PRAGMA temp_store = MEMORY;
    CREATE TEMP TABLE shown (number, {", ".join(PLAY_COLUMNS)});
    INSERT INTO shown DEFAULT VALUES;
    CREATE TEMP VIEW orders AS SELECT {_SELECTED} FROM main.orders;
    CREATE TEMP VIEW totals AS SELECT currency, orders, void, packs, takings, turtles - coalesce((
        SELECT (stored.opened - shown.opened) * ships FROM shown JOIN main.orders AS stored
        USING (number) WHERE stored.currency = sums.currency
    ), 0) AS turtles FROM main.totals AS sums;
"""
_SHOW = f"UPDATE shown SET {', '.join(f'{name} = :{name}' for name in ('number', *PLAY_COLUMNS))}"


class ShownLedger(Ledger):
    """Read-only. Rows and totals are as shown; entries, and so `order`, are as committed."""

    @classmethod
    def as_far_as(cls, folder: DataFolder, on_stage: OrderRow | None) -> Self:
        ledger = cls.read(folder)
        with explained(ledger.path):
            ledger.db.executescript(_VIEWS)
        ledger.show(on_stage)
        return ledger

    def show(self, on_stage: OrderRow | None) -> None:
        """Set how far the order on stage has been shown."""
        self.db.execute(_SHOW, on_stage.to_columns() if on_stage else dict.fromkeys(COLUMNS))
