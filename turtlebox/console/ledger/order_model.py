"""Orders as the rows of a table, on Live and in Accounts, and how their cells are painted."""

from enum import IntEnum
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.formatting import joined, stream_name
from turtlebox.common.text import tr
from turtlebox.console.ledger.texts import extras_text, status_text, status_word
from turtlebox.console.widgets.basic import CENTRE, LEFT, RIGHT
from turtlebox.console.widgets.icons import icon, paint_turtles
from turtlebox.console.widgets.money import money_text
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import ROOT, Heading, Index, ListModel, Role
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.game.colours import Colour
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.todo import Kind, orders_in_question

INSET = 4

_MARK = 13
_MAX_CACHED = 500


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
        area = area.adjusted(INSET, 0, -INSET, 0)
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
        left = painter.drawText(area, self.align, text).right() + INSET if text else area.left()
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
