"""Labels, buttons, menus, rows and cards. `style.py` gives the roles their look."""

import html
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Literal, Protocol, runtime_checkable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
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

_BY_CLICK = Qt.FocusPolicy.StrongFocus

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
Command = Callable[[], object]


@runtime_checkable
class Reporter(Protocol):
    """A window, dialog or form, which shows the refusals of the controls in it."""

    def reporting(self) -> AbstractContextManager[None]: ...


def reporting(source: QObject | None) -> AbstractContextManager[None]:
    """Shows a refusal of the enclosed step in the nearest `Reporter` around `source`."""
    while source is not None and not isinstance(source, Reporter):
        source = source.parent()
    return nullcontext() if source is None else source.reporting()


def attempt(source: QObject | None, command: Command) -> Callable[[], None]:
    """`command` as a slot that reports its refusal. Buttons and menus do this by themselves."""

    def run() -> None:
        with reporting(source):
            command()

    return run


class Delay(QTimer):
    def __init__(self, parent: QObject, ms: int, then: Command) -> None:
        super().__init__(parent, singleShot=True, interval=ms)
        self.timeout.connect(then)

    def start_once(self) -> None:
        """Unlike `start`, it does not put off a call that is already due."""
        if not self.isActive():
            self.start()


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


def leave_focus_alone(parent: QWidget) -> None:
    """A click on its buttons must not pull the focus out of a name that is half typed."""
    for each in parent.findChildren(QWidget):
        if isinstance(each, QAbstractButton | QComboBox) and each.focusPolicy() == _BY_CLICK:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)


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
        super().setText(text)
        self.setToolTip(plain_tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            painter.drawText(area, int(self.alignment()), elided(self, self.text(), area.width()))


def plain_tip(text: str) -> str:
    """`text` for a tooltip, which would otherwise guess at HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def plain_caption(text: str) -> str:
    """`text` for a button or a menu, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def elided(widget: QWidget, text: str, width: int) -> str:
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)


def button(
    text: str = "",
    clicked: Command | None = None,
    role: ButtonRole = "",
    icon_name: str = "",
    *,
    tip: str = "",
    checkable: bool = False,
    object_name: str = "",
) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setObjectName(object_name)
    made.setProperty("role", role)
    made.setToolTip(plain_tip(tip))
    made.setCheckable(checkable)
    if icon_name:
        made.setIcon(icon(icon_name, on_accent=role == "primary"))
    if clicked:
        made.clicked.connect(attempt(made, clicked))
    return made


def icon_button(icon_name: str, clicked: Command | None = None, name: str = "") -> QToolButton:
    """A small button that a click does not give the focus."""
    made = QToolButton()
    describe(made, name)
    made.setProperty("role", "flat")
    made.setIcon(icon(icon_name))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        made.clicked.connect(attempt(made, clicked))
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


class Menu(QMenu):
    """It is built for one opening, unless it is to be `kept`."""

    def __init__(self, parent: QWidget, *, kept: bool = False) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, not kept)

    def add(self, text: str, command: Command | None = None, icon_name: str = "") -> QAction:
        """Without a command, the item only informs."""
        action = self.addAction(icon(icon_name) if icon_name else QIcon(), plain_caption(text))
        action.setEnabled(command is not None)
        if command:
            action.triggered.connect(attempt(self.parent(), command))
        return action

    def submenu(self, title: str) -> "Menu":
        made = Menu(self, kept=True)
        made.setTitle(title)
        self.addMenu(made)
        return made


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
