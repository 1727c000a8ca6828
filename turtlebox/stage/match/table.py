"""The table, the turtles at rest on it, and the marks on those that already match."""

from functools import lru_cache, partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from turtlebox.control.presentation import LANDS_AT, Moment
from turtlebox.game.grid import Cells, Grid, Table
from turtlebox.game.judge import judge
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE, faded
from turtlebox.stage.graphics.easing import hump, part, wobble
from turtlebox.stage.graphics.particles import glow, heart, star
from turtlebox.stage.graphics.shapes import inset, round_pen, rounded
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import MatchLayout, seating_of

BLINK_PERIOD = 3.0  # As the strip turns, so that a still stage needs few frames.
BLINK_SECONDS = 0.2

_SQUASH_SECONDS = 0.32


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


def resting(frame: Frame) -> Table:
    """The table without the turtles that the running transition is moving."""
    state, cue, seating = frame.order.state, frame.cue, frame.seating
    if state.finished:
        return (None,) * len(seating.cells)
    if cue is None or (frame.moment is Moment.LAND and frame.since(cue, LANDS_AT) >= 0):
        return seating.table(state)
    moving = seating.cells_of(cue.transition)
    return tuple(
        held if held == was and cell not in moving else None
        for cell, (was, held) in enumerate(seating.changes(cue.transition))
    )


@lru_cache(maxsize=16)
def _matches(rules: Rules, table: Table) -> list[Cells]:
    """The pairs and lines that a judging would find."""
    found = judge(Grid(table), rules) if rules.has_table else ()
    return [match.cells for match in found if len(match.cells) in (2, 3)]


def paint_table(frame: Frame) -> None:
    canvas, order, table = frame.canvas, frame.order, resting(frame)
    matches = _matches(order.rules, table)
    for cells in matches:
        if len(cells) == 3:
            _line_mark(frame, cells)
    matched = {cell for cells in matches for cell in cells}
    blinks, age = divmod(frame.now, BLINK_PERIOD)
    blinking = age < BLINK_SECONDS and canvas.settings.animates_idle
    landed = {
        cell: part(frame.since(cue, LANDS_AT), 0, _SQUASH_SECONDS)
        for cue in frame.scene.cues
        if frame.now < cue.end + _SQUASH_SECONDS and cue.transition.moment is Moment.LAND
        for cell in frame.seating.cells_of(cue.transition)
    }
    for cell, held in enumerate(table):
        if held is not None:
            settled = 1 if frame.reduced_motion else landed.get(cell, 1)
            look = held, settled, cell in matched, blinking and (blinks + cell) % 4 == 0
            key = look, frame.seating, order.wishes
            canvas.still(cell, key, partial(_paint_turtle, frame, cell, *look))


def _paint_turtle(
    frame: Frame, cell: int, held: str, settled: float, matched: bool, blink: bool
) -> None:
    canvas, size, (x, y) = frame.canvas, frame.size, frame.seating.cells[cell]
    squash, wished = 0.3 * wobble(settled), held in frame.order.wishes
    if wished:
        canvas.put(glow(canvas, round(size * 1.3), GOLD), x, y)
    _splash(frame, x, y, settled)
    down = size * (0.4 * squash - 0.02)
    canvas.turtle(frame.colours[held], x, y + down, size, happy=matched or blink, squash=squash)
    badge = max(30, size // 3)
    if wished:
        canvas.put(star(canvas, badge), x + size * 0.41, y - size * 0.33)
    if matched:
        canvas.put(heart(canvas, badge + 6), x - size * 0.43, y - size * 0.32)
    if canvas.settings.colour_names and size > 120:
        name = frame.colours[held].label
        canvas.text(name, x, y + size * 0.46, 36, canvas.theme.outlined(), width=size * 1.2)


def _line_mark(frame: Frame, cells: Cells) -> None:
    """A golden band under three in a row."""
    start, end = (QPointF(*frame.seating.cells[cell]) for cell in (cells[0], cells[-1]))
    half = frame.size * 0.55

    def paint() -> None:
        with frame.canvas.shapes() as painter:
            for paint, width in (("#ff7a1a", 2), (GOLD, 1.85), ("#fff6c8", 1.3)):
                painter.setPen(round_pen(paint, width * half))
                painter.drawLine(start, end)

    rect = inset(QRectF(start, end).normalized(), -half)
    frame.canvas.layer(("line", cells), rect, paint)


def paint_dimming(frame: Frame, dark: float) -> None:
    """The table dims by `dark`, or for a large award: slowly, so that it never flashes."""
    for cue in frame.scene.cues:
        banner = cue.presentation.banner
        if banner and banner.large and (cue.transition.colours or cue.transition.prize):
            end = max(cue.end, cue.start + 1)
            dimmed = part(frame.now, cue.start, cue.start + 0.3) - part(frame.now, end - 0.3, end)
            dark = max(dark, dimmed)
    if dark <= 0:
        return
    table = frame.layout.table.adjusted(2, 2, -2, -6)

    def paint() -> None:
        with frame.canvas.shapes() as painter:
            rounded(painter, table, table.width() * 0.074, faded("#35109a", 0.66))

    frame.canvas.layer("dimming", table, paint, opacity=dark)


def _splash(frame: Frame, x: float, y: float, progress: float) -> None:
    """Puffs that a landing throws to both sides."""
    if progress >= 1 or frame.layout.camera:
        return

    def draw(painter: QPainter) -> None:
        painter.setBrush(QColor(WHITE))
        for left, top, size in ((-24, -8, 26), (-10, -18, 32), (4, -4, 20)):
            painter.drawEllipse(left, top, size, size)

    puff, way = frame.canvas.sprite("puff", 52, 40, draw), (90 + 50 * progress) * frame.zoom
    for across, down in ((-1, 0.3), (1, 0.3), (-0.7, 0.65), (0.7, 0.65)):
        frame.canvas.put(puff, x + across * way, y + down * way, opacity=hump(0.3 + 0.7 * progress))
