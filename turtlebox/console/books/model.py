"""The ledger table's columns."""

from datetime import timedelta
from enum import IntEnum

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from turtlebox.console.books.listing import ROOT, Index, Listed, Listing
from turtlebox.console.books.wording import joined, status_text
from turtlebox.console.style import tones
from turtlebox.console.widgets import plain_tip
from turtlebox.game.entries import now
from turtlebox.game.order import Status
from turtlebox.ledger.search import Sort
from turtlebox.money import format_money
from turtlebox.show.house import Habits
from turtlebox.text import tr

Role = Qt.ItemDataRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

# A night that runs past midnight keeps its times.
_RECENT = timedelta(hours=18)


class Column(IntEnum):
    NUMBER = 0
    TIME = 1
    BUYER = 2
    PACKS = 3
    LUCKY = 4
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


_SORTED_BY = "number number buyer_key packs lucky amount bonus opened status".split()  # noqa: SIM905
_ALIGNED = (RIGHT, LEFT, LEFT, RIGHT, Qt.AlignmentFlag.AlignCenter, RIGHT, RIGHT, RIGHT, LEFT)
_ANSWERED = frozenset({Role.DisplayRole, Role.ToolTipRole, Role.ForegroundRole})


class LedgerModel(Listing):
    roomy = False  # Whether there is room for both date and time.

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
        if role == Role.TextAlignmentRole:
            return _ALIGNED[index.column()]
        if role not in _ANSWERED or not index.isValid():
            return None
        number, column = self.number_at(index.row()), Column(index.column())
        if (listed := self.listed(number)) is None:
            return str(number) if (role, column) == (Role.DisplayRole, Column.NUMBER) else None
        if role == Role.ForegroundRole:
            quiet = column <= Column.TIME or listed.row.status is Status.VOID
            return QColor(tones().muted) if quiet else None
        if column is Column.AMOUNT and self.show.settings.get(Habits).hide_money:
            return None
        if role == Role.ToolTipRole:
            return plain_tip(self._tip(listed, column))
        return self._text(listed, column)

    def _text(self, listed: Listed, column: Column) -> str:
        row = listed.row
        match column:
            case Column.TIME if self.roomy:
                return f"{row.created:%m-%d %H:%M}"
            case Column.TIME:
                return format(row.created, "%H:%M" if now() - row.created < _RECENT else "%m-%d")
            case Column.BUYER:
                return row.buyer
            case Column.LUCKY:
                return listed.lucky.label if listed.lucky else "?" if row.ask_wish else "–"
            case Column.AMOUNT:
                return format_money(row.amount, row.currency)
            case Column.BONUS | Column.TURTLES if row.status is Status.WAITING:
                return ""
            case Column.STATUS:
                return status_text(row)
        return str(getattr(row, _SORTED_BY[column]))

    def _tip(self, listed: Listed, column: Column) -> str:
        row = listed.row
        match column:
            case Column.TIME:
                stream = tr("Stream {number}", number=row.stream)
                return joined(f"{row.created:%Y-%m-%d %H:%M:%S}", stream)
            case Column.BUYER:
                return "\n".join(filter(None, (row.buyer, row.ref, row.note)))
            case Column.LUCKY if row.ask_wish:
                return tr("The wish is still to be asked.")
            case Column.AMOUNT if row.refunded:
                refunded = format_money(row.refunded, row.currency)
                return joined(self._text(listed, column), f"{tr('Refunded')} {refunded}")
        return self._text(listed, column)
