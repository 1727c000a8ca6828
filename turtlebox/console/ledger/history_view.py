"""One order, pack by pack, to settle a dispute against the recording."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView, QWidget

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.ledger.history_model import PACK, PACKS_LEFT, TIME, WHAT, HistoryModel
from turtlebox.console.ledger.painted_table import PaintedTable
from turtlebox.console.ledger.texts import extras_text, status_text
from turtlebox.console.widgets.basic import ElidedLabel, column, describe, icon_button, row
from turtlebox.control.controller import Controller
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.parcels import parcel_numbered
from turtlebox.ledger.rows import OrderRow


class HistoryView(QWidget):
    menu_wanted = Signal(int, QPoint)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._row: OrderRow | None = None
        self._at_end = False
        self._controller = controller
        self.lines = HistoryModel(controller)
        self.lines.setParent(self)
        self.title = ElidedLabel("heading")
        self.details, self.extras, self.seal, self.seed = (ElidedLabel("muted") for _ in range(4))
        self._labels = (self.details, self.extras, self.seal, self.seed)
        self.copy_button = icon_button("copy", self.copy)
        self.more_button = icon_button("more", self._more)
        self.table = PaintedTable(self.lines.cells)
        self.table.setObjectName("orderAccount")
        self.table.setModel(self.lines)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.horizontalHeader().setSectionResizeMode(WHAT, QHeaderView.ResizeMode.Stretch)
        self.lines.rowsAboutToBeInserted.connect(self._remember_scroll)
        self.lines.rowsInserted.connect(self._follow)
        heading = row(self.title, self.copy_button, self.more_button, gap=2)
        heading.setStretch(0, 1)
        self._heading = QWidget()
        self._heading.setLayout(column(heading, *self._labels, gap=0))
        self.setLayout(column(self._heading, self.table, gap=4))
        self._fill_heading()

    def show_order(self, shown: OrderRow | None) -> None:
        """Take an order as it has been shown, whenever that changes."""
        if shown == self._row:
            return
        was, self._row = self._row, shown
        if not (was and shown and was.number == shown.number):
            self.lines.load(shown.number if shown else None)
            self.table.scrollToTop()
        self._fill_heading()

    def copy(self) -> None:
        """All that is shown here, as text."""
        heading = [each.text() for each in (self.title, *self._labels)]
        lines = (
            "\t".join(self.lines.text(place, part) for part in (TIME, PACK, WHAT, PACKS_LEFT))
            for place in range(self.lines.rowCount())
        )
        QGuiApplication.clipboard().setText("\n".join([*filter(None, heading), *lines]))

    def retranslate(self) -> None:
        self.table.empty_text = tr("Select an order to see it pack by pack.")
        self.table.setAccessibleName(tr("The order, pack by pack"))
        describe(self.copy_button, tr("Copy this history"))
        describe(self.more_button, tr("More for this order"))
        measure = self.fontMetrics().horizontalAdvance
        for part, sample in ((TIME, "00:00:00"), (PACK, "00000"), (PACKS_LEFT, "00000")):
            title = str(self.lines.headerData(part, Qt.Orientation.Horizontal))
            self.table.setColumnWidth(part, max(measure(title), measure(sample)) + 12)
        self._fill_heading()

    def _fill_heading(self) -> None:
        shown, history = self._row, self.lines.history
        self._heading.setVisible(bool(shown))
        self.table.horizontalHeader().setVisible(bool(shown))
        if not shown:
            return
        self.title.setText(f"#{shown.number}  {shown.buyer}")
        ref = shown.ref and tr("Ref: {ref}", ref=shown.ref)
        self.details.setText(joined(f"{shown.created:%Y-%m-%d}", status_text(shown), ref))
        seal = seed = ""
        if shown.mode is Mode.MANUAL:
            seal = tr("Entered by hand from real bags, so there is no seal.")
        elif history:
            over = shown.status in (Status.FINISHED, Status.VOID)
            secret = tr("secret until the order is over")
            seal = tr("Seal: {seal}", seal=history.order.seal)
            seed = tr("Seed: {seed}", seed=history.order.seed if over else secret)
        self.seal.setText(seal)
        self.seed.setText(seed)
        self.extras.setText(joined(extras_text(shown), *self._parcel_texts(shown)))
        for each in self._labels:
            each.setVisible(bool(each.text()))

    def _parcel_texts(self, order: OrderRow) -> list[str]:
        if order.parcel is None:
            return []
        parcel = parcel_numbered(self._controller.shown_ledger, order.parcel)
        return [tr("Parcel {number}", number=parcel.number), parcel.tracking, parcel.note]

    def _more(self) -> None:
        if self._row:
            corner = self.more_button.mapToGlobal(self.more_button.rect().bottomLeft())
            self.menu_wanted.emit(self._row.number, corner)

    def _remember_scroll(self) -> None:
        bar = self.table.verticalScrollBar()
        self._at_end = bar.value() == bar.maximum()

    def _follow(self) -> None:
        if self._at_end and self._row and self._row.status is Status.PLAYING:
            self.table.scrollToBottom()
