"""The large buttons that record what came out of a real bag."""

from functools import partial
from math import ceil

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE, Tiles
from turtlebox.console.widgets.controls import allow, attempt
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.widgets.style import tones
from turtlebox.game.colours import Colour
from turtlebox.game.rules import Rules

# Real bags need no other function key, and rules have at most 24 colours.
COLOUR_KEYS = tuple(f"{held}F{number}" for held in ("", "Shift+") for number in range(1, 13))
COLOUR_DIGITS = "1234567890"  # For bags that were typed into the name box.

_PER_ROW = 5
_MAX_ROWS = 4


class _ColourButton(QAbstractButton):
    """A tile in the turtle's own colour, so that it cannot be taken for a wish."""

    def __init__(self, colour: Colour, key: str) -> None:
        super().__init__()
        self._colour = colour
        self._key = key.replace("Shift+", "⇧")
        self.tip = tr("{name} ({key})", name=colour.label, key=key)
        self.setObjectName(f"turtle:{colour.id}")
        self.setText(colour.label)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height, inks = self.width(), self.height(), tones()
        text_size = max(min(height // 6, round(width / 4.6)), 12)
        line = round(text_size * 1.35)
        side = min(width - 8, height - 2 * line - 4)
        top = (height - side - 2 * line) // 2
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            self._paint_tile(painter)
            if side >= line:
                picture = QRect((width - side) // 2, top + line, side, side)
                turtle_icon(self._colour).paint(painter, picture, CENTRE, QIcon.Mode.Normal)
            font = self.font()
            font.setPixelSize(text_size)
            for text, ink, y in (
                (self._key, inks.muted, top),
                (self._colour.label, inks.text, top + line + side),
            ):
                font.setBold(ink == inks.text)
                painter.setFont(font)
                painter.setPen(QColor(ink))
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
                painter.drawText(QRect(0, y, width, line), CENTRE, shown)

    def _paint_tile(self, painter: QPainter) -> None:
        own = QColor(self._colour.hex)
        fill, chosen = QColor(own), self.isChecked()
        fill.setAlphaF(0.55 if chosen or self.isDown() else 0.34 if self.underMouse() else 0.18)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rim = QColor(tones().text) if chosen or self.hasFocus() else own.darker(115)
        painter.setPen(QPen(rim, 1.5))
        painter.setBrush(fill)
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 9, 9)


class ColourPad(QWidget):
    pressed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.colours: tuple[Colour, ...] = ()
        self.buttons: list[_ColourButton] = []
        self._grid = Tiles(gap=4)
        self.setLayout(self._grid)

    def set_rules(self, rules: Rules) -> None:
        if rules.colours == self.colours:
            return
        self.colours = rules.colours
        self.buttons = list(map(_ColourButton, self.colours, COLOUR_KEYS))
        rows = min(ceil(len(self.colours) / _PER_ROW), _MAX_ROWS)
        for each, colour in zip(self.buttons, self.colours, strict=True):
            each.clicked.connect(attempt(self, partial(self.pressed.emit, colour.id)))
        self._grid.fill(self.buttons, ceil(len(self.colours) / rows))
        self.setMinimumHeight(rows * 38)
        self.allow("")

    def press(self, index: int) -> None:
        if index < len(self.buttons):
            self.buttons[index].click()

    def allow(self, why_not: str) -> None:
        for each in self.buttons:
            allow(each, why_not, each.tip)
