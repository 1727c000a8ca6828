"""Bags: fanned out, torn open, taken back, and flying to the pile."""

from math import cos, radians, sin

from PySide6.QtGui import QColor, QPainter, QPixmap

from turtlebox.control.presentation import FAN, LANDS_AT, RIPPLE, Moment
from turtlebox.control.scene import Cue
from turtlebox.control.timeline import FAN_WAITS_SECONDS
from turtlebox.game.order import Mode
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, faded
from turtlebox.stage.graphics.easing import arc, ease_out, hump, lerp, overshoot, part, smooth
from turtlebox.stage.graphics.shapes import Point, around, polygon, star_shape
from turtlebox.stage.graphics.turtles import BAG_WIDTH, bag_svg, draw_svg
from turtlebox.stage.match.frame import Frame

_MAX_FLYING = 8
_STRIP_ABOVE, _STRIP_HEIGHT = 0.36, 0.24  # Its middle above the bag's, in bags; and its height.


def _torn(canvas: Canvas, size: float, *, top: bool) -> QPixmap:
    """The strip above the tear, or the bag below it."""

    def draw(painter: QPainter) -> None:
        painter.translate(0, size * _STRIP_ABOVE if top else 0)
        draw_svg(painter, bag_svg(), around(0, 0, size, size))
        teeth = [(size * (n / 18 - 0.5), size * (0.03 * (n % 2) - 0.28)) for n in range(19)]
        far = size if top else -size
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
        painter.setBrush(QColor("black"))
        painter.drawPolygon(polygon([*teeth, (size, far), (-size, far)]))

    height = size * _STRIP_HEIGHT if top else size
    return canvas.sprite(("torn", top), size * BAG_WIDTH, height, draw)


def _strip(canvas: Canvas, size: float, x: float, y: float, turn: float, scale: float = 1) -> None:
    """The strip, where it is on a bag that has this middle, turn and scale."""
    way, angle = size * _STRIP_ABOVE * scale, radians(turn)
    at = x + way * sin(angle), y - way * cos(angle)
    canvas.put(_torn(canvas, size, top=True), *at, turn=turn, scale=scale)


def _halo(canvas: Canvas, size: float) -> QPixmap:
    """A starburst that sets a new turtle apart from its neighbours."""

    def draw(painter: QPainter) -> None:
        painter.setBrush(faded(GOLD, 0.55))
        painter.drawPolygon(star_shape(16, 0.5 * size, 0.37 * size))
        painter.setBrush(faded("#fffbe0", 0.92))
        painter.drawPolygon(star_shape(16, 0.43 * size, 0.33 * size))

    return canvas.sprite("halo", size, size, draw)


def _in_ripple(cue: Cue) -> bool:
    return cue.presentation in (*FAN, *RIPPLE)


def _bag_size(frame: Frame, cue: Cue) -> int:
    """A bag in a ripple is no larger than its neighbours."""
    return frame.size if _in_ripple(cue) else frame.seating.held


def opening_spot(frame: Frame, cue: Cue) -> Point:
    return frame.seating.bag_spots(cue.transition.before)[0]


def showcase(frame: Frame) -> Point:
    """Where a hidden turtle or a prize is shown off."""
    x, y = frame.seating.middle
    return x, y - frame.layout.table.height() * 0.15


def fanned_spots(frame: Frame) -> list[Point]:
    """Where packs lie waiting for their turn in a ripple."""
    cue = frame.scene.cues[-1] if frame.scene.cues else None
    if not (cue and cue.fanned and frame.now < cue.end + FAN_WAITS_SECONDS):
        return []
    return frame.seating.bag_spots(cue.transition.after)[cue.transition.moment is Moment.TEAR :]


def paint_fan(frame: Frame) -> None:
    cue, spots, dealt = frame.cue, fanned_spots(frame), 1.0
    if cue and cue.presentation.motion == "fan":
        dealt = cue.progress(frame.now)
    for index, spot in enumerate(spots):
        _deal(frame, spot, part(dealt, 0.05 * (index + 1), 0.55 + 0.05 * index))


def _deal(frame: Frame, spot: Point, flown: float) -> None:
    size = frame.size
    if frame.reduced_motion:
        frame.canvas.bag(*spot, size, opacity=flown)
    elif flown:
        frame.canvas.bag(*arc(frame.layout.pile, spot, ease_out(flown), 50), size)


def fan(frame: Frame, cue: Cue, progress: float) -> None:
    """The first pack of a fan. `paint_fan` paints the others."""
    _deal(frame, opening_spot(frame, cue), part(progress, 0, 0.5))


def tear(frame: Frame, cue: Cue, progress: float) -> None:
    canvas, (x, y), size = frame.canvas, opening_spot(frame, cue), _bag_size(frame, cue)
    seconds = cue.presentation.seconds
    lifted = 1 if _in_ripple(cue) else part(progress, 0, 0.16 / seconds)
    ripped = part(progress, max(0, 1 - 0.1 - 0.04 / seconds), 1)
    if frame.reduced_motion:
        canvas.bag(x, y, frame.size, opacity=1 if cue.fanned else lifted)
    elif ripped:
        canvas.put(_torn(canvas, size, top=False), x, y)
        up = size * 0.11 * ripped
        _strip(canvas, size, x + up, y - up, 24 * ripped)
    else:
        # A slow tear trembles more and more.
        shake = 11 * part(progress, 0.2, 0.8) * sin(progress * seconds * 34)
        at = (x, y) if cue.fanned else arc(frame.layout.pile, (x, y), ease_out(lifted), 40)
        canvas.bag(*at, size, scale=lerp(0.6, 1, overshoot(lifted)), turn=shake)


def land(frame: Frame, cue: Cue, progress: float) -> None:
    """The turtle pops out where its bag was, and drops onto its cell."""
    canvas, colour, (x, y) = frame.canvas, frame.colour_of(cue), opening_spot(frame, cue)
    size, goals = _bag_size(frame, cue), frame.points_of(cue)
    popped, flown = part(progress, 0, 0.26), part(progress, 0.45, LANDS_AT if goals else 1)
    held, large = (x, y - size * 0.2), round(size * (1.25 if _in_ripple(cue) else 1.1))
    # At more than double speed a bright opening would flash.
    if cue.end - cue.start > 0.24 and not frame.layout.camera:
        canvas.put(_halo(canvas, large * 1.45), *held, opacity=1 - flown)
    if flown < 1 or not goals:
        goal = goals[0] if goals else showcase(frame)
        at = arc(arc((x, y), held, ease_out(popped)), goal, flown**1.3, 20)
        landed = frame.size / large * (1 if goals else 1.25)
        scale = lerp(lerp(0.4, 1, overshoot(popped)), landed, flown)
        drawn = frame.size if _in_ripple(cue) else large  # Too brief to need a sharper sprite.
        squash = -0.16 * hump(popped)
        canvas.turtle(colour, *at, drawn, happy=True, scale=scale * large / drawn, squash=squash)
    if frame.order.mode is not Mode.MANUAL and (gone := part(progress, 0.04, 0.4)) < 1:
        canvas.put(_torn(canvas, size, top=False), x, y + size * 0.45 * gone, scale=1 - gone)
        away = size * (0.11 + 0.4 * gone)
        _strip(canvas, size, x + away, y - away / 2, 24 + 50 * gone, 1 - gone**2)


def undo(frame: Frame, cue: Cue, progress: float) -> None:
    """The turtle goes back into its bag, and those that it took off the table return."""
    canvas, seating, colour = frame.canvas, frame.seating, frame.colour_of(cue)
    start: Point = frame.slot(colour)[:2]
    moving = seating.cells_of(cue.transition)
    for cell, (was, held) in enumerate(seating.changes(cue.transition)):
        if was != held and was == colour.id:
            start = seating.cells[cell]
        if held is not None and (was != held or cell in moving):
            canvas.turtle(frame.colours[held], *seating.cells[cell], frame.size, opacity=progress)
    at = arc(start, frame.layout.pile, smooth(progress), 60)
    canvas.turtle(colour, *at, frame.size, scale=lerp(1, 0.4, progress), opacity=1 - progress**3)


def paint_won_bags(frame: Frame) -> None:
    """A bag flies to the pile for each pack that is won or bought."""
    cue = frame.cue
    if cue is None or not cue.transition.packs or frame.reduced_motion:
        return
    points = frame.points_of(cue) or [frame.seating.middle]
    count, size = min(cue.transition.packs, _MAX_FLYING), round(frame.size * 0.7)
    x, y = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    for index in range(count):
        delay = 0.2 * (index + 1) / count
        flown = part(cue.progress(frame.now), 0.26 + delay, 0.7 + delay)
        if 0 < flown < 1:
            across, up = arc((x, y), frame.layout.pile, smooth(flown), 90 * frame.zoom)
            spread = (index - (count - 1) / 2) * 420 * frame.zoom / max(count, 3) * hump(flown)
            frame.canvas.bag(across, up + spread, size, scale=overshoot(part(flown, 0, 0.3)))
