"""A bar chart over time."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from turtlebox.common.text import tr
from turtlebox.console.widgets.bar_chart import BarChart, paint_bar, round_step
from turtlebox.console.widgets.basic import CENTRE, GAP
from turtlebox.console.widgets.style import tones

_MAX_LINES = 4


class Bar(NamedTuple):
    tick: str  # Its name on the axis.
    value: int


class TimeChart(BarChart):
    """The bar under the pointer, else the tallest, has its value written above it."""

    def __init__(self) -> None:
        super().__init__(tr("Over time"))
        self.bars: Sequence[Bar] = ()
        self._write: Callable[[int], str] = str

    def plot(self, bars: Sequence[Bar], write: Callable[[int], str]) -> None:
        self.bars, self._write = bars, write
        described = (f"{bar.tick} {write(bar.value)}" for bar in bars if bar.value)
        self.setAccessibleDescription(", ".join(described))
        self.update()

    def is_empty(self) -> bool:
        return not any(bar.value for bar in self.bars)

    def paint(self, painter: QPainter) -> None:
        now, metrics, bars = tones(), self.fontMetrics(), self.bars
        line, tallest = metrics.height(), max(range(len(bars)), key=lambda n: bars[n].value)
        step = round(round_step(max(bars[tallest].value / _MAX_LINES, 1)))
        top = step * ceil(bars[tallest].value / step)
        left = metrics.horizontalAdvance(self._write(top)) + 2 * GAP
        area = QRectF(self.rect()).adjusted(left, line + 2, -GAP, -line - 4)
        self.paint_grid(painter, area, top // step, lambda steps: self._write(steps * step))

        slot = area.width() / len(bars)
        width = min(slot * 0.7, 44)
        every = ceil((metrics.horizontalAdvance(bars[0].tick) + 2 * GAP) / slot)
        pointed = self.pointed(area, len(bars))
        marked = tallest if pointed is None else pointed
        peaks = []
        for index, bar in enumerate(bars):
            height = area.height() * bar.value / top
            peaks.append(QPointF(area.left() + slot * (index + 0.5), area.bottom() - height))
            shape = QRectF(peaks[-1].x() - width / 2, peaks[-1].y(), width, height)
            paint_bar(painter, shape, now.accent, 1 if index == marked else 0.62)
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
        painter.drawText(box, CENTRE, text)
