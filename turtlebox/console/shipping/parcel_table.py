"""Parcels as the rows of a table, and their goods as tiles."""

import math
from collections.abc import Collection, Sequence

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from turtlebox.common.formatting import counts_text, joined
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE, LEFT, elided
from turtlebox.console.widgets.icons import icon, turtle_icon
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.files.packing import PackingList
from turtlebox.ledger.parcels import Goods, Parcel, ParcelStatus

_HEIGHT, _PICTURE, _GAP = 42, 26, 4
_NARROWEST = 78  # So that the ten colours fit one row on a laptop.


class ParcelTable(ListTable[Parcel]):
    def __init__(self) -> None:
        super().__init__(tr("Parcels"), "")
        self.setSelectionMode(ListTable.SelectionMode.ExtendedSelection)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)

    @property
    def selected(self) -> list[Parcel]:
        spans = self.selectionModel().selection().toList()
        places = {place for span in spans for place in range(span.top(), span.bottom() + 1)}
        return [self.list.items[place] for place in sorted(places)]

    def show_parcels(self, parcels: Sequence[Parcel], selected: Collection[int]) -> None:
        """The selection goes by parcel, never by row: a waybill must not reach a neighbour."""
        self.fill(_headings(), parcels)
        selection, model = QItemSelection(), self.selectionModel()
        for place, parcel in enumerate(parcels):
            if parcel.number in selected:
                selection.select(index := self.list.index(place, 0), index)
                model.setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        flags = QItemSelectionModel.SelectionFlag
        model.select(selection, flags.ClearAndSelect | flags.Rows)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalnum():
            event.ignore()  # For the page's scan box: here it would select another parcel.
        else:
            super().keyPressEvent(event)


def _headings() -> list[Heading[Parcel]]:
    def refs(parcel: Parcel) -> str:
        first, *more = parcel.refs or [""]
        end = f"…{first[-6:]}" if len(first) > 6 else first
        return f"{end} +{len(more)}" if more else end

    def remarks(parcel: Parcel) -> str:
        status = "" if parcel.status is ParcelStatus.OPEN else parcel.status.label
        waybill = joined(parcel.courier, parcel.tracking)
        return joined(*parcel.flags, waybill or status, parcel.note, parcel.buyer_note)

    def ink(parcel: Parcel) -> str:
        return tones().warning if parcel.flags else tones().muted

    return [
        Heading(tr("Parcel"), 4, lambda each: each.number, CENTRE, ink=lambda _: tones().accent),
        Heading(tr("Buyer"), 12, lambda each: each.buyer, grows=True),
        Heading(tr("Turtles"), 4, lambda each: each.goods.turtles.total(), CENTRE),
        Heading(tr("Order ref"), 10, refs),
        Heading(tr("Remarks"), 20, remarks, ink=ink, grows=True),
    ]


class GoodsView(QWidget):
    """The tiles wrap, and the widget takes the height that they need."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.tiles: list[tuple[QIcon, str, int]] = []
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_goods(self, goods: Goods, packing: PackingList) -> None:
        self.tiles = [(turtle_icon(each), each.label, n) for each, n in packing.turtles(goods)]
        self.tiles += [(icon("gift"), name, count) for name, count in goods.prizes.items()]
        self.setAccessibleDescription(counts_text({name: n for _, name, n in self.tiles}))
        self.setVisible(bool(self.tiles))
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(_NARROWEST, _HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        large = QFont(self.font())
        large.setPixelSize(17)
        large.setBold(True)
        places = self._places(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (picture, name, n), place in zip(self.tiles, places, strict=True):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(tones().stripe))
                painter.drawRoundedRect(place, 8, 8)
                picture.paint(painter, QRect(place.left() + 3, place.top(), _PICTURE, _HEIGHT))
                text = place.adjusted(_PICTURE + 6, 2, -2, -2)
                painter.setFont(large)
                painter.setPen(QColor(tones().text))
                painter.drawText(text.adjusted(0, 0, 0, -17), LEFT, f"{n:,}")
                painter.setFont(self.font())
                painter.setPen(QColor(tones().muted))
                painter.drawText(text.adjusted(0, 20, 0, 0), LEFT, elided(self, name, text.width()))

    def _places(self, width: int) -> list[QRect]:
        """On a grid, of which a long name takes several cells."""
        across = max((width + _GAP) // (_NARROWEST + _GAP), 1)
        step, places, at = max((width + _GAP) // across, 1), [], 0
        for _, name, _ in self.tiles:
            needed = _PICTURE + 8 + self.fontMetrics().horizontalAdvance(name)
            span = min(math.ceil((needed + _GAP) / step), across, 3)
            if at % across + span > across:
                at += across - at % across
            down, along = divmod(at, across)
            places.append(QRect(along * step, down * (_HEIGHT + _GAP), span * step - _GAP, _HEIGHT))
            at += span
        return places
