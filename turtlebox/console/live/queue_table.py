"""The Live page's table, in which waiting orders are dragged and their wishes clicked."""

from functools import cached_property

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QDropEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.ledger.order_table import Cell, Column, OrderModel, OrderTable
from turtlebox.console.widgets.basic import Card, row
from turtlebox.console.widgets.controls import reporting
from turtlebox.console.widgets.swatches import WishPicker
from turtlebox.console.widgets.table import Index
from turtlebox.console.window.host import Host
from turtlebox.game.entries import Edit
from turtlebox.game.order import Status
from turtlebox.game.rules import CLASSIC
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.settings import StageSettings


class _QueueModel(OrderModel):
    def status_cell(self, row: OrderRow) -> Cell:
        """There is no room for a column of turtles, so a finished order's status is its haul."""
        cell = super().status_cell(row)
        if row.status is not Status.FINISHED:
            return cell
        haul = self.controller.settings.get(StageSettings).turtles(row.opened)
        return cell._replace(text=haul, marks=("refund",) * bool(row.refunded))

    def flags(self, index: Index) -> Qt.ItemFlag:
        moving = Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        return super().flags(index) | moving

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction


class QueueTable(OrderTable):
    def __init__(self, host: Host, parent: QWidget) -> None:
        hidden = (Column.TIME, Column.BONUS, Column.TURTLES)
        super().__init__(host, tr("Ledger"), _QueueModel(host.controller), hidden)
        self.wish_strip = WishStrip(host, parent)
        self.number_changed.connect(self.wish_strip.hide)
        self.verticalScrollBar().valueChanged.connect(self.wish_strip.hide)
        self.setObjectName("ledgerTable")
        self.setMinimumHeight(40)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves a half-typed name alone.
        self.setDragDropMode(QueueTable.DragDropMode.InternalMove)
        self.setDragDropOverwriteMode(False)
        self.horizontalHeader().setSectionsClickable(False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        on_wish = index.column() == Column.WISHES
        if self.number and on_wish and event.button() == Qt.MouseButton.LeftButton:
            cell = self.visualRect(index)
            corner = self.viewport().mapToGlobal(QPoint(0, cell.top()))
            self.wish_strip.open_for(self.number, QRect(corner, QSize(self.width(), cell.height())))

    def dropEvent(self, event: QDropEvent) -> None:
        point = event.position().toPoint()
        under, place = self.indexAt(point), self.orders.rowCount()
        if under.isValid():
            place = under.row() + (point.y() > self.visualRect(under).center().y())
        if self.number and event.source() is self:
            self.move_above(self.number, place)
        self.setState(QueueTable.State.NoState)
        self.viewport().update()

    def move_above(self, number: int, place: int) -> None:
        passed = {number, self._host.ledger.on_stage}
        ahead = [each for each in self.orders.numbers[:place] if each not in passed]
        if not self.orders.question:
            with reporting(self):
                self._host.controller.orders.move(number, len(ahead))


class WishStrip(Card):
    """A child widget and not a popup, which would take the keyboard from a half-typed name."""

    def __init__(self, host: Host, parent: QWidget) -> None:
        super().__init__("floating")
        self.setParent(parent)
        self._host, self._parent = host, parent
        self.number = 0
        self.hide()

    @cached_property
    def picker(self) -> WishPicker:
        picker = WishPicker(CLASSIC, 1)
        picker.chosen.connect(self._store)
        self.setLayout(row(picker, margins=(4, 2, 4, 2)))
        return picker

    def open_for(self, number: int, line: QRect) -> None:
        """Open under the order's line on the screen, or above it if the parent ends there."""
        with reporting(self):
            order = self._host.ledger.order(number)
            if order.begun:
                return
            self.number = number
            self.picker.set_order(order.rules, order.state.bought)
            self.picker.set_wishes(order.wishes)
            self.show()
            self.raise_()
            line.moveTopLeft(self._parent.mapFromGlobal(line.topLeft()))
            height = self.sizeHint().height()
            fits = line.bottom() + height <= self._parent.height()
            top = line.bottom() if fits else line.top() - height
            self.setGeometry(line.left(), top, line.width(), height)

    def leaveEvent(self, event: QEvent) -> None:
        self.hide()

    def _store(self) -> None:
        self.picker.set_wishes(wishes := self.picker.wishes())
        with reporting(self):
            self._host.controller.orders.edit(self.number, Edit(wishes=wishes))
            text = tr("#{number}: {wish}", number=self.number, wish=self.picker.caption())
            self._host.notice.show_message(text)
            if 0 < len(wishes) < self.picker.allowed:
                return
        self.hide()
