"""Stack's text and marks: level, statistics, the status of a help, and rings around tiles."""

from math import ceil, inf, sin

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr, tr_count
from turtlebox.stack.control import HelpStatus, StackSession
from turtlebox.stack.rules.levels import LEVELS
from turtlebox.stack.rules.results import format_time
from turtlebox.stack.stage.background import stat_cells
from turtlebox.stack.stage.buttons import AMBER, BLUE, GREEN, SLATE
from turtlebox.stack.stage.layout import Square, StackLayout, cells
from turtlebox.stage.graphics.banners import banner
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE, shade
from turtlebox.stage.graphics.easing import part
from turtlebox.stage.graphics.particles import star
from turtlebox.stage.graphics.surfaces import inset

STATUS_SECONDS = 2.6
RED = "#e5484d"


def paint_stats(canvas: Canvas, session: StackSession, layout: StackLayout) -> None:
    deal, best, theme = layout.deal, session.result.best, canvas.theme
    title, outline = layout.regions.title, shade(theme.plate, 0.68)
    x, y, words = title.center().x(), title.center().y(), joined(tr("Stack"), deal.setup.title)
    canvas.text(words, x, y, 46, WHITE, outline=outline, width=title.width() - 44)
    figures = (
        (format_time(session.seconds), theme.ink),
        (str(session.shown.position.left), theme.accent),
        (format_time(best.seconds) if best else "–", theme.ink),
        (str(deal.seed), theme.ink),
    )
    for (figure, ink), cell in zip(figures, stat_cells(layout), strict=True):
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
            canvas.number(str(level), cell.center().x(), cell.center().y(), 36, ink)
            if level in won:
                canvas.put(star(canvas, 30), cell.right() - 6, cell.top() + 6)

    canvas.layer(("levels", current, won), rect, paint)


def paint_prompt(canvas: Canvas, session: StackSession, layout: StackLayout, now: float) -> None:
    ink, rect = canvas.theme.ink, layout.regions.prompt
    if session.showing_way:
        words = tr("This is the way to win")
    elif session.votes.is_open:
        tile, votes = session.votes.ranking()[0]
        leader = tr_count(
            "No. {number}: {n} vote",
            "No. {number}: {n} votes",
            votes,
            number=session.game.labels.shown[tile],
        )
        seconds = tr("{n} s left", n=max(1, ceil(session.votes.closes_at - now)))
        words, ink = joined(leader, seconds), canvas.theme.accent
    elif session.labelled and not session.game.position.over:
        words = tr("Call a number in chat!")
    else:
        words = tr("Three alike vanish")
    canvas.text(
        words, rect.center().x(), rect.center().y(), 42, ink, width=rect.width() - 36, min_size=30
    )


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
    middle = layout.regions.mat.center()
    banner(canvas, words, "", middle.x(), middle.y(), age, seconds, paint, small=True)


def paint_ring(canvas: Canvas, square: Square, paint: str, opacity: float = 1) -> None:
    def draw(painter: QPainter) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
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
        pen = QPen(QColor(shade(GOLD, 0.65)), 5)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.setBrush(QColor(GOLD))
        painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))

    paint_ring(canvas, square, GOLD)
    # Near the top of the clear area there is room only below the tile.
    side = 1 if square.y < canvas.settings.clear_area.top() + 220 else -1
    reach = square.size / 2 + 44 + (7 * sin(age * 6) if canvas.settings.animates_idle else 0)
    arrow = canvas.sprite("arrow", 66, 62, draw)
    canvas.put(arrow, square.x, square.y + side * reach, turn=180 * (side > 0))
    y = square.y + side * (square.size / 2 + 104)
    words, opacity = tr("This one wins"), 1 - part(age, STATUS_SECONDS - 0.3, STATUS_SECONDS)
    canvas.text(
        words, square.x, y, 38, WHITE, outline=shade(GREEN, 0.55), width=280, opacity=opacity
    )
