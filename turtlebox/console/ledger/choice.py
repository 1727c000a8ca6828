"""A combo box over a mapping."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox


class Choice(QComboBox):
    def __init__(self, name: str = "") -> None:
        super().__init__(maxVisibleItems=16)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setStyleSheet("combobox-popup: 0")  # A list that scrolls, not a screen-high one.

    def set_items(self, items: Mapping[Any, str], chosen: object = None) -> None:
        """Texts by value. Without `chosen`, the present value stays chosen. Emits nothing."""
        with QSignalBlocker(self):
            chosen = self.currentData() if chosen is None else chosen
            self.clear()
            for value, text in items.items():
                self.addItem(text, value)
            self.setCurrentIndex(list(items).index(chosen) if chosen in items else 0)
