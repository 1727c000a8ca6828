"""The list of waiting orders."""

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPoint,
    QRect,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QCursor, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from turtlebox.common.text import tr
from turtlebox.console.search.panel import SearchPanel
from turtlebox.console.selling.queue_model import BUYER, MIME, NUMBER, PACKS, WISH, QueueModel
from turtlebox.console.selling.wish_strip import WishStrip
from turtlebox.console.widgets.basic import GAP, Card, describe, icon_button, label, row
from turtlebox.console.widgets.table import TableView
from turtlebox.console.window.actions import Host
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow

_VISIBLE_ROWS = 12
_RELOAD_MS = 30
_COUNT_MS = 500  # An order that joins a long queue changes only the count.
_HOVER_MS = 350


class _QueueTable(TableView):
    dropped = Signal(int, int)  # An order's number, and the row that it was dropped above.

    def dropEvent(self, event: QDropEvent) -> None:
        point = event.position().toPoint()
        under = self.indexAt(point)
        place = self.model().rowCount()
        if under.isValid():
            place = under.row() + (point.y() > self.visualRect(under).center().y())
        if event.mimeData().hasFormat(MIME):
            self.dropped.emit(int(bytes(event.mimeData().data(MIME).data())), place)
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()


class QueuePanel(Card):
    activated = Signal(int)
    menu_wanted = Signal(int, QPoint)

    def __init__(self, host: Host, search: SearchPanel) -> None:
        """While the search box holds a text, its results take the list's place."""
        super().__init__()
        self._controller = controller = host.controller
        self._notice = host.notice
        self._search = search
        self.model = QueueModel(controller)
        self.table = _QueueTable()
        self.table.setObjectName("queueTable")
        self.table.setModel(self.model)
        self.table.setMinimumHeight(40)
        self.table.setMouseTracking(True)
        self.table.setFocusPolicy(
            Qt.FocusPolicy.TabFocus
        )  # A click leaves a half-typed name alone.
        self.table.verticalHeader().setMinimumSectionSize(0)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.table.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.table.setDragDropOverwriteMode(False)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header = self.table.horizontalHeader()
        header.hide()
        header.setSectionResizeMode(BUYER, QHeaderView.ResizeMode.Stretch)
        for column, width in ((NUMBER, 52), (PACKS, 64), (WISH, 110)):
            header.resizeSection(column, width)
        self._heading = label(role="heading")
        self._up = icon_button("up", lambda: self._move_by(-1))
        self._down = icon_button("down", lambda: self._move_by(1))
        self._more = icon_button("more", self._want_menu)
        heading = row(self._heading, search.box, self._up, self._down, self._more, gap=0)
        heading.insertSpacing(1, GAP)
        search.box.setProperty("role", "small")
        self.fill(heading, self.table, search, gap=4)
        search.hide()
        self.wish_strip = WishStrip(host, self)
        self._hover_timer = QTimer(self, singleShot=True, interval=_HOVER_MS)
        self._hover_timer.timeout.connect(self._hovered)

        self._on_stage = controller.ledger.on_stage
        # Orders can arrive by the hundred, and one reload covers them all.
        self._reload_timer = QTimer(self, singleShot=True)
        self._reload_timer.timeout.connect(self.reload)
        controller.writer.recorded.connect(self._recorded)
        controller.writer.orders_reset.connect(self.reload)
        controller.playback.changed.connect(self._follow_stage)
        search.box.textChanged.connect(self._refresh)
        self.table.entered.connect(self._entered)
        self.table.clicked.connect(self._offer_wishes)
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
        self._search.retranslate()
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

    def leaveEvent(self, event: QEvent) -> None:
        self.wish_strip.hide()

    def _entered(self) -> None:
        self.wish_strip.hide()
        self._hover_timer.start()

    def _hovered(self) -> None:
        viewport = self.table.viewport()
        if viewport.underMouse():
            self._offer_wishes(self.table.indexAt(viewport.mapFromGlobal(QCursor.pos())))

    def _offer_wishes(self, index: QModelIndex) -> None:
        if index.isValid() and index.column() == WISH:
            cell = self.table.visualRect(index)
            top = self.table.viewport().mapTo(self, cell.topLeft()).y()
            line = QRect(self.table.x(), top, self.table.width(), cell.height())
            self.wish_strip.open_for(self.model.rows[index.row()].number, line)

    def _place_of(self, number: int | None) -> int | None:
        return next((at for at, each in enumerate(self.model.rows) if each.number == number), None)

    def _selected_place(self) -> int | None:
        selected = self.table.selectionModel().selectedIndexes()
        return selected[0].row() if selected else None

    def _recorded(self, was: OrderRow | None, order: OrderRow) -> None:
        queued = any(each.status is Status.WAITING or each.held for each in (order, was or order))
        if queued and not self._reload_timer.isActive():
            out_of_sight = was is None and len(self.model.rows) >= _VISIBLE_ROWS
            self._reload_timer.start(_COUNT_MS if out_of_sight else _RELOAD_MS)

    def _follow_stage(self) -> None:
        order = self._controller.playback.committed_order
        on_stage = order.number if order else None
        if on_stage != self._on_stage:
            self._on_stage = on_stage
            self._reload_timer.start(_RELOAD_MS)

    def _refresh(self) -> None:
        searching = bool(self._search.typed)
        self.table.setHidden(searching)
        self._search.setVisible(searching)
        total, place = self.model.total, None if searching else self._selected_place()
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
