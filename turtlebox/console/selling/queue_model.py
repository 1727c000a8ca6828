"""The waiting orders as a table model, read a page at a time."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QMimeData,
    Qt,
)
from PySide6.QtGui import QColor

from turtlebox.common.formatting import packs_text
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import plain_tip
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.swatches import colour_names, turtle_icon
from turtlebox.console.widgets.table import ROOT, Index, Role
from turtlebox.control.controller import Controller
from turtlebox.ledger.rows import OrderRow

_PAGE = 50
NUMBER, BUYER, PACKS, WISH = range(4)
MIME = "application/x-turtlebox-order"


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
        return [MIME]

    def mimeData(self, indexes: Any) -> QMimeData:
        data = QMimeData()
        data.setData(MIME, str(self.rows[indexes[0].row()].number).encode())
        return data

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        order, column = self.rows[index.row()], index.column()
        if role == Role.DisplayRole:
            packs = packs_text(order.packs)
            return (f"#{order.number}", order.buyer, packs, self._wish(order))[column]
        if role == Role.DecorationRole and column == WISH:
            if order.held:
                return icon("hold")
            if order.wishes:
                return turtle_icon(self._rules_of(order.number).colour(order.wishes[0]))
            return None if order.ask_wish else icon("down")
        if role == Role.DecorationRole and column == BUYER and order.continues:
            return icon("link")
        if role == Role.ForegroundRole:
            if order.ask_wish and column == WISH:
                return QColor(tones().warning)
            if order.held or column == NUMBER:
                return QColor(tones().muted)
        if role == Role.ToolTipRole:
            return plain_tip("\n".join(filter(None, (order.buyer, order.ref, order.note))))
        return None

    def _wish(self, order: OrderRow) -> str:
        if order.held:
            return tr("Parked") if order.parked else tr("On hold")
        if order.ask_wish:
            return tr("Ask: {note}", note=order.note)
        return colour_names(self._rules_of(order.number), order.wishes)
