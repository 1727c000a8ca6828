"""Tables over long Python lists. Only visible rows are formatted."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QTableView, QWidget

from turtlebox.console.widgets.basic import CENTRE, LEFT, MARGIN, plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
T = TypeVar("T")

# Qt asks each cell for these at every repaint, and looking up an enum's member is slow.
_UNUSED_ROLES = {Role.FontRole, Role.BackgroundRole, Role.CheckStateRole, Role.SizeHintRole}


class Heading(NamedTuple, Generic[T]):
    """A column. `width` is in digits; one that `grows` also takes the spare width."""

    name: str
    width: float
    text: Callable[[T], object]
    align: Qt.AlignmentFlag = LEFT
    icon: Callable[[T], QIcon | None] | None = None
    ink: Callable[[T], str | None] | None = None
    grows: bool = False
    tip: Callable[[T], str] | None = None

    def text_of(self, item: T) -> str:
        return str(self.text(item) or "")


class ListModel(QAbstractTableModel, Generic[T]):
    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[Heading[T]] = ()
        self.items: Sequence[T] = ()

    def item(self, place: int) -> T | None:
        return self.items[place]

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
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role in _UNUSED_ROLES or (item := self.item(index.row())) is None:
            return None
        heading = self.headings[index.column()]
        if role == Role.DisplayRole:
            return heading.text_of(item)
        if role == Role.ToolTipRole:
            return plain_tip((heading.tip and heading.tip(item)) or heading.text_of(item))
        if role == Role.TextAlignmentRole:
            return heading.align
        if role == Role.DecorationRole and heading.icon:
            return heading.icon(item)
        if role == Role.ForegroundRole and heading.ink and (ink := heading.ink(item)):
            return QColor(ink)
        return None


class ListTable(QTableView, Generic[T]):
    """It shows `empty_text` while it has no rows."""

    def __init__(
        self, name: str, empty_text: str = "", role: str = "", model: ListModel[T] | None = None
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setViewport(QWidget())  # To wrap Qt's own, PySide would load every widget's class.
        self.empty_text = empty_text
        self.list: ListModel[T] = model or ListModel()
        self.list.setParent(self)
        self.setModel(self.list)
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setHighlightSections(False)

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
        self.fit_columns()
        if items and at >= 0:
            self.setCurrentIndex(self.list.index(min(at, len(items) - 1), 0))
        self.verticalScrollBar().setValue(scrolled)

    def extend(self, items: Sequence[T]) -> None:
        """Far quicker than `fill`, which measures the columns again."""
        if items:
            count = len(self.list.items)
            self.list.beginInsertRows(ROOT, count, count + len(items) - 1)
            self.list.items = [*self.list.items, *items]
            self.list.endInsertRows()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.list.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                area = self.viewport().rect().adjusted(MARGIN, 0, -MARGIN, 0)
                painter.drawText(area, int(CENTRE | Qt.TextFlag.TextWordWrap), self.empty_text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.fit_columns()

    def fit_columns(self) -> None:
        header, digit = self.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        headings = self.list.headings
        widths = [
            max(round(heading.width * digit) + 20, header.sectionSizeHint(at))
            for at, heading in enumerate(headings)
        ]
        spare = max(self.viewport().width() - sum(widths), 0)
        share = spare // max(sum(heading.grows for heading in headings), 1)
        for at, heading in enumerate(headings):
            header.resizeSection(at, widths[at] + share * heading.grows)
