"""The packing dialog: tick off parcels, and print, save or export the list."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QPagedPaintDevice
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr, tr_count
from turtlebox.console.ledger.choice import Choice
from turtlebox.console.packing import parcels, printing
from turtlebox.console.packing.parcel_bar import ParcelBar
from turtlebox.console.packing.parcels import Item, ParcelsTable, ToPickTable
from turtlebox.console.widgets.basic import ElidedLabel, button, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.progress import ProgressBar, WorkingDialog
from turtlebox.control.controller import Controller
from turtlebox.control.task_runner import TaskRunner
from turtlebox.files.packing import PackingList, export_packing, packing_list
from turtlebox.game.entries import now
from turtlebox.ledger.parcels import is_packable, streams_to_pack
from turtlebox.ledger.rows import OrderRow


class _Loaded(NamedTuple):
    packing: PackingList
    items: list[Item]
    by_number: dict[int, Item]
    streams: list[int]


class PackingDialog(WorkingDialog):
    """An order that is ticked stays in sight, so that a wrong tick can be taken back."""

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Packing list"), parent)
        self._controller = controller
        self._loaded = _Loaded(PackingList(), [], {}, [])
        self._unshipped = self._turtles = 0
        self._stale = False
        self._recounter = QTimer(self, interval=0, singleShot=True)

        self.stream = Choice(tr("Stream"))
        self.shipped_too = QCheckBox(tr("Show shipped orders too"))
        self.by_name = QCheckBox(tr("Sort by name"))
        self.print_button = button(tr("Print…"), self._print, "primary", "print")
        self.pdf_button = button(tr("Save as PDF…"), self._choose_pdf, icon_name="save")
        self.export_button = button(tr("Export…"), self._choose_export)
        self.ship_all = button(tr("Mark all as shipped…"), self._ask_ship_all, icon_name="check")
        self.summary = ElidedLabel("muted")
        self.loading = TaskRunner(self)
        self.table = ParcelsTable()
        self.bar = ParcelBar(controller, self.table, self)
        self.stock = ToPickTable(self.table)

        outputs = (self.export_button, self.pdf_button, self.print_button)
        bars = (ProgressBar(each, short=True) for each in (self.loading, self.work))
        bottom = row(self.ship_all, self.summary, *bars)
        bottom.setStretch(1, 1)
        self.body.addLayout(row(self.stream, self.shipped_too, self.by_name, None, *outputs))
        self.body.addWidget(self.stock)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.bar)
        self.body.addLayout(bottom)

        self.stream.activated.connect(self.reload)
        self.shipped_too.toggled.connect(self.reload)
        self.by_name.toggled.connect(self.reload)
        self.table.parcels.ticked.connect(self._ship)
        self._recounter.timeout.connect(self._recount)
        self.loading.failed.connect(self.report)
        self.loading.changed.connect(self._enable)
        self.work.changed.connect(self._enable)
        controller.playback.row_changed.connect(self._row_changed)
        controller.playback.changed.connect(self._reload_if_stale)
        controller.writer.orders_reset.connect(self._mark_stale)
        self.resize(1320, 640)
        self.table.setFocus()
        self.reload()

    def reload(self) -> None:
        self._stale = False
        self.loading.run(self._reader(), self._present)

    def save_pdf(self, path: Path) -> None:
        self._output(partial(printing.save_pdf, path), tr("Saved {name}", name=path.name))

    def export(self, path: Path) -> None:
        self._output(partial(export_packing, path), tr("Saved {name}", name=path.name))

    def print_on(self, printer: QPagedPaintDevice) -> None:
        self._output(partial(printing.print_list, printer), tr("Sent to the printer"))

    def done(self, result: int) -> None:
        self.bar.save()
        self._stale = False
        self.loading.drop()
        super().done(result)

    def reject(self) -> None:
        """Stops the work under way, if any, so that no failure goes unseen. Else closes."""
        if not self.busy:
            super().reject()
        self.work.cancel()

    # Reading

    def _reader(self) -> Callable[[Progress], _Loaded]:
        """For a background task: reads the list that is chosen now."""
        open_ledger, stream = self._controller.shown_reader(), self.stream.currentData()
        shipped_too, by_name = self.shipped_too.isChecked(), self.by_name.isChecked()

        def read(progress: Progress) -> _Loaded:
            with open_ledger() as ledger:
                packing = packing_list(
                    ledger, stream, shipped_too=shipped_too, by_name=by_name, progress=progress
                )
                items = parcels.items_of(packing)
                by_number = {item.order.number: item for item in items if item.order}
                return _Loaded(packing, items, by_number, streams_to_pack(ledger))

        return read

    def _row_changed(self, was: OrderRow | None, row: OrderRow) -> None:
        """A tick, note or tracking number changes in place. Anything else reloads the list."""
        item = self._loaded.by_number.get(row.number)
        if item and item.order and item.at is not None and _packs_alike(item.order, row):
            to_pick = self._loaded.packing.to_pick[row.stream]
            for each, times in ((item.order, -1), (row, 1)):
                to_pick.add_to_pick(each, times)
                self._unshipped += times * (not each.shipped)
                self._turtles += times * each.opened * (not each.shipped)
            item.parcel.orders[item.at] = row
            self._stale |= self.loading.busy
            self._recounter.start()
        elif item or is_packable(row):
            self._stale = True

    def _mark_stale(self) -> None:
        self._stale = True

    def _reload_if_stale(self) -> None:
        if self._stale:
            self.reload()

    def _present(self, loaded: _Loaded) -> None:
        self._loaded, packing = loaded, loaded.packing
        to_ship = [row for parcel in packing.parcels for row in parcel.orders if not row.shipped]
        self._unshipped, self._turtles = len(to_ship), sum(row.opened for row in to_ship)
        streams = {number: packing.stream_name(number) for number in loaded.streams}
        self.stream.set_items({None: tr("All streams"), **streams})
        self.table.empty_text = tr("Nothing is waiting to be shipped.")
        self.table.fill(parcels.parcel_headings(packing), loaded.items)
        self.bar.refresh()
        self._recount()

    def _recount(self) -> None:
        self.stock.show_totals(self._loaded.packing)
        self.table.viewport().update()
        counts = (
            tr_count("{n} order to ship", "{n} orders to ship", self._unshipped),
            turtles_text(self._turtles),
        )
        self.summary.setText(joined(*counts))
        self._enable()

    def _enable(self) -> None:
        idle = not (self.loading.busy or self.busy)
        listed = self._unshipped or (self.shipped_too.isChecked() and self._loaded.items)
        for each in (self.print_button, self.pdf_button, self.export_button):
            each.setEnabled(idle and bool(listed))
        self.ship_all.setEnabled(idle and self._unshipped > 0)

    # Shipping

    def _ship(self, numbers: list[int], shipped: bool) -> None:
        with self.reporting():
            self._controller.orders.ship(numbers, shipped)

    def _ask_ship_all(self) -> None:
        items = self._loaded.by_number.items()
        numbers = [number for number, item in items if not item.shipped]
        text = tr_count("Mark {n} order as shipped?", "Mark {n} orders as shipped?", len(numbers))
        ask(self, text, tr("Mark as shipped"), partial(self._ship, numbers, True))

    # Paper and files

    def _output(self, write: Callable[[PackingList, Progress], None], message: str) -> None:
        """From the ledger as it is now, so without the orders that have just been ticked."""
        self.bar.save()
        read = self._reader()
        self.run(
            lambda progress: write(read(lambda _: progress(0)).packing, progress),
            lambda _: self.summary.setText(message),
        )

    def _choose_pdf(self) -> None:
        if path := file_to_save(self, tr("Packing list"), _file_name("pdf"), "PDF (*.pdf)"):
            self.save_pdf(path)

    def _choose_export(self) -> None:
        kinds = "Excel (*.xlsx);;CSV (*.csv)"
        if path := file_to_save(self, tr("Packing list"), _file_name("xlsx"), kinds):
            self.export(path)

    def _print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(tr("Packing list"))
        printing.set_page(printer)
        chooser = QPrintDialog(printer, self)
        chooser.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        chooser.finished.connect(lambda accepted: self.print_on(printer) if accepted else None)
        chooser.finished.connect(chooser.deleteLater)
        QDialog.open(chooser)  # In PySide, QPrintDialog's own `open` hides this one.


def _packs_alike(old: OrderRow, new: OrderRow) -> bool:
    shipping = {name: getattr(new, name) for name in ("shipped", "tracking", "parcel_note")}
    return replace(old, **shipping) == new


def _file_name(ending: str) -> str:
    return f"{tr('Packing list')} {now():%Y-%m-%d}.{ending}"
