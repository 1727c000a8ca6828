"""The Shipping page's two buttons for paper and files: the packing list and the shop's sheet."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtGui import QPagedPaintDevice
from PySide6.QtWidgets import QDialog, QWidget

from turtlebox.common.errors import NotNowError
from turtlebox.common.progress import Progress
from turtlebox.common.settings import Section
from turtlebox.common.text import tr, tr_count
from turtlebox.console.shipping import printing
from turtlebox.console.widgets.basic import row
from turtlebox.console.widgets.choosers import file_to_open, file_to_save
from turtlebox.console.widgets.controls import Menu, attempt, button
from turtlebox.console.window.host import Host
from turtlebox.control.task_runner import TaskRunner
from turtlebox.files.packing import PackingList, export_packing
from turtlebox.files.shipping_sheet import Template, export_sheet, read_template
from turtlebox.game.entries import now
from turtlebox.ledger.parcels import Parcel, unreported_parcels

_TABLES = "Excel (*.xlsx);;CSV (*.csv)"


class ShippingSettings(Section, frozen=True):
    """`courier` is for the next waybill. `template` is the shop's, without any order."""

    key: ClassVar[str] = "shipping"

    courier: str = ""
    template: Template | None = None


class Papers(QWidget):
    """`listed` gives the parcels in sight, and `selected` those that she has chosen."""

    def __init__(
        self, host: Host, listed: Callable[[], PackingList], selected: Callable[[], list[Parcel]]
    ) -> None:
        super().__init__()
        self._notice, self._controller, self._listed = host.notice, host.controller, listed
        self._selected = selected
        self.work = TaskRunner(self, failed=host.notice.show_error)
        self.list_button = button(tr("Packing list"), icon_name="print")
        self.sheet_button = button(tr("Sheet for the shop"), icon_name="save")
        lists, sheets = Menu(self, kept=True), Menu(self, kept=True)
        lists.add(tr("Print…"), self._choose_printer)
        lists.add(tr("Save as PDF…"), lambda: self._choose_list("pdf", "PDF (*.pdf)"))
        lists.add(tr("Export…"), lambda: self._choose_list("xlsx", _TABLES))
        sheets.add(tr("Save the new tracking numbers…"), self._choose_new)
        sheets.add(tr("Save those of the selected parcels…"), self._choose_selected)
        sheets.add(tr("Choose the shop's template…"), self._choose_template)
        self.list_button.setMenu(lists)
        self.sheet_button.setMenu(sheets)
        self.setLayout(row(self.list_button, self.sheet_button))

    def save_list(self, path: Path) -> None:
        save = printing.save_list if path.suffix.lower() == ".pdf" else export_packing
        saved = tr("Saved {name}", name=path.name)
        self._start(partial(save, path, self._listed()), lambda _: self._notice.show_message(saved))

    def _print_list(self, printer: QPagedPaintDevice) -> None:
        work = partial(printing.print_list, printer, self._listed())
        self._start(work, lambda _: self._notice.show_message(tr("Sent to the printer")))

    def save_sheet(self, path: Path, parcels: Sequence[Parcel]) -> None:
        template = self._controller.settings.get(ShippingSettings).template

        def saved(rows: int) -> None:
            text = tr_count(
                "Wrote {n} order to {path}.", "Wrote {n} orders to {path}.", rows, path=path.name
            )
            if left_out := ", ".join(str(parcel.number) for parcel in parcels if not parcel.refs):
                rest = tr("Left out, having no shop order: parcel {numbers}.", numbers=left_out)
                self._notice.show_error(f"{text} {rest}")
            else:
                self._notice.show_message(text)
            self._controller.shipping.mark_reported([each for each in parcels if each.refs])

        self._start(lambda _: export_sheet(path, parcels, template), saved)

    def _start(self, work: Callable[[Progress], object], then: Callable[..., object]) -> None:
        if self.work.busy:
            raise NotNowError(tr("The last file is still being written. Try again soon."))
        self.work.run(work, then)

    def _choose_list(self, ending: str, kinds: str) -> None:
        name = f"{tr('Packing list')} {now():%Y-%m-%d}.{ending}"
        if path := file_to_save(self, tr("Packing list"), name, kinds):
            self.save_list(path)

    def _choose_printer(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo

        if not QPrinterInfo.availablePrinterNames():  # Windows's dialog would only log a warning.
            raise NotNowError(tr("No printer is installed. Save the list as PDF instead."))
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(tr("Packing list"))
        chooser = QPrintDialog(printer, self)
        chooser.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        send = attempt(self, partial(self._print_list, printer))
        chooser.finished.connect(lambda accepted: send() if accepted else None)
        chooser.finished.connect(chooser.deleteLater)
        QDialog.open(chooser)  # In PySide, QPrintDialog's own `open` hides this one.

    def _choose_new(self) -> None:
        parcels = unreported_parcels(self._controller.shown_ledger)
        self._choose_sheet(parcels, tr("Every tracking number has gone to the shop."))

    def _choose_selected(self) -> None:
        parcels = [parcel for parcel in self._selected() if parcel.tracking]
        self._choose_sheet(parcels, tr("Select parcels that have a tracking number first."))

    def _choose_sheet(self, parcels: Sequence[Parcel], if_none: str) -> None:
        if not parcels:
            raise NotNowError(if_none)
        name = f"{tr('Sheet for the shop')} {now():%Y-%m-%d %H%M}.xlsx"
        if path := file_to_save(self, tr("Sheet for the shop"), name, _TABLES):
            self.save_sheet(path, parcels)

    def _choose_template(self) -> None:
        def keep(template: Template) -> None:
            self._controller.settings.update(ShippingSettings, template=template)
            self._notice.show_message(tr("The sheet now follows {name}.", name=name))

        kinds = "Excel, CSV (*.xlsx *.xls *.ods *.csv)"
        if path := file_to_open(self, tr("Sheet for the shop"), kinds):
            name = path.name
            self._start(partial(read_template, path), keep)
