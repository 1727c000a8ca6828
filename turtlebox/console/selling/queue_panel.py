"""The list of waiting orders."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QMimeData,
    QModelIndex,
    QPoint,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from turtlebox.common.text import tr, tr_count
from turtlebox.console.widgets.basic import Card, describe, icon_button, label, plain_tip, row
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.swatches import turtle_icon
from turtlebox.console.widgets.table import ROOT, Index, Role, TableView
from turtlebox.control.controller import Controller
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow

_PAGE = 50
_VISIBLE_ROWS = 12
_RELOAD_MS = 30
_COUNT_MS = 500  # An order that joins a long queue changes only the count.
_NUMBER, _BUYER, _PACKS, _WISH = range(4)
_MIME = "application/x-turtlebox-order"


class QueueModel(QAbstractTableModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.rows: list[OrderRow] = []
        self.total = 0
        self._rules_of = lru_cache(maxsize=_PAGE)(controller.ledger.rules_of)

    def reload(self, more: int = 0) -> None:
        rows = self._controller.queue.first(max(len(self.rows), _PAGE) + more)
        self.total = self._controller.queue.count()
        if rows[: len(self.rows)] != self.rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif len(rows) > len(self.rows):
            self.beginInsertRows(ROOT, len(self.rows), len(rows) - 1)
            self.rows = rows
            self.endInsertRows()

    def canFetchMore(self, parent: Index) -> bool:
        return not parent.isValid() and len(self.rows) < self.total

    def fetchMore(self, parent: Index) -> None:
        self.reload(_PAGE)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 4

    def flags(self, index: Index) -> Qt.ItemFlag:
        moving = Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        return super().flags(index) | moving

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def mimeTypes(self) -> list[str]:
        return [_MIME]

    def mimeData(self, indexes: Any) -> QMimeData:
        data = QMimeData()
        data.setData(_MIME, str(self.rows[indexes[0].row()].number).encode())
        return data

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        order, column = self.rows[index.row()], index.column()
        if role == Role.DisplayRole:
            packs = tr_count("{n} pack", "{n} packs", order.packs)
            return (f"#{order.number}", order.buyer, packs, self._wish(order))[column]
        if role == Role.DecorationRole and column == _WISH:
            if order.held:
                return icon("hold")
            if order.lucky:
                return turtle_icon(self._rules_of(order.number).colour(order.lucky))
        if role == Role.ForegroundRole:
            if order.ask_wish and column == _WISH:
                return QColor(tones().warning)
            if order.held or column == _NUMBER:
                return QColor(tones().muted)
        if role == Role.ToolTipRole:
            return plain_tip("\n".join(filter(None, (order.buyer, order.ref, order.note))))
        return None

    def _wish(self, order: OrderRow) -> str:
        if order.held:
            return tr("On hold")
        if order.ask_wish:
            return tr("Ask: {note}", note=order.note)
        if order.lucky:
            return self._rules_of(order.number).colour(order.lucky).label
        return ""


class _QueueTable(TableView):
    dropped = Signal(int, int)  # An order's number, and the row that it was dropped above.

    def dropEvent(self, event: QDropEvent) -> None:
        point = event.position().toPoint()
        under = self.indexAt(point)
        place = self.model().rowCount()
        if under.isValid():
            place = under.row() + (point.y() > self.visualRect(under).center().y())
        if event.mimeData().hasFormat(_MIME):
            self.dropped.emit(int(bytes(event.mimeData().data(_MIME).data())), place)
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()


class QueuePanel(Card):
    activated = Signal(int)
    menu_wanted = Signal(int, QPoint)

    def __init__(self, controller: Controller, notice: Notice) -> None:
        super().__init__()
        self._controller = controller
        self._notice = notice
        self.model = QueueModel(controller)
        self.table = _QueueTable()
        self.table.setObjectName("queueTable")
        self.table.setModel(self.model)
        self.table.setMinimumHeight(40)
        self.table.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.table.setDragDropOverwriteMode(False)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header = self.table.horizontalHeader()
        header.hide()
        header.setSectionResizeMode(_BUYER, QHeaderView.ResizeMode.Stretch)
        for column, width in ((_NUMBER, 58), (_PACKS, 76), (_WISH, 100)):
            header.resizeSection(column, width)
        self._heading = label(role="heading")
        self._up = icon_button("up", lambda: self._move_by(-1))
        self._down = icon_button("down", lambda: self._move_by(1))
        self._more = icon_button("more", self._want_menu)
        self.fill(row(self._heading, None, self._up, self._down, self._more, gap=0), self.table)

        self._on_stage = controller.ledger.on_stage
        # Orders can arrive by the hundred, and one reload covers them all.
        self._reload_timer = QTimer(self, singleShot=True)
        self._reload_timer.timeout.connect(self.reload)
        controller.writer.recorded.connect(self._recorded)
        controller.writer.reordered.connect(self.reload)
        controller.playback.changed.connect(self._follow_stage)
        self.table.dropped.connect(self._dropped)
        self.table.activated.connect(self._activate)
        self.table.customContextMenuRequested.connect(self._want_menu_at)
        self.table.selectionModel().selectionChanged.connect(self._refresh)
        self.reload()
        self.retranslate()

    def retranslate(self) -> None:
        self.table.empty_text = tr("Nobody is waiting.")
        self.table.setAccessibleName(tr("Queue"))
        describe(self._up, tr("Move up"))
        describe(self._down, tr("Move down"))
        describe(self._more, tr("Edit, hold or void the selected order"))
        self._refresh()
        self.table.viewport().update()

    def selected_number(self) -> int | None:
        place = self._selected_place()
        return None if place is None else self.model.rows[place].number

    def reload(self) -> None:
        selected, scroll = self.selected_number(), self.table.verticalScrollBar().value()
        with self._notice.reporting():
            self.model.reload()
        if (place := self._place_of(selected)) is not None:
            self.table.selectRow(place)
        self.table.verticalScrollBar().setValue(scroll)
        self._refresh()

    def _place_of(self, number: int | None) -> int | None:
        return next((at for at, each in enumerate(self.model.rows) if each.number == number), None)

    def _selected_place(self) -> int | None:
        selected = self.table.selectionModel().selectedIndexes()
        return selected[0].row() if selected else None

    def _recorded(self, was: OrderRow | None, order: OrderRow) -> None:
        if (
            Status.WAITING in (order.status, was and was.status)
            and not self._reload_timer.isActive()
        ):
            out_of_sight = was is None and len(self.model.rows) >= _VISIBLE_ROWS
            self._reload_timer.start(_COUNT_MS if out_of_sight else _RELOAD_MS)

    def _follow_stage(self) -> None:
        order = self._controller.playback.committed_order
        on_stage = order.number if order else None
        if on_stage != self._on_stage:
            self._on_stage = on_stage
            self._reload_timer.start(_RELOAD_MS)

    def _refresh(self) -> None:
        total, place = self.model.total, self._selected_place()
        self._heading.setText(f"{tr('Queue')} · {total}" if total else tr("Queue"))
        self._up.setEnabled(bool(place))
        self._down.setEnabled(place is not None and place < total - 1)
        self._more.setEnabled(place is not None)

    def _move_by(self, steps: int) -> None:
        if (place := self._selected_place()) is not None:
            with self._notice.reporting():
                self._controller.orders.move(self.model.rows[place].number, place + steps)
            self.table.scrollTo(self.table.currentIndex())

    def _dropped(self, number: int, place: int) -> None:
        if (was := self._place_of(number)) is not None:
            with self._notice.reporting():
                self._controller.orders.move(number, place - (place > was))

    def _activate(self, index: QModelIndex) -> None:
        self.activated.emit(self.model.rows[index.row()].number)

    def _want_menu(self) -> None:
        if number := self.selected_number():
            self.menu_wanted.emit(number, self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _want_menu_at(self, point: QPoint) -> None:
        if number := self.selected_number():
            self.menu_wanted.emit(number, self.table.viewport().mapToGlobal(point))
