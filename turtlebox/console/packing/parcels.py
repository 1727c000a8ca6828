"""The packing dialog's two tables: parcels to tick off, and turtles to pick from stock."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent

from turtlebox.common.formatting import orders_text
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE
from turtlebox.console.widgets.list_table import Heading, ListModel, ListTable
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Index, Role
from turtlebox.files.packing import PackingList, Parcel
from turtlebox.game.colours import Colour
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow

T = TypeVar("T")
Stock = tuple[str, Counter[str]]


class Item(NamedTuple):
    """A row: the order at `at` in a parcel, or with None the total of a parcel of several."""

    place: int
    parcel: Parcel
    at: int | None

    @property
    def order(self) -> OrderRow | None:
        return None if self.at is None else self.parcel.orders[self.at]

    @property
    def orders(self) -> list[OrderRow]:
        return [self.order] if self.order else self.parcel.orders

    @property
    def shipped(self) -> bool:
        return all(order.shipped for order in self.orders)

    @property
    def turtles(self) -> Mapping[str, int]:
        return self.order.turtles if self.order else self.parcel.turtles


def items_of(packing: PackingList) -> list[Item]:
    items = []
    for place, parcel in enumerate(packing.parcels, 1):
        if len(parcel.orders) > 1:
            items.append(Item(place, parcel, None))
        items += [Item(place, parcel, at) for at in range(len(parcel.orders))]
    return items


class ParcelsModel(ListModel[Item]):
    """The first column has the ticks. A tick is only asked for here; the ledger sets it."""

    ticked = Signal(object, bool)  # Order numbers, and whether they are shipped.

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = 0) -> Any:
        item = self.items[index.row()]
        if role == Role.CheckStateRole and not index.column():
            if item.shipped:
                return Qt.CheckState.Checked
            some = any(order.shipped for order in item.orders)
            return Qt.CheckState.PartiallyChecked if some else Qt.CheckState.Unchecked
        if role == Role.AccessibleTextRole and not index.column():
            return item.parcel.buyer
        if role == Role.BackgroundRole and not item.place % 2:
            return QColor(tones().stripe)
        if role == Role.ForegroundRole and item.shipped:
            return QColor(tones().faint)
        if role == Role.FontRole and (item.at is None or len(item.parcel.orders) == 1):
            font = QFont()
            font.setBold(item.at is None or not index.column())
            return font
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if role == Role.CheckStateRole:
            self.toggle(self.items[index.row()])
        return role == Role.CheckStateRole

    def toggle(self, item: Item) -> None:
        shipped = not item.shipped
        self.ticked.emit([row.number for row in item.orders if row.shipped != shipped], shipped)


class ParcelsTable(ListTable[Item]):
    def __init__(self) -> None:
        parcels = ParcelsModel()
        super().__init__(tr("Parcels"), "", parcels)
        self.parcels = parcels
        self.setAlternatingRowColors(False)  # The stripes go by parcel.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (item := self.current):
            self.parcels.toggle(item)
        else:
            super().keyPressEvent(event)


def parcel_headings(packing: PackingList) -> list[Heading[Item]]:
    def buyer(item: Item) -> str:
        return "" if item.order and len(item.parcel.orders) > 1 else item.parcel.buyer

    def number(item: Item) -> str:
        if not item.order:
            return orders_text(len(item.orders))
        void = item.order.status is Status.VOID
        return f"#{item.order.number} {item.order.status.label * void}".rstrip()

    longest = max(
        (len(row.ref) for each in packing.parcels[:500] for row in each.orders), default=0
    )
    counts: list[Heading[Item]] = _counts(packing.colours, lambda item: item.turtles)
    return [
        Heading(tr("Shipped · Buyer"), 16, buyer, grows=True),
        Heading(tr("No."), 9, number),
        Heading(tr("Order ref"), min(max(longest + 1, 12), 40), lambda i: i.order and i.order.ref),
        *counts,
    ]


def stock_headings(packing: PackingList) -> list[Heading[Stock]]:
    name: Heading[Stock] = Heading(tr("To pick from stock"), 24, lambda stock: stock[0], grows=True)
    counts: list[Heading[Stock]] = _counts(packing.colours, lambda stock: stock[1])
    return [name, *counts]


def stock_of(packing: PackingList) -> list[Stock]:
    rows = [(packing.stream_name(number), turtles) for number, turtles in packing.stock.items()]
    if len(rows) > 1:
        rows.insert(0, (tr("All streams"), sum(packing.stock.values(), Counter())))
    return rows


def _counts(colours: list[Colour], turtles: Callable[[T], Mapping[str, int]]) -> list[Heading[T]]:
    def count(id: str, item: T) -> int | None:
        return turtles(item).get(id)

    return [
        Heading(tr("Turtles"), 5, lambda item: str(sum(turtles(item).values())), CENTRE),
        *(Heading(c.label, 4, partial(count, c.id), CENTRE, badge=c) for c in colours),
    ]
