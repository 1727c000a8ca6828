"""Rectangles and polygons, and the pen and fill that most of them are drawn with."""

from collections.abc import Iterable
from math import cos, sin, tau

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QGradient, QLinearGradient, QPainter, QPen, QPolygonF

Point = tuple[float, float]


def centre(rect: QRectF) -> Point:
    middle = rect.center()
    return middle.x(), middle.y()


def inset(rect: QRectF, by: float) -> QRectF:
    return rect.adjusted(by, by, -by, -by)


def around(x: float, y: float, width: float, height: float) -> QRectF:
    return QRectF(x - width / 2, y - height / 2, width, height)


def polygon(corners: Iterable[Point]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in corners])


def star_shape(points: int, outer: float, inner: float) -> QPolygonF:
    corners = ((inner if n % 2 else outer, tau * n / (2 * points)) for n in range(2 * points))
    return polygon((r * sin(angle), -r * cos(angle)) for r, angle in corners)


def round_pen(paint: str | QColor, width: float) -> QPen:
    return QPen(QColor(paint), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def rounded(painter: QPainter, rect: QRectF, radius: float, fill: str | QColor | QGradient) -> None:
    painter.setBrush(QBrush(QColor(fill) if isinstance(fill, str) else fill))
    painter.drawRoundedRect(rect, radius, radius)


def downward(top: float, bottom: float, *fills: str | QColor) -> QLinearGradient:
    """A gradient through `fills`, evenly spaced."""
    gradient = QLinearGradient(0, top, 0, bottom)
    for index, fill in enumerate(fills):
        gradient.setColorAt(index / (len(fills) - 1), QColor(fill))
    return gradient
