"""The part of the main window that pages, panels and dialogs may use."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QDialog, QWidget

from turtlebox.console.services import Services
from turtlebox.console.widgets.notice import Notice

D = TypeVar("D", bound=QDialog)

PageName = Literal["live", "shipping", "accounts", "settings", "todo"]


class Host(QObject):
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

    def attempt(self, command: Callable[[], object]) -> Callable[[], None]:
        """`command` as a slot, which shows its refusal in the notice."""

        def run() -> None:
            with self.notice.reporting():
                command()

        return run

    def open(self, kind: type[D], *args: object) -> D:
        """Raise the open dialog of this kind, or show `kind(*args, parent=…)`. Play can go on."""
        make: Callable[..., D] = kind
        showing = (each for each in self.window.findChildren(kind) if each.isVisible())
        dialog = next(showing, None) or make(*args, parent=self.window)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog
