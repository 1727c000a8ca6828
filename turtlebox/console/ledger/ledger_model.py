"""The ledger table's columns."""

from datetime import timedelta
from enum import IntEnum

from PySide6.QtCore import Qt

from turtlebox.common.formatting import joined, stream_name
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.console.ledger.listing import Listed, Listing
from turtlebox.console.ledger.painted_table import Cell
from turtlebox.console.ledger.texts import extras_text, status_text, status_word
from turtlebox.console.widgets.basic import CENTRE, LEFT, RIGHT, plain_tip
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import ROOT, Index, Role
from turtlebox.control.settings import Preferences
from turtlebox.game.entries import now
from turtlebox.game.order import Mode, Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Sort

# A night that runs past midnight keeps its times.
_RECENT = timedelta(hours=18)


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

    @property
    def label(self) -> str:
        return (
            "#",
            tr("Time"),
            tr("Buyer"),
            tr("Packs"),
            tr("Wish"),
            tr("Amount"),
            tr("Bonus"),
            tr("Turtles"),
            tr("Status"),
        )[self]


_SORTED_BY = "number number buyer_key packs wishes amount bonus opened status".split()  # noqa: SIM905
_ALIGNED = (RIGHT, LEFT, LEFT, RIGHT, CENTRE, RIGHT, RIGHT, RIGHT, LEFT)
_ANSWERED = frozenset({Role.DisplayRole, Role.ToolTipRole})


class LedgerModel(Listing):
    wide = False  # Whether there is room for both date and time.

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.sort_by(Sort(_SORTED_BY[column], order is Qt.SortOrder.DescendingOrder))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == Role.DisplayRole:
            return Column(section).label
        if role == Role.InitialSortOrderRole and section != Column.BUYER:
            return Qt.SortOrder.DescendingOrder.value
        return _ALIGNED[section] if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in _ANSWERED or not index.isValid():
            return None
        number, column = self.number_at(index.row()), Column(index.column())
        if (listed := self.listed(number)) is None:
            return str(number) if (role, column) == (Role.DisplayRole, Column.NUMBER) else None
        if column is Column.AMOUNT and self.controller.settings.get(Preferences).hide_money:
            return None
        if role == Role.ToolTipRole:
            return plain_tip(self._tip(listed, column))
        return self._text(listed, column)

    def cells(self, place: int) -> list[Cell]:
        """A row as it is painted: wishes as turtles, and buyer and status with their marks."""
        number, inks = self.number_at(place), tones()
        if (listed := self.listed(number)) is None:
            return [Cell(str(number), inks.error, RIGHT)]
        ink = inks.muted if listed.row.status is Status.VOID else inks.text
        row, cells = listed.row, []
        for column in Column:
            if column is Column.STATUS:
                cells.append(_status_cell(row))
            elif column is Column.WISHES and listed.wishes:
                cells.append(Cell("", ink, turtles=listed.wishes))
            elif column is Column.BUYER:
                marks = ("link",) * bool(row.continues) + ("gift",) * bool(row.prizes)
                cells.append(Cell(row.buyer, ink, marks=marks))
            else:
                own_ink = inks.muted if column <= Column.TIME else ink
                cells.append(Cell(self._text(listed, column), own_ink, _ALIGNED[column]))
        return cells

    def _text(self, listed: Listed, column: Column) -> str:
        row = listed.row
        match column:
            case Column.TIME if self.wide:
                return f"{row.created:%m-%d %H:%M}"
            case Column.TIME:
                return format(row.created, "%H:%M" if now() - row.created < _RECENT else "%m-%d")
            case Column.BUYER:
                return row.buyer
            case Column.WISHES:
                return ", ".join(c.label for c in listed.wishes) or ("?" if row.ask_wish else "–")
            case Column.AMOUNT:
                return tr("Free") if row.free_game else format_money(row.amount, row.currency)
            case Column.BONUS | Column.TURTLES if row.status is Status.WAITING:
                return ""
            case Column.STATUS:
                return status_text(row)
        return str(getattr(row, _SORTED_BY[column]))

    def _tip(self, listed: Listed, column: Column) -> str:
        row = listed.row
        match column:
            case Column.TIME:
                stream = stream_name(row.stream)
                return joined(f"{row.created:%Y-%m-%d %H:%M:%S}", stream)
            case Column.BUYER:
                return "\n".join(filter(None, (row.buyer, row.ref, row.note, extras_text(row))))
            case Column.WISHES if row.ask_wish:
                return tr("The wish is still to be asked.")
            case Column.AMOUNT if row.refunded:
                refunded = format_money(row.refunded, row.currency)
                return joined(self._text(listed, column), f"{tr('Refunded')} {refunded}")
        return self._text(listed, column)


def _status_cell(row: OrderRow) -> Cell:
    inks = tones()
    by_status = {Status.PLAYING: inks.accent, Status.VOID: inks.error, Status.WAITING: inks.text}
    ink = inks.warning if row.held else by_status.get(row.status, inks.muted)
    marks = ("hand",) * (row.mode is Mode.MANUAL) + ("refund",) * bool(row.refunded)
    return Cell(status_word(row), ink, marks=marks)
