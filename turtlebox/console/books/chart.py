"""A bar chart over time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from turtlebox.console.style import tones
from turtlebox.console.widgets import GAP, RIGHT

_MOST_LINES = 4


class Bar(NamedTuple):
    tick: str  # Its name on the axis.
    value: int


class Chart(QWidget):
    """The bar under the pointer, else the tallest, has its value written above it."""

    def __init__(self) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self.empty_text = ""
        self._write: Callable[[int], str] = str
        self._pointed: float | None = None
        self.setMinimumHeight(150)
        self.setMouseTracking(True)

    def plot(self, bars: Sequence[Bar], write: Callable[[int], str]) -> None:
        self.bars, self._write = bars, write
        described = (f"{bar.tick} {write(bar.value)}" for bar in bars if bar.value)
        self.setAccessibleDescription(", ".join(described))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointed = event.position().x()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(tones().muted))
            if any(bar.value for bar in self.bars):
                self._paint(painter)
            else:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.empty_text)

    def _paint(self, painter: QPainter) -> None:
        now, metrics, bars = tones(), self.fontMetrics(), self.bars
        line, tallest = metrics.height(), max(range(len(bars)), key=lambda n: bars[n].value)
        step = _round_step(bars[tallest].value)
        top = step * ceil(bars[tallest].value / step)
        left = metrics.horizontalAdvance(self._write(top)) + 2 * GAP
        area = QRectF(self.rect()).adjusted(left, line + 2, -GAP, -line - 4)
        for value in range(0, top + 1, step):
            y = round(area.bottom() - area.height() * value / top)
            painter.fillRect(QRectF(area.left(), y, area.width(), 1), QColor(now.line))
            painter.drawText(QRectF(0, y - line / 2, left - GAP, line), RIGHT, self._write(value))

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        slot = area.width() / len(bars)
        width = min(slot * 0.7, 44)
        every = ceil((metrics.horizontalAdvance(bars[0].tick) + 2 * GAP) / slot)
        pointed = -1 if self._pointed is None else int((self._pointed - area.left()) // slot)
        marked = pointed if 0 <= pointed < len(bars) else tallest
        peaks = []
        for index, bar in enumerate(bars):
            height = area.height() * bar.value / top
            peaks.append(QPointF(area.left() + slot * (index + 0.5), area.bottom() - height))
            paint = QColor(now.accent)
            paint.setAlphaF(1 if index == marked else 0.62)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(paint)
            shape = QRectF(peaks[-1].x() - width / 2, peaks[-1].y(), width, height)
            painter.drawRoundedRect(shape, 2, 2)
            if index % every == 0:
                self._caption(painter, bar.tick, peaks[-1].x(), area.bottom() + 4, now.muted)
        text = f"{bars[marked].tick}  {self._write(bars[marked].value)}"
        self._caption(painter, text, peaks[marked].x(), peaks[marked].y() - line - 2, now.text)

    def _caption(self, painter: QPainter, text: str, x: float, y: float, ink: str) -> None:
        metrics = self.fontMetrics()
        width = metrics.horizontalAdvance(text) + 6
        box = QRectF(min(max(x - width / 2, 0), self.width() - width), y, width, metrics.height())
        painter.fillRect(box, QColor(tones().card))
        painter.setPen(QColor(ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _round_step(most: int) -> int:
    """1, 2 or 5 times a power of ten, such that a few steps reach `most`."""
    steps: Iterator[int] = (first * 10**power for power in count() for first in (1, 2, 5))
    return next(step for step in steps if step * _MOST_LINES >= most)
