"""A list whose rows are edited in place: the tiers, the prizes or the colours."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.console.widgets.basic import (
    LEFT,
    button,
    column,
    describe,
    icon_button,
    label,
    row,
)
from turtlebox.console.widgets.forms import MoneyEdit

_GAP = 6
_ROW_END = 42  # The remove button and the scroll bar.


def amount_in(field: MoneyEdit) -> int | None:
    """Raises BadInputError with the field's name."""
    try:
        return field.amount()
    except BadInputError as error:
        raise BadInputError(f"{field.accessibleName()}: {error}") from None


class Column(NamedTuple):
    heading: str
    width: int
    tip: str = ""
    align: Qt.AlignmentFlag = LEFT


class EditedRow(QWidget):
    changed = Signal()
    removed = Signal(QWidget)

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[QWidget, Column] = {}
        self.remove = icon_button("close", lambda: self.removed.emit(self))

    def lay_out(self, fields: Iterable[QWidget], columns: Iterable[Column]) -> None:
        self.fields = dict(zip(fields, columns, strict=True))
        for field, each in self.fields.items():
            field.setFixedWidth(each.width)
            if isinstance(field, QLabel):
                field.setAlignment(each.align)
        self.setLayout(row(*self.fields, self.remove, None, gap=_GAP))

    def name_fields(self, name: str, removing: str) -> None:
        """For screen readers and messages, which need to say which row a field is in."""
        for field, each in self.fields.items():
            describe(field, f"{name}: {each.heading or each.tip}", each.tip or each.heading)
        describe(self.remove, f"{name}: {removing}", removing)


Row = TypeVar("Row", bound=EditedRow)


class EditedList(QWidget, Generic[Row]):
    """Has `counts` rows. A subclass makes the row that the add button adds."""

    changed = Signal()

    def __init__(self, title: str, add: str, columns: list[Column], counts: range) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._counts = counts
        self.add_button = button(add, self._add, "flat", "plus")
        self.title_row = row(label(title, "heading"), None, self.add_button)
        headings = row(gap=_GAP)
        for each in columns:
            headings.addWidget(heading := label(each.heading, "muted"))
            heading.setFixedWidth(each.width)
            heading.setAlignment(each.align)
            heading.setToolTip(each.tip)
        headings.addStretch()
        self._lines = column(gap=3)
        content = QWidget()
        content.setLayout(column(self._lines, None))
        self.area = QScrollArea(widgetResizable=True)
        self.area.setWidget(content)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setMinimumSize(sum(each.width + _GAP for each in columns) + _ROW_END, 70)
        self.area.verticalScrollBar().rangeChanged.connect(self._keep_new_row_in_view)
        content.setAutoFillBackground(False)
        self.area.viewport().setAutoFillBackground(False)
        self.setLayout(column(self.title_row, headings, self.area, gap=4))

    def new_row(self) -> tuple[Row, QWidget]:
        """The row to add, and its field that takes the focus."""
        raise NotImplementedError

    def set_rows(self, rows: Iterable[Row]) -> None:
        while self.rows:
            self._discard(self.rows[-1])
        for line in rows:
            self._append(line)
        self.rows_changed()

    def move_up(self, line: Row) -> None:
        place = self.rows.index(line) - 1
        self.rows.insert(place, self.rows.pop(place + 1))
        self._lines.removeWidget(line)
        self._lines.insertWidget(place, line)
        self.rows_changed()

    def rows_changed(self) -> None:
        """After a row was added, moved or removed."""
        self.add_button.setEnabled(len(self.rows) + 1 in self._counts)
        previous: QWidget = self.add_button
        for line in self.rows:
            line.remove.setEnabled(len(self.rows) - 1 in self._counts)
            for field in (*line.fields, line.remove):
                if field.focusPolicy() != Qt.FocusPolicy.NoFocus:
                    QWidget.setTabOrder(previous, field)
                    previous = field
        self.changed.emit()

    def _append(self, line: Row) -> None:
        line.changed.connect(self.changed)
        line.removed.connect(self._remove)
        self.rows.append(line)
        self._lines.addWidget(line)

    def _add(self) -> None:
        line, field = self.new_row()
        self._append(line)
        self.rows_changed()
        field.setFocus(Qt.FocusReason.TabFocusReason)  # Which also selects its text.

    def _keep_new_row_in_view(self, _top: int, bottom: int) -> None:
        if self.rows and self.rows[-1].isAncestorOf(self.window().focusWidget()):
            self.area.verticalScrollBar().setValue(bottom)

    def _remove(self, line: Row) -> None:
        self._discard(line)
        self.rows_changed()

    def _discard(self, line: Row) -> None:
        self.rows.remove(line)
        self._lines.removeWidget(line)
        line.hide()
        line.deleteLater()
