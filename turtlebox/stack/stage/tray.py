"""Tiles off the board: in the tray, on the shelf, and flying between them."""

from math import sin

from PySide6.QtGui import QPainter

from turtlebox.stack.control.motion import (
    FLY_SECONDS,
    POP_SECONDS,
    SLIDE_SECONDS,
    Motion,
    Source,
    Stay,
)
from turtlebox.stack.stage.background import square
from turtlebox.stack.stage.layout import Spot, StackLayout
from turtlebox.stack.stage.tiles import COLOURS, Face, Piece, put_tile
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import faded
from turtlebox.stage.graphics.easing import arc, hump, lerp, part, smooth, wobble
from turtlebox.stage.graphics.particles import burst, glow
from turtlebox.stage.graphics.surfaces import rounded

_SHAKE_SECONDS = 0.45


def flying_back(motion: Motion, now: float) -> set[int]:
    """The tiles on their way from the tray to the board or the shelf."""
    return {s.tile for s in motion.stays if not s.pops and s.ends <= now < s.ends + FLY_SECONDS}


def places(motion: Motion, now: float, *, calm: bool = False) -> list[float]:
    """Each stay's place in the tray. A stay makes room as it begins, and gives it up as it ends."""
    slide = 0 if calm else SLIDE_SECONDS
    found, taken = [], 0.0
    for stay in motion.stays:
        gone = stay.ends + (POP_SECONDS if stay.pops else 0)
        found.append(taken)
        taken += smooth(part(now, stay.begins, stay.begins + slide) - part(now, gone, gone + slide))
    # Quick clicks bring new tiles while a triple is still there, so all move closer.
    last = motion.position.size - 1
    squeeze = min(1, last / max(1, taken - 1))
    return [min(last, place * squeeze) for place in found]


def paint_shelf(
    canvas: Canvas, plan: StackLayout, motion: Motion, labels: dict[int, int], now: float
) -> None:
    position, away = motion.position, flying_back(motion, now)
    for tile, seat in motion.seats.items():
        if tile not in away:
            face = Face.COVERED if position.lost else Face.FREE
            piece = Piece(position.colours[tile], face, labels.get(tile, 0))
            put_tile(canvas, piece, plan.seat(seat))


def paint_tray(canvas: Canvas, plan: StackLayout, motion: Motion, now: float) -> None:
    calm = canvas.look.reduced_motion
    _warn(canvas, plan, motion, now)
    shake = 0.0
    if motion.position.lost and not calm:
        shake = 0.14 * wobble(part(now - motion.moved_at - FLY_SECONDS, 0, _SHAKE_SECONDS))
    slots = [plan.slot(place + shake) for place in places(motion, now, calm=calm)]
    latest_on_top = sorted(zip(motion.stays, slots, strict=True), key=lambda pair: pair[0].begins)
    for stay, slot in latest_on_top:
        if now >= stay.ends and stay.pops:
            _pop(canvas, stay, slot, now - stay.ends)
        elif now >= stay.ends:
            seat = motion.seats.get(stay.tile)
            home = plan.homes[stay.tile] if seat is None else plan.seat(seat)
            if now < stay.ends + FLY_SECONDS and stay.tile not in motion.position.tray:
                _fly(canvas, stay.colour, slot, home, (now - stay.ends) / FLY_SECONDS)
        else:
            _arrive(canvas, plan, stay, slot, now - stay.begins)


def _warn(canvas: Canvas, plan: StackLayout, motion: Motion, now: float) -> None:
    """The last slot glows while it is the only one left."""
    size = motion.position.size
    if len(motion.position.tray) != size - 1:
        return
    slot = plan.slot(size - 1)

    def draw(painter: QPainter) -> None:
        rounded(painter, square(Spot(0, 0, slot.size - 4)), 16, faded("#ff4040", 0.9))

    strength = 0.7 + 0.3 * sin(now * 5) if canvas.look.lively else 1
    canvas.put(canvas.sprite("last", slot.size, slot.size, draw), slot.x, slot.y, opacity=strength)
    canvas.text("!", slot.x, slot.y, 64, "#ffffff", opacity=strength)


def _arrive(canvas: Canvas, plan: StackLayout, stay: Stay, slot: Spot, age: float) -> None:
    if age >= FLY_SECONDS:
        bounce = 0 if canvas.look.reduced_motion else hump((age - FLY_SECONDS) / SLIDE_SECONDS)
        put_tile(canvas, Piece(stay.colour), slot, squash=0.09 * bounce)
    elif stay.source is Source.NOWHERE:
        put_tile(canvas, Piece(stay.colour), slot, opacity=age / FLY_SECONDS)
    else:
        start = plan.seat(stay.seat) if stay.source is Source.SHELF else plan.homes[stay.tile]
        _fly(canvas, stay.colour, start, slot, age / FLY_SECONDS)


def _fly(canvas: Canvas, colour: str, start: Spot, end: Spot, flown: float) -> None:
    if canvas.look.reduced_motion:
        put_tile(canvas, Piece(colour), start, opacity=1 - flown)
        put_tile(canvas, Piece(colour), end, opacity=flown)
        return
    x, y = arc((start.x, start.y), (end.x, end.y), smooth(flown), 60)
    lift, baked = hump(flown), max(start.size, end.size)
    put_tile(
        canvas,
        Piece(colour),
        Spot(x, y, baked),
        scale=lerp(start.size, end.size, flown) / baked * (1 + 0.2 * lift),
        turn=lift * (9 if end.x > start.x else -9),
    )


def _pop(canvas: Canvas, stay: Stay, slot: Spot, age: float) -> None:
    piece, life = Piece(stay.colour, Face.HAPPY), part(age, 0, POP_SECONDS)
    if canvas.look.reduced_motion:
        put_tile(canvas, piece, slot, opacity=1 - life)
        return
    paint = COLOURS[stay.colour].hex
    canvas.put(glow(canvas, 220, paint), slot.x, slot.y, opacity=hump(age / (2 * POP_SECONDS)))
    swell = 1 + 0.28 * part(life, 0, 0.55) - 1.28 * part(life, 0.55, 1) ** 2
    if life < 1:
        put_tile(canvas, piece, slot._replace(y=slot.y - 22 * smooth(life)), scale=swell)
    burst(canvas, slot.x, slot.y - 16, age - POP_SECONDS * 0.85, paint, reach=130, count=8)
