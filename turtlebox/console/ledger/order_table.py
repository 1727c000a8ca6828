"""The table of orders, on Live and in Accounts: its cells, its widths, and keeping her place."""

from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

from PySide6 import QtWidgets
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.formatting import joined, stream_name
from turtlebox.common.text import tr
from turtlebox.console.ledger.texts import extras_text, status_text, status_word
from turtlebox.console.widgets.basic import CENTRE, LEFT, RIGHT
from turtlebox.console.widgets.fitted import set_text_size
from turtlebox.console.widgets.icons import icon, paint_turtles
from turtlebox.console.widgets.money import money_text
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import ROOT, Heading, Index, ListModel, ListTable, Role
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.settings import Preferences
from turtlebox.game.colours import Colour
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.todo import Kind, orders_in_question

_INSET = 4
_MARK = 13
_MAX_CACHED = 500
_WIDTH_FOR_LARGE_TEXT = 17  # Pixels for each em of the columns.


class Cell(NamedTuple):
    """`turtles` stand in for the text, and the icons named by `marks` come after it.

    With a `fill`, the text is on a pill of that colour.
    """

    text: str
    ink: str
    align: Qt.AlignmentFlag = LEFT
    turtles: tuple[Colour, ...] = ()
    marks: tuple[str, ...] = ()
    bold: bool = False
    fill: str = ""

    def paint(self, painter: QPainter, area: QRect, font: QFont) -> None:
        if self.turtles:
            paint_turtles(painter, area.adjusted(0, 2, 0, -2), self.turtles)
            return
        area = area.adjusted(_INSET, 0, -_INSET, 0)
        font.setBold(self.bold)
        painter.setFont(font)
        metrics, room = painter.fontMetrics(), area.width() - _MARK * len(self.marks)
        text = metrics.elidedText(self.text, Qt.TextElideMode.ElideRight, room)
        if self.fill:
            pill = QRect(0, 0, metrics.horizontalAdvance(text) + 14, metrics.height() + 2)
            pill.moveCenter(area.center())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.fill))
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
        painter.setPen(QColor(self.ink))
        left = painter.drawText(area, self.align, text).right() + _INSET if text else area.left()
        for index, name in enumerate(self.marks):
            top = area.center().y() - _MARK // 2 + 1
            icon(name).paint(painter, left + index * (_MARK + 1), top, _MARK, _MARK)


class Column(IntEnum):
    NUMBER = 0
    TIME = 1
    BUYER = 2
    PACKS = 3
    WISHES = 4
    AMOUNT = 5
    BONUS = 6
    TURTLES = 7
    STATUS = 8
    MENU = 9


# In a narrow table these give their room to the buyer's name, in this order.
_DROPPED = (Column.TIME, Column.BONUS, Column.AMOUNT, Column.PACKS)


class OrderModel(ListModel[OrderRow]):
    """It is given the orders' numbers, and reads a row, as shown, when that is painted."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.numbers: list[int] = []
        self.question: object = None  # The search or sort that `numbers` answers.
        self._cache: dict[int, OrderRow | None] = {}
        self._wishes: dict[int, tuple[Colour, ...]] = {}  # Of the rows in the cache.
        self.headings = [  # As in `Column`. Their widths are in ems.
            Heading("#", 2.3, lambda row: row.number, RIGHT),
            Heading(tr("Time"), 6.6, lambda row: f"{row.created:%m-%d %H:%M}", tip=_time_tip),
            Heading(tr("Buyer"), 6.0, lambda row: row.buyer, tip=_buyer_tip),
            Heading(tr("Packs"), 3.4, lambda row: str(row.packs), RIGHT),
            Heading(tr("Wish"), 3.6, self._wish_text, CENTRE, tip=_wish_tip),
            Heading(tr("Amount"), 4.6, self._amount, RIGHT, tip=self._amount_tip),
            Heading(tr("Bonus"), 3.8, lambda row: _once_begun(row, row.bonus), RIGHT),
            Heading(tr("Turtles"), 4.2, lambda row: _once_begun(row, row.opened), RIGHT),
            Heading(tr("Status"), 6.6, status_text, CENTRE),
            Heading("", 1.6, lambda _: "", CENTRE, tip=lambda _: tr("More for this order")),
        ]
        controller.changed.connect(self._forget_changed)

    def show(self, numbers: list[int], question: object) -> None:
        if (numbers, question) != (self.numbers, self.question):
            self.beginResetModel()
            self.numbers, self.question = numbers, question
            self.endResetModel()

    def listed(self, number: int | None) -> OrderRow | None:
        """None if the order cannot be read."""
        if number and number not in self._cache:
            if len(self._cache) >= _MAX_CACHED:
                self._cache, self._wishes = {}, {}
            self._cache[number] = self._read(number)
        return self._cache[number] if number else None

    def item(self, place: int) -> OrderRow | None:
        return self.listed(self.numbers[place])

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.numbers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role == Role.InitialSortOrderRole and section != Column.BUYER:
            return Qt.SortOrder.DescendingOrder.value
        return super().headerData(section, orientation, role)

    def cells(self, place: int) -> list[Cell]:
        """A row as it is painted: wishes as turtles, and buyer and status with their marks."""
        number, inks = self.numbers[place], tones()
        if (row := self.listed(number)) is None:
            return [Cell(str(number), inks.error, RIGHT)]
        cells = [
            Cell(each.text_of(row), inks.muted if at <= Column.TIME else inks.text, each.align)
            for at, each in enumerate(self.headings)
        ]
        marks = ("link",) * bool(row.continues) + ("gift",) * bool(row.prizes)
        cells[Column.BUYER] = Cell(row.buyer, inks.text, marks=marks, bold=row.is_open)
        if row.ask_wish:
            cells[Column.WISHES] = Cell("?", inks.warning, CENTRE, fill=inks.warning_soft)
        elif row.wishes:
            cells[Column.WISHES] = Cell("", inks.text, turtles=self._wishes[number])
        cells[Column.STATUS] = self.status_cell(row)
        cells[Column.MENU] = Cell("", inks.text, marks=("more",))
        return cells

    def status_cell(self, row: OrderRow) -> Cell:
        controller, inks = self.controller, tones()
        if not row.is_open:
            ink = inks.error if row.status is Status.VOID else inks.muted
            marks = ("hand",) * (row.mode is Mode.MANUAL) + ("refund",) * bool(row.refunded)
            return Cell(status_word(row), ink, CENTRE, marks=marks)
        if row.number == controller.shown_ledger.on_stage:
            return Cell(Status.PLAYING.label, inks.on_accent, CENTRE, bold=True, fill=inks.accent)
        if row.held and row.number in orders_in_question(controller.shown_ledger, Kind.REFUND):
            return Cell(tr("Refund?"), inks.error, CENTRE, fill=inks.warning_soft)
        if why := controller.queue.why_passed_over(row):
            return Cell(why, inks.warning, CENTRE, fill=inks.warning_soft)
        if row.number == controller.playback.next_up:
            return Cell(tr("Up next"), inks.accent, CENTRE, bold=True, fill=inks.accent_soft)
        return Cell(Status.WAITING.label, inks.text, CENTRE)

    def _wish_text(self, row: OrderRow) -> str:
        labels = ", ".join(colour.label for colour in self._wishes[row.number])
        return labels or ("?" if row.ask_wish else "–")

    def _amount(self, row: OrderRow) -> str:
        settings = self.controller.settings
        return tr("Free") if row.free_game else money_text(settings, row.amount, row.currency)

    def _amount_tip(self, row: OrderRow) -> str:
        refunded = money_text(self.controller.settings, row.refunded, row.currency)
        return joined(self._amount(row), f"{tr('Refunded')} {refunded}" if row.refunded else "")

    def _read(self, number: int) -> OrderRow | None:
        ledger = self.controller.shown_ledger
        try:
            row = ledger.row(number)
            self._wishes[number] = tuple(map(ledger.rules_of(number).colour, row.wishes))
            return row
        except TurtleboxError as error:
            self.controller.error_reported.emit(str(error))
            return None

    def _forget_changed(self, change: Change) -> None:
        if change.many or change.rows:
            self._cache = {n: each for n, each in self._cache.items() if not change.touches(n)}


def _once_begun(row: OrderRow, count: int) -> str:
    return "" if row.status is Status.WAITING else str(count)


def _time_tip(row: OrderRow) -> str:
    return joined(f"{row.created:%Y-%m-%d %H:%M:%S}", stream_name(row.stream))


def _buyer_tip(row: OrderRow) -> str:
    return "\n".join(filter(None, (row.buyer, row.ref, row.note, extras_text(row))))


def _wish_tip(row: OrderRow) -> str:
    return tr("Ask: {note}", note=row.note) if row.ask_wish else ""


class _Delegate(QStyledItemDelegate):
    """Qt's own would ask the model seven questions for each cell, which costs the stage a frame."""

    def __init__(self, table: "OrderTable") -> None:
        super().__init__(table)
        self.rows: dict[int, list[Cell]] = {}  # Those of the repaint that is under way.
        self._table = table

    def paint(
        self, painter: QPainter, option: "QtWidgets.QStyleOptionViewItem", index: Index
    ) -> None:
        table, place, column = self._table, index.row(), index.column()
        if place not in self.rows:
            self.rows[place] = table.orders.cells(place)
        if table.orders.numbers[place] == table.number:
            painter.fillRect(option.rect, QColor(tones().accent_soft))
        if column < len(self.rows[place]):
            cell = self.rows[place][column]
            cell.paint(painter, option.rect, table.font())
            if cell.align == RIGHT:  # A figure is never left cut short.
                needed = table.fontMetrics().horizontalAdvance(cell.text) + 2 * _INSET + 1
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

    def update_changed(self, change: Change) -> None:
        """Repaint just the rows that changed, and the statuses, which follow the queue too."""
        view = self.viewport()
        top = max(self.rowAt(0), 0)
        in_sight = view.height() // self.verticalHeader().defaultSectionSize() + 1
        for place, number in enumerate(self.orders.numbers[top : top + in_sight], top):
            if change.touches(number):
                view.update(0, self.rowViewportPosition(place), view.width(), self.rowHeight(place))
        next_up = self._host.controller.playback.next_up
        if change.rows and all(not was and row.number != next_up for was, row in change.rows):
            return  # New orders that wait behind others change nobody's status.
        if change.queue or change.beyond_packs:
            left = self.columnViewportPosition(Column.STATUS)
            view.update(left, 0, self.columnWidth(Column.STATUS), view.height())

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
