"""Tables over long Python lists. Only visible rows are formatted."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QIcon, QResizeEvent

from turtlebox.console.widgets.basic import LEFT, plain_tip
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.widgets.table import ROOT, Index, Role, TableView
from turtlebox.game.colours import Colour

T = TypeVar("T")


class Heading(NamedTuple, Generic[T]):
    """A column. `width` is in digits; one that `grows` also takes the spare width."""

    name: str
    width: int
    text: Callable[[T], object]
    align: Qt.AlignmentFlag = LEFT
    icon: Callable[[T], QIcon | None] | None = None
    ink: Callable[[T], str | None] | None = None
    badge: Colour | None = None  # Shown as a turtle beside the name.
    grows: bool = False
    tip: Callable[[T], str] | None = None


class ListModel(QAbstractTableModel, Generic[T]):
    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[Heading[T]] = ()
        self.items: Sequence[T] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Horizontal and section < len(self.headings):
            if role == Role.DisplayRole:
                return self.headings[section].name
            if role == Role.TextAlignmentRole:
                return self.headings[section].align
            if role == Role.DecorationRole and (colour := self.headings[section].badge):
                return turtle_icon(colour)
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        heading, item = self.headings[index.column()], self.items[index.row()]
        if role in (Role.DisplayRole, Role.ToolTipRole):
            text = str(heading.text(item) or "")
            if role == Role.DisplayRole:
                return text
            return plain_tip(heading.tip(item) if heading.tip else text)
        if role == Role.TextAlignmentRole:
            return heading.align
        if role == Role.DecorationRole and heading.icon:
            return heading.icon(item)
        if role == Role.ForegroundRole and heading.ink and (ink := heading.ink(item)):
            return QColor(ink)
        return None


class ListTable(TableView, Generic[T]):
    def __init__(self, name: str, empty_text: str, model: ListModel[T] | None = None) -> None:
        super().__init__()
        self.list: ListModel[T] = model or ListModel()
        self.list.setParent(self)
        self.setModel(self.list)
        self.setAccessibleName(name)
        self.empty_text = empty_text

    @property
    def current(self) -> T | None:
        at = self.currentIndex().row()
        return self.list.items[at] if 0 <= at < len(self.list.items) else None

    def fill(self, headings: Sequence[Heading[T]], items: Sequence[T]) -> None:
        """Keeps the current row number, so that removing a row selects the one after it."""
        at, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        self.list.beginResetModel()
        self.list.headings, self.list.items = headings, items
        self.list.endResetModel()
        self._size_columns()
        if items and at >= 0:
            self.setCurrentIndex(self.list.index(min(at, len(items) - 1), 0))
        self.verticalScrollBar().setValue(scrolled)

    def fit_rows(self, count: int) -> None:
        rows = count * self.verticalHeader().defaultSectionSize()
        header, bar = self.horizontalHeader(), self.horizontalScrollBar()
        scrolls = header.length() > self.viewport().width()
        self.setFixedHeight(
            header.sizeHint().height() + rows + scrolls * bar.sizeHint().height() + 4
        )

    def pad(self) -> None:
        """For a table in which text follows right-aligned figures."""
        self.setStyleSheet(
            "QTableView::item { padding: 0 6px }"
            "QHeaderView::section { padding-left: 9px; padding-right: 9px }"
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _size_columns(self) -> None:
        header, digit = self.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        headings = self.list.headings
        widths = [
            max(heading.width * digit + 20, header.sectionSizeHint(at))
            for at, heading in enumerate(headings)
        ]
        spare = max(self.viewport().width() - sum(widths), 0)
        share = spare // max(sum(heading.grows for heading in headings), 1)
        for at, heading in enumerate(headings):
            header.resizeSection(at, widths[at] + share * heading.grows)
