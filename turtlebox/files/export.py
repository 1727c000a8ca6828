"""The ledger's orders as a spreadsheet."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from turtlebox.common.formatting import counts_text
from turtlebox.common.money import major_units
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.files.spreadsheet import Cell, Column, write_table
from turtlebox.game.colours import BUILT_IN, Colour, built_in_label
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.parcels import tracking_and_note
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger


def export_orders(
    path: Path,
    ledger: Ledger,
    rows: Iterable[OrderRow],
    progress: Progress = no_progress,
    total: int = 0,
) -> int:
    """Writes `rows` of `ledger` as they come, to .xlsx or .csv by the name, and returns how many.

    `progress` gets the share of `total`. Raises BadInputError or StorageError, and then `path` is
    as it was.
    """
    count, columns = 0, _columns(ledger)

    def cells() -> Iterator[list[Cell]]:
        nonlocal count
        for count, row in enumerate(rows, 1):
            if not count % 100:
                progress(min(count / total, 1) if total else 0)
            yield [cell_of(row) for _, _, cell_of in columns]

    write_table(path, tr("Orders"), [Column(name, width) for name, width, _ in columns], cells())
    return count


def ledger_colours(ledger: Ledger) -> dict[str, Colour]:
    """Every colour that an order was bought under, as the latest rules with it describe it."""
    return {colour.id: colour for rules in ledger.rule_sets() for colour in rules.colours}


def _columns(ledger: Ledger) -> list[tuple[str, int, Callable[[OrderRow], Cell]]]:
    """Each name, width and cell. New ones go last, since people's sheets go by position."""
    names = {id: colour.label for id, colour in ledger_colours(ledger).items()}
    parcel = lru_cache(maxsize=1)(partial(tracking_and_note, ledger))
    labels = {None: ""} | {each: each.label for each in (*Status, *Mode)}
    yes, no = tr("Yes"), tr("No")

    def shipped(row: OrderRow) -> str:
        return (yes if row.shipped else no) if row.ships and row.opened else ""

    def turtles(id: str, row: OrderRow) -> int | None:
        return row.turtles.get(id)

    def other_turtles(row: OrderRow) -> str:
        others = {names.get(id, id): n for id, n in row.turtles.items() if id not in BUILT_IN}
        return counts_text(others)

    return [
        (tr("No."), 8, lambda row: row.number),
        (tr("Bought at"), 20, lambda row: row.created),
        (tr("Stream"), 9, lambda row: row.stream),
        (tr("Order ref"), 24, lambda row: row.ref),
        (tr("Buyer"), 22, lambda row: row.buyer),
        (tr("Packs"), 9, lambda row: row.packs),
        (tr("Lucky colour"), 14, lambda row: ", ".join(names.get(id, id) for id in row.wishes)),
        (tr("Amount"), 12, lambda row: major_units(row.amount, row.currency)),
        (tr("Refunded"), 12, lambda row: major_units(row.refunded, row.currency)),
        (tr("Currency"), 11, lambda row: row.currency),
        (tr("Status"), 11, lambda row: labels[row.status]),
        (tr("Played with"), 14, lambda row: labels[row.mode]),
        (tr("Bonus packs"), 14, lambda row: row.bonus),
        (tr("Turtles"), 10, lambda row: row.opened),
        (tr("Shipped"), 11, shipped),
        *((built_in_label(id), 9, partial(turtles, id)) for id in BUILT_IN),
        (tr("Other turtles"), 16, other_turtles),
        (tr("Buyer's note"), 24, lambda row: row.note),
        (tr("Free packs"), 12, lambda row: row.free_packs or None),
        (tr("Prizes"), 16, lambda row: counts_text(row.prizes)),
        (tr("Continues order"), 16, lambda row: row.continues),
        (tr("Free game"), 12, lambda row: yes if row.free_game else ""),
        (tr("Tracking number"), 22, lambda row: parcel(row.parcel)[0]),
        (tr("Parcel note"), 24, lambda row: parcel(row.parcel)[1]),
        (tr("Parcel"), 9, lambda row: row.parcel),
    ]
