"""Orders as the rows of a table, on Live and in Accounts."""

from enum import IntEnum
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.formatting import joined, stream_name
from turtlebox.common.text import tr
from turtlebox.console.ledger.cells import Cell
from turtlebox.console.ledger.texts import extras_text, status_text, status_word
from turtlebox.console.widgets.basic import CENTRE, LEFT, RIGHT, plain_tip
from turtlebox.console.widgets.money import money_text
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import ROOT, Index, Role
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.game.colours import Colour
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.todo import Kind, orders_in_question

_MAX_CACHED = 500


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

    @property
    def label(self) -> str:
        sale = (tr("Time"), tr("Buyer"), tr("Packs"), tr("Wish"), tr("Amount"))
        return ("#", *sale, tr("Bonus"), tr("Turtles"), tr("Status"), "")[self]


_ALIGNED = (RIGHT, LEFT, LEFT, RIGHT, CENTRE, RIGHT, RIGHT, RIGHT, CENTRE, CENTRE)


class Listed(NamedTuple):
    row: OrderRow
    wishes: tuple[Colour, ...]


class OrderModel(QAbstractTableModel):
    """It is given the orders' numbers, and reads a row, as shown, when that is painted."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.numbers: list[int] = []
        self.question: object = None  # The search or sort that `numbers` answers.
        self._cache: dict[int, Listed | None] = {}
        controller.changed.connect(self._forget_changed)

    def show(self, numbers: list[int], question: object) -> None:
        if (numbers, question) != (self.numbers, self.question):
            self.beginResetModel()
            self.numbers, self.question = numbers, question
            self.endResetModel()

    def listed(self, number: int) -> Listed | None:
        """None if the order cannot be read."""
        if number not in self._cache:
            if len(self._cache) >= _MAX_CACHED:
                self._cache.clear()
            self._cache[number] = self._read(number)
        return self._cache[number]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.numbers)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == Role.DisplayRole:
            return Column(section).label
        if role == Role.InitialSortOrderRole and section != Column.BUYER:
            return Qt.SortOrder.DescendingOrder.value
        return _ALIGNED[section] if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in (Role.DisplayRole, Role.ToolTipRole) or not index.isValid():
            return None
        number, column = self.numbers[index.row()], Column(index.column())
        if (listed := self.listed(number)) is None:
            return str(number) if column is Column.NUMBER else None
        text = self._texts(listed)[column]
        return text if role == Role.DisplayRole else plain_tip(self._tip(listed.row, column, text))

    def cells(self, place: int) -> list[Cell]:
        """A row as it is painted: wishes as turtles, and buyer and status with their marks."""
        number, inks = self.numbers[place], tones()
        if (listed := self.listed(number)) is None:
            return [Cell(str(number), inks.error, RIGHT)]
        row = listed.row
        cells = [
            Cell(text, inks.muted if column <= Column.TIME else inks.text, _ALIGNED[column])
            for column, text in enumerate(self._texts(listed))
        ]
        marks = ("link",) * bool(row.continues) + ("gift",) * bool(row.prizes)
        cells[Column.BUYER] = Cell(row.buyer, inks.text, marks=marks, bold=row.is_open)
        if row.ask_wish:
            cells[Column.WISHES] = Cell("?", inks.warning, CENTRE, fill=inks.warning_soft)
        elif listed.wishes:
            cells[Column.WISHES] = Cell("", inks.text, turtles=listed.wishes)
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

    def _texts(self, listed: Listed) -> tuple[str, ...]:
        row, begun = listed.row, listed.row.status is not Status.WAITING
        return (
            str(row.number),
            f"{row.created:%m-%d %H:%M}",
            row.buyer,
            str(row.packs),
            ", ".join(colour.label for colour in listed.wishes) or ("?" if row.ask_wish else "–"),
            tr("Free") if row.free_game else self._money(row, row.amount),
            str(row.bonus) if begun else "",
            str(row.opened) if begun else "",
            status_text(row),
            "",
        )

    def _tip(self, row: OrderRow, column: Column, text: str) -> str:
        match column:
            case Column.TIME:
                return joined(f"{row.created:%Y-%m-%d %H:%M:%S}", stream_name(row.stream))
            case Column.BUYER:
                return "\n".join(filter(None, (row.buyer, row.ref, row.note, extras_text(row))))
            case Column.WISHES if row.ask_wish:
                return tr("Ask: {note}", note=row.note)
            case Column.AMOUNT if row.refunded:
                return joined(text, f"{tr('Refunded')} {self._money(row, row.refunded)}")
            case Column.MENU:
                return tr("More for this order")
        return text

    def _money(self, row: OrderRow, amount: int) -> str:
        return money_text(self.controller.settings, amount, row.currency)

    def _read(self, number: int) -> Listed | None:
        ledger = self.controller.shown_ledger
        try:
            row = ledger.row(number)
            return Listed(row, tuple(map(ledger.rules_of(number).colour, row.wishes)))
        except TurtleboxError as error:
            self.controller.error_reported.emit(str(error))
            return None

    def _forget_changed(self, change: Change) -> None:
        if change.many or change.rows:
            self._cache = {n: each for n, each in self._cache.items() if not change.touches(n)}
