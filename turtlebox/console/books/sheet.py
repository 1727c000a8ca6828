"""A small table of plain text, for the dialogs."""

from collections.abc import Iterable, Sequence

from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView

from turtlebox.console.books.painted import LEFT, RIGHT
from turtlebox.console.widgets import Table, plain_tip


class Sheet(Table):
    """The first `words` columns share the spare width; the rest are figures."""

    def __init__(self, name: str, empty_text: str, words: int = 1) -> None:
        super().__init__()
        self.empty_text = empty_text
        self._words = words
        self._items = QStandardItemModel(self)
        self.setModel(self._items)
        self.setAccessibleName(name)
        self.setStyleSheet(
            "QTableView::item { padding: 0 6px; } QHeaderView::section { padding: 4px 9px; }"
        )
        self.setEditTriggers(Table.EditTrigger.NoEditTriggers)
        self.horizontalHeader().setMinimumSectionSize(64)

    def fill(self, titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        items, header, rows = self._items, self.horizontalHeader(), list(rows)
        items.setColumnCount(len(titles))
        items.setRowCount(len(rows))
        mode = QHeaderView.ResizeMode
        for column, title in enumerate(titles):
            items.setHorizontalHeaderItem(column, self._item(title, column))
            wide = column < self._words
            header.setSectionResizeMode(column, mode.Stretch if wide else mode.ResizeToContents)
            for place, texts in enumerate(rows):
                items.setItem(place, column, self._item(texts[column], column))

    def _item(self, text: str, column: int) -> QStandardItem:
        item = QStandardItem(text)
        item.setToolTip(plain_tip(text))
        item.setTextAlignment(LEFT if column < self._words else RIGHT)
        return item
