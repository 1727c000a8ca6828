"""The packing list: some parcels, with what to pick from stock for them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from turtlebox.common.formatting import joined
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.files.export import ledger_colours
from turtlebox.files.spreadsheet import Cell, Column, write_table
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.ledger.parcels import Goods, Parcel, ParcelChange, ParcelStatus
from turtlebox.ledger.search import name_order
from turtlebox.ledger.store import Ledger


class PackingList(NamedTuple):
    """`colours` are by id, in the order in which lists show them."""

    parcels: Sequence[Parcel]
    colours: dict[str, Colour]

    @classmethod
    def of(cls, ledger: Ledger, parcels: Sequence[Parcel]) -> "PackingList":
        return cls(parcels, {colour.id: colour for colour in TEN_COLOURS} | ledger_colours(ledger))

    @property
    def to_pick(self) -> Goods:
        """Held parcels stay out of it."""
        return Goods.of(each.to_pick for each in self.parcels if each.status is ParcelStatus.OPEN)

    def turtles(self, goods: Goods) -> list[tuple[Colour, int]]:
        return [(each, goods.turtles[id]) for id, each in self.colours.items() if goods.turtles[id]]

    def change_text(self, change: ParcelChange) -> str:
        item = change.item
        name = item.name if item.prize else self.colours[item.name].label
        return joined(f"{change.amount:+} {name}", change.reason, change.ref)


def export_packing(path: Path, packing: PackingList, progress: Progress = no_progress) -> None:
    """A row for each order and each change, then what to pick. Raises as `write_table` does."""
    everything = Goods.of(Goods.of(parcel.ready) for parcel in packing.parcels)
    for change in (change for parcel in packing.parcels for change in parcel.changes):
        everything.add(change.goods)
    colours = [colour for id, colour in packing.colours.items() if id in everything.turtles]
    prizes = sorted(everything.prizes, key=name_order)

    def counts(goods: Goods) -> list[Cell]:
        turtles = (goods.turtles.get(colour.id) for colour in colours)
        return [goods.turtles.total(), *turtles, *map(goods.prizes.get, prizes)]

    def cells() -> Iterator[list[Cell]]:
        for done, parcel in enumerate(packing.parcels):
            progress(done / len(packing.parcels))
            shipped = tr("Yes") if parcel.status is ParcelStatus.SHIPPED else tr("No")
            for row in parcel.ready:
                refs = " ".join(parcel.order_refs.get(row.number, ())) or row.ref
                yield [
                    *(parcel.number, row.buyer, row.number, refs, row.stream, shipped),
                    *counts(Goods.of([row])),
                    *(row.mode.label if row.mode else "", parcel.tracking, parcel.note),
                ]
            for change in parcel.changes:
                yield [
                    *(parcel.number, parcel.buyer, None, change.ref, None, shipped),
                    *counts(change.goods),
                    *(None, parcel.tracking, change.reason),
                ]
        yield []
        yield [None, tr("To pick from stock"), None, None, None, None, *counts(packing.to_pick)]

    columns = [
        Column(tr("Parcel"), 9),
        Column(tr("Buyer"), 22),
        Column(tr("No."), 8),
        Column(tr("Order ref"), 24),
        Column(tr("Stream"), 9),
        Column(tr("Shipped"), 11),
        Column(tr("Turtles"), 10),
        *(Column(colour.label, 9) for colour in colours),
        *(Column(name, 12) for name in prizes),
        Column(tr("Played with"), 14),
        Column(tr("Tracking number"), 22),
        Column(tr("Parcel note"), 24),
    ]
    write_table(path, tr("Packing list"), columns, cells())
