"""The chart of turtles per order."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from turtlebox.common.text import tr
from turtlebox.console.widgets.bar_chart import BarChart, paint_bar, round_step
from turtlebox.console.widgets.basic import CENTRE
from turtlebox.console.widgets.style import tones
from turtlebox.odds.figures import Odds
from turtlebox.odds.formatting import Bar, bars, percent_text

_MAX_BARS = 64
_AXIS_WIDTH = 40


class HaulChart(BarChart):
    """A bar for each haul. The middle 90% of orders are strong, and the mean is marked."""

    def __init__(self) -> None:
        super().__init__(tr("Turtles per order"))
        self.bars: list[Bar] = []
        self._odds: Odds | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_odds(self, odds: Odds | None, empty_text: str = "") -> None:
        self._odds, self.empty_text = odds, empty_text
        self.bars = bars(odds, _MAX_BARS) if odds else []
        self.setAccessibleDescription(empty_text or "; ".join(map(_bar_text, self.bars)))
        self.update()

    @property
    def caption(self) -> str:
        """The line above the bars: about the one under the mouse, if any."""
        pointed = self._pointed_bar()
        return _bar_text(pointed) if pointed else tr("Turtles per order")

    def is_empty(self) -> bool:
        return self._odds is None

    def paint(self, painter: QPainter) -> None:
        assert self._odds
        painter.setPen(QColor(tones().text if self._pointed_bar() else tones().muted))
        painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, self.caption)
        plot, tallest = self._plot(), max(bar.share for bar in self.bars)
        step = round_step(tallest / max(2, plot.height() // 36))
        steps = math.ceil(tallest / step)
        self.paint_grid(painter, plot, steps, lambda index: f"{index * step * 100:g}%")
        self._paint_bars(painter, self._odds, steps * step)
        self._paint_hauls(painter, self._odds)

    def _pointed_bar(self) -> Bar | None:
        place = self.pointed(self._plot(), len(self.bars))
        return None if place is None else self.bars[place]

    def _plot(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(_AXIS_WIDTH, 2.2 * line, -12, -line - 4)

    def _x(self, turtles: float) -> float:
        plot, first, last = self._plot(), self.bars[0].first, self.bars[-1].last
        return plot.left() + plot.width() * (turtles - first + 0.5) / (last - first + 1)

    def _paint_bars(self, painter: QPainter, odds: Odds, top: float) -> None:
        plot, (low, _, high) = self._plot(), odds.typical
        pitch = plot.width() / len(self.bars)
        width = min(0.8 * pitch, 56)
        pointed = self._pointed_bar()
        for bar in self.bars:
            height = max(plot.height() * bar.share / top, 1 if bar.share else 0)
            left = self._x((bar.first + bar.last) / 2) - width / 2
            shape = QRectF(left, plot.bottom() - height, width, height)
            if bar is pointed:
                paint_bar(painter, shape, tones().text)
            else:
                rare = bar.last < low or bar.first > high
                paint_bar(painter, shape, tones().accent, 0.4 if rare else 1)

    def _paint_hauls(self, painter: QPainter, odds: Odds) -> None:
        plot, first, last = self._plot(), self.bars[0].first, self.bars[-1].last
        metrics = self.fontMetrics()
        room = metrics.horizontalAdvance(f"{last:,}") + 20
        step = math.ceil(round_step((last - first + 1) * room / plot.width()))
        painter.setPen(QColor(tones().muted))
        for turtles in range(math.ceil(first / step) * step, last + 1, step):
            left = min(self._x(turtles) - room / 2, self.width() - room + 10)
            area = QRectF(left, plot.bottom() + 3, room, metrics.height())
            painter.drawText(area, CENTRE, f"{turtles:,}")

        x = min(self._x(odds.mean), plot.right())
        painter.setPen(QPen(QColor(tones().warning), 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
        text = tr("mean {turtles:,.1f}", turtles=odds.mean)
        width = metrics.horizontalAdvance(text)
        left = min(max(x - width / 2, plot.left()), self.width() - width)
        painter.drawText(QPointF(left, plot.top() - metrics.descent() - 1), text)


def _bar_text(bar: Bar) -> str:
    return tr(
        "Haul of {turtles}: {share} of orders", turtles=bar.label, share=percent_text(bar.share)
    )
