"""The Live page's table, in which waiting orders are dragged and their wishes clicked."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QDropEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from turtlebox.common.text import tr
from turtlebox.console.ledger.painted_table import PaintedTable
from turtlebox.console.live.order_model import MIME, Column, OrderModel
from turtlebox.console.widgets.fitted import set_text_size
from turtlebox.game.order import Status

_WIDTHS = {  # In ems.
    Column.NUMBER: 2.3,
    Column.PACKS: 3.2,
    Column.WISH: 3.2,
    Column.AMOUNT: 4.7,
    Column.STATUS: 6.0,
    Column.MENU: 1.6,
}
_WIDE = 480


class OrderTable(PaintedTable):
    dropped = Signal(int, int)  # An order's number, and the row that it was dropped above.
    menu_wanted = Signal(int, QPoint)
    wish_wanted = Signal(int, QRect)  # With the order's row, in the viewport.

    def __init__(self, orders: OrderModel) -> None:
        super().__init__(orders.cells)
        self.orders = orders
        self.setObjectName("ledgerTable")
        self.setAccessibleName(tr("Ledger"))
        self.setProperty("role", "bare")
        self.setModel(orders)
        self.setAlternatingRowColors(False)
        self.setMinimumHeight(40)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves a half-typed name alone.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setDragDropOverwriteMode(False)
        self.verticalHeader().setMinimumSectionSize(0)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(16)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(Column.BUYER, QHeaderView.ResizeMode.Stretch)

    def selected_place(self) -> int | None:
        selected = self.selectionModel().selection()
        return None if selected.isEmpty() else selected.first().top()

    def selected_number(self) -> int | None:
        place = self.selected_place()
        return None if place is None else self.orders.numbers[place]

    def show_orders(self, numbers: list[int]) -> None:
        """The selected order stays selected, wherever it moves."""
        selected, scroll = self.selected_number(), self.verticalScrollBar().value()
        self.orders.show(numbers)
        if selected != self.selected_number() and selected in numbers:
            self.selectRow(numbers.index(selected))
            self.verticalScrollBar().setValue(scroll)
        self.viewport().update()

    def set_short(self, short: bool) -> None:
        self.horizontalHeader().setHidden(short)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        if not index.isValid() or event.button() != Qt.MouseButton.LeftButton:
            return
        order, cell = self.orders.row_at(index.row()), self.visualRect(index)
        if index.column() == Column.MENU:
            self.menu_wanted.emit(order.number, self.viewport().mapToGlobal(cell.bottomLeft()))
        elif index.column() == Column.WISH and order.status is Status.WAITING:
            self.wish_wanted.emit(order.number, QRect(0, cell.top(), self.width(), cell.height()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if number := self.selected_number():
            self.menu_wanted.emit(number, event.globalPos())

    def dropEvent(self, event: QDropEvent) -> None:
        point = event.position().toPoint()
        under, place = self.indexAt(point), self.orders.rowCount()
        if under.isValid():
            place = under.row() + (point.y() > self.visualRect(under).center().y())
        if event.mimeData().hasFormat(MIME):
            self.dropped.emit(int(bytes(event.mimeData().data(MIME).data())), place)
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()

    def _fit(self) -> None:
        em = 15 if self.width() >= _WIDE else 13
        set_text_size(self, em)
        lines = 1.65 if self.horizontalHeader().isHidden() else 2.3
        self.verticalHeader().setDefaultSectionSize(round(em * lines))
        for column, width in _WIDTHS.items():
            self.setColumnWidth(column, round(width * em))
        self.setColumnHidden(Column.AMOUNT, self.width() < 27 * em)
        self.forget_rows()
