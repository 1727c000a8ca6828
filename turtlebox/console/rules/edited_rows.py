"""A list whose rows are edited in place: the colours, or the tiers."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QScrollArea, QWidget

from turtlebox.console.widgets.basic import RIGHT, LabelRole, column, label


def cell(text: str, width: int, role: LabelRole = "", *, right: bool = False) -> QLabel:
    """A label of fixed width, for a column of a list."""
    made = label(text, role)
    made.setFixedWidth(width)
    if right:
        made.setAlignment(RIGHT)
    return made


def scrolling(rows: QBoxLayout) -> QScrollArea:
    """`rows` at the top of an area that scrolls up and down."""
    content = QWidget()
    content.setLayout(column(rows, None))
    area = QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


def discard(widget: QWidget, rows: QBoxLayout) -> None:
    rows.removeWidget(widget)
    widget.hide()
    widget.deleteLater()


def chain_focus(first: QWidget, rows: Iterable[QWidget]) -> None:
    """Tab goes from `first` through the rows' fields, not in the order that they were made."""
    for line in rows:
        layout = line.layout()
        assert layout
        for place in range(layout.count()):
            field = item.widget() if (item := layout.itemAt(place)) else None
            if field and field.focusPolicy() != Qt.FocusPolicy.NoFocus:
                QWidget.setTabOrder(first, field)
                first = field
