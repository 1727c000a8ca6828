"""What stays the same all through a game: the mat, the empty tray and the panels for text."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QRadialGradient

from turtlebox.common.text import tr
from turtlebox.stack.stage.layout import Square, StackLayout, cells
from turtlebox.stack.stage.tiles import Face, TileStyle, put_tile
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import WHITE, downward, faded, mix, shade, tint
from turtlebox.stage.graphics.particles import star_shape
from turtlebox.stage.graphics.surfaces import inset, rounded

_WOOD, _GRAIN = "#dc9848", "#5c2e10"


def _mat_colour(canvas: Canvas) -> str:
    backdrop = QColor(canvas.theme.backdrop)
    value = 0.38 + 0.5 * backdrop.valueF()
    return QColor.fromHsvF(max(0, backdrop.hsvHueF()), backdrop.hsvSaturationF(), value).name()


def stat_cells(layout: StackLayout) -> list[QRectF]:
    return cells(inset(layout.regions.stats, 12), 4, layout.regions.stats_across, 0)


def paint_background(canvas: Canvas, layout: StackLayout) -> None:
    canvas.background(("stack", layout.deal.setup.tray), lambda: _paint_panels(canvas, layout))


def _paint_panels(canvas: Canvas, layout: StackLayout) -> None:
    regions = layout.regions
    canvas.panel(regions.mat)
    with canvas.shapes() as painter:
        _draw_mat(painter, inset(regions.mat, 7), _mat_colour(canvas))
        rounded(painter, layout.shelf, 20, faded("#000000", 0.25))
        _draw_tray(painter, layout)
    canvas.plate(regions.title)
    for rect in (regions.prompt, regions.stats, regions.levels):
        if rect:
            canvas.panel(rect)
    captions = (tr("Time"), tr("Tiles left"), tr("Best time"), tr("Deal seed"))
    for caption, cell in zip(captions, stat_cells(layout), strict=True):
        x, y = cell.center().x(), cell.center().y() - 21
        canvas.text(caption, x, y, 36, canvas.theme.soft_ink, width=cell.width(), min_size=28)
    if regions.how_to_play:
        _paint_how_to_play(canvas, regions.how_to_play, layout.deal.setup.tray)


def _draw_mat(painter: QPainter, rect: QRectF, paint: str) -> None:
    """Lit from the middle, and patterned like a shell."""
    light = QRadialGradient(rect.center(), rect.height() * 0.7)
    light.setColorAt(0, QColor(paint).lighter(122))
    light.setColorAt(1, QColor(paint).darker(112))
    rounded(painter, rect, 27, light)
    painter.save()
    inside = QPainterPath()
    inside.addRoundedRect(inset(rect, 3), 24, 24)
    painter.setClipPath(inside, Qt.ClipOperation.IntersectClip)
    painter.setBrush(faded(WHITE, 0.05))
    plate = star_shape(3, 52, 52)
    for row in range(int(rect.height() // 84) + 2):
        for column in range(-5, 7):
            x = rect.center().x() + 97 * (column - row % 2 / 2)
            painter.drawPolygon(plate.translated(QPointF(x, rect.top() + 84 * row)))
    painter.restore()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(faded("#000000", 0.25), 5))
    painter.drawRoundedRect(inset(rect, 2), 25, 25)
    painter.setPen(Qt.PenStyle.NoPen)


def _draw_tray(painter: QPainter, layout: StackLayout) -> None:
    rect = layout.regions.tray
    top, bottom = rect.top(), rect.bottom()
    rounded(painter, rect.adjusted(0, 0, 0, 6), 30, shade(_WOOD, 0.6))
    rounded(painter, inset(rect, 3), 27, downward(top, bottom, tint(_WOOD, 0.45), _WOOD))
    bed = downward(top, bottom, mix(_WOOD, _GRAIN, 0.7), mix(_WOOD, _GRAIN, 0.35))
    rounded(painter, inset(rect, 11), 20, bed)
    for place in range(layout.deal.setup.tray):
        recess = inset(layout.slot(place).rect, 2)
        last = place == layout.deal.setup.tray - 1
        rounded(painter, recess.translated(0, 2), 16, faded(WHITE, 0.16))
        rounded(painter, recess, 16, "#9c2f1e" if last else mix(_WOOD, _GRAIN, 0.8))


def _paint_how_to_play(canvas: Canvas, rect: QRectF, tray: int) -> None:
    canvas.panel(rect)
    x, top, theme = rect.center().x(), rect.top(), canvas.theme
    canvas.text(tr("How to play"), x, top + 58, 40, theme.accent, width=360)
    put_tile(canvas, TileStyle("blue", Face.COVERED), Square(x - 28, top + 162, 84))
    put_tile(canvas, TileStyle("orange"), Square(x + 28, top + 152, 84))
    canvas.text(tr("Take a tile that is lit"), x, top + 244, 36, width=420)
    for side in (-1, 0, 1):
        put_tile(canvas, TileStyle("green", Face.HAPPY), Square(x + side * 92, top + 344, 84))
    canvas.text(tr("Three alike vanish"), x, top + 426, 36, width=420)
    canvas.well(QRectF(rect.left() + 26, top + 480, rect.width() - 52, 58))
    canvas.text(tr("{n} in the tray lose", n=tray), x, top + 510, 36, theme.accent, width=400)
