"""One order, pack by pack, to settle a dispute against the recording."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView, QWidget

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.ledger.history_model import PACK, PACKS_LEFT, TIME, WHAT, HistoryModel
from turtlebox.console.ledger.painted_table import PaintedTable
from turtlebox.console.ledger.texts import extras_text, status_text
from turtlebox.console.widgets.basic import ElidedLabel, below, column, icon_button, row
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
        self.details = ElidedLabel("muted")
        self.copy_button = icon_button("copy", self.copy, tr("Copy this history"))
        self.more_button = icon_button("more", self._more, tr("More for this order"))
        self.table = PaintedTable(self.lines.cells)
        self.table.setObjectName("orderAccount")
        self.table.setModel(self.lines)
        self.table.setAccessibleName(tr("The order, pack by pack"))
        self.table.empty_text = tr("Select an order to see it pack by pack.")
        measure = self.fontMetrics().horizontalAdvance
        for part, sample in ((TIME, "00:00:00"), (PACK, "000"), (PACKS_LEFT, "000")):
            title = str(self.lines.headerData(part, Qt.Orientation.Horizontal))
            self.table.setColumnWidth(part, max(measure(title), measure(sample)) + 16)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.horizontalHeader().setSectionResizeMode(WHAT, QHeaderView.ResizeMode.Stretch)
        self.lines.rowsAboutToBeInserted.connect(self._remember_scroll)
        self.lines.rowsInserted.connect(self._follow)
        heading = row(self.title, self.copy_button, self.more_button, gap=2)
        heading.setStretch(0, 1)
        self._heading = QWidget()
        self._heading.setLayout(column(heading, self.details, gap=0))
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
        """All that is shown here as text, with the seal and the seed."""
        heading = [self.title.text(), self.details.text(), *self._proof()]
        lines = (
            "\t".join(self.lines.text(place, part) for part in (TIME, PACK, WHAT, PACKS_LEFT))
            for place in range(self.lines.rowCount())
        )
        QGuiApplication.clipboard().setText("\n".join([*filter(None, heading), *lines]))

    def _proof(self) -> list[str]:
        shown, history = self._row, self.lines.history
        if not (shown and history):
            return []
        if shown.mode is Mode.MANUAL:
            return [tr("Entered by hand from real bags, so there is no seal.")]
        seed = tr("secret until the order is over") if shown.is_open else history.order.seed
        return [tr("Seal: {seal}", seal=history.order.seal), tr("Seed: {seed}", seed=seed)]

    def _fill_heading(self) -> None:
        shown = self._row
        self._heading.setVisible(bool(shown))
        self.table.horizontalHeader().setVisible(bool(shown))
        if shown:
            self.title.setText(f"#{shown.number}  {shown.buyer}")
            ref = shown.ref and tr("Ref: {ref}", ref=shown.ref)
            facts = (status_text(shown), ref, extras_text(shown), *self._parcel_texts(shown))
            self.details.setText(joined(f"{shown.created:%Y-%m-%d}", *facts))

    def _parcel_texts(self, order: OrderRow) -> list[str]:
        if order.parcel is None:
            return []
        parcel = parcel_numbered(self._controller.shown_ledger, order.parcel)
        return [tr("Parcel {number}", number=parcel.number), parcel.tracking, parcel.note]

    def _more(self) -> None:
        if self._row:
            self.menu_wanted.emit(self._row.number, below(self.more_button))

    def _remember_scroll(self) -> None:
        bar = self.table.verticalScrollBar()
        self._at_end = bar.value() == bar.maximum()

    def _follow(self) -> None:
        if self._at_end and self._row and self._row.status is Status.PLAYING:
            self.table.scrollToBottom()
