"""A play button, with its key drawn in a corner."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import ButtonRole, describe, repolish, set_role
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.style import tones


def key_name(key: str) -> str:
    """A key in Qt's portable text, as the operator reads it."""
    return {"Space": tr("Space"), "Backspace": tr("Backspace")}.get(key, key)


class KeyButton(QPushButton):
    def __init__(self, name: str, icon_name: str) -> None:
        super().__init__()
        self.key = ""
        self._icon_name = icon_name
        self._show_icon = True
        self.setObjectName(name)
        # A click must not pull the focus out of a name that is half typed.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set_role("chip")

    def set_texts(self, name: str, key: str, tip: str) -> None:
        self.key = key
        self.setText(name)
        describe(self, name, tr("{name} ({key})", name=tip, key=key) if key else tip)
        self.update()

    def set_small(self, small: bool, *, show_icon: bool) -> None:
        self.setProperty("play", "small" if small else "large")
        repolish(self)
        self._show_icon = show_icon
        self._update_icon()

    def set_role(self, role: ButtonRole) -> None:
        if role != self.property("role"):
            set_role(self, role)
            self._update_icon()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, font = tones(), self.font()
        ink = colours.on_accent if self.property("role") == "primary" else colours.muted
        font.setPixelSize(10)
        font.setBold(False)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(ink if self.isEnabled() else colours.faint))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
            painter.drawText(self.rect().adjusted(0, 1, -5, 0), int(corner), self.key)

    def _update_icon(self) -> None:
        primary = self.property("role") == "primary"
        self.setIcon(icon(self._icon_name, on_accent=primary) if self._show_icon else QIcon())
