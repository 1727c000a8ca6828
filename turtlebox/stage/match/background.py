"""What stands still during an order, and the camera's frame."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen, QPolygonF

from turtlebox.common.text import tr
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import WHITE, downward, faded, shade, tint
from turtlebox.stage.graphics.surfaces import inset, rounded
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.match.layout import CAMERA_RIM, MatchLayout
from turtlebox.stage.match.seating import seating_of

PILE_BAG = 124


def paint_background(canvas: Canvas, layout: MatchLayout, rules: Rules) -> None:
    paint_seats(canvas, layout, rules)
    _basket(canvas, layout.basket)
    if layout.camera:
        canvas.panel(layout.counters)
    labels = (tr("Left") if layout.camera else tr("Packs left"), tr("Opened"), tr("Bonus"))
    for rect, label in zip(counter_rects(layout), labels, strict=True):
        if layout.camera:
            x, y, width = rect.left() + 16, rect.center().y(), rect.width() * 0.6
            canvas.text(label, x, y, 36, canvas.theme.soft_ink, align="left", width=width)
        else:
            canvas.panel(rect)
            x, y, width = rect.center().x(), rect.top() + 38, rect.width() - 20
            canvas.text(label, x, y, 36, canvas.theme.soft_ink, width=width)
    if layout.shows_pile:  # What is left to see when the pile has gone.
        x, y = layout.pile
        canvas.bag(x, y + 12, PILE_BAG, turn=-3, opacity=0.16)


@lru_cache(maxsize=16)
def counter_rects(layout: MatchLayout) -> list[QRectF]:
    """Those of the packs left, opened and won."""
    rect = layout.counters
    left, top, width, height = rect.left(), rect.top(), rect.width(), rect.height()
    if layout.camera:
        step = (height - 20) / 3
        return [QRectF(left, top + 10 + step * row, width, step) for row in range(3)]
    rows = ((0, height - 296), (height - 282, 134), (height - 134, 134))
    return [QRectF(left, top + down, width, high) for down, high in rows]


def paint_seats(canvas: Canvas, layout: MatchLayout, rules: Rules) -> None:
    """The table. An empty seat shows its number, or without a table its colour."""
    seating, theme = seating_of(layout, rules), canvas.theme
    with canvas.shapes() as painter:
        theme.draw_table(painter, layout.table, seating.seats, seating.seat_scale)
    for index, seat in enumerate(seating.seats):
        if rules.has_table:
            canvas.number(str(index + 1), *seat, max(36, seating.size // 4), theme.seat_ink)
        else:
            canvas.turtle(rules.table_colours[index], *seat, seating.size * 0.5, opacity=0.7)


def paint_camera_frame(canvas: Canvas, rect: QRectF) -> None:
    """Painted last, so that nothing but the key colour is ever inside the frame."""
    theme, key = canvas.theme, canvas.settings.key_colour

    def paint() -> None:
        rim = inset(rect, -CAMERA_RIM)
        with canvas.shapes() as painter:
            rounded(painter, rim, 14, shade(theme.edge, 0.45))
            rounded(
                painter,
                inset(rim, 2),
                12,
                downward(rim.top(), rim.bottom(), tint(theme.edge, 0.5), theme.edge),
            )
            painter.setRenderHint(painter.RenderHint.Antialiasing, False)
            painter.fillRect(rect, QColor(key or shade(theme.backdrop, 0.45)))
        if not key:
            _camera_icon(canvas, rect.center())

    canvas.layer("camera", rect, paint)


def _camera_icon(canvas: Canvas, centre: QPointF) -> None:
    with canvas.shapes() as painter:
        painter.translate(centre)
        painter.setPen(QPen(faded(WHITE, 0.3), 10, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawRoundedRect(QRectF(-110, -58, 150, 116), 22, 22)
        corners = ((58, -18), (110, -50), (110, 50), (58, 18))
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))


def heading(
    canvas: Canvas, rect: QRectF, title: str, size: int = 44, paint: str | None = None
) -> None:
    """A tab across the top edge of `rect`."""
    x, y, height = rect.center().x(), rect.top() + 6, size * 1.6
    width = min(rect.width() - 60, max(300, text_width(title, size) + 110))
    canvas.plate(QRectF(x - width / 2, y - height / 2, width, height), paint)
    outline = shade(paint, 0.68) if paint else canvas.theme.outline
    canvas.text(title, x, y - 1, size, WHITE, outline=outline, width=width - 50)


def _basket(canvas: Canvas, rect: QRectF) -> None:
    """Wicker around a cloth lining."""
    theme = canvas.theme
    with canvas.shapes() as painter:
        rounded(painter, rect.adjusted(0, 0, 0, 5), 30, "#6b3a16")
        rounded(painter, inset(rect, 3), 27, "#a8682c")
        strand = downward(-7, 7, "#ffe0a0", "#dc9c4c")
        across = [
            (rect.left() + 28 + n * (rect.width() - 56) / count, y, 22)
            for count in [round(rect.width() / 21)]
            for n in range(count + 1)
            for y in (rect.top() + 9, rect.bottom() - 8)
        ]
        down = [
            (x, rect.top() + 20 + n * (rect.height() - 40) / count, 112)
            for count in [round(rect.height() / 21)]
            for n in range(count + 1)
            for x in (rect.left() + 10, rect.right() - 10)
        ]
        for x, y, turn in across + down:
            painter.save()
            painter.translate(x, y)
            painter.rotate(turn)
            rounded(painter, QRectF(-14, -5, 28, 10), 5, strand)
            painter.restore()
        lining = inset(rect, 16)
        rounded(painter, inset(lining, -2), 20, faded("#4a240a", 0.7))
        cloth = downward(lining.top(), lining.bottom(), theme.well, theme.panel)
        rounded(painter, lining, 18, cloth)
