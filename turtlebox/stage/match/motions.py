"""How each transition moves its turtles, and the sparks that outlast it."""

from collections.abc import Callable
from math import cos, pi, sin, tau

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPen

from turtlebox.control.presentation import BUMPS_AT, LANDS_AT, Moment, Motion
from turtlebox.control.scene import Cue
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.colours import GOLD, RAINBOW, WHITE, faded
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
from turtlebox.stage.graphics.particles import burst, confetti, glow, shimmer, star
from turtlebox.stage.match import opening
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import TURTLE

_BEAM = (("#ff7a1a", 0.55, 140), (GOLD, 0.95, 92), (WHITE, 1, 44))
_RING = (335, 215)
_RING_RISE = 150


def paint_moment(frame: Frame) -> None:
    if (cue := frame.cue) is None:
        return
    if frame.reduced_motion:
        _fade(frame, cue, cue.progress(frame.now))
    elif paint := MOTIONS.get(cue.presentation.motion):
        paint(frame, cue, cue.progress(frame.now))


def _to_basket(frame: Frame, colour: Colour, start: Point, flown: float, scale: float = 1) -> None:
    if flown < 1:
        slot = frame.slots[colour.id]
        at = arc(start, (slot.x, slot.y), smooth(flown), 110)
        scale = lerp(scale, slot.size / TURTLE, flown)
        frame.canvas.turtle(colour, *at, TURTLE, happy=True, scale=scale)


def _jump(frame: Frame, cue: Cue, progress: float) -> None:
    canvas, (x, y) = frame.canvas, frame.layout.cell(cue.transition.cells[0])
    jump, grown = hump(part(progress, 0.1, 0.7)), part(progress, 0, 0.35)
    canvas.put(glow(canvas, 420, GOLD, rays=12), x, y, opacity=hump(progress) ** 0.5)
    crouch = hump(part(progress, 0, 0.12)) + hump(part(progress, 0.68, 0.9))
    canvas.turtle(frame.colour_of(cue), x, y - 60 * jump, TURTLE, happy=True, squash=0.16 * crouch)
    settled = smooth(part(progress, 0.6, 1))
    at = arc((x, y - 150 * ease_out(grown)), (x + 84, y - 68), settled)
    canvas.put(star(canvas, 170), *at, scale=lerp(overshoot(grown), 0.38, settled), turn=72 * grown)


def _showcase(frame: Frame, cue: Cue, progress: float) -> None:
    canvas, colour, (x, y) = frame.canvas, frame.colour_of(cue), opening.showcase(frame)
    flown = part(progress, 0.72, 1)
    canvas.put(
        glow(canvas, 640, GOLD, rays=14), x, y, opacity=part(progress, 0, 0.15) * (1 - flown)
    )
    if flown:
        _to_basket(frame, colour, (x, y), flown, 1.7)
        return
    scale = lerp(1.25 / 1.7, 1, overshoot(part(progress, 0, 0.2)))
    canvas.turtle(colour, x, y - 16 * hump(progress / 0.7), TURTLE * 1.7, happy=True, scale=scale)
    shimmer(canvas, x, y, 340, frame.now)


def _meeting(frame: Frame, cue: Cue) -> Point:
    (ax, ay), (bx, by) = map(frame.layout.cell, cue.transition.cells)
    return lerp((ax + bx) / 2, frame.layout.middle[0], 0.3), (ay + by) / 2 - 60


def _bump(frame: Frame, cue: Cue, progress: float) -> None:
    colour, (x, y) = frame.colour_of(cue), _meeting(frame, cue)
    lifted, charged = ease_out(part(progress, 0, 0.18)), part(progress, 0.18, BUMPS_AT)
    recoil, flown = part(progress, BUMPS_AT, 0.6), part(progress, 0.6, 0.92)
    bang = hump(part(progress, BUMPS_AT - 0.06, 0.8))
    frame.canvas.put(glow(frame.canvas, 420, GOLD, rays=12), x, y, opacity=bang)
    for side, (home_x, home_y) in zip(
        (-1, 1), sorted(map(frame.layout.cell, cue.transition.cells)), strict=True
    ):
        if flown:
            _to_basket(frame, colour, (x + side * 135, y), flown, 1.15)
            continue
        # They draw apart before they charge.
        rush = charged * charged * (2.6 * charged - 1.6)
        across, up = arc((home_x, home_y - 36 * lifted), (x + side * 88, y), rush)
        frame.canvas.turtle(
            colour,
            across + side * 47 * ease_out(recoil),
            up,
            TURTLE,
            happy=recoil > 0,
            scale=1 + 0.15 * lifted,
            turn=side * 18 * charged * (1 - recoil),
            squash=-0.2 * hump(part(recoil, 0, 0.6)),
        )


def _beam(frame: Frame, cue: Cue, progress: float) -> None:
    homes, colour = [frame.layout.cell(cell) for cell in cue.transition.cells], frame.colour_of(cue)
    start, end = arc(homes[0], homes[2], -0.2), arc(homes[0], homes[2], 1.2)
    tip = arc(start, end, ease_out(part(progress, 0, 0.25)))
    if strength := 1 - part(progress, 0.55, 0.7):
        with frame.canvas.shapes() as painter:
            for paint, opacity, width in _BEAM:
                pen = QPen(faded(paint, opacity * strength), width, c=Qt.PenCapStyle.RoundCap)
                painter.setPen(pen)
                painter.drawLine(QPointF(*start), QPointF(*tip))
        frame.canvas.put(star(frame.canvas, 170), *tip, scale=0.7, opacity=strength)
    for index, (cell, (x, y)) in enumerate(zip(cue.transition.cells, homes, strict=True)):
        jump = hump(part(progress, 0.04 + 0.06 * index, 0.3 + 0.06 * index))
        flown = part(progress, 0.55 + 0.05 * index, 0.8 + 0.05 * index)
        if flown and cue.transition.after.table[cell] is None:
            _to_basket(frame, colour, (x, y), flown)
        else:  # One where lines cross stays for the next.
            frame.canvas.turtle(colour, x, y - 46 * jump, TURTLE, happy=True, scale=1 + 0.2 * jump)


def _dance(frame: Frame, cue: Cue, progress: float) -> None:
    canvas, (x, y) = frame.canvas, frame.layout.middle
    risen = part(progress, 0.04, 0.22)
    rainbow = canvas.sprite("rainbow", 960, 480, _draw_rainbow)
    canvas.put(
        rainbow, x, y - 250 - 80 * ease_out(risen), opacity=risen * (1 - part(progress, 0.8, 1))
    )
    joined, danced = smooth(part(progress, 0, 0.18)), part(progress, 0.14, 0.76)
    # Clockwise from the top left, with the middle one last, so that nobody crosses the ring.
    for place, cell in enumerate((0, 1, 2, 5, 8, 7, 6, 3, 4)):
        angle = tau * (place / 9 + 0.5 * smooth(danced)) - 0.7 * pi
        hop = 26 * abs(sin(danced * 4 * pi + place * pi / 2)) * hump(danced) ** 0.3
        ring = (x + _RING[0] * cos(angle), y - _RING_RISE + _RING[1] * sin(angle) - hop)
        colour = frame.colour_of(cue, cell)
        if flown := part(progress, 0.74 + 0.008 * place, 0.88 + 0.008 * place):
            _to_basket(frame, colour, ring, flown)
        else:
            canvas.turtle(
                colour, *arc(frame.layout.cell(cell), ring, joined, 40), TURTLE, happy=True
            )


def _draw_rainbow(painter: QPainter) -> None:
    for index, paint in enumerate(RAINBOW):
        radius = 462 - 21 * index
        painter.setPen(QPen(QColor(paint), 22.5, c=Qt.PenCapStyle.RoundCap))
        painter.drawArc(QRectF(-radius, 236 - radius, 2 * radius, 2 * radius), 40, 2800)


def _wave(frame: Frame, cue: Cue, progress: float) -> None:
    """A wave, which stays inside the table's rim."""
    inside = frame.layout.table.adjusted(32, 36, -32, -38)
    front = lerp(inside.left() - 60, inside.right() + 520, smooth(part(progress, 0, 0.85)))
    wave = frame.canvas.sprite("wave", 520, inside.height(), _draw_wave)
    with frame.canvas.clipped(inside):
        frame.canvas.put(wave, front - 220, inside.center().y())


def _draw_wave(painter: QPainter) -> None:
    bands = ((WHITE, 200), ("#b8f6ff", 165), ("#5fdcf7", 120), ("#2fb4ee", 40), ("#2796e4", -50))
    for index, (paint, front) in enumerate(bands):
        crest = QPainterPath(QPointF(-260, -420))
        crest.lineTo(front, -420 + 30 * index)
        for top in range(-420 + 30 * index, 330, 90):
            crest.quadTo(front + 70 - top / 14, top + 45, front - top / 14, top + 90)
        crest.lineTo(-260, 420)
        painter.fillPath(crest, QColor(paint))
    painter.setBrush(faded(WHITE, 0.75))
    for index in range(26):
        painter.drawEllipse(
            QPointF(index * 67 % 280 - 130, index * 24 - 300), *[4 + index % 4 * 3] * 2
        )
    thinning = QLinearGradient(-260, 0, 20, 0)
    thinning.setColorAt(0, faded(WHITE, 1))
    thinning.setColorAt(1, faded(WHITE, 0))
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
    painter.fillRect(QRectF(-262, -420, 282, 840), thinning)


def _gather(frame: Frame, cue: Cue, progress: float) -> None:
    """The award's turtles, or at the finish all, hop and fly to the basket if they leave."""
    before, after, cells = cue.transition.before, cue.transition.after, cue.transition.cells
    for cell, held in enumerate(before.table):
        if held is None or not (cell in cells or after.finished):
            continue
        (x, y), colour = frame.layout.cell(cell), frame.colours[held]
        flown = part(progress - 0.02 * cell - (0.5 if cells else 0), 0, 0.26)
        if flown and (after.finished or after.table[cell] is None):
            _to_basket(frame, colour, (x, y), flown)
        else:
            frame.canvas.turtle(colour, x, y - 50 * hump(2 * progress), TURTLE, happy=True)


def _fade(frame: Frame, cue: Cue, progress: float) -> None:
    """Any transition with reduced motion: nothing travels, things only appear and disappear."""
    canvas, transition, layout = frame.canvas, cue.transition, frame.layout
    going = 1 - part(progress, 0.55, 0.9)
    if transition.moment in (Moment.TEAR, Moment.LAND) and opening.is_slow(cue):
        shown = (
            part(progress, 0, 0.6)
            if transition.moment is Moment.TEAR
            else 1 - part(progress, 0, 0.6)
        )
        canvas.bag(*layout.opening, opening.BAG, opacity=shown)
    if cue.presentation.motion == "showcase":
        shown = part(progress, 0, 0.2) * going
        canvas.turtle(frame.colour_of(cue), *opening.showcase(frame), TURTLE * 1.7, opacity=shown)
    if transition.moment is Moment.LAND and progress >= LANDS_AT:
        return
    for cell, (was, held) in enumerate(
        zip(transition.before.table, transition.after.table, strict=True)
    ):
        if was == held and cell not in transition.cells and transition.moment is not Moment.FINISH:
            continue
        x, y = layout.cell(cell)
        if transition.packs or len(transition.cells) > 1:
            canvas.put(glow(canvas, 270, GOLD), x, y, opacity=hump(progress))
        if was is not None:
            stays = was == held and transition.moment is not Moment.FINISH
            canvas.turtle(frame.colours[was], x, y - 4, TURTLE, opacity=1 if stays else going)
        if held is not None and held != was:
            canvas.turtle(
                frame.colours[held], x, y - 4, TURTLE, opacity=part(progress, 0, LANDS_AT)
            )


def paint_sparks(frame: Frame) -> None:
    """Only the latest of each kind, which keeps fast play from filling the stage with them."""
    canvas, layout = frame.canvas, frame.layout
    sky = layout.table.adjusted(-90, -200, 90, -100)
    for cue in {cue.transition.moment: cue for cue in frame.scene.cues}.values():
        match cue.presentation.motion:
            case "land":
                x, y = layout.opening
                paint = frame.colour_of(cue).hex
                burst(canvas, x, y - 70, 1.4 * frame.since(cue, 0), paint, reach=230, count=9)
            case "bump":
                burst(canvas, *_meeting(frame, cue), frame.since(cue, BUMPS_AT), reach=240)
            case "showcase":
                burst(canvas, *opening.showcase(frame), frame.since(cue, 0), reach=420, count=24)
            case "none":
                burst(canvas, *layout.pile, frame.since(cue, 0.5), reach=220)
            case "dance" | "wave":
                confetti(
                    canvas, sky, frame.since(cue, 0.15), count=110 if cue.transition.cells else 44
                )
            case _:
                for index, cell in enumerate(cue.transition.cells):
                    burst(canvas, *layout.cell(cell), frame.since(cue, 0.06 + 0.06 * index))
    for cue in frame.cues(Moment.FINISH):
        confetti(canvas, sky, frame.since(cue, 0.5), count=44)


MOTIONS: dict[Motion, Callable[[Frame, Cue, float], None]] = {
    "tear": opening.tear,
    "land": opening.land,
    "undo": opening.undo,
    "gather": _gather,
    "jump": _jump,
    "showcase": _showcase,
    "bump": _bump,
    "beam": _beam,
    "dance": _dance,
    "wave": _wave,
}
