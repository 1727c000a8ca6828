"""The chart of turtles per order."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from turtlebox.console.style import tones
from turtlebox.odds.figures import Odds
from turtlebox.odds.wording import Bar, bars, percent_text
from turtlebox.text import tr

_MOST_BARS = 64
_AXIS_WIDTH = 40
_CENTRED = Qt.AlignmentFlag.AlignCenter


class Chart(QWidget):
    """A bar for each haul. The middle 90% of orders are strong, and the mean is marked."""

    def __init__(self) -> None:
        super().__init__()
        self.bars: list[Bar] = []
        self._odds: Odds | None = None
        self._empty_text = ""
        self._pointed: Bar | None = None
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Turtles per order"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(300, 150)

    def set_odds(self, odds: Odds | None, empty_text: str = "") -> None:
        self._odds, self._empty_text, self._pointed = odds, empty_text, None
        self.bars = bars(odds, _MOST_BARS) if odds else []
        self.setAccessibleDescription(empty_text or "; ".join(map(_bar_text, self.bars)))
        self.update()

    @property
    def caption(self) -> str:
        """The line above the bars: about the one under the mouse, if any."""
        return _bar_text(self._pointed) if self._pointed else tr("Turtles per order")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot = self._plot()
        place = math.floor((event.position().x() - plot.left()) / plot.width() * len(self.bars))
        self._pointed = self.bars[place] if 0 <= place < len(self.bars) else None
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            painter.setPen(QColor(tones().text if self._pointed else tones().muted))
            if self._odds is None:
                flags = int(_CENTRED | Qt.TextFlag.TextWordWrap)
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self._empty_text)
                return
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, self.caption)
            top = self._paint_shares(painter)
            self._paint_bars(painter, self._odds, top)
            self._paint_hauls(painter, self._odds)

    def _plot(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(_AXIS_WIDTH, 2.2 * line, -12, -line - 4)

    def _x(self, turtles: float) -> float:
        plot, first, last = self._plot(), self.bars[0].first, self.bars[-1].last
        return plot.left() + plot.width() * (turtles - first + 0.5) / (last - first + 1)

    def _paint_shares(self, painter: QPainter) -> float:
        """Draws the grid, and returns the share at its top."""
        plot, tallest = self._plot(), max(bar.share for bar in self.bars)
        step = _round_step(tallest / max(2, plot.height() // 36))
        steps = math.ceil(tallest / step)
        for index in range(steps + 1):
            y = round(plot.bottom() - plot.height() * index / steps) + 0.5
            painter.setPen(QColor(tones().line))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            painter.setPen(QColor(tones().muted))
            right = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            painter.drawText(
                QRectF(0, y - 12, _AXIS_WIDTH - 5, 24), right, f"{index * step * 100:g}%"
            )
        return steps * step

    def _paint_bars(self, painter: QPainter, odds: Odds, top: float) -> None:
        plot, (low, _, high) = self._plot(), odds.typical
        pitch = plot.width() / len(self.bars)
        width = min(0.8 * pitch, 56)
        painter.setPen(Qt.PenStyle.NoPen)
        for bar in self.bars:
            paint = QColor(tones().text if bar is self._pointed else tones().accent)
            if bar is not self._pointed and (bar.last < low or bar.first > high):
                paint.setAlphaF(0.4)
            height = max(plot.height() * bar.share / top, 1 if bar.share else 0)
            left = self._x((bar.first + bar.last) / 2) - width / 2
            painter.setBrush(paint)
            painter.drawRoundedRect(QRectF(left, plot.bottom() - height, width, height), 2, 2)

    def _paint_hauls(self, painter: QPainter, odds: Odds) -> None:
        plot, first, last = self._plot(), self.bars[0].first, self.bars[-1].last
        metrics = self.fontMetrics()
        room = metrics.horizontalAdvance(f"{last:,}") + 20
        step = math.ceil(_round_step((last - first + 1) * room / plot.width()))
        painter.setPen(QColor(tones().muted))
        for turtles in range(math.ceil(first / step) * step, last + 1, step):
            left = min(self._x(turtles) - room / 2, self.width() - room + 10)
            area = QRectF(left, plot.bottom() + 3, room, metrics.height())
            painter.drawText(area, _CENTRED, f"{turtles:,}")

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


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, scaled, that reaches `least`."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= least)
