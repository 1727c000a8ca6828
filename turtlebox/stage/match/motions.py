"""How each transition moves its turtles, and the sparks that outlast it."""

from collections.abc import Callable
from math import atan2, cos, degrees, dist, pi, sin, tau

from PySide6.QtGui import QPainter

from turtlebox.control.presentation import BUMPS_AT, LANDS_AT, STAMPS_AT, Moment, Motion
from turtlebox.control.scene import Cue
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.colours import GOLD, WHITE, faded
from turtlebox.stage.graphics.easing import arc, ease_out, hump, lerp, overshoot, part, smooth
from turtlebox.stage.graphics.particles import (
    BURST_SECONDS,
    burst,
    confetti,
    glow,
    heart,
    rainbow,
    shimmer,
    star,
    wave,
)
from turtlebox.stage.graphics.shapes import Point, around, rounded
from turtlebox.stage.graphics.turtles import art, draw_svg
from turtlebox.stage.match import opening
from turtlebox.stage.match.frame import Frame

_SHOWN_OFF = 1.7  # How much larger a hidden turtle or a prize is shown.
_REDUCE_THEMSELVES = ("fan", "tear", "gift")


def paint_motion(frame: Frame) -> None:
    if (cue := frame.cue) is None:
        return
    motion = cue.presentation.motion
    if frame.reduced_motion and motion not in _REDUCE_THEMSELVES:
        _fade(frame, cue, cue.progress(frame.now))
    elif paint := MOTIONS.get(motion):
        paint(frame, cue, cue.progress(frame.now))


def _rays(frame: Frame, at: Point, turtles_wide: float, opacity: float) -> None:
    light = glow(frame.canvas, round(frame.size * turtles_wide), GOLD, rays=12)
    frame.canvas.put(light, *at, opacity=opacity)


def _to_basket(frame: Frame, colour: Colour, start: Point, flown: float, scale: float = 1) -> None:
    if flown < 1:
        slot = frame.slot(colour)
        at = arc(start, (slot.x, slot.y), smooth(flown), 110 * frame.zoom)
        scale = lerp(scale, slot.size / frame.size, flown)
        frame.canvas.turtle(colour, *at, frame.size, happy=True, scale=scale)


def _jump(frame: Frame, cue: Cue, progress: float) -> None:
    """A somersault under a star."""
    canvas, (x, y), size = frame.canvas, frame.points_of(cue)[0], frame.size
    jump, grown = part(progress, 0.1, 0.7), part(progress, 0, 0.35)
    _rays(frame, (x, y), 2, hump(progress) ** 0.5)
    crouch = hump(part(progress, 0, 0.12)) + hump(part(progress, 0.68, 0.9))
    up, turn = size * 0.36 * hump(jump), 360 * smooth(jump) % 360
    colour = frame.colour_of(cue)
    canvas.turtle(colour, x, y - up, size, happy=True, squash=0.16 * crouch, turn=turn)
    settled = smooth(part(progress, 0.6, 1))
    at = arc((x, y - size * 0.75 * ease_out(grown)), (x + size * 0.41, y - size * 0.33), settled)
    scale = lerp(overshoot(grown), 0.4, settled)
    canvas.put(star(canvas, round(size * 0.83)), *at, scale=scale, turn=72 * grown)


def _showcase(frame: Frame, cue: Cue, progress: float) -> None:
    canvas, colour, (x, y) = frame.canvas, frame.colour_of(cue), opening.showcase(frame)
    flown, size = part(progress, 0.72, 1), frame.size * _SHOWN_OFF
    _rays(frame, (x, y), 3.1, part(progress, 0, 0.15) * (1 - flown))
    if flown:
        _to_basket(frame, colour, (x, y), flown, _SHOWN_OFF)
        return
    scale = lerp(1.25 / _SHOWN_OFF, 1, overshoot(part(progress, 0, 0.2)))
    canvas.turtle(colour, x, y - 16 * hump(progress / 0.7), size, happy=True, scale=scale)
    shimmer(canvas, x, y, size, frame.now)


def _gift(frame: Frame, cue: Cue, progress: float) -> None:
    canvas, at, size = frame.canvas, opening.showcase(frame), frame.size * _SHOWN_OFF
    shown = part(progress, 0, 0.12) - part(progress, 0.88, 1)
    _rays(frame, at, 3.1, shown)
    rect = around(0, 0, size, size)
    box = canvas.sprite("gift", size, size, lambda painter: draw_svg(painter, art("gift"), rect))
    if frame.reduced_motion:
        canvas.put(box, *at, opacity=shown)
    else:
        rock = 9 * sin(progress * 22) * hump(part(progress, 0.2, 0.7))
        canvas.put(box, *at, scale=overshoot(part(progress, 0, 0.2)), turn=rock, opacity=shown)


def _meeting(frame: Frame, cue: Cue) -> Point:
    (ax, ay), (bx, by) = frame.points_of(cue)
    return lerp((ax + bx) / 2, frame.seating.middle[0], 0.3), (ay + by) / 2 - 40 * frame.zoom


def _bump(frame: Frame, cue: Cue, progress: float) -> None:
    """They back off, charge, and bounce apart under a heart."""
    canvas, colour, size = frame.canvas, frame.colour_of(cue), frame.size
    x, y = _meeting(frame, cue)
    lifted, charged = ease_out(part(progress, 0, 0.18)), part(progress, 0.18, BUMPS_AT)
    recoil, flown = part(progress, BUMPS_AT, 0.64), part(progress, 0.64, 0.92)
    _rays(frame, (x, y), 2, hump(part(progress, BUMPS_AT - 0.06, 0.8)))
    for side, (home_x, home_y) in zip((-1, 1), sorted(frame.points_of(cue)), strict=True):
        if flown:
            _to_basket(frame, colour, (x + side * size * 0.66, y), flown, 1.15)
            continue
        rush = charged * charged * (2.6 * charged - 1.6)
        across, up = arc((home_x, home_y - size * 0.18 * lifted), (x + side * size * 0.43, y), rush)
        canvas.turtle(
            colour,
            across + side * size * 0.23 * ease_out(recoil),
            up,
            size,
            happy=recoil > 0,
            scale=1 + 0.15 * lifted,
            turn=side * (18 * charged * (1 - recoil) + 16 * hump(recoil)),
            squash=-0.24 * hump(part(recoil, 0, 0.6)),
        )
    risen = part(progress, BUMPS_AT, 0.9)
    at = x, y - size * (0.2 + 0.45 * ease_out(risen))
    grown = overshoot(part(risen, 0, 0.4))
    canvas.put(heart(canvas, round(size * 0.7)), *at, scale=grown, opacity=1 - risen**4)


def _beam(frame: Frame, cue: Cue, progress: float) -> None:
    """A star shoots along the line, and each turtle jumps as it passes."""
    canvas, colour, size = frame.canvas, frame.colour_of(cue), frame.size
    homes = frame.points_of(cue)
    start, end = arc(homes[0], homes[2], -0.2), arc(homes[0], homes[2], 1.2)
    length, shot = round(dist(start, end) + size * 0.7), ease_out(part(progress, 0, 0.25))

    def draw(painter: QPainter) -> None:
        for paint, opacity, thick in (("#ff7a1a", 0.55, 0.7), (GOLD, 0.95, 0.45), (WHITE, 1, 0.22)):
            rect = around(0, 0, length - size * (0.7 - thick), size * thick)
            rounded(painter, rect, size * thick / 2, faded(paint, opacity))

    beam, strength = canvas.sprite("beam", length, size * 0.7, draw), 1 - part(progress, 0.55, 0.7)
    turn = degrees(atan2(end[1] - start[1], end[0] - start[0]))
    canvas.put(beam, *homes[1], turn=turn, opacity=strength * shot)
    canvas.put(star(canvas, round(size * 0.6)), *arc(start, end, shot), opacity=strength)
    for index, (cell, (x, y)) in enumerate(zip(cue.transition.cells, homes, strict=True)):
        jump = hump(part(progress, 0.04 + 0.06 * index, 0.3 + 0.06 * index))
        flown = part(progress, 0.55 + 0.05 * index, 0.8 + 0.05 * index)
        if flown and cue.transition.after.table[cell] is None:
            _to_basket(frame, colour, (x, y), flown)
        else:  # One where lines cross stays for the next.
            canvas.turtle(colour, x, y - size * 0.23 * jump, size, happy=True, scale=1 + 0.2 * jump)


def _dance(frame: Frame, cue: Cue, progress: float) -> None:
    """A ring dance under a rainbow."""
    canvas, (x, y), zoom = frame.canvas, frame.seating.middle, frame.layout.table.width() / 860
    risen = part(progress, 0.04, 0.22)
    shown, up = risen * (1 - part(progress, 0.8, 1)), 150 + 60 * ease_out(risen)
    canvas.put(rainbow(canvas, zoom), x, y - up * zoom, opacity=shown)
    joined, danced = smooth(part(progress, 0, 0.18)), part(progress, 0.14, 0.76)
    # Clockwise from the top left, with the middle one last, so that nobody crosses the ring.
    for place, cell in enumerate((0, 1, 2, 5, 8, 7, 6, 3, 4)):
        angle = tau * (place / 9 + 0.5 * smooth(danced)) - 0.7 * pi
        hop = 26 * abs(sin(danced * 4 * pi + place * pi / 2)) * hump(danced) ** 0.3
        ring = (x + zoom * 325 * cos(angle), y + zoom * (205 * sin(angle) - 90 - hop))
        colour = frame.colour_of(cue, cell)
        if flown := part(progress, 0.74 + 0.008 * place, 0.88 + 0.008 * place):
            _to_basket(frame, colour, ring, flown)
        else:
            at = arc(frame.seating.cells[cell], ring, joined, 40 * zoom)
            canvas.turtle(colour, *at, frame.size, happy=True)


def _wave(frame: Frame, cue: Cue, progress: float) -> None:
    """A wave, which stays inside the table's rim."""
    table = frame.layout.table
    zoom = table.height() / 700
    inside = table.adjusted(32 * zoom, 36 * zoom, -32 * zoom, -38 * zoom)
    swept = smooth(part(progress, 0, 0.85))
    x = lerp(inside.left() - 280 * zoom, inside.right() + 300 * zoom, swept)
    with frame.canvas.clipped(inside):
        frame.canvas.put(wave(frame.canvas, zoom), x, inside.center().y())


def _gather(frame: Frame, cue: Cue, progress: float) -> None:
    """The award's turtles, or at the finish all, hop and fly to the basket if they leave."""
    seating, after = frame.seating, cue.transition.after
    cells = seating.cells_of(cue.transition)
    table = seating.table(cue.transition.before)
    waiting = [(cell, held) for cell, held in enumerate(table) if held]
    for index, (cell, held) in enumerate(waiting):
        if cell in cells or after.finished:
            (x, y), colour = seating.cells[cell], frame.colours[held]
            flown = part(progress - 0.12 * index / len(waiting) - (0.55 if cells else 0), 0, 0.22)
            if flown and (after.finished or seating.table(after)[cell] is None):
                _to_basket(frame, colour, (x, y), flown)
            else:
                hop = frame.size / 4 * hump(2 * progress)
                frame.canvas.turtle(colour, x, y - hop, frame.size, happy=True)


def _fade(frame: Frame, cue: Cue, progress: float) -> None:
    """With reduced motion nothing travels. Things only appear and disappear."""
    canvas, transition, seating, size = frame.canvas, cue.transition, frame.seating, frame.size
    coming, going = part(progress, 0, 0.2), 1 - part(progress, 0.55, 0.9)
    cells = seating.cells_of(transition)
    if cue.presentation.motion == "showcase":
        at = opening.showcase(frame)
        canvas.turtle(frame.colour_of(cue), *at, size * _SHOWN_OFF, opacity=coming * going)
    if transition.moment is Moment.LAND and progress >= LANDS_AT:
        return
    for cell, (was, held) in enumerate(seating.changes(transition)):
        stays = was == held and not transition.after.finished
        if stays and cell not in cells:
            continue
        x, y = seating.cells[cell]
        if transition.packs or len(cells) > 1:
            canvas.put(glow(canvas, round(size * 1.3), GOLD), x, y, opacity=hump(progress))
        y -= size * 0.02
        if was is not None:
            canvas.turtle(frame.colours[was], x, y, size, opacity=1 if stays else going)
        if held is not None and held != was:
            canvas.turtle(frame.colours[held], x, y, size, opacity=coming)


def paint_sparks(frame: Frame) -> None:
    """Only the latest of each kind, so that fast play does not fill the stage with them."""
    canvas, zoom = frame.canvas, frame.zoom
    sky = frame.layout.table.adjusted(0, -140 * zoom, 0, -100 * zoom)
    for cue in {cue.transition.moment: cue for cue in frame.scene.cues}.values():
        motion = cue.presentation.motion
        if frame.now > cue.end + BURST_SECONDS and motion not in ("dance", "wave", "gather"):
            continue
        match motion:
            case "land":
                at, paint = opening.opening_spot(frame, cue), frame.colour_of(cue).hex
                burst(canvas, *at, 1.4 * frame.since(cue, 0), paint, reach=210 * zoom, count=7)
            case "bump":
                burst(canvas, *_meeting(frame, cue), frame.since(cue, BUMPS_AT), reach=240 * zoom)
            case "showcase" | "gift":
                at = opening.showcase(frame)
                burst(canvas, *at, frame.since(cue, 0), reach=420 * zoom, count=24)
            case "dance" | "wave":
                scraps = 80 if cue.transition.cells else 40
                confetti(canvas, sky, frame.since(cue, 0.15), count=round(scraps * zoom))
            case "gather" if cue.transition.after.finished and frame.order.luck:
                confetti(canvas, frame.layout.board, frame.since(cue, STAMPS_AT), count=50)
            case "jump" | "beam" | "gather":
                for index, at in enumerate(frame.points_of(cue)):
                    burst(canvas, *at, frame.since(cue, 0.1 + 0.06 * index), reach=210 * zoom)


MOTIONS: dict[Motion, Callable[[Frame, Cue, float], None]] = {
    "fan": opening.fan,
    "tear": opening.tear,
    "land": opening.land,
    "undo": opening.undo,
    "gather": _gather,
    "jump": _jump,
    "showcase": _showcase,
    "gift": _gift,
    "bump": _bump,
    "beam": _beam,
    "dance": _dance,
    "wave": _wave,
}
