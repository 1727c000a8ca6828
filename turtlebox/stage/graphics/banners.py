"""Ribbons that announce something, and the tabs that head a panel."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from turtlebox.common.formatting import joined
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import (
    GOLD,
    IVORY,
    WHITE,
    Outlined,
    faded,
    ink_on,
    shade,
    tint,
)
from turtlebox.stage.graphics.easing import lerp, overshoot, part
from turtlebox.stage.graphics.particles import star_pair
from turtlebox.stage.graphics.shapes import around, downward, polygon, round_pen
from turtlebox.stage.graphics.text import text_width

FADE_SECONDS = 0.22
POP_SECONDS = 0.24


def banner(
    canvas: Canvas,
    title: str,
    detail: str,
    x: float,
    y: float,
    age: float,
    seconds: float,
    paint: str | None = None,
    *,
    small: bool = False,
    width: float = 880,
) -> None:
    """A ribbon that pops up at age 0 and has faded by `seconds`, which may be infinite.

    A large one has `detail` on a tag below it. A small one says both in one line.
    """
    if not 0 <= age < seconds:
        return
    cloth = paint or canvas.theme.plate
    width, height = (min(width, 760), 100) if small else (width, 270)
    # Cached at a height of 0, so that a banner that slides is not drawn again for each frame.
    rect = around(x, 0, width, height)

    def draw_small() -> None:
        ribbon(canvas, rect, cloth)
        canvas.text(joined(title, detail), x, -6, 54, ink_on(cloth), width=width - 130)

    def draw_large() -> None:
        if detail:
            tag = min(width - 120, max(440, text_width(detail, 60) + 80))
            canvas.plate(around(x, 80, tag, 100), "#ffc832")
            canvas.text(detail, x, 84, 60, Outlined(WHITE, "#8a3c08"), width=tag - 60)
        ribbon(canvas, QRectF(rect.left(), rect.top(), width, 186), cloth)
        canvas.text(title, x, -54, 100, ink_on(cloth, IVORY), width=width - 250)
        star_pair(canvas, x, -120, width / 2 - 102, 76)

    calm = canvas.settings.reduced_motion
    canvas.layer(
        ("banner", title, detail, cloth, small, width),
        rect,
        draw_small if small else draw_large,
        drop=y,
        scale=1 if calm else lerp(0.5, 1, overshoot(part(age, 0, POP_SECONDS))),
        opacity=part(age, 0, FADE_SECONDS if calm else 0.06)
        * (1 - part(age, seconds - FADE_SECONDS, seconds)),
    )


def ribbon(canvas: Canvas, rect: QRectF, cloth: str) -> None:
    """Cloth with swallow tails and gold piping. Slow: put it in a layer."""
    half, height = rect.width() / 2, rect.height()
    tail, sag = height * 0.5, height * 0.15
    with canvas.shapes() as painter:
        painter.translate(rect.center().x(), rect.top())
        painter.setPen(round_pen(shade(cloth, 0.62), 5))
        painter.setBrush(QColor(shade(cloth, 0.22)))
        for side in (-1, 1):
            corners = (
                (half - tail * 1.7, sag * 1.7),
                (half, sag * 1.7),
                (half - tail * 0.5, height * 0.63),
                (half, height),
                (half - tail * 1.7, height),
            )
            painter.drawPolygon(polygon((side * x, y) for x, y in corners))
        _band(painter, half - tail, height - sag, sag, cloth)


def _band(painter: QPainter, half: float, height: float, sag: float, cloth: str) -> None:
    def strip(top: float, bottom: float, reach: float) -> QPainterPath:
        path = QPainterPath(QPointF(-reach, top + sag / 2))
        path.quadTo(0, top - sag / 2, reach, top + sag / 2)
        path.lineTo(reach, bottom + sag / 2)
        path.quadTo(0, bottom - sag / 2, -reach, bottom + sag / 2)
        path.closeSubpath()
        return path

    painter.setBrush(downward(0, height, tint(cloth, 0.25), cloth, shade(cloth, 0.12)))
    painter.drawPath(strip(0, height, half))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.fillPath(strip(height * 0.1, height * 0.45, half - 3), faded(WHITE, 0.14))
    for share in (0.07, 0.89):
        painter.fillPath(strip(height * share, height * (share + 0.04), half - 3), QColor(GOLD))


def heading(
    canvas: Canvas, rect: QRectF, title: str, size: int = 44, paint: str | None = None
) -> None:
    """A tab across the top edge of `rect`."""
    x, y = rect.center().x(), rect.top() + 6
    width = min(rect.width() - 60, max(300, text_width(title, size) + 110))
    canvas.plate(around(x, y, width, size * 1.6), paint)
    ink = ink_on(paint) if paint else canvas.theme.outlined()
    canvas.text(title, x, y - 1, size, ink, width=width - 50)


def headed_panel(canvas: Canvas, rect: QRectF, title: str, size: int = 44) -> None:
    canvas.panel(rect)
    heading(canvas, rect, title, size)
