"""Fields for amounts and numbers, and the two ways to caption them."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDoubleSpinBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from turtlebox.common.money import currency_of, major_units, parse_money
from turtlebox.common.text import fold
from turtlebox.console.widgets.basic import GAP, LEFT, column, label
from turtlebox.game.play import MAX_PACKS


class PackCount(QSpinBox):
    """Also takes the full-width digits of a Chinese input method."""

    def __init__(self, packs: int) -> None:
        super().__init__()
        self.setRange(1, MAX_PACKS)
        self.setValue(packs)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(fold(text), position)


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


class WholeNumber(PackCount):
    """A spin box that the wheel turns only while it has the focus, so a list can scroll past."""

    def __init__(self, name: str, value: int, least: int, most: int) -> None:
        super().__init__(value)
        self.setRange(least, most)
        self.setValue(value)
        self.setAccessibleName(name)
        _set_field_height(self)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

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


class Percentage(QDoubleSpinBox):
    """The wheel never turns it, so a page can scroll past."""

    def __init__(self) -> None:
        super().__init__(suffix="%", maximum=99.99, singleStep=0.5)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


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
