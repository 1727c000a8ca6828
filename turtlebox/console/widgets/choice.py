"""A combo box of named values."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

_AS_IT_IS = object()


class Choice(QComboBox):
    """It keeps the values itself, since Qt's item data would turn a tuple into a list."""

    chosen = Signal(object)  # By the operator.

    def __init__(self, name: str = "", items: Mapping[Any, str] | None = None) -> None:
        super().__init__(maxVisibleItems=16)
        self._items: dict[Any, str] = {}
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty("role", "choice")
        self.activated.connect(self._announce)
        self.set_items(items or {})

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

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page past it must not change a setting."""
        event.ignore()

    def _announce(self) -> None:
        self.chosen.emit(self.value)
