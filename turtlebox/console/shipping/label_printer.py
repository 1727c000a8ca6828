"""Prints labels in the background, one job at a time, so that no printer holds up play."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QMarginsF, QObject, QRect

from turtlebox.common.errors import NotNowError, TurtleboxError
from turtlebox.common.progress import Progress
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.task_runner import TaskRunner
from turtlebox.ledger.store import Ledger

if TYPE_CHECKING:
    from PySide6.QtGui import QPagedPaintDevice

    from turtlebox.console.shipping.label import LabelSize


class LabelSettings(Section, frozen=True):
    """`printer` is the system's name for it. `size` is in mm."""

    key: ClassVar[str] = "labels"

    printer: str = ""
    size: str = "40x30"
    on_finish: bool = False


class LabelPrinter(QObject):
    """With `automatic`, an order's label follows its finish on stage, if the settings say so."""

    def __init__(self, controller: Controller, *, automatic: bool) -> None:
        super().__init__(controller)
        self.work = TaskRunner(self)
        self._controller = controller
        self._jobs: deque[Sequence[int]] = deque()
        on_stage = controller.shown_ledger.on_stage_row
        # An order finishes again after an undo or a correction, and its label is printed once.
        self._labelled = {on_stage.number} if on_stage and not on_stage.is_open else set()
        self.work.failed.connect(self._report)
        self.work.changed.connect(self._start_next)
        if automatic:
            controller.changed.connect(self._follow)

    def print(self, parcels: Sequence[int]) -> None:
        """Returns at once. Raises NotNowError if no printer is chosen."""
        if not self._controller.settings.get(LabelSettings).printer:
            raise NotNowError(tr("Choose a label printer in Settings first."))
        self._jobs.append(parcels)
        self._start_next()

    def _follow(self, change: Change) -> None:
        for order in change.finished:
            settings = self._controller.settings.get(LabelSettings)
            is_new = order.number not in self._labelled
            self._labelled.add(order.number)
            if settings.on_finish and settings.printer and order.parcel and is_new:
                self.print([order.parcel])

    def _start_next(self) -> None:
        if self._jobs and not self.work.busy:
            settings = self._controller.settings.get(LabelSettings)
            try:
                job = self._controller.reading(partial(_print, settings, self._jobs.popleft()))
            except TurtleboxError as error:
                self._report(str(error))
            else:
                self.work.run(job, lambda _: None)

    def _report(self, cause: str) -> None:
        self._controller.error_reported.emit(tr("A label was not printed. {cause}", cause=cause))


def _print(
    settings: LabelSettings, numbers: Sequence[int], ledger: Ledger, progress: Progress
) -> None:
    from turtlebox.console.shipping.label import Label, LabelSize, label_image
    from turtlebox.console.shipping.printing import painting
    from turtlebox.files.packing import PackingList
    from turtlebox.ledger.parcels import parcel_numbered

    size = LabelSize.parse(settings.size)
    packing = PackingList.of(ledger, [parcel_numbered(ledger, number) for number in numbers])
    printer = open_printer(settings.printer, size)
    dpi = printer.logicalDpiX()
    # The driver may have chosen another page than was asked for.
    area = size.dots(dpi) & QRect(0, 0, printer.width(), printer.height())
    with painting(printer) as painter:
        for done, parcel in enumerate(packing.parcels):
            progress(done / len(numbers))
            if done:
                printer.newPage()
            painter.drawImage(0, 0, label_image(Label.of(parcel, packing), area, dpi))


def open_printer(name: str, size: "LabelSize") -> "QPagedPaintDevice":
    """On the driver's own form of that size, if it has one. Raises NotNowError."""
    from PySide6.QtPrintSupport import QPrinter, QPrinterInfo

    found = QPrinterInfo.printerInfo(name)
    if found.isNull():
        raise NotNowError(tr("The printer {name} is not installed.", name=name))
    printer = QPrinter(found, QPrinter.PrinterMode.HighResolution)
    printer.setDocName("Turtlebox")
    wanted = size.page.sizePoints()
    forms = (
        form
        for form in found.supportedPageSizes()
        if abs(form.sizePoints().width() - wanted.width()) <= 3
        and abs(form.sizePoints().height() - wanted.height()) <= 3
    )
    printer.setPageSize(next(forms, size.page))
    printer.setFullPage(True)
    printer.setPageMargins(QMarginsF())
    return printer
