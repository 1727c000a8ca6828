"""A table of orders: its widths, its menu, and keeping the operator's place as it changes."""

from collections.abc import Collection

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from turtlebox.console.ledger.order_model import INSET, Cell, Column, OrderModel
from turtlebox.console.widgets.basic import RIGHT
from turtlebox.console.widgets.fitted import set_text_size
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Index, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.settings import Preferences
from turtlebox.ledger.rows import OrderRow

# In a narrow table these give their room to the buyer's name, in this order.
_DROPPED = (Column.TIME, Column.BONUS, Column.AMOUNT, Column.PACKS)
_WIDTH_FOR_LARGE_TEXT = 17  # Pixels for each em of the columns.


class _Delegate(QStyledItemDelegate):
    """Qt's own would ask the model seven questions for each cell, which costs the stage a frame."""

    def __init__(self, table: "OrderTable") -> None:
        super().__init__(table)
        self.rows: dict[int, list[Cell]] = {}  # Those of the repaint that is under way.
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, place, column = self._table, index.row(), index.column()
        if place not in self.rows:
            self.rows[place] = table.orders.cells(place)
        if table.orders.numbers[place] == table.number:
            painter.fillRect(option.rect, QColor(tones().accent_soft))
        if column < len(self.rows[place]):
            cell = self.rows[place][column]
            cell.paint(painter, option.rect, table.font())
            if cell.align == RIGHT:  # A figure is never left cut short.
                needed = table.fontMetrics().horizontalAdvance(cell.text) + 2 * INSET + 1
                table.setColumnWidth(column, max(needed, table.columnWidth(column)))


class OrderTable(ListTable[OrderRow]):
    number_changed = Signal()

    def __init__(
        self, host: Host, name: str, orders: OrderModel, hidden: Collection[Column] = ()
    ) -> None:
        super().__init__(name, role="orders", model=orders)
        self.orders = orders
        self.number: int | None = None  # The selected order, which stays so wherever it moves.
        self._host = host
        self._hidden = hidden
        self._top: int | None = None
        self._question = orders.question  # Another search or sort starts at the top.
        self._delegate = _Delegate(self)
        self.setItemDelegate(self._delegate)
        orders.modelAboutToBeReset.connect(self._save_position)
        orders.modelReset.connect(self._restore_position)
        self.selectionModel().selectionChanged.connect(self._read_selection)
        self.setVerticalScrollMode(ListTable.ScrollMode.ScrollPerItem)
        self.verticalHeader().setMinimumSectionSize(0)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(16)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(Column.BUYER, QHeaderView.ResizeMode.Stretch)
        host.settings.changed.connect(self._follow_settings)

    def fit_columns(self) -> None:
        ems = [heading.width for heading in self.orders.headings]
        widths = {column: ems[column] for column in Column if column not in self._hidden}
        if self._host.hide_money:
            del widths[Column.AMOUNT]
        room = self.viewport().width()
        em = 15 if room >= _WIDTH_FOR_LARGE_TEXT * sum(widths.values()) else 13
        for column in _DROPPED:
            if sum(widths.values()) * em > room:
                widths.pop(column, None)
        set_text_size(self, em)
        lines = 1.65 if self.horizontalHeader().isHidden() else 2.3
        self.verticalHeader().setDefaultSectionSize(round(em * lines))
        for column in Column:
            self.setColumnHidden(column, column not in widths)
            self.setColumnWidth(column, round(ems[column] * em))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._delegate.rows.clear()
        super().paintEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        on_dots = self.indexAt(event.position().toPoint()).column() == Column.MENU
        if self.number and on_dots and event.button() == Qt.MouseButton.LeftButton:
            self._host.order_menu_wanted.emit(self.number, event.globalPosition().toPoint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() is QContextMenuEvent.Reason.Mouse:
            self.selectRow(self.rowAt(event.pos().y()))
        if self.number:
            self._host.order_menu_wanted.emit(self.number, event.globalPos())

    def _follow_settings(self, section: object) -> None:
        if isinstance(section, Preferences):
            self.fit_columns()

    def _read_selection(self) -> None:
        cells = self.selectionModel().selectedIndexes()
        number = self.orders.numbers[cells[0].row()] if cells else None
        if number != self.number:
            self.number = number
            self.number_changed.emit()

    def _save_position(self) -> None:
        top = self.verticalScrollBar().value()
        self._top = self.orders.numbers[top] if 0 < top < self.orders.rowCount() else None

    def _restore_position(self) -> None:
        numbers = self.orders.numbers
        if self.number in numbers:
            self.selectRow(numbers.index(self.number))
        was, self._question = self._question, self.orders.question
        top = numbers.index(self._top) if was == self._question and self._top in numbers else 0
        self.updateGeometries()  # The scroll bar's range would otherwise follow later.
        self.verticalScrollBar().setValue(top)
        self._read_selection()
