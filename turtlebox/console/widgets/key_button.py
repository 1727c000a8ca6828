"""A play button, with its key drawn in a corner."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import ButtonRole, describe, set_role
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.style import tones


def key_name(key: str) -> str:
    """A key in Qt's portable text, as the operator reads it."""
    return {"Space": tr("Space"), "Backspace": tr("Backspace")}.get(key, key)


class KeyButton(QPushButton):
    def __init__(self, name: str, icon_name: str) -> None:
        super().__init__()
        self.key = ""
        self._key_live = False
        self._icon_name = icon_name
        self.setObjectName(name)
        # A click must not pull the focus out of a name that is half typed.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setProperty("play", True)
        self.set_role("chip")

    def set_texts(self, name: str, key: str, tip: str) -> None:
        self.key = key
        self.setText(f" {name}")
        describe(self, name, tr("{name} ({key})", name=tip, key=key))

    def show_key_live(self, live: bool) -> None:
        """The key fades while something is being typed."""
        self._key_live = live
        self.update()

    def set_role(self, role: ButtonRole) -> None:
        if role != self.property("role"):
            set_role(self, role)
            self.setIcon(icon(self._icon_name, on_accent=role == "primary"))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, font = tones(), self.font()
        ink = colours.on_accent if self.property("role") == "primary" else colours.muted
        font.setPixelSize(10)
        font.setBold(False)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setOpacity(1 if self._key_live else 0.3)
            painter.setPen(QColor(ink if self.isEnabled() else colours.faint))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
            painter.drawText(self.rect().adjusted(0, 2, -6, 0), int(corner), self.key)
