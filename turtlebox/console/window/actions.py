"""What a feature needs to put its actions in the menus.

Its folder has an `actions.py` with `menu_groups(host)`, listed in `main_window.FEATURES`.
That module imports a dialog only when opening it, which keeps start-up quick.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QDialog, QWidget

from turtlebox.common.settings import Section, Settings
from turtlebox.console.services import Services
from turtlebox.console.widgets.notice import Notice

D = TypeVar("D", bound=QDialog)
T = TypeVar("T")

PageName = Literal["live", "shipping", "accounts", "settings", "todo"]


class Menu(Enum):
    FILE = auto()
    PLAY = auto()
    ORDER = auto()
    STAGE = auto()
    RULES = auto()
    VIEW = auto()
    HELP = auto()


class Action(NamedTuple):
    """A menu item. A TurtleboxError from `run` is shown in the console's notice."""

    text: str
    run: Callable[[], object]
    key: str = ""
    checked: Callable[[], bool] | None = None


class MenuGroup(NamedTuple):
    """Actions between two separators, or in a submenu if it has a title."""

    menu: Menu
    actions: Sequence[Action]
    submenu: str = ""


class Host(QObject):
    """The part of the main window that features may use."""

    page_wanted = Signal(str, str)
    order_menu_wanted = Signal(int, QPoint)  # An order's number, and where on the screen.
    restore_wanted = Signal(Path)
    edit_wanted = Signal(int)
    refund_wanted = Signal(int)
    rehearsal_wanted = Signal(bool)
    sample_wanted = Signal()  # A rehearsal, in which an order plays at once.
    focus_released = Signal()  # Emit it before hiding a focused widget: the window takes it back.

    def __init__(
        self, services: Services, window: QWidget, notice: Notice, *, rehearsing: bool = False
    ) -> None:
        super().__init__(window)
        self.services = services
        self.controller = services.controller
        self.window = window
        self.notice = notice
        self.rehearsing = rehearsing

    def show_page(self, name: PageName, target: str = "") -> None:
        """Turn to a page. It is given `target`, such as the name of a section of Settings."""
        self.page_wanted.emit(name, target)

    def open(self, kind: type[D], *args: object) -> D:
        """Raise the open dialog of this kind, or show `kind(*args, parent=…)`. Play can go on."""
        make: Callable[..., D] = kind
        showing = (each for each in self.window.findChildren(kind) if each.isVisible())
        dialog = next(showing, None) or make(*args, parent=self.window)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog


def switch(
    text: str, is_on: Callable[[], bool], turn: Callable[[bool], object], key: str = ""
) -> Action:
    return Action(text, lambda: turn(not is_on()), key, is_on)


def setting_switch(
    text: str, settings: Settings, section: type[Section], field: str, key: str = ""
) -> Action:
    return switch(
        text,
        lambda: getattr(settings.get(section), field),
        lambda on: settings.update(section, **{field: on}),
        key,
    )


def choices(
    names: Mapping[T, str], current: Callable[[], T], choose: Callable[[T], object]
) -> list[Action]:
    def choice(value: T) -> Action:
        return Action(names[value], lambda: choose(value), checked=lambda: current() == value)

    return [choice(value) for value in names]
