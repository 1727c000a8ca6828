"""The rows of the Live page's list: on stage, waiting and done, or what a search has found."""

from enum import IntEnum
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QMimeData, Qt

from turtlebox.common.text import tr
from turtlebox.console.ledger.painted_table import Cell
from turtlebox.console.ledger.texts import extras_text, status_text, status_word
from turtlebox.console.widgets.basic import CENTRE, LEFT, RIGHT, plain_tip
from turtlebox.console.widgets.money import money_text
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import ROOT, Index, Role
from turtlebox.control.controller import Controller
from turtlebox.game.colours import Colour
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.match import texts
from turtlebox.stage.settings import StageSettings

MIME = "application/x-turtlebox-order"


class Column(IntEnum):
    NUMBER = 0
    BUYER = 1
    PACKS = 2
    WISH = 3
    AMOUNT = 4
    STATUS = 5
    MENU = 6


_ALIGNED = (RIGHT, LEFT, RIGHT, CENTRE, RIGHT, CENTRE, CENTRE)


class OrderModel(QAbstractTableModel):
    """It is given the orders' numbers, and reads a row when that is painted."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.numbers: list[int] = []
        self._controller = controller
        self._row = lru_cache(maxsize=256)(controller.shown_ledger.row)
        self._rules_of = lru_cache(maxsize=256)(controller.shown_ledger.rules_of)

    def show(self, numbers: list[int]) -> None:
        """Take the list as it is now. Any of its rows may have changed."""
        self._row.cache_clear()
        if numbers != self.numbers:
            self.beginResetModel()
            self.numbers = numbers
            self.endResetModel()

    def row_at(self, place: int) -> OrderRow:
        return self._row(self.numbers[place])

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.numbers)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == Role.DisplayRole:
            names = ("#", tr("Buyer"), tr("Packs"), tr("Wish"), tr("Amount"), tr("Status"), "")
            return names[section]
        return _ALIGNED[section] if role == Role.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        moving = Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        return super().flags(index) | moving

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def mimeTypes(self) -> list[str]:
        return [MIME]

    def mimeData(self, indexes: Any) -> QMimeData:
        data = QMimeData()
        data.setData(MIME, str(self.numbers[indexes[0].row()]).encode())
        return data

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        row, column = self.row_at(index.row()), Column(index.column())
        if role == Role.DisplayRole:
            return self._texts(row)[column]
        asking = tr("Ask: {note}", note=row.note) if row.ask_wish else ""
        tips = {
            Column.BUYER: "\n".join(filter(None, (row.buyer, row.ref, row.note, extras_text(row)))),
            Column.WISH: asking,
            Column.STATUS: status_text(row),
            Column.MENU: tr("More for this order"),
        }
        return plain_tip(tips.get(column) or self._texts(row)[column])

    def cells(self, place: int) -> list[Cell]:
        row, inks = self.row_at(place), tones()
        ink = inks.muted if row.status in (Status.FINISHED, Status.VOID) else inks.text
        words, on_stage = self._texts(row), self._is_on_stage(row)
        marks = ("link",) * bool(row.continues) + ("gift",) * bool(row.prizes)
        wish = Cell("", ink, turtles=self._wishes(row))
        if row.ask_wish:
            wish = Cell("?", inks.warning, CENTRE, bold=True, fill=inks.warning_soft)
        elif not row.wishes:
            wish = Cell("–", inks.faint, CENTRE)
        return [
            Cell(words[Column.NUMBER], inks.muted, RIGHT),
            Cell(row.buyer, ink, marks=marks, bold=on_stage),
            Cell(words[Column.PACKS], ink, RIGHT),
            wish,
            Cell(words[Column.AMOUNT], ink, RIGHT),
            self._status_cell(row),
            Cell("", ink, marks=("more",)),
        ]

    def _texts(self, row: OrderRow) -> tuple[str, ...]:
        money = money_text(self._controller.settings, row.amount, row.currency)
        return (
            str(row.number),
            row.buyer,
            str(row.packs),
            "/".join(colour.label for colour in self._wishes(row)),
            tr("Free") if row.free_game else money,
            self._status_cell(row).text,
            "",
        )

    def _status_cell(self, row: OrderRow) -> Cell:
        inks = tones()
        if row.status is Status.FINISHED:
            haul = texts.turtles(self._controller.settings.get(StageSettings), row.opened)
            if self._is_on_stage(row):
                return Cell(haul, inks.on_accent, CENTRE, bold=True, fill=inks.accent)
            return Cell(haul, inks.muted, CENTRE)
        if row.status is Status.VOID:
            return Cell(status_word(row), inks.error, CENTRE)
        if self._is_on_stage(row):
            return Cell(Status.PLAYING.label, inks.on_accent, CENTRE, bold=True, fill=inks.accent)
        if why := self._controller.queue.why_passed_over(row):
            return Cell(why, inks.warning, CENTRE, fill=inks.warning_soft)
        if row.number == self._controller.playback.next_up:
            return Cell(tr("Up next"), inks.accent, CENTRE, bold=True, fill=inks.accent_soft)
        return Cell(Status.WAITING.label, inks.text, CENTRE)

    def _is_on_stage(self, row: OrderRow) -> bool:
        shown = self._controller.shown_ledger.on_stage_row
        return shown is not None and shown.number == row.number

    def _wishes(self, row: OrderRow) -> tuple[Colour, ...]:
        return tuple(map(self._rules_of(row.number).colour, row.wishes))
