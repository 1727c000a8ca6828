"""Buttons and menus, which show the refusals of their commands by themselves."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QAbstractButton, QMenu, QPushButton, QToolButton, QToolTip, QWidget

from turtlebox.console.widgets.basic import ButtonRole, plain_tip
from turtlebox.console.widgets.icons import icon

Command = Callable[[], object]


def reporting(source: QObject | None) -> AbstractContextManager[None]:
    """Shows a refusal in the nearest form, dialog or window: whichever has a `reporting` method."""
    while source is not None and not hasattr(source, "reporting"):
        source = source.parent()
    return getattr(source, "reporting", nullcontext)()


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


def has_focus(widget: QWidget) -> bool:
    """Whether its window's focus is in it, even while that window is not active."""
    focus = widget.window().focusWidget()
    return focus is not None and widget.isAncestorOf(focus)


def leave_focus_alone(parent: QWidget) -> None:
    """A click on its buttons must not pull the focus out of a name that is half typed."""
    for each in parent.findChildren(QAbstractButton):
        if each.focusPolicy() == Qt.FocusPolicy.StrongFocus:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def plain_caption(text: str) -> str:
    """`text` for a button or a menu, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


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
