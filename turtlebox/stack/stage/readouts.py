"""All of Stack's picture that is no tile: mat, empty tray, panels, their text, and marks."""

from math import ceil, inf, sin

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QRadialGradient

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr, tr_count
from turtlebox.stack.control.session import HelpStatus, StackSession
from turtlebox.stack.rules.levels import LEVELS, format_time
from turtlebox.stack.stage.buttons import AMBER, BLUE, GREEN, SLATE
from turtlebox.stack.stage.layout import Square, StackLayout, cells
from turtlebox.stack.stage.tiles import Face, TileStyle, put_tile
from turtlebox.stage.graphics.banners import banner
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import (
    GOLD,
    WHITE,
    Outlined,
    faded,
    ink_on,
    mix,
    shade,
    tint,
)
from turtlebox.stage.graphics.easing import part
from turtlebox.stage.graphics.particles import star
from turtlebox.stage.graphics.shapes import (
    centre,
    downward,
    inset,
    polygon,
    round_pen,
    rounded,
    star_shape,
)

_WOOD, _GRAIN = "#dc9848", "#5c2e10"

STATUS_SECONDS = 2.6
RED = "#e5484d"


def _mat_colour(canvas: Canvas) -> str:
    backdrop = QColor(canvas.theme.backdrop)
    value = 0.38 + 0.5 * backdrop.valueF()
    return QColor.fromHsvF(max(0, backdrop.hsvHueF()), backdrop.hsvSaturationF(), value).name()


def paint_background(canvas: Canvas, layout: StackLayout) -> None:
    """What stays the same all through a game."""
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
    for caption, cell in zip(captions, layout.stat_cells, strict=True):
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
            painter.drawPolygon(plate.translated(x, rect.top() + 84 * row))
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


def paint_stats(canvas: Canvas, session: StackSession, layout: StackLayout) -> None:
    deal, best, theme = layout.deal, session.result.best, canvas.theme
    title, words = layout.regions.title, joined(tr("Stack"), deal.setup.title)
    canvas.text(words, *centre(title), 46, ink_on(theme.plate), width=title.width() - 44)
    figures = (
        (format_time(session.seconds), theme.ink),
        (str(session.shown.position.left), theme.accent),
        (format_time(best.seconds) if best else "–", theme.ink),
        (str(deal.seed), theme.ink),
    )
    for (figure, ink), cell in zip(figures, layout.stat_cells, strict=True):
        x, y, width = cell.center().x(), cell.center().y() + 21, cell.width() - 8
        if len(figure) > 8:  # A long seed is wrapped, because it is of no use without its end.
            canvas.paragraph(figure, QRectF(x - width / 2, y - 24, width, 56), 24, ink)
        else:
            canvas.text(figure, x, y, 42, ink, width=width)


def paint_levels(canvas: Canvas, session: StackSession, rect: QRectF) -> None:
    """All the levels, with a star on each that has been won."""
    current = session.game.deal.setup.level
    won = frozenset(level for level, result in session.results.items() if result.wins)

    def paint() -> None:
        theme = canvas.theme
        canvas.text(tr("Levels won"), rect.center().x(), rect.top() + 42, 36, theme.soft_ink)
        grid = cells(inset(rect, 24).adjusted(0, 46, 0, 0), len(LEVELS), 5, 10)
        for level, cell in zip(LEVELS, grid, strict=True):
            (canvas.plate if level == current else canvas.well)(cell)
            ink = WHITE if level == current else theme.ink if level in won else theme.soft_ink
            canvas.number(str(level), *centre(cell), 36, ink)
            if level in won:
                canvas.put(star(canvas, 30), cell.right() - 6, cell.top() + 6)

    canvas.layer(("levels", current, won), rect, paint)


def paint_prompt(canvas: Canvas, session: StackSession, layout: StackLayout, now: float) -> None:
    ink, rect = canvas.theme.ink, layout.regions.prompt
    if session.showing_way:
        words = tr("This is the way to win")
    elif session.votes.is_open:
        tile, votes = session.votes.ranking()[0]
        number = session.game.labels.shown[tile]
        leader = tr_count("No. {number}: {n} vote", "No. {number}: {n} votes", votes, number=number)
        seconds = tr("{n} s left", n=max(1, ceil(session.votes.closes_at - now)))
        words, ink = joined(leader, seconds), canvas.theme.accent
    elif session.labelled and not session.game.position.over:
        words = tr("Call a number in chat!")
    else:
        words = tr("Three alike vanish")
    canvas.text(words, *centre(rect), 42, ink, width=rect.width() - 36, min_size=30)


def paint_help_status(
    canvas: Canvas, session: StackSession, layout: StackLayout, now: float
) -> None:
    if session.help_status is None:
        return
    words, paint = {
        HelpStatus.SEARCHING: (tr("Looking for a way…"), BLUE),
        HelpStatus.NO_WAY: (tr("No way from here"), SLATE),
        HelpStatus.OUT_OF_TIME: (tr("None found in time"), AMBER),
        HelpStatus.NO_SHUFFLE: (tr("A shuffle cannot help"), SLATE),
    }[session.help_status]
    age, seconds = now - session.help_status_at, STATUS_SECONDS
    if session.help_status is HelpStatus.SEARCHING:
        age, seconds = age - 0.15, inf  # Most answers come sooner, and it would only flicker.
    banner(canvas, words, "", *centre(layout.regions.mat), age, seconds, paint, small=True)


def paint_ring(canvas: Canvas, square: Square, paint: str, opacity: float = 1) -> None:
    def draw(painter: QPainter) -> None:
        for colour, width in ((shade(paint, 0.6), 13), (paint, 8)):
            painter.setPen(QPen(QColor(colour), width))
            corner = square.size * 0.2
            painter.drawRoundedRect(Square(0, 0, square.size + 10).rect, corner, corner)

    sprite = canvas.sprite(("ring", paint), square.size + 28, square.size + 28, draw)
    canvas.put(sprite, square.x, square.y, opacity=opacity)


def paint_hint(canvas: Canvas, square: Square, age: float) -> None:
    """The hint: a ring and an arrow. Its words soon fade, as they may hide a tile's number."""

    def draw(painter: QPainter) -> None:
        corners = ((0, 26), (-28, -4), (-12, -4), (-12, -26), (12, -26), (12, -4), (28, -4))
        painter.setPen(round_pen(shade(GOLD, 0.65), 5))
        painter.setBrush(QColor(GOLD))
        painter.drawPolygon(polygon(corners))

    paint_ring(canvas, square, GOLD)
    # Near the top of the clear area there is room only below the tile.
    side = 1 if square.y < canvas.settings.clear_area.top() + 220 else -1
    reach = square.size / 2 + 44 + (7 * sin(age * 6) if canvas.settings.animates_idle else 0)
    arrow = canvas.sprite("arrow", 66, 62, draw)
    canvas.put(arrow, square.x, square.y + side * reach, turn=180 * (side > 0))
    y = square.y + side * (square.size / 2 + 104)
    words, opacity = tr("This one wins"), 1 - part(age, STATUS_SECONDS - 0.3, STATUS_SECONDS)
    ink = Outlined(WHITE, shade(GREEN, 0.55))
    canvas.text(words, square.x, y, 38, ink, width=280, opacity=opacity)
