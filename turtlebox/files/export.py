"""The ledger's orders as a spreadsheet."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from turtlebox.common.formatting import counts_text
from turtlebox.common.money import major_units
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.files.spreadsheet import Cell, Column, write_table
from turtlebox.game.colours import BUILT_IN, Colour, built_in_label
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger


def export_orders(
    path: Path,
    rows: Iterable[OrderRow],
    progress: Progress = no_progress,
    total: int = 0,
    colours: Mapping[str, Colour] | None = None,
    parcels: Mapping[int | None, tuple[str, str]] | None = None,
) -> int:
    """Writes `rows` as they come, to .xlsx or .csv by the name, and returns how many.

    `progress` gets the share of `total`. `colours` names those that are not built in, and `parcels`
    has the `tracking_and_notes`.
    Raises BadInputError or StorageError, and then `path` is as it was.
    """
    count = 0
    statuses = {status: status.label for status in Status}
    modes = {mode: mode.label for mode in Mode}
    yes, no = tr("Yes"), tr("No")

    @cache
    def name(id: str) -> str:
        return colours[id].label if colours and id in colours else built_in_label(id)

    def cells() -> Iterator[list[Cell]]:
        nonlocal count
        for count, row in enumerate(rows, 1):
            if not count % 100:
                progress(min(count / total, 1) if total else 0)
            others = {name(id): n for id, n in row.turtles.items() if id not in BUILT_IN}
            yield [
                row.number,
                row.created,
                row.stream,
                row.ref,
                row.buyer,
                row.packs,
                ", ".join(map(name, row.wishes)),
                major_units(row.amount, row.currency),
                major_units(row.refunded, row.currency),
                row.currency,
                statuses[row.status],
                modes[row.mode] if row.mode else "",
                row.bonus,
                row.opened,
                (yes if row.shipped else no) if row.ships and row.opened else "",
                *(row.turtles.get(id) for id in BUILT_IN),
                counts_text(others),
                row.note,
                row.free_packs or None,
                counts_text(row.prizes),
                row.continues,
                yes if row.free_game else "",
                *(parcels or {}).get(row.parcel, ("", "")),
                row.parcel,
            ]

    write_table(path, tr("Orders"), _columns(), cells())
    return count


def ledger_colours(ledger: Ledger) -> dict[str, Colour]:
    """Every colour that an order was bought under, as the latest rules with it describe it."""
    return {colour.id: colour for rules in ledger.rule_sets() for colour in rules.colours}


def _columns() -> list[Column]:
    """New columns go last, since people's own sheets refer to these by position."""
    return [
        Column(tr("No."), 8),
        Column(tr("Bought at"), 20),
        Column(tr("Stream"), 9),
        Column(tr("Order ref"), 24),
        Column(tr("Buyer"), 22),
        Column(tr("Packs"), 9),
        Column(tr("Lucky colour"), 14),
        Column(tr("Amount"), 12),
        Column(tr("Refunded"), 12),
        Column(tr("Currency"), 11),
        Column(tr("Status"), 11),
        Column(tr("Played with"), 14),
        Column(tr("Bonus packs"), 14),
        Column(tr("Turtles"), 10),
        Column(tr("Shipped"), 11),
        *(Column(built_in_label(id), 9) for id in BUILT_IN),
        Column(tr("Other turtles"), 16),
        Column(tr("Buyer's note"), 24),
        Column(tr("Free packs"), 12),
        Column(tr("Prizes"), 16),
        Column(tr("Continues order"), 16),
        Column(tr("Free game"), 12),
        Column(tr("Tracking number"), 22),
        Column(tr("Parcel note"), 24),
        Column(tr("Parcel"), 9),
    ]
