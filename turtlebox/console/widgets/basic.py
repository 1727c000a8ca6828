"""Labels, buttons, rows and cards. `style.py` gives the roles their look."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from turtlebox.console.widgets.icons import icon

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
Item = QWidget | QLayout | None  # None is a stretch.


def set_role(widget: QWidget, role: LabelRole | ButtonRole) -> None:
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
            widget.updateGeometry()


def has_focus(widget: QWidget) -> bool:
    """Whether its window's focus is in it, even while that window is not active."""
    focus = widget.window().focusWidget()
    return focus is not None and widget.isAncestorOf(focus)


def label(text: str = "", role: LabelRole = "", *, wrap: bool = False) -> QLabel:
    """A label that never takes its text for HTML."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line of plain text that is elided to fit, with the full text in its tooltip."""

    def __init__(self, role: LabelRole = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, int(self.alignment()), text)


def plain_tip(text: str) -> str:
    """`text` for a tooltip, which would otherwise guess at HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def plain_caption(text: str) -> str:
    """`text` for a button or a menu, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str = "",
    clicked: Callable[[], object] | None = None,
    role: ButtonRole = "",
    icon_name: str = "",
) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setAutoDefault(False)
    if icon_name:
        made.setIcon(icon(icon_name, on_accent=role == "primary"))
    if clicked:
        made.clicked.connect(clicked)
    return made


def icon_button(icon_name: str, clicked: Callable[[], object], name: str = "") -> QToolButton:
    """A small button that a click does not give the focus."""
    made = QToolButton()
    describe(made, name)
    made.setProperty("role", "flat")
    made.setIcon(icon(icon_name))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(clicked)
    return made


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """Name a widget for screen readers, and for the mouse."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip or name))


class _ReasonOnClick(QObject):
    """Answers a click on a disabled command at once, with its tooltip."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonRelease and isinstance(watched, QWidget):
            QToolTip.showText(below(watched), watched.toolTip(), watched)
        return False


_REASON_ON_CLICK = _ReasonOnClick()


def allow(control: QWidget, why_not: str, tip: str = "") -> None:
    """Enable a command, or disable it and give the reason in place of its tooltip."""
    control.setEnabled(not why_not)
    control.setToolTip(plain_tip(why_not or tip))
    control.setAccessibleDescription(why_not or tip)
    if why_not:
        control.installEventFilter(_REASON_ON_CLICK)
    else:
        control.removeEventFilter(_REASON_ON_CLICK)


def below(widget: QWidget) -> QPoint:
    """Where on the screen a menu opens under a widget."""
    return widget.mapToGlobal(widget.rect().bottomLeft())


def popup_menu(parent: QWidget) -> QMenu:
    """A menu that is built for one opening."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def keep_place(widget: QWidget) -> None:
    """Keep the widget's space while it is hidden, so that the layout does not jump."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def row(*items: Item, gap: int = GAP) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, gap)


def column(*items: Item, gap: int = GAP) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, gap)


def _fill(layout: QBoxLayout, items: tuple[Item, ...], gap: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def stretched(layout: QBoxLayout, *shares: tuple[QWidget | QLayout, int]) -> QBoxLayout:
    """Add each item with its share of the spare room."""
    for item, share in shares:
        if isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")

    def fill(self, *items: Item, gap: int = GAP) -> QBoxLayout:
        layout = column(*items, gap=gap)
        layout.setContentsMargins(SPACE, SPACE, SPACE, SPACE)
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
