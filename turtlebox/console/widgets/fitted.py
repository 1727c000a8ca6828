"""A label and a button that grow with the window, to be read from a metre away."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE, ButtonRole, ElidedLabel, LabelRole, set_role
from turtlebox.console.widgets.controls import allow
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.style import tones

_SMALLEST = 13
_LINE_HEIGHT = 1.3  # Of Chinese fonts, in ems.
_WIDTH_FOR_ICON = 130
_HEIGHT_FOR_KEY = 34


def set_text_size(widget: QWidget, pixels: float) -> None:
    """By a style sheet, since Qt undoes `setFont` whenever it applies the application's."""
    size = max(round(pixels), _SMALLEST)
    sheet = f".{widget.metaObject().className()} {{ font-size: {size}px }}"
    if sheet != widget.styleSheet():
        widget.setStyleSheet(sheet)


class FittedLabel(ElidedLabel):
    """A long text shrinks to half the size, and is then elided."""

    def __init__(self, role: LabelRole = "heading", align: Qt.AlignmentFlag = CENTRE) -> None:
        super().__init__(role)
        self.setAlignment(align)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(round(_SMALLEST * _LINE_HEIGHT))

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self._fit()

    def showEvent(self, event: QEvent) -> None:
        self._fit()

    resizeEvent = showEvent

    def _fit(self) -> None:
        if not self.isVisible():  # Its size is not known yet.
            return
        font, largest = self.font(), max(self.height() / _LINE_HEIGHT, 1)
        font.setPixelSize(round(largest))
        needed = QFontMetrics(font).horizontalAdvance(self.text() + " ")
        set_text_size(self, largest * min(max(self.width() / max(needed, 1), 0.5), 1))


class KeyButton(QPushButton):
    """A play button, with its key drawn in a corner."""

    def __init__(self, text: str, key: str, tip: str, icon_name: str) -> None:
        super().__init__(text)
        self._key = key
        self._tip = tr("{name} ({key})", name=tip, key=key) if key else tip
        self._icon_name = icon_name
        self._why_not: str | None = None
        self.setAccessibleName(text)
        self.setProperty("play", True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def allow(self, why_not: str) -> None:
        if why_not != self._why_not:  # The panel asks at every pack.
            self._why_not = why_not
            allow(self, why_not, self._tip)

    def set_role(self, role: ButtonRole) -> None:
        if role != self.property("role"):
            set_role(self, role)
            self._fit()

    def resizeEvent(self, event: QEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.height() < _HEIGHT_FOR_KEY:
            return
        colours, font = tones(), self.font()
        ink = colours.on_accent if self.property("role") == "primary" else colours.muted
        font.setPixelSize(10 if self.height() < 56 else 12)
        font.setBold(False)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(ink if self.isEnabled() else colours.faint))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
            painter.drawText(self.rect().adjusted(0, 1, -7, 0), int(corner), self._key)

    def _fit(self) -> None:
        size = min(self.height() / 3.2, self.width() / 5)
        set_text_size(self, size)
        self.setIconSize(QSize(1, 1) * max(round(size * 1.2), 16))
        picture = icon(self._icon_name, on_accent=self.property("role") == "primary")
        has_icon = self.width() >= _WIDTH_FOR_ICON
        self.setIcon(picture if has_icon else QIcon())
        self.setText(" " * has_icon + self.text().strip())  # Qt leaves too little room between.
