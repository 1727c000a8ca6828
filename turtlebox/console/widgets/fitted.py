"""A label whose text is as large as its space allows, to be read from a metre away."""

from PySide6.QtGui import QFontMetrics, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from turtlebox.console.widgets.basic import ElidedLabel, LabelRole

_SMALLEST = 13
_LINE_HEIGHT = 1.3  # Of Chinese fonts, in ems.


def set_text_size(widget: QWidget, pixels: float) -> None:
    """By a style sheet, since Qt undoes `setFont` whenever it applies the application's."""
    size = max(round(pixels), _SMALLEST)
    sheet = f".{widget.metaObject().className()} {{ font-size: {size}px }}"
    if sheet != widget.styleSheet():
        widget.setStyleSheet(sheet)


class FittedLabel(ElidedLabel):
    """A long text shrinks to half the size, and is then elided."""

    def __init__(self, role: LabelRole = "heading") -> None:
        super().__init__(role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(round(_SMALLEST * _LINE_HEIGHT))

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        if not self.isVisible():  # Its size is not known yet.
            return
        font, largest = self.font(), max(self.height() / _LINE_HEIGHT, 1)
        font.setPixelSize(round(largest))
        needed = QFontMetrics(font).horizontalAdvance(self.text() + " ")
        set_text_size(self, largest * min(max(self.width() / max(needed, 1), 0.5), 1))
