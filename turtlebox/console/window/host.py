"""The services, commands and parts of the main window that pages, panels and dialogs may use."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from turtlebox.common.text import tr, tr_count
from turtlebox.console.shipping.label_printer import LabelPrinter
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.money import money_is_hidden, money_text
from turtlebox.console.widgets.notice import Notice
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.inputs.services import Services
from turtlebox.ledger import todo

if TYPE_CHECKING:
    from turtlebox.console.importing.import_dialog import ImportDialog

D = TypeVar("D", bound=QDialog)

PageName = Literal["live", "shipping", "accounts", "settings", "todo"]


def page_titles() -> dict[PageName, str]:
    return {
        "live": tr("Live"),
        "shipping": tr("Shipping"),
        "accounts": tr("Accounts"),
        "settings": tr("Settings"),
    }


class Host(QObject):
    page_wanted = Signal(str, str)
    order_menu_wanted = Signal(int, QPoint)  # An order's number, and where on the screen.
    restore_wanted = Signal(Path)
    edit_wanted = Signal(int)
    refund_wanted = Signal(int)
    correction_wanted = Signal(int)
    rehearsal_wanted = Signal(bool)
    sample_wanted = Signal()  # A rehearsal, in which an order plays at once.
    focus_released = Signal()  # Emit it before hiding a focused widget: the window takes it back.

    def __init__(self, services: Services, window: QWidget, notice: Notice, *, demo: bool) -> None:
        super().__init__(window)
        self.services = services
        self.controller = services.controller
        self.settings = services.controller.settings
        self.ledger = services.controller.shown_ledger
        self.window = window
        self.notice = notice
        self.rehearsing = self.controller.folder.rehearsal
        self.labels = LabelPrinter(self.controller, automatic=not (demo or self.rehearsing))
        # Edits that are not in force yet. They outlast their page, which a language replaces.
        self.rules_draft: SalesSettings | None = None
        self.rules_mistake = ""

    def show_page(self, name: PageName, target: str = "") -> None:
        """Turn to a page. It is given `target`, such as the name of a section of Settings."""
        self.page_wanted.emit(name, target)

    @property
    def terms(self) -> SalesSettings:
        return self.settings.get(SalesSettings)

    @property
    def real_bags(self) -> bool:
        """Whether orders that have not begun are played with real bags."""
        return self.settings.get(Preferences).real_bags

    @property
    def hide_money(self) -> bool:
        return money_is_hidden(self.settings)

    def money(self, amount: int, currency: str) -> str:
        return money_text(self.settings, amount, currency)

    def copy(self, text: str, message: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.notice.show_message(message)

    def open(self, kind: type[D], *args: object) -> D:
        """Raise the open dialog of this kind, or show `kind(*args, parent=…)`. Play can go on."""
        make: Callable[..., D] = kind
        showing = (each for each in self.window.findChildren(kind) if each.isVisible())
        dialog = next(showing, None) or make(*args, parent=self.window)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog

    # Commands that several buttons, keys and menu items share

    def open_stage(self, on: bool) -> None:
        window = self.services.stage_window
        if on:
            window.set_open(True)
            return
        question = tr(
            "Close the stage window? Streaming software that captures it may switch to"
            " another window, such as this one with the ledger."
        )
        ask(self.window, question, tr("Close the stage window"), lambda: window.set_open(False))

    def end_stream(self) -> None:
        def end() -> None:
            summary = f"stream:{self.ledger.stream}"
            if task := self.controller.orders.end_stream():
                task.done.connect(lambda _: self.show_page("accounts", summary))
            else:
                self.show_page("accounts", summary)

        question = tr("End this stream? Waiting orders carry over to the next one.")
        if count := todo.count(self.ledger):
            waiting = tr_count(
                "{n} question waits in To do, and stays there until you answer.",
                "{n} questions wait in To do, and stay there until you answer.",
                count,
            )
            question += f"\n\n{waiting}"
        ask(self.window, question, tr("End the stream"), end)

    def open_import(self) -> "ImportDialog":
        from turtlebox.console.importing.import_dialog import ImportDialog

        dialog = self.open(ImportDialog, self.controller)
        dialog.imported.connect(self.notice.show_message, Qt.ConnectionType.UniqueConnection)
        dialog.refund_asked.connect(self.refund_wanted, Qt.ConnectionType.UniqueConnection)
        return dialog

    def set_rehearsing(self, on: bool) -> None:
        playback = self.controller.playback
        if on and (playback.shown_order or playback.next_up):
            question = tr(
                "Real orders are open. They wait until you end the rehearsal, and any order that"
                " arrives meanwhile is thrown away with it."
            )
            ask(self.window, question, tr("Rehearse"), lambda: self.rehearsal_wanted.emit(True))
        else:
            self.rehearsal_wanted.emit(on)

    def use_real_bags(self, on: bool) -> None:
        self.settings.update(Preferences, real_bags=on)
        real = tr("Orders that have not begun are played with real bags.")
        self.notice.show_message(real if on else tr("Orders that have not begun are simulated."))

    def run_whole_queue(self, on: bool) -> None:
        if on:
            self.controller.auto.run_queue()
        else:
            self.controller.auto.pause()
