"""The Live page's table, in which waiting orders are dragged and their wishes clicked."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QDropEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView

from turtlebox.common.text import tr
from turtlebox.console.ledger.cells import Cell
from turtlebox.console.ledger.order_model import Column, OrderModel
from turtlebox.console.ledger.order_table import OrderTable
from turtlebox.console.widgets.table import Index
from turtlebox.console.window.host import Host
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.match import texts
from turtlebox.stage.settings import StageSettings


class _QueueModel(OrderModel):
    def status_cell(self, row: OrderRow) -> Cell:
        """There is no room for a column of turtles, so a finished order's status is its haul."""
        cell = super().status_cell(row)
        if row.status is not Status.FINISHED:
            return cell
        haul = texts.turtles(self.controller.settings.get(StageSettings), row.opened)
        return cell._replace(text=haul, marks=("refund",) * bool(row.refunded))

    def flags(self, index: Index) -> Qt.ItemFlag:
        moving = Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        return super().flags(index) | moving

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction


class QueueTable(OrderTable):
    dropped = Signal(int, int)  # An order's number, and the row that it was dropped above.
    wish_wanted = Signal(int, QRect)  # With the order's row, in the viewport.

    def __init__(self, host: Host) -> None:
        hidden = (Column.TIME, Column.BONUS, Column.TURTLES)
        super().__init__(host, _QueueModel(host.controller), hidden)
        self.setObjectName("ledgerTable")
        self.setAccessibleName(tr("Ledger"))
        self.setMinimumHeight(40)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves a half-typed name alone.
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setDragDropOverwriteMode(False)
        self.horizontalHeader().setSectionsClickable(False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        if index.column() == Column.WISHES and event.button() == Qt.MouseButton.LeftButton:
            cell = self.visualRect(index)
            self.wish_wanted.emit(self.number, QRect(0, cell.top(), self.width(), cell.height()))

    def dropEvent(self, event: QDropEvent) -> None:
        point = event.position().toPoint()
        under, place = self.indexAt(point), self.orders.rowCount()
        if under.isValid():
            place = under.row() + (point.y() > self.visualRect(under).center().y())
        if self.number and event.source() is self:
            self.dropped.emit(self.number, place)
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()
