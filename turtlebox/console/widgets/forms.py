"""Fields for choices, numbers, amounts and text, and the ways to caption them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QFocusEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from turtlebox.common.text import fold
from turtlebox.console.widgets.basic import GAP, LEFT, column, label
from turtlebox.console.widgets.controls import Command, attempt
from turtlebox.console.widgets.icons import icon

_AS_IT_IS = object()


class Steady:
    """For a field that the wheel must not turn, so that a page can scroll past it."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Choice(Steady, QComboBox):
    """It keeps the values itself, since Qt's item data would turn a tuple into a list."""

    chosen = Signal(object)  # By the operator.

    def __init__(
        self,
        name: str = "",
        items: Mapping[Any, str] | None = None,
        chosen: Callable[..., object] | None = None,
        *,
        value: object = None,
        placeholder: str = "",
    ) -> None:
        super().__init__(maxVisibleItems=16, placeholderText=placeholder)
        self._items: dict[Any, str] = {}
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty("role", "choice")
        self.activated.connect(self._announce)
        self.set_items(items or {}, value)
        if chosen:
            self.chosen.connect(chosen)

    @property
    def value(self) -> Any:
        return list(self._items)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_value(self, value: object) -> None:
        """One that is not offered gives the placeholder if there is one, else the first."""
        missing = -1 if self.placeholderText() else 0
        self.setCurrentIndex(list(self._items).index(value) if value in self._items else missing)

    def set_items(self, items: Mapping[Any, str], value: object = _AS_IT_IS) -> None:
        """Texts by value. Emits nothing."""
        value = self.value if value is _AS_IT_IS else value
        with QSignalBlocker(self):
            if list(items.values()) != list(self._items.values()):
                self.clear()
                self.addItems(list(items.values()))
            self._items = dict(items)
            self.set_value(value)

    def _announce(self) -> None:
        self.chosen.emit(self.value)


class WholeNumber(QSpinBox):
    """A spin box that the wheel turns only while it has the focus, so a list can scroll past."""

    def __init__(self, name: str, value: int, least: int, most: int, *, lowest: str = "") -> None:
        """`lowest` is shown in place of the least value."""
        super().__init__(minimum=least, maximum=most)
        self.setValue(value)
        self.setSpecialValueText(lowest)
        self.setAccessibleName(name)
        _set_field_height(self)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Also takes the full-width digits of a Chinese input method."""
        return super().validate(fold(text), position)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A click selects the value as Tab does, or digits typed after a dash would be refused."""
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # After the click has placed the cursor.

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Percentage(Steady, QDoubleSpinBox):
    def __init__(self) -> None:
        super().__init__(suffix="%", maximum=99.99, singleStep=0.5)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)


def line_edit(name: str, text: str = "", *, entered: Command | None = None) -> QLineEdit:
    """Its name shows while it is empty. Enter calls `entered`."""
    made = QLineEdit(text, placeholderText=name)
    made.setAccessibleName(name)
    if entered:
        made.returnPressed.connect(attempt(made, entered))
    return made


def search_box(name: str, hint: str, *, length: int = 128) -> QLineEdit:
    made = QLineEdit(placeholderText=hint, clearButtonEnabled=True, maxLength=length)
    made.setAccessibleName(name)
    made.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    return made


class Findings(QPlainTextEdit):
    """What a check found, if anything. As a label, it could stretch past the screen."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.hide()

    def show_lines(self, lines: Sequence[str]) -> None:
        self.setPlainText("\n".join(lines))
        self.setVisible(bool(lines))


def on_edit(slot: Callable[[], None] | SignalInstance, *fields: QWidget) -> None:
    """Connects to whichever signal tells that a field's value has changed."""
    for field in fields:
        if isinstance(field, QSpinBox | QDoubleSpinBox):
            field.valueChanged.connect(slot)
        elif isinstance(field, QComboBox):
            field.currentIndexChanged.connect(slot)
        elif isinstance(field, QCheckBox):
            field.toggled.connect(slot)
        elif isinstance(field, QLineEdit):
            field.textChanged.connect(slot)


def captioned(caption: str, field: QWidget) -> QBoxLayout:
    """A field under its caption, which also names it for screen readers."""
    field.setAccessibleName(caption)
    _set_field_height(field)
    return column(label(caption, "muted"), field, gap=2)


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Labelled rows. A lone control takes its label as its accessible name."""
    made = QFormLayout()
    made.setSpacing(GAP)
    made.setHorizontalSpacing(2 * GAP)
    made.setLabelAlignment(LEFT)
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows:
        if name and isinstance(field, QWidget):
            field.setAccessibleName(name)
        made.addRow(label(name), field)
    return made


def _set_field_height(field: QWidget) -> None:
    """Spin boxes are taller than other fields by default."""
    field.setFixedHeight(max(30, field.fontMetrics().height() + 12))
