"""The list of parcels."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QKeyEvent

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.widgets.style import tones
from turtlebox.ledger.parcels import Parcel, ParcelStatus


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
