"""Backgrounds for text: raised panels, glossy plates and sunken wells."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QGradient, QPainter, QPen

from turtlebox.stage.graphics.colours import WHITE, downward, faded, mix, shade, tint
from turtlebox.stage.graphics.themes import Theme


def rounded(painter: QPainter, rect: QRectF, radius: float, fill: str | QColor | QGradient) -> None:
    painter.setBrush(QBrush(QColor(fill) if isinstance(fill, str) else fill))
    painter.drawRoundedRect(rect, radius, radius)


def inset(rect: QRectF, by: float) -> QRectF:
    return rect.adjusted(by, by, -by, -by)


def panel(painter: QPainter, rect: QRectF, theme: Theme, *, shadow: bool) -> None:
    radius = min(34, rect.height() / 2)
    top, bottom = rect.top(), rect.bottom()
    if shadow:
        foot = QRectF(rect.left(), bottom - 2 * radius, rect.width(), 2 * radius)
        for reach in (7, 4, 1):
            below = inset(foot, -reach / 2).translated(0, 7 + reach / 2)
            rounded(painter, below, radius + reach, faded("#120a1e", 0.1))
    rounded(painter, rect.adjusted(0, 0, 0, 5), radius, shade(theme.edge, 0.45))
    rounded(painter, inset(rect, 2), radius - 2, theme.edge)
    face = downward(top, bottom, tint(theme.panel, 0.06), mix(theme.panel, theme.well, 0.45))
    rounded(painter, inset(rect, 7), radius - 7, face)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(faded(WHITE, 0.4), 2))
    painter.drawRoundedRect(inset(rect, 4), radius - 4, radius - 4)
    painter.setPen(Qt.PenStyle.NoPen)


def plate(painter: QPainter, rect: QRectF, paint: str, rim: str | None) -> None:
    radius = min(38, rect.height() / 2)
    top, bottom = rect.top(), rect.bottom()
    rounded(painter, rect.adjusted(0, 0, 0, 5), radius, shade(paint, 0.58))
    if rim:
        rounded(painter, inset(rect, 2.5), radius - 2.5, downward(top, bottom, tint(rim, 0.6), rim))
        rect, radius = inset(rect, 3), radius - 3
    face = downward(top, bottom, tint(paint, 0.25), paint, shade(paint, 0.14))
    rounded(painter, inset(rect, 3.5), radius - 3.5, face)
    gloss = QRectF(rect.left() + 12, top + 7, rect.width() - 24, min(46, rect.height() * 0.42))
    sheen = downward(gloss.top(), gloss.bottom(), faded(WHITE, 0.45), faded(WHITE, 0.04))
    rounded(painter, gloss, min(radius - 8, gloss.height() / 2), sheen)


def well(painter: QPainter, rect: QRectF, theme: Theme) -> None:
    radius = min(22, rect.height() / 2)
    rounded(painter, rect, radius, shade(theme.well, 0.12))
    rounded(painter, rect.adjusted(0, 3, 0, 0), radius, theme.well)
