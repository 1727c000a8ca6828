"""A list whose rows are edited in place: the tiers, the prizes or the colours."""

from collections.abc import Iterable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QBoxLayout, QLabel, QSizePolicy, QWidget

from turtlebox.console.widgets.basic import LEFT, column, discard, label, pane, row
from turtlebox.console.widgets.controls import attempt, button, describe, icon_button
from turtlebox.console.widgets.forms import on_edit

_GAP = 6
_REMOVE_WIDTH = 26


class Column(NamedTuple):
    """`width` is the least. Spare room is shared in proportion among those with a heading."""

    heading: str
    width: int
    tip: str = ""
    align: Qt.AlignmentFlag = LEFT
    derived: bool = False  # Its field follows from the others, and is no edit when it changes.


def _in_columns(cells: dict[QWidget, Column], last: QWidget) -> QBoxLayout:
    """Rows laid out by this line up with each other, whatever their cells hold."""
    line = row(gap=_GAP)
    for cell, each in cells.items():
        across = QSizePolicy.Policy.Ignored if each.heading else QSizePolicy.Policy.Fixed
        policy = QSizePolicy(across, cell.sizePolicy().verticalPolicy())
        policy.setRetainSizeWhenHidden(True)
        cell.setSizePolicy(policy)
        cell.setMinimumWidth(each.width)
        if not each.heading:
            cell.setFixedWidth(each.width)
        if isinstance(cell, QAbstractSpinBox):  # A table full of arrows is hard to read.
            cell.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        if isinstance(cell, QLabel):
            cell.setAlignment(each.align)
        line.addWidget(cell, each.width if each.heading else 0)
    last.setFixedWidth(_REMOVE_WIDTH)
    line.addWidget(last)
    return line


class EditedRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[QWidget, Column] = {}
        self.remove = icon_button("close")

    def lay_out(self, fields: Iterable[QWidget], columns: Iterable[Column]) -> None:
        """An edit in any of the fields calls `edited`."""
        self.fields = dict(zip(fields, columns, strict=True))
        self.setLayout(_in_columns(self.fields, self.remove))
        on_edit(self.edited, *(field for field, each in self.fields.items() if not each.derived))
        self.edited()

    def edited(self) -> None:
        raise NotImplementedError

    def announce(self, name: str, removing: str) -> None:
        """Also names the fields: screen readers and messages must say which row one is in."""
        for field, each in self.fields.items():
            describe(field, f"{name}: {each.heading or each.tip}", each.tip or each.heading)
        describe(self.remove, f"{name}: {removing}", removing)
        self.changed.emit()


Row = TypeVar("Row", bound=EditedRow)


class EditedList(QWidget, Generic[Row]):
    """Has `counts` rows. A subclass makes the row that the add button adds."""

    changed = Signal()

    def __init__(self, title: str, add: str, columns: list[Column], counts: range) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._counts = counts
        self.add_button = button(add, self._add, "flat", "plus")
        cells: dict[QWidget, Column] = {}
        for each in columns:
            cells[heading := label(each.heading, "muted", wrap=True)] = each
            heading.setToolTip(each.tip)
        self._headings = pane(_in_columns(cells, QWidget()))
        self.empty_hint = label(role="muted", wrap=True)
        self._lines = column(gap=4)
        title_row = row(label(title, "heading"), None, self.add_button)
        self.setLayout(column(title_row, self.empty_hint, self._headings, self._lines, gap=4))

    def new_row(self) -> tuple[Row, QWidget]:
        """The row to add, and its field that takes the focus."""
        raise NotImplementedError

    def set_rows(self, rows: Iterable[Row]) -> None:
        """Those that are there already stay as they are typed."""
        old, self.rows = self.rows, list(rows)
        discard(line for line in old if line not in self.rows)
        for line in old:
            self._lines.removeWidget(line)
        for line in self.rows:
            self._lines.addWidget(line)
            if line not in old:
                line.changed.connect(self.changed)
                line.remove.clicked.connect(attempt(self, partial(self._remove, line)))
        self.rows_changed()

    def move_up(self, line: Row) -> None:
        rows = [each for each in self.rows if each is not line]
        rows.insert(self.rows.index(line) - 1, line)
        self.set_rows(rows)

    def rows_changed(self) -> None:
        """After a row was added, moved or removed."""
        self.add_button.setEnabled(len(self.rows) + 1 in self._counts)
        self._headings.setVisible(bool(self.rows))
        self.empty_hint.setVisible(not self.rows)
        previous: QWidget = self.add_button
        for line in self.rows:
            line.remove.setEnabled(len(self.rows) - 1 in self._counts)
            for field in (*line.fields, line.remove):
                if field.focusPolicy() != Qt.FocusPolicy.NoFocus:
                    QWidget.setTabOrder(previous, field)
                    previous = field
        self.changed.emit()

    def _add(self) -> None:
        line, field = self.new_row()
        self.set_rows([*self.rows, line])
        field.setFocus(Qt.FocusReason.TabFocusReason)  # Which also selects its text.

    def _remove(self, line: Row) -> None:
        self.set_rows(each for each in self.rows if each is not line)
