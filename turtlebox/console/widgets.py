"""The console's shared pieces. `style.py` gives the roles their look."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QEvent, QStandardPaths, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from turtlebox.console.icons import icon
from turtlebox.errors import TurtleboxError
from turtlebox.money import currency_of, major_units, parse_money
from turtlebox.text import tr

GAP = 8
MARGIN = 16

LabelRole = Literal["", "heading", "muted", "figure", "good", "warning", "error"]
ButtonRole = Literal["", "primary", "danger", "flat", "chip", "offer"]
Item = QWidget | QLayout | None  # None is a stretch.


def set_role(widget: QWidget, role: LabelRole | ButtonRole) -> None:
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: LabelRole = "", *, wrap: bool = False) -> QLabel:
    """A label that never takes its text for HTML."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line of plain text that gives way to the layout, with the whole in its tooltip."""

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


def icon_button(icon_name: str, clicked: Callable[[], object]) -> QToolButton:
    """A small button that a click does not give the focus. Give it a name with `describe`."""
    made = QToolButton()
    made.setProperty("role", "flat")
    made.setIcon(icon(icon_name))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(clicked)
    return made


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """Name a widget for screen readers, and for the mouse."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip or name))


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


class Card(QFrame):
    """A panel of the main window. It lives through a change of language."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")

    def fill(self, *items: Item) -> None:
        layout = column(*items, gap=6)
        layout.setContentsMargins(10, 8, 10, 10)
        self.setLayout(layout)

    def retranslate(self) -> None:
        """Set every text."""

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            self.retranslate()
        super().changeEvent(event)


class MoneyEdit(QLineEdit):
    """Takes an amount as people type it. `concealed` shows dots, for when money is hidden."""

    def __init__(
        self, currency: str, amount: int | None = None, *, concealed: bool = False
    ) -> None:
        super().__init__()
        self.currency = currency
        self.setPlaceholderText(currency_of(currency).symbol)
        self.set_amount(amount)
        self.conceal(concealed)

    def conceal(self, concealed: bool) -> None:
        self.setEchoMode(QLineEdit.EchoMode.Password if concealed else QLineEdit.EchoMode.Normal)

    def amount(self) -> int | None:
        """None if empty. Raises BadInputError."""
        return parse_money(self.text(), self.currency) if self.text().strip() else None

    def set_amount(self, amount: int | None) -> None:
        self.setText("" if amount is None else str(major_units(amount, self.currency)))


class Table(QTableView):
    """A list of rows, which shows `empty_text` while it has none."""

    def __init__(self) -> None:
        super().__init__()
        self.empty_text = ""
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setHighlightSections(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.model() is None or not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                area = self.viewport().rect().adjusted(MARGIN, 0, -MARGIN, 0)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area, int(flags), self.empty_text)


class Dialog(QDialog):
    """Fill `body`. With an `action`, its button calls `apply`, and a refusal shows in place.

    Show it with `open()`, or `show()` if the operator may play on; it is deleted once closed.
    """

    def __init__(self, title: str, parent: QWidget | None = None, *, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.body = column(gap=12)
        self.problem = label(role="error", wrap=True)
        self.buttons = QDialogButtonBox()
        closer = button(tr("Cancel") if action else tr("Close"))
        self.buttons.addButton(closer, QDialogButtonBox.ButtonRole.RejectRole)
        self.action_button = button(action, role="primary")
        if action:
            self.buttons.addButton(self.action_button, QDialogButtonBox.ButtonRole.AcceptRole)
            self.action_button.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        layout = column(self.body, self.problem, self.buttons, gap=12)
        layout.setStretch(0, 1)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.problem.hide()

    def apply(self) -> None:
        """Do the action. Raise TurtleboxError to keep the dialog open with its message."""

    def accept(self) -> None:
        with self.reporting():
            self.apply()
            super().accept()

    def report(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows a refusal of the enclosed step in the dialog."""
        self.report("")
        try:
            yield
        except TurtleboxError as error:
            self.report(str(error))


def message_box(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Turtlebox")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget | None, text: str) -> QMessageBox:
    """Shows a message, without waiting."""
    box = message_box(parent, text)
    box.open()
    return box


def ask(parent: QWidget | None, text: str, action: str, then: Callable[[], object]) -> QMessageBox:
    """Asks without waiting, and calls `then` if the `action` button is pressed. Enter cancels."""
    box = message_box(parent, text)
    box.addButton(action, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.open()
    return box


def file_to_save(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """`name` is the suggestion, `kinds` a filter such as "CSV (*.csv)". An ending is added."""
    start = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(Path(start, name)), kinds)
    if not chosen:
        return None
    ending = (kind or kinds).partition("*")[2].partition(")")[0].partition(" ")[0]
    return Path(chosen if Path(chosen).suffix else chosen + ending)


def file_to_open(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, str(start or ""), kinds)
    return Path(chosen) if chosen else None
