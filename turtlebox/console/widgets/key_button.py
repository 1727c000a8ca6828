"""A play button. It grows with the window, and has its key drawn in a corner."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import ButtonRole, allow, set_role
from turtlebox.console.widgets.fitted import set_text_size
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.style import tones

_WIDTH_FOR_ICON = 130
_HEIGHT_FOR_KEY = 34


class KeyButton(QPushButton):
    def __init__(self, text: str, key: str, tip: str, icon_name: str) -> None:
        super().__init__(text)
        self._key = key
        self._tip = tr("{name} ({key})", name=tip, key=key) if key else tip
        self._icon_name = icon_name
        self.setAccessibleName(text)
        self.setProperty("play", True)
        # A click must not pull the focus out of a name that is half typed.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def allow(self, why_not: str) -> None:
        allow(self, why_not, self._tip)

    def set_role(self, role: ButtonRole) -> None:
        if role != self.property("role"):
            set_role(self, role)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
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
