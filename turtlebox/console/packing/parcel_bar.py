"""Under the packing list: the selected parcel's tracking number and note, split and merge."""

from msgspec import UNSET
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.console.packing.parcels import ParcelsTable
from turtlebox.console.widgets.basic import button, describe, row
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.control.controller import Controller
from turtlebox.files.packing import Parcel
from turtlebox.game.entries import Edit


class ParcelBar(QWidget):
    """Enter in the tracking field goes on to the next parcel, as suits a barcode scanner."""

    def __init__(self, controller: Controller, table: ParcelsTable, dialog: Dialog) -> None:
        super().__init__()
        self._orders = controller.orders
        self._table = table
        self._reporting = dialog.reporting
        self._parcel: Parcel | None = None
        self.tracking = QLineEdit(placeholderText=tr("Tracking number"))
        self.note = QLineEdit(placeholderText=tr("Parcel note"))
        self.split = button(tr("Split off"), self._split)
        self.merge = button(tr("Merge parcels"), self._merge)
        for field in (self.tracking, self.note):
            describe(field, field.placeholderText())
            field.editingFinished.connect(self.save)
        describe(self.split, tr("Split off"), tr("Give the selected orders a parcel of their own"))
        describe(self.merge, tr("Merge parcels"), tr("Select several parcels with Ctrl or Shift"))
        layout = row(self.tracking, self.note, self.split, self.merge)
        layout.setStretch(0, 1)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.tracking.returnPressed.connect(self._save_and_go_on)
        table.selectionModel().selectionChanged.connect(self.refresh)
        self.refresh()

    def save(self) -> None:
        """Store what was typed, for the parcel that it was typed for."""
        tracking, note = (
            field.text() if field.isModified() else UNSET for field in (self.tracking, self.note)
        )
        if self._parcel and self._typing:
            with self._reporting():
                numbers = [order.number for order in self._parcel.orders]
                self._orders.edit_many(numbers, Edit(tracking=tracking, parcel_note=note))
                self.tracking.setModified(False)
                self.note.setModified(False)

    def refresh(self) -> None:
        parcels = self._selected_parcels()
        parcel = parcels[0] if len(parcels) == 1 else None
        same = parcel and self._parcel and parcel.orders[0].number == self._parcel.orders[0].number
        if not (self._typing and same):
            self.save()
            self.tracking.setText(parcel.tracking if parcel else "")
            self.tracking.selectAll()
            self.note.setText(parcel.note if parcel else "")
        self._parcel = parcel
        self.tracking.setEnabled(bool(parcel))
        self.note.setEnabled(bool(parcel))
        self.split.setEnabled(bool(parcel and len(self._numbers()) < len(parcel.orders)))
        self.merge.setEnabled(len(parcels) > 1)

    @property
    def _typing(self) -> bool:
        return self.tracking.isModified() or self.note.isModified()

    def _save_and_go_on(self) -> None:
        self.save()
        if not self._typing:
            self._table.select_next_parcel()
            self.tracking.selectAll()  # After the last parcel, a further scan must not append.

    def _selected_parcels(self) -> list[Parcel]:
        return list({item.place: item.parcel for item in self._table.selected}.values())

    def _numbers(self) -> list[int]:
        return sorted({order.number for item in self._table.selected for order in item.orders})

    def _split(self) -> None:
        with self._reporting():
            self._orders.split(self._numbers())

    def _merge(self) -> None:
        parcels = self._selected_parcels()
        numbers = [order.number for parcel in parcels for order in parcel.orders]
        trackings = {parcel.tracking for parcel in parcels} - {""}
        with self._reporting():
            if len(trackings) > 1:
                raise NotNowError(tr("These parcels have different tracking numbers."))
            self._orders.merge(numbers)
            if trackings:
                self._orders.edit_many(numbers, Edit(tracking=trackings.pop()))
