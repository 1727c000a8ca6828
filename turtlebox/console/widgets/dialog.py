"""The base class of dialogs, and message boxes."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6 import QtWidgets  # A class is built when first named, which would slow start-up.
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import MARGIN, SPACE, Item, Note, column
from turtlebox.console.widgets.controls import Command, attempt, button

_FRAME = QSize(16, 48)  # What the title bar and the borders may take.


class Dialog(QDialog):
    """Call `fill`. With an `action`, its button calls `apply`, and a refusal shows in place.

    Show it with `open()`, or `show()` if the operator may play on; it is deleted once closed.
    """

    def __init__(self, title: str, parent: QWidget | None = None, *, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.body, self.problem = column(gap=SPACE), Note(role="error")
        self.buttons = QtWidgets.QDialogButtonBox()
        self.close_button = button(tr("Cancel") if action else tr("Close"))
        self.buttons.addButton(self.close_button, self.buttons.ButtonRole.RejectRole)
        self.action_button = button(action, role="primary")
        if action:
            self.buttons.addButton(self.action_button, self.buttons.ButtonRole.AcceptRole)
            self.action_button.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        margins = (MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(
            column((self.body, 1), self.problem, self.buttons, gap=SPACE, margins=margins)
        )

    def fill(self, *items: Item, gap: int = SPACE) -> None:
        self.body.addLayout(column(*items, gap=gap))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.resize(self.size().boundedTo(self.screen().availableSize() - _FRAME))
        super().showEvent(event)

    def apply(self) -> None:
        """Do the action. Raise TurtleboxError to keep the dialog open with its message."""

    def accept(self) -> None:
        with self.reporting():
            self.apply()
            super().accept()

    def report(self, problem: str) -> None:
        self.problem.setText(problem)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows a refusal of the enclosed step in the dialog."""
        self.report("")
        try:
            yield
        except TurtleboxError as error:
            self.report(str(error))


def message_box(parent: QWidget | None, text: str) -> "QtWidgets.QMessageBox":
    box = QtWidgets.QMessageBox(parent)
    box.setWindowTitle("Turtlebox")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(parent: QWidget | None, text: str, action: str, then: Command) -> "QtWidgets.QMessageBox":
    """Returns at once, and calls `then` if the `action` button is pressed. Enter cancels."""
    box = message_box(parent, text)
    box.addButton(action, box.ButtonRole.AcceptRole).clicked.connect(attempt(parent, then))
    box.setDefaultButton(box.addButton(tr("Cancel"), box.ButtonRole.RejectRole))
    box.open()
    return box
