"""Labels, rows and cards. `style.py` gives the roles their look."""

import html
from collections.abc import Iterable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

GAP = 8  # Between the controls of one card.
SPACE = 12  # Between cards.
MARGIN = 16

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


LabelRole = Literal[
    "",
    "title",
    "heading",
    "muted",
    "figure",
    "total",
    "badge",
    "basket",
    "flag",
    "good",
    "warning",
    "error",
]
ButtonRole = Literal["", "primary", "danger", "flat", "chip", "offer", "tab", "alert", "on"]
# None is a stretch, and a pair is an item with its share of the spare room.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Margins = tuple[int, int, int, int]  # Left, top, right, bottom.


def set_role(widget: QWidget, role: LabelRole | ButtonRole) -> None:
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
            widget.updateGeometry()


class Label(QLabel):
    """It never takes its text for HTML."""

    def __init__(self, text: str = "", role: LabelRole = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.say(text, role)

    def say(self, text: str, role: LabelRole) -> None:
        self.setText(text)
        set_role(self, role)


def label(
    text: str = "", role: LabelRole = "", *, wrap: bool = False, align: Qt.AlignmentFlag = LEFT
) -> Label:
    made = Label(text, role)
    made.setWordWrap(wrap)
    made.setAlignment(align)
    return made


class Note(Label):
    """Wrapped text, which takes no room while it is empty."""

    def __init__(self, text: str = "", role: LabelRole = "muted") -> None:
        super().__init__(text, role)
        self.setWordWrap(True)

    def setText(self, text: str) -> None:
        super().setText(text)
        if not text or self.parent():  # Without a parent it would show as a window.
            self.setVisible(bool(text))


class ElidedLabel(Label):
    """One line of plain text that is elided to fit, with the full text in its tooltip."""

    def __init__(self, role: LabelRole = "", text: str = "") -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(plain_tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            painter.drawText(area, int(self.alignment()), elided(self, self.text(), area.width()))


def plain_tip(text: str) -> str:
    """`text` for a tooltip, which would otherwise guess at HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def elided(widget: QWidget, text: str, width: int) -> str:
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)


def discard(widgets: Iterable[QWidget]) -> None:
    """Later, since one of them may be what asked for this."""
    for widget in widgets:
        widget.hide()
        widget.deleteLater()


def row(*items: Item, gap: int = GAP, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, gap, margins)


def column(*items: Item, gap: int = GAP, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, gap, margins)


def _fill(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margins: Margins) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for each in items:
        item, share = each if isinstance(each, tuple) else (each, 0)
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout


def pane(layout: QLayout) -> QWidget:
    """A layout as a widget, which can be hidden, stacked or scrolled."""
    made = QWidget()
    made.setLayout(layout)
    return made


def stack(*pages: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for page in pages:
        made.addWidget(page)
    return made


class Tiles(QGridLayout):
    def __init__(self, gap: int = GAP) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(gap)
        self._tiles: list[QWidget] = []

    def fill(self, tiles: Iterable[QWidget], across: int) -> None:
        """Row by row, in place of those that it had."""
        discard(self._tiles)
        self._tiles = list(tiles)
        for at, tile in enumerate(self._tiles):
            self.addWidget(tile, *divmod(at, across))


class Card(QFrame):
    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("role", role)

    def fill(self, *items: Item, gap: int = GAP) -> QBoxLayout:
        layout = column(*items, gap=gap, margins=(SPACE, SPACE, SPACE, SPACE))
        self.setLayout(layout)
        return layout

    def set_tight(self, tight: bool) -> None:
        """Narrow margins, for a small window."""
        if layout := self.layout():
            sides, ends = (GAP, 4) if tight else (SPACE, SPACE)
            layout.setContentsMargins(sides, ends, sides, ends)
            layout.setSpacing(4 if tight else GAP)


def card(*items: Item, title: str = "", gap: int = GAP) -> Card:
    made = Card()
    made.fill(*([label(title, "heading")] if title else []), *items, gap=gap)
    return made
