"""The spin box for packs."""

from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QSpinBox

from turtlebox.common.text import fold
from turtlebox.game.play import MAX_PACKS


class PackCount(QSpinBox):
    """Also takes the full-width digits of a Chinese input method."""

    def __init__(self, packs: int) -> None:
        super().__init__()
        self.setRange(1, MAX_PACKS)
        self.setValue(packs)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(fold(text), position)
