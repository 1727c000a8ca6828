"""The base class of bar charts, with hover and grid lines."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from turtlebox.console.widgets.basic import CENTRE, MARGIN, RIGHT
from turtlebox.console.widgets.style import tones


class BarChart(QWidget):
    """A subclass gives `is_empty` and `paint`. While it is empty, `empty_text` shows."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.empty_text = ""
        self._mouse_x: float | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(300, 150)
        self.setMouseTracking(True)

    def is_empty(self) -> bool:
        raise NotImplementedError

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def pointed(self, plot: QRectF, count: int) -> int | None:
        """Which of `count` bars across `plot` the mouse is over."""
        if self._mouse_x is None:
            return None
        place = math.floor((self._mouse_x - plot.left()) / plot.width() * count)
        return place if 0 <= place < count else None

    def paint_grid(
        self, painter: QPainter, plot: QRectF, steps: int, name: Callable[[int], str]
    ) -> None:
        """A line for 0 and for each step, with its name on the left."""
        painter.setPen(QColor(tones().muted))
        for step in range(steps + 1):
            y = round(plot.bottom() - plot.height() * step / steps)
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), QColor(tones().line))
            painter.drawText(QRectF(0, y - 12, plot.left() - 5, 24), RIGHT, name(step))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse_x = event.position().x()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse_x = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            if self.is_empty():
                painter.setPen(QColor(tones().muted))
                area = self.rect().adjusted(MARGIN, 0, -MARGIN, 0)
                painter.drawText(area, int(CENTRE | Qt.TextFlag.TextWordWrap), self.empty_text)
            else:
                self.paint(painter)


def paint_bar(painter: QPainter, shape: QRectF, ink: str, strength: float = 1) -> None:
    paint = QColor(ink)
    paint.setAlphaF(strength)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(paint)
    painter.drawRoundedRect(shape, 2, 2)


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, scaled, that reaches `least`."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= least)
