"""The turtles at rest on the table."""

from math import sin

from PySide6.QtGui import QColor, QPainter

from turtlebox.control.presentation import LANDS_AT, Moment
from turtlebox.game.grid import EMPTY_TABLE, Grid, Table
from turtlebox.stage.graphics.colours import GOLD, WHITE, faded
from turtlebox.stage.graphics.easing import hump, part, wobble
from turtlebox.stage.graphics.particles import glow, star
from turtlebox.stage.graphics.surfaces import rounded
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import TURTLE

_SQUASH_SECONDS = 0.32


def resting(frame: Frame) -> Table:
    """The table without the turtles that the running transition is moving."""
    state, cue = frame.order.state, frame.cue
    if state.finished:
        return EMPTY_TABLE
    if cue is None or (cue.transition.moment is Moment.LAND and frame.since(cue, LANDS_AT) >= 0):
        return state.table
    transition = cue.transition
    return tuple(
        held if held == was and cell not in transition.cells else None
        for cell, (was, held) in enumerate(
            zip(transition.before.table, transition.after.table, strict=True)
        )
    )


def paint_table(frame: Frame) -> None:
    canvas, table, now = frame.canvas, resting(frame), frame.now
    lucky = Grid(table).find_colour(frame.order.lucky)
    landed = {
        cell: part(frame.since(cue, LANDS_AT), 0, _SQUASH_SECONDS)
        for cue in frame.cues(Moment.LAND)
        for cell in cue.transition.cells
    }
    for cell, held in enumerate(table):
        if held is None:
            continue
        (x, y), settled = (
            frame.layout.cell(cell),
            1 if frame.reduced_motion else landed.get(cell, 1),
        )
        squash = 0.3 * wobble(settled)
        sway, blink = 0.0, False
        if canvas.settings.animates_idle:
            sway, blink = 3 * sin(now * 2.2 + cell * 1.3), (now + cell * 1.7) % 5.3 < 0.16
        if cell in lucky:
            canvas.put(glow(canvas, 270, GOLD), x, y)
        _splash(frame, x, y, settled)
        down = sway + squash * TURTLE * 0.4 - 4
        canvas.turtle(frame.colours[held], x, y + down, TURTLE, happy=blink, squash=squash)
        if cell in lucky and not (frame.cue and cell in frame.cue.transition.cells):
            canvas.put(star(canvas, 64), x + 84, y - 68 + sway)
        if canvas.settings.colour_names:
            name, outline = frame.colours[held].label, canvas.theme.outline
            canvas.text(name, x, y + 94, 30, WHITE, outline=outline, width=220)


def paint_dimming(frame: Frame) -> None:
    """The table dims for a large award: slowly at any speed, so that they never flash."""
    dark = 0.0
    for cue in frame.scene.cues:
        if not (
            cue.transition.colours and cue.presentation.banner and cue.presentation.banner.large
        ):
            continue
        end = max(cue.end, cue.start + 1)
        dark = max(
            dark, part(frame.now, cue.start, cue.start + 0.3) - part(frame.now, end - 0.3, end)
        )
    if dark > 0:
        table = frame.layout.table.adjusted(2, 2, -2, -8)
        with frame.canvas.shapes() as painter:
            rounded(painter, table, 64, faded("#35109a", 0.66 * dark))


def _splash(frame: Frame, x: float, y: float, progress: float) -> None:
    """Puffs that a landing throws to both sides."""
    if progress >= 1:
        return

    def draw(painter: QPainter) -> None:
        painter.setBrush(QColor(WHITE))
        for left, top, size in ((-24, -8, 26), (-10, -18, 32), (4, -4, 20)):
            painter.drawEllipse(left, top, size, size)

    puff = frame.canvas.sprite("puff", 52, 40, draw)
    for across, down in ((-1, 0.3), (1, 0.3), (-0.7, 0.65), (0.7, 0.65)):
        way = 90 + 50 * progress
        frame.canvas.put(puff, x + across * way, y + down * way, opacity=hump(0.3 + 0.7 * progress))
