"""Sparks, glows, confetti and other effects. One that moves is a function of its age."""

from functools import cache
from math import cos, sin, tau
from random import Random

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPixmap, QRadialGradient

from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, RAINBOW, WHITE, faded, mix, tint
from turtlebox.stage.graphics.easing import ease_out, hump, part
from turtlebox.stage.graphics.shapes import around, round_pen, star_shape
from turtlebox.stage.graphics.turtles import draw_svg

BURST_SECONDS = 0.7
CONFETTI_SECONDS = 2.6
_CONFETTI_POSES = 6


@cache
def _random_values(count: int) -> list[tuple[float, float, float, float]]:
    """The same four random numbers for each particle, every time."""
    roll = Random(count).random
    return [(roll(), roll(), roll(), roll()) for _ in range(count)]


def star(canvas: Canvas, size: int, paint: str = GOLD) -> QPixmap:
    def draw(painter: QPainter) -> None:
        shape = star_shape(5, size * 0.42, size * 0.22)
        for colour, width in ((mix(paint, "#a03c00", 0.6), 0.15), (paint, 0.07)):
            painter.setPen(round_pen(colour, size * width))
            painter.setBrush(QColor(tint(paint, 0.45)))
            painter.drawPolygon(shape)

    return canvas.sprite(("star", paint), size, size, draw)


def star_pair(canvas: Canvas, x: float, y: float, reach: float, size: int) -> None:
    """A star at each end of a title, leaning outward."""
    for side in (-1, 1):
        canvas.put(star(canvas, size), x + side * reach, y, turn=side * 16)


def glint(canvas: Canvas, size: int, paint: str = WHITE) -> QPixmap:
    def draw(painter: QPainter) -> None:
        painter.setBrush(QColor(paint))
        painter.drawPolygon(star_shape(4, size / 2, size / 7))

    return canvas.sprite(("glint", paint), size, size, draw)


def glow(canvas: Canvas, size: int, paint: str, *, rays: int = 0) -> QPixmap:
    """A soft light, with `rays` a sunburst."""

    def draw(painter: QPainter) -> None:
        light = QRadialGradient(0, 0, size / 2)
        light.setColorAt(0.15, faded(tint(paint, 0.6), 0.95))
        light.setColorAt(0.55, faded(paint, 0.6))
        light.setColorAt(1, faded(paint, 0))
        painter.setBrush(light)
        disc = around(0, 0, size, size)
        for ray in range(rays):
            painter.drawPie(disc, 5760 * ray // rays, 3200 // rays)
        if rays:
            painter.scale(0.6, 0.6)
        painter.drawEllipse(disc)

    return canvas.sprite(("glow", paint, rays), size, size, draw)


def burst(
    canvas: Canvas,
    x: float,
    y: float,
    age: float,
    paint: str = GOLD,
    *,
    reach: float = 190,
    count: int = 14,
) -> None:
    """Stars and glints that fly out from a point for BURST_SECONDS."""
    if not 0 <= age < BURST_SECONDS or canvas.settings.reduced_motion:
        return
    life = age / BURST_SECONDS
    flown, opacity = reach * ease_out(life), 1 - part(life, 0.55, 1)
    sparks = (star(canvas, 46, paint), glint(canvas, 36), star(canvas, 28, paint))
    y += 50 * life * life
    placed = []
    for index, (far, skew, _, _) in enumerate(_random_values(count)):
        angle, way = tau * (index + skew) / count, flown * (0.55 + 0.45 * far)
        placed.append((sparks[index % 3], x + way * cos(angle), y + way * sin(angle)))
    canvas.scatter(placed, opacity)


def shimmer(canvas: Canvas, x: float, y: float, size: float, now: float) -> None:
    """Glints that come and go around something precious."""
    for index, (across, down, phase, _) in enumerate(_random_values(6)):
        side = -1 if index % 2 else 1
        at = x + side * size * (0.12 + 0.32 * across), y + size * 0.8 * (down - 0.55)
        canvas.put(glint(canvas, round(size * 0.24)), *at, opacity=hump((now * 0.7 + phase) % 1))


def confetti(canvas: Canvas, rect: QRectF, age: float, *, count: int = 110) -> None:
    """Paper shot from the lower corners of `rect`, which flutters down for CONFETTI_SECONDS."""
    if not 0 <= age < CONFETTI_SECONDS or canvas.settings.reduced_motion:
        return
    scraps = [[_scrap(canvas, paint, pose) for pose in range(_CONFETTI_POSES)] for paint in RAINBOW]
    shot, opacity = ease_out(min(1, age / 0.8)), 1 - part(age, 2.0, CONFETTI_SECONDS)
    left, right, bottom = rect.left(), rect.right(), rect.bottom()
    wide, high = 0.75 * rect.width() * shot, rect.height() * shot
    placed = []
    for index, (across, up, phase, weight) in enumerate(_random_values(count)):
        way = wide * across + 22 * sin(age * 4 + phase * tau)
        y = bottom - high * (0.3 + 0.75 * up) + (35 + 45 * weight) * age * age
        scrap = scraps[index % len(RAINBOW)][int(age * 14 + phase * 8) % _CONFETTI_POSES]
        placed.append((scrap, left + way if index % 2 else right - way, y))
    canvas.scatter(placed, opacity)


def _scrap(canvas: Canvas, paint: str, pose: int) -> QPixmap:
    """Turned in advance, because turning while painting costs twice as much."""

    def draw(painter: QPainter) -> None:
        share = pose / _CONFETTI_POSES
        painter.rotate(180 * share)
        painter.scale(1, 0.4 + 0.6 * hump(share))
        painter.setBrush(QColor(tint(paint, 0.3 * hump(share))))
        painter.drawRoundedRect(QRectF(-16, -10, 32, 20), 4, 4)

    return canvas.sprite(("scrap", paint, pose), 38, 38, draw)


def heart(canvas: Canvas, size: int) -> QPixmap:
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-44 -42 88 88">'
        '<path d="M0 33C-58-2-30-48 0-19C30-48 58-2 0 33Z" fill="#ff4f8b" stroke="#fff"'
        ' stroke-width="7" stroke-linejoin="round"/></svg>'
    )
    rect = around(0, 0, size, size)
    return canvas.sprite("heart", size, size, lambda painter: draw_svg(painter, svg, rect))


def rainbow(canvas: Canvas, zoom: float) -> QPixmap:
    def draw(painter: QPainter) -> None:
        painter.scale(zoom * 0.92, zoom * 0.92)
        for index, paint in enumerate(RAINBOW):
            radius = 462 - 21 * index
            painter.setPen(round_pen(paint, 22.5))
            painter.drawArc(around(0, 236, 2 * radius, 2 * radius), 40, 2800)

    return canvas.sprite("rainbow", 890 * zoom, 450 * zoom, draw)


def wave(canvas: Canvas, zoom: float) -> QPixmap:
    """Its crest is on the right, and it thins out to the left."""

    def draw(painter: QPainter) -> None:
        painter.scale(zoom, zoom)
        bands = (
            (WHITE, 200),
            ("#b8f6ff", 165),
            ("#5fdcf7", 120),
            ("#2fb4ee", 40),
            ("#2796e4", -50),
        )
        for index, (paint, front) in enumerate(bands):
            crest = QPainterPath(QPointF(-260, -420))
            crest.lineTo(front, -420 + 30 * index)
            for top in range(-420 + 30 * index, 330, 90):
                crest.quadTo(front + 70 - top / 14, top + 45, front - top / 14, top + 90)
            crest.lineTo(-260, 420)
            painter.fillPath(crest, QColor(paint))
        painter.setBrush(faded(WHITE, 0.75))
        for index in range(26):
            radius = 4 + index % 4 * 3
            painter.drawEllipse(QPointF(index * 67 % 280 - 130, index * 24 - 300), radius, radius)
        thinning = QLinearGradient(-260, 0, 20, 0)
        thinning.setColorAt(0, faded(WHITE, 1))
        thinning.setColorAt(1, faded(WHITE, 0))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
        painter.fillRect(QRectF(-262, -420, 282, 840), thinning)

    return canvas.sprite("wave", 520 * zoom, 626 * zoom, draw)
