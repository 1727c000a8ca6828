"""A bar chart."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from turtlebox.console.widgets.basic import CENTRE, GAP, RIGHT
from turtlebox.console.widgets.style import tones

_MAX_LINES = 4
_MAX_BAR_WIDTH = 44


class Bar(NamedTuple):
    tick: str  # Its name on the axis.
    value: float  # Whole values get whole steps on the axis.
    faint: bool = False


class BarChart(QWidget):
    """The bar under the pointer, else the tallest, has its value written above it."""

    def __init__(self, name: str, empty_text: str) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self.line: tuple[float, str] | None = None
        self._empty_text = empty_text
        self._write: Callable[[float], str] = str
        self._mouse_x = -1.0
        self.setAccessibleName(name)
        self.setMinimumSize(300, 90)
        self.setMouseTracking(True)

    def plot(
        self,
        bars: Sequence[Bar],
        write: Callable[[float], str] = str,
        line: tuple[float, str] | None = None,
    ) -> None:
        """`line` is an upright one: how many bars along it stands, and its caption."""
        self.bars, self._write, self.line = bars, write, line
        described = (f"{bar.tick}: {write(bar.value)}" for bar in bars if bar.value)
        self.setAccessibleDescription("; ".join(described))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse_x = event.position().x()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse_x = -1.0
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            painter.setPen(QColor(tones().muted))
            if any(bar.value for bar in self.bars):
                self._paint_bars(painter, *self._paint_grid(painter))
            else:
                painter.drawText(self.rect(), CENTRE, self._empty_text)

    def _paint_grid(self, painter: QPainter) -> tuple[QRectF, float]:
        """Returns the area for the bars, and the value at its top."""
        tallest, metrics = max(bar.value for bar in self.bars), self.fontMetrics()
        least = tallest / _MAX_LINES
        step = _round_step(max(least, 1) if isinstance(tallest, int) else least)
        steps, line = math.ceil(tallest / step), metrics.height()
        left = metrics.horizontalAdvance(self._write(steps * step)) + 2 * GAP
        above = line * (2 if self.line else 1) + 2
        area = QRectF(self.rect()).adjusted(left, above, -GAP, -line - 4)
        for at in range(steps + 1):
            y = round(area.bottom() - area.height() * at / steps)
            painter.fillRect(QRectF(left, y, area.width(), 1), QColor(tones().line))
            painter.drawText(QRectF(0, y - 12, left - 5, 24), RIGHT, self._write(at * step))
        return area, steps * step

    def _paint_bars(self, painter: QPainter, area: QRectF, top: float) -> None:
        bars, metrics = self.bars, self.fontMetrics()
        slot = area.width() / len(bars)
        width = min(slot * 0.75, _MAX_BAR_WIDTH)
        every = math.ceil((metrics.horizontalAdvance(bars[-1].tick) + 2 * GAP) / slot)
        marked = math.floor((self._mouse_x - area.left()) / slot)
        if not 0 <= marked < len(bars):
            marked = max(range(len(bars)), key=lambda at: bars[at].value)
        peaks = []
        for at, bar in enumerate(bars):
            height = area.height() * bar.value / top
            peaks.append(peak := QPointF(area.left() + slot * (at + 0.5), area.bottom() - height))
            paint = QColor(tones().accent)
            paint.setAlphaF(1 if at == marked else 0.3 if bar.faint else 0.7)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(paint)
            painter.drawRoundedRect(QRectF(peak.x() - width / 2, peak.y(), width, height), 2, 2)
            if at % every == 0:
                self._caption(painter, bar.tick, peak.x(), area.bottom() + 4, tones().muted)
        if self.line:
            x = area.left() + slot * self.line[0]
            painter.setPen(QPen(QColor(tones().text), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(x, 0), QPointF(x, area.bottom()))
            self._caption(painter, self.line[1], x, 0, tones().text)
        text, peak = f"{bars[marked].tick} · {self._write(bars[marked].value)}", peaks[marked]
        x = max(peak.x(), area.left() + metrics.horizontalAdvance(text) / 2)  # Clear of the axis.
        self._caption(painter, text, x, peak.y() - metrics.height() - 2, tones().text)

    def _caption(self, painter: QPainter, text: str, x: float, y: float, ink: str) -> None:
        metrics = self.fontMetrics()
        width = metrics.horizontalAdvance(text) + 6
        box = QRectF(min(max(x - width / 2, 0), self.width() - width), y, width, metrics.height())
        painter.fillRect(box, QColor(tones().card))
        painter.setPen(QColor(ink))
        painter.drawText(box, CENTRE, text)


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, scaled, that reaches `least`."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= least)
