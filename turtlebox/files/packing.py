"""What is still to be sent: parcels by buyer, and what to pick from stock."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from turtlebox.common.formatting import stream_name
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.files.export import ledger_colours, mode_text
from turtlebox.files.spreadsheet import Cell, Column, write_table
from turtlebox.game.colours import BUILT_IN, Colour
from turtlebox.ledger.parcels import Goods, orders_to_pack, parcel_key
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import name_order
from turtlebox.ledger.store import Ledger


@dataclass
class Parcel:
    """Orders that are sent together, oldest first."""

    orders: list[OrderRow]

    @property
    def buyer(self) -> str:
        """Every name in it: a merged parcel may have several."""
        names: dict[str, str] = {}
        for order in self.orders:
            names.setdefault(order.buyer_key, order.buyer)
        return " / ".join(names.values())

    @property
    def note(self) -> str:
        return "; ".join(dict.fromkeys(row.parcel_note for row in self.orders if row.parcel_note))

    @property
    def tracking(self) -> str:
        return self.orders[0].tracking

    @property
    def goods(self) -> Goods:
        return Goods.of(self.orders)


@dataclass
class PackingList:
    """`colours` and `prizes` are those that occur. `to_pick` and `started` are by stream."""

    parcels: list[Parcel] = field(default_factory=list)
    colours: list[Colour] = field(default_factory=list)
    prizes: list[str] = field(default_factory=list)
    to_pick: dict[int, Goods] = field(default_factory=dict)
    started: dict[int, datetime | None] = field(default_factory=dict)

    def stream_name(self, stream: int) -> str:
        return stream_name(stream, self.started.get(stream))


def packing_list(
    ledger: Ledger,
    stream: int | None = None,
    *,
    shipped_too: bool = False,
    by_name: bool = False,
    progress: Progress = no_progress,
) -> PackingList:
    """The parcels of one stream, or of all: by their first order, or `by_name`."""
    orders = defaultdict[tuple[str, str], list[OrderRow]](list)
    to_pick, everything = defaultdict[int, Goods](Goods), Goods()
    last = ledger.last_number
    for row in orders_to_pack(ledger, stream, shipped_too=shipped_too):
        progress(row.number / max(last, row.number))
        orders[parcel_key(row)].append(row)
        to_pick[row.stream].add_to_pick(row)
        everything.add(row)
    parcels = [Parcel(rows) for rows in orders.values()]
    if by_name:
        parcels.sort(key=lambda parcel: name_order(parcel.orders[0].buyer_key))
    known = ledger_colours(ledger)
    return PackingList(
        parcels,
        [known[id] for id in dict.fromkeys([*BUILT_IN, *known]) if id in everything.turtles],
        sorted(everything.prizes, key=name_order),
        dict(sorted(to_pick.items())),
        {each.number: each.started for each in ledger.streams()},
    )


def export_packing(path: Path, packing: PackingList, progress: Progress = no_progress) -> None:
    """A row for each order, then one for each stream's totals. Raises as `write_table` does."""
    yes, no = tr("Yes"), tr("No")

    def counts(goods: Goods) -> list[Cell]:
        colours = (goods.turtles.get(colour.id) for colour in packing.colours)
        return [goods.turtles.total(), *colours, *map(goods.prizes.get, packing.prizes)]

    def cells() -> Iterator[list[Cell]]:
        for place, parcel in enumerate(packing.parcels, 1):
            progress(place / len(packing.parcels))
            note = parcel.note
            for row in parcel.orders:
                yield [
                    *(place, row.buyer, row.number, row.ref, row.stream),
                    yes if row.shipped else no,
                    *counts(Goods.of([row])),
                    *(mode_text(row.mode), row.tracking, note),
                ]
        yield []
        for stream, goods in packing.to_pick.items():
            yield [None, tr("To pick from stock"), None, None, stream, None, *counts(goods)]

    columns = [
        Column(tr("Parcel"), 9),
        Column(tr("Buyer"), 22),
        Column(tr("No."), 8),
        Column(tr("Order ref"), 24),
        Column(tr("Stream"), 9),
        Column(tr("Shipped"), 11),
        Column(tr("Turtles"), 10),
        *(Column(colour.label, 9) for colour in packing.colours),
        *(Column(name, 12) for name in packing.prizes),
        Column(tr("Played with"), 14),
        Column(tr("Tracking number"), 22),
        Column(tr("Parcel note"), 24),
    ]
    write_table(path, tr("Packing list"), columns, cells())
