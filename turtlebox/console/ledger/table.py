"""The ledger table: its widths, and keeping the operator's place as it changes."""

from PySide6.QtCore import QItemSelection, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView

from turtlebox.common.disk import resource
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.console.ledger.ledger_model import Column, LedgerModel
from turtlebox.console.ledger.painted_table import MARK, PaintedTable
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.order import Status

_PADDING = 11
_WIDE = 640
# In a narrow table these give their room to the buyer's name, in this order.
_DROPPED = (Column.TIME, Column.BONUS, Column.WISHES, Column.PACKS, Column.AMOUNT)
_BUYER_SAMPLE = "0" * 10  # As wide as five Chinese characters and the cell's padding.

# Above the title, the sort arrow takes none of a narrow column's width.
_ARROWS = """
QHeaderView::section {{ padding: 7px 4px 3px; }}
QHeaderView::up-arrow, QHeaderView::down-arrow {{
    subcontrol-origin: margin; subcontrol-position: top center; width: 10px; height: 10px;
}}
QHeaderView::up-arrow {{ image: url("{icons}/up.svg"); }}
QHeaderView::down-arrow {{ image: url("{icons}/down.svg"); }}
"""


class LedgerTable(PaintedTable):
    number_changed = Signal()

    def __init__(self, orders: LedgerModel) -> None:
        super().__init__(orders.cells)
        self.orders = orders
        self.number: int | None = None
        self._top: int | None = None
        self._resetting = False  # While set, the model changes the selection, not the operator.
        self._query = orders.answered  # Another search or sort starts at the top.
        self.setObjectName("ledgerTable")
        # Connected ahead of the view's own slots, which move the selection.
        orders.modelAboutToBeReset.connect(self._save_position)
        self.setModel(orders)
        orders.modelReset.connect(self._restore_position)
        self.setVerticalScrollMode(PaintedTable.ScrollMode.ScrollPerItem)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header = self.horizontalHeader()
        header.setStyleSheet(_ARROWS.format(icons=resource("icons").as_posix()))
        header.setMinimumSectionSize(24)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(Column.BUYER, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(Column.NUMBER, Qt.SortOrder.DescendingOrder)
        self.setSortingEnabled(True)

    def fit_columns(self) -> None:
        """From samples, since measuring the contents would read every row."""
        sales = self.orders.controller.settings.get(SalesSettings)
        self.orders.wide = wide = self.width() >= _WIDE
        words = [*(status.label for status in Status), tr("On hold"), tr("Shipped")]
        samples = {
            Column.NUMBER: ["000"],
            Column.TIME: ["00-00 00:00"] if wide else ["00-00", "00:00"],
            Column.PACKS: ["0000"],
            Column.WISHES: ["000" * max((deal.wishes for deal in sales.rules.deals), default=1)],
            Column.AMOUNT: [format_money(99_900, sales.prices.currency)],
            Column.BONUS: ["00000"],
            Column.TURTLES: ["00000"],
            Column.STATUS: words,
        }
        measure = self.fontMetrics().horizontalAdvance
        padding = _PADDING * (2 if wide else 1)
        widths = {
            column: max(map(measure, [column.label, *texts])) + padding
            for column, texts in samples.items()
        }
        widths[Column.STATUS] += 2 * MARK
        if self.orders.controller.settings.get(Preferences).hide_money:
            del widths[Column.AMOUNT]
        for column in _DROPPED:
            if self.viewport().width() - sum(widths.values()) < measure(_BUYER_SAMPLE):
                widths.pop(column, None)
        for column in samples:
            self.setColumnHidden(column, column not in widths)
        for column, width in widths.items():
            self.setColumnWidth(column, width)
        self.forget_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.fit_columns()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._resetting:
            self._read_selection()

    def _read_selection(self) -> None:
        cells = self.selectionModel().selectedIndexes()
        number = self.orders.number_at(cells[0].row()) if cells else None
        if number != self.number:
            self.number = number
            self.number_changed.emit()

    def _save_position(self) -> None:
        top = self.verticalScrollBar().value()
        self._top = self.orders.number_at(top) if 0 < top < self.orders.rowCount() else None
        self._resetting = True

    def _restore_position(self) -> None:
        if (place := self.orders.place_of(self.number)) is not None:
            self.selectRow(place)
        was, self._query = self._query, self.orders.answered
        top = self.orders.place_of(self._top) if was == self._query else None
        self.updateGeometries()  # The scroll bar's range would otherwise follow later.
        self.verticalScrollBar().setValue(top or 0)
        self._resetting = False
        self._read_selection()
