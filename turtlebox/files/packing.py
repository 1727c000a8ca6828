"""What is still to be sent: parcels by buyer, and the turtles to pick from stock."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from turtlebox.common.formatting import stream_name
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.files.export import ledger_colours
from turtlebox.files.spreadsheet import Cell, Column, write_table
from turtlebox.game.colours import BUILT_IN, Colour
from turtlebox.ledger.parcels import orders_to_pack
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

# The end of a ref, or a nickname that the shop has starred out: many buyers share each.
_ANONYMOUS = re.compile(r"#\S{1,6}|(?:尾号|[.…*]+)?\s*\d{1,6}|.*\*\*.*|.\*.?")


@dataclass
class Parcel:
    """One buyer's orders, oldest first."""

    orders: list[OrderRow]

    @property
    def buyer(self) -> str:
        return self.orders[0].buyer

    @property
    def turtles(self) -> Counter[str]:
        return turtles_of(self.orders)


@dataclass
class PackingList:
    """`colours` are those that occur. `stock` has each stream's unshipped turtles."""

    parcels: list[Parcel]
    colours: list[Colour]
    stock: dict[int, Counter[str]]
    started: dict[int, datetime | None]
    unshipped: int

    def stream_name(self, stream: int) -> str:
        return stream_name(stream, self.started.get(stream))


def turtles_of(orders: Iterable[OrderRow]) -> Counter[str]:
    total: Counter[str] = Counter()
    for order in orders:
        total.update(order.turtles)
    return total


def packing_list(
    ledger: Ledger,
    stream: int | None = None,
    *,
    shipped_too: bool = False,
    progress: Progress = no_progress,
) -> PackingList:
    """The orders of one stream, or of all."""
    parcels: dict[str | int, Parcel] = {}
    stock: dict[int, Counter[str]] = defaultdict(Counter)
    seen: set[str] = set()
    last = ledger.last_number
    for row in orders_to_pack(ledger, stream, shipped_too=shipped_too):
        progress(row.number / max(last, row.number))
        key = row.number if _ANONYMOUS.fullmatch(row.buyer_key) else row.buyer_key
        parcels.setdefault(key, Parcel([])).orders.append(row)
        stock[row.stream].update({} if row.shipped else row.turtles)
        seen.update(row.turtles)
    known = ledger_colours(ledger)
    return PackingList(
        list(parcels.values()),
        [known[id] for id in dict.fromkeys([*BUILT_IN, *known]) if id in seen],
        dict(sorted(stock.items())),
        {each.number: each.started for each in ledger.streams()},
        sum(not row.shipped for parcel in parcels.values() for row in parcel.orders),
    )


def export_packing(path: Path, packing: PackingList, progress: Progress = no_progress) -> None:
    """A row for each order, then one for each stream's totals. Raises as `write_table` does."""
    ids = [colour.id for colour in packing.colours]
    yes, no = tr("Yes"), tr("No")

    def cells() -> Iterator[list[Cell]]:
        for place, parcel in enumerate(packing.parcels, 1):
            progress(place / len(packing.parcels))
            for row in parcel.orders:
                named: list[Cell] = [place, row.buyer, row.number, row.ref, row.stream]
                yield [*named, yes if row.shipped else no, row.opened, *map(row.turtles.get, ids)]
        yield []
        for stream, turtles in packing.stock.items():
            named = [None, tr("To pick from stock"), None, None, stream, None]
            yield [*named, turtles.total(), *map(turtles.get, ids)]

    columns = [
        Column(tr("Parcel"), 9),
        Column(tr("Buyer"), 22),
        Column(tr("No."), 8),
        Column(tr("Order ref"), 24),
        Column(tr("Stream"), 9),
        Column(tr("Shipped"), 11),
        Column(tr("Turtles"), 10),
        *(Column(colour.label, 9) for colour in packing.colours),
    ]
    write_table(path, tr("Packing list"), columns, cells())
