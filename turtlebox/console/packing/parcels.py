"""The packing dialog's two tables: parcels to tick off, and what to pick from stock."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QResizeEvent

from turtlebox.common.formatting import counts_text, joined, orders_text
from turtlebox.common.text import tr
from turtlebox.console.ledger.texts import continues_text
from turtlebox.console.widgets.basic import CENTRE
from turtlebox.console.widgets.list_table import Heading, ListModel, ListTable
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Index, Role
from turtlebox.files.packing import PackingList, Parcel
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.parcels import Goods
from turtlebox.ledger.rows import OrderRow

T = TypeVar("T")
ToPick = tuple[str, Goods]

_MEASURED_PARCELS = 500
_TEXT_COLUMNS = 4  # Those before the counts.
_TO_PICK_ROWS = 3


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
    def is_whole_parcel(self) -> bool:
        return self.at is None or len(self.parcel.orders) == 1

    @property
    def shipped(self) -> bool:
        return all(order.shipped for order in self.orders)


def items_of(packing: PackingList) -> list[Item]:
    items = []
    for place, parcel in enumerate(packing.parcels, 1):
        if len(parcel.orders) > 1:
            items.append(Item(place, parcel, None))
        items += [Item(place, parcel, at) for at in range(len(parcel.orders))]
    return items


def order_marks(order: OrderRow) -> list[str]:
    """What a packer should know besides an order's number."""
    marks = (
        order.status is Status.VOID and order.status.label,
        order.mode is Mode.MANUAL and tr("Real bags"),
        continues_text(order.continues),
    )
    return [mark for mark in marks if mark]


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
        if role == Role.FontRole and item.is_whole_parcel:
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
        self.setSelectionMode(ListTable.SelectionMode.ExtendedSelection)

    @property
    def selected(self) -> list[Item]:
        spans = self.selectionModel().selection().toList()
        places = {place for span in spans for place in range(span.top(), span.bottom() + 1)}
        return [self.parcels.items[place] for place in sorted(places)]

    def select_next_parcel(self) -> None:
        items = self.parcels.items
        for place in range(self.currentIndex().row() + 1, len(items)):
            if items[place].is_whole_parcel:
                self.selectRow(place)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (item := self.current):
            self.parcels.toggle(item)
        else:
            super().keyPressEvent(event)


def parcel_headings(packing: PackingList) -> list[Heading[Item]]:
    def buyer(item: Item) -> str:
        return item.parcel.buyer if item.is_whole_parcel else ""

    def number(item: Item) -> str:
        if not item.order:
            return orders_text(len(item.orders))
        return joined(f"#{item.order.number}", *order_marks(item.order))

    def shipping(item: Item) -> str:
        return joined(item.parcel.note, item.parcel.tracking) if item.is_whole_parcel else ""

    orders = [row for parcel in packing.parcels[:_MEASURED_PARCELS] for row in parcel.orders]
    longest = max((len(row.ref) for row in orders), default=0)
    counts: list[Heading[Item]] = _counts(packing, lambda item: Goods.of(item.orders))
    return [
        Heading(tr("Shipped · Buyer"), 14, buyer, grows=True),
        Heading(tr("No."), 14 if any(map(order_marks, orders)) else 7, number),
        Heading(tr("Order ref"), min(longest, 40), lambda item: item.order and item.order.ref),
        Heading(tr("Note · Tracking"), 12, shipping, grows=True),
        *counts,
    ]


class ToPickTable(ListTable[ToPick]):
    """Its counts stand above those of the parcels, however those are sized and scrolled."""

    def __init__(self, parcels: ParcelsTable) -> None:
        super().__init__(tr("To pick from stock"), "")
        self._parcels = parcels
        for table in (self, parcels):
            table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(ListTable.SelectionMode.NoSelection)
        parcels.horizontalHeader().sectionResized.connect(self._align)
        parcels.horizontalScrollBar().valueChanged.connect(self.horizontalScrollBar().setValue)

    def show_totals(self, packing: PackingList) -> None:
        name: Heading[ToPick] = Heading(
            tr("To pick from stock, without real bags"), 0, lambda row: row[0]
        )
        counts: list[Heading[ToPick]] = _counts(packing, lambda row: row[1])
        rows = _to_pick_rows(packing)
        self.fill([name, *counts], rows)
        self.setVisible(bool(rows))
        self.fit_rows(min(len(rows), _TO_PICK_ROWS))
        self._align()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._align()

    def _align(self) -> None:
        self.setColumnWidth(0, sum(map(self._parcels.columnWidth, range(_TEXT_COLUMNS))))


def _to_pick_rows(packing: PackingList) -> list[ToPick]:
    rows = [(packing.stream_name(number), goods) for number, goods in packing.to_pick.items()]
    if len(rows) > 1:
        total = Goods()
        for _, goods in rows:
            total.turtles += goods.turtles
            total.prizes += goods.prizes
        rows.insert(0, (tr("All streams"), total))
    return rows


def _counts(packing: PackingList, goods: Callable[[T], Goods]) -> list[Heading[T]]:
    def count(id: str, item: T) -> int | None:
        return goods(item).turtles.get(id)

    def prizes(item: T) -> str:
        return counts_text(+goods(item).prizes)

    headings: list[Heading[T]] = [
        Heading(tr("Turtles"), 4, lambda item: str(goods(item).turtles.total()), CENTRE)
    ]
    if packing.prizes:  # Before the colours, where they cannot scroll out of sight.
        width = sum(len(name.encode()) * 2 // 3 + 4 for name in packing.prizes)
        headings.append(Heading(tr("Prizes"), min(width, 30), prizes))
    colours = (Heading(c.label, 3, partial(count, c.id), CENTRE, badge=c) for c in packing.colours)
    return [*headings, *colours]
