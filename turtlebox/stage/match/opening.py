"""Bags: torn open, taken back, and flying to the pile."""

from math import sin

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPixmap, QPolygonF

from turtlebox.control.presentation import LANDS_AT, Moment
from turtlebox.control.scene import Cue
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, faded
from turtlebox.stage.graphics.easing import (
    Point,
    arc,
    ease_out,
    hump,
    lerp,
    overshoot,
    part,
    smooth,
)
from turtlebox.stage.graphics.particles import star_shape
from turtlebox.stage.graphics.turtles import bag_svg, draw_svg
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import TURTLE
from turtlebox.stage.match.readouts import PILE_BAG

BAG = 300
_TORN_AT = -0.28 * BAG
_MAX_FLYING = 8


def _torn(canvas: Canvas, *, strip: bool) -> QPixmap:
    """The strip above the tear, or the bag below it."""

    def draw(painter: QPainter) -> None:
        draw_svg(painter, bag_svg(), QRectF(-BAG / 2, -BAG / 2, BAG, BAG))
        teeth = [QPointF(BAG * (n / 18 - 0.5), _TORN_AT + 9 * (n % 2)) for n in range(19)]
        far = BAG if strip else -BAG
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
        painter.setBrush(QColor("black"))
        painter.drawPolygon(QPolygonF([*teeth, QPointF(BAG, far), QPointF(-BAG, far)]))

    return canvas.sprite(("torn", strip), BAG, BAG, draw)


def _halo(canvas: Canvas) -> QPixmap:
    """A starburst that parts the one bag from the pile behind it."""

    def draw(painter: QPainter) -> None:
        for paint, opacity, outer, inner in ((GOLD, 0.55, 228, 168), ("#fffbe0", 0.92, 196, 150)):
            painter.setBrush(faded(paint, opacity))
            painter.drawPolygon(star_shape(16, outer, inner))

    return canvas.sprite("halo", 460, 460, draw)


def is_slow(cue: Cue) -> bool:
    """Whether packs open at double speed or less. Any faster, and a bright opening would flash."""
    return cue.end - cue.start > (0.19 if cue.transition.moment is Moment.TEAR else 0.24)


def tear(frame: Frame, cue: Cue, progress: float) -> None:
    canvas, (x, y) = frame.canvas, frame.layout.opening
    lifted, ripped = part(progress, 0, 0.3), part(progress, 0.75, 1)
    canvas.put(_halo(canvas), x, y, opacity=part(progress, 0, 0.35) * is_slow(cue))
    if not ripped:
        shaking = part(progress, 0.25, 0.75)
        canvas.bag(
            *arc(frame.layout.pile, (x, y), ease_out(lifted), 30),
            BAG,
            scale=lerp(PILE_BAG / BAG, 1, overshoot(lifted)),
            turn=11 * sin(shaking * 16) * hump(shaking),
            squash=0.14 * hump(part(progress, 0.55, 0.75)),
        )
        return
    canvas.put(_torn(canvas, strip=False), x, y)
    canvas.put(_torn(canvas, strip=True), x + 30 * ripped, y - 34 * ripped, turn=24 * ripped)


def land(frame: Frame, cue: Cue, progress: float) -> None:
    canvas, colour, (x, y) = frame.canvas, frame.colour_of(cue), frame.layout.opening
    popped, gone = part(progress, 0, 0.24), part(progress, 0.08, 0.34)
    flown = part(progress, 0.42, LANDS_AT if cue.transition.cells else 1)
    held = (x, y - 70)
    canvas.put(_halo(canvas), x, y - 70 * popped, opacity=(1 - flown) * is_slow(cue))
    if not flown:
        scale = lerp(0.4, 1.25, overshoot(popped))
        at = arc((x, y - 30), held, ease_out(popped), 30)
        canvas.turtle(colour, *at, TURTLE, happy=True, scale=scale, squash=-0.18 * hump(popped))
    elif flown < 1 or not cue.transition.cells:
        goal = (
            frame.layout.cell(cue.transition.cells[0]) if cue.transition.cells else showcase(frame)
        )
        canvas.turtle(
            colour,
            *arc(held, goal, flown**1.3, 90),
            TURTLE,
            happy=True,
            scale=lerp(1.25, 1 if cue.transition.cells else 1.25, flown),
            turn=(goal[0] - x) / 12 * hump(flown),
            squash=-0.1 * hump(flown),
        )
    # The turtle climbs out from behind what is left of its bag.
    canvas.put(_torn(canvas, strip=False), x, y + 130 * gone, scale=1 - gone, opacity=1 - gone**3)
    blown = part(progress, 0, 0.34)
    at = (x + 30 + 150 * blown, y - 34 - 50 * blown)
    canvas.put(_torn(canvas, strip=True), *at, turn=24 + 50 * blown, scale=1 - blown**2)


def showcase(frame: Frame) -> Point:
    """Where a hidden turtle is shown off."""
    x, y = frame.layout.middle
    return x, y - 120


def undo(frame: Frame, cue: Cue, progress: float) -> None:
    """The turtle goes back into its bag, and those that it took off the table return."""
    canvas, before, after = frame.canvas, cue.transition.before, cue.transition.after
    colour = frame.colour_of(cue)
    start: Point = frame.slots[colour.id][:2]
    for cell, (was, held) in enumerate(zip(before.table, after.table, strict=True)):
        if was != held and was == colour.id:
            start = frame.layout.cell(cell)
        if was != held and held is not None:
            canvas.turtle(frame.colours[held], *frame.layout.cell(cell), TURTLE, opacity=progress)
    at = arc(start, frame.layout.pile, smooth(progress), 60)
    canvas.turtle(colour, *at, TURTLE, scale=lerp(1, 0.4, progress), opacity=1 - progress**3)


def paint_won_bags(frame: Frame) -> None:
    """A bag flies to the pile for each pack that is won or bought."""
    cue, layout = frame.cue, frame.layout
    if cue is None or not cue.transition.packs or frame.reduced_motion:
        return
    cells, count = cue.transition.cells, min(cue.transition.packs, _MAX_FLYING)
    x, y = layout.middle
    if cells:
        x, y = (sum(layout.cell(cell)[axis] for cell in cells) / len(cells) for axis in (0, 1))
    for index in range(count):
        delay = 0.2 * (index + 1) / count
        flown = part(cue.progress(frame.now), 0.26 + delay, 0.7 + delay)
        if 0 < flown < 1:
            across, up = arc((x, y), layout.pile, smooth(flown), 70)
            fan = (index - (count - 1) / 2 or 0.4) * 520 / max(count, 3)
            frame.canvas.bag(
                across + fan * hump(flown),
                up,
                PILE_BAG,
                scale=overshoot(part(flown, 0, 0.3)),
                turn=fan / 8 * hump(flown),
            )
