"""Tiles off the board: in the tray, on the shelf, and flying between them."""

from math import sin

from PySide6.QtGui import QPainter

from turtlebox.stack.control.motion import FLY_SECONDS, POP_SECONDS, SLIDE_SECONDS, Motion, TrayTile
from turtlebox.stack.stage.layout import Square, StackLayout
from turtlebox.stack.stage.tiles import COLOURS, Face, TileStyle, put_tile
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import faded
from turtlebox.stage.graphics.easing import arc, hump, lerp, part, smooth, wobble
from turtlebox.stage.graphics.particles import burst, glow
from turtlebox.stage.graphics.shapes import rounded

_SHAKE_SECONDS = 0.45


def flying_back(motion: Motion, now: float) -> set[int]:
    """The tiles on their way from the tray to the board or the shelf."""
    return {
        s.tile for s in motion.tray if not s.pops and s.leaves_at <= now < s.leaves_at + FLY_SECONDS
    }


def places(motion: Motion, now: float, *, reduced: bool = False) -> list[float]:
    """The place of each of `motion.tray`. Tiles slide aside as others enter and leave."""
    slide = 0 if reduced else SLIDE_SECONDS
    found, taken = [], 0.0
    for entry in motion.tray:
        gone = entry.leaves_at + (POP_SECONDS if entry.pops else 0)
        found.append(taken)
        taken += smooth(
            part(now, entry.enters_at, entry.enters_at + slide) - part(now, gone, gone + slide)
        )
    # Quick clicks bring new tiles while a triple is still there, so all move closer.
    last = motion.position.size - 1
    squeeze = min(1, last / max(1, taken - 1))
    return [min(last, place * squeeze) for place in found]


def paint_shelf(
    canvas: Canvas, layout: StackLayout, motion: Motion, labels: dict[int, int], now: float
) -> None:
    position, away = motion.position, flying_back(motion, now)
    for tile, shelf_place in motion.shelf_places.items():
        if tile not in away:
            face = Face.COVERED if position.lost else Face.FREE
            style = TileStyle(position.colours[tile], face, labels.get(tile, 0))
            put_tile(canvas, style, layout.shelf_slot(shelf_place))


def paint_tray(canvas: Canvas, layout: StackLayout, motion: Motion, now: float) -> None:
    reduced = canvas.settings.reduced_motion
    _paint_last_slot(canvas, layout, motion, now)
    shake = 0.0
    if motion.position.lost and not reduced:
        shake = 0.14 * wobble(part(now - motion.moved_at - FLY_SECONDS, 0, _SHAKE_SECONDS))
    slots = [layout.slot(place + shake) for place in places(motion, now, reduced=reduced)]
    latest_on_top = sorted(zip(motion.tray, slots, strict=True), key=lambda pair: pair[0].enters_at)
    for entry, slot in latest_on_top:
        if now >= entry.leaves_at and entry.pops:
            _paint_pop(canvas, entry, slot, now - entry.leaves_at)
        elif now >= entry.leaves_at:
            flown = (now - entry.leaves_at) / FLY_SECONDS
            if flown < 1 and entry.tile not in motion.position.tray:
                target = layout.rest(entry.tile, motion.shelf_places.get(entry.tile))
                _paint_flight(canvas, entry.colour, slot, target, flown)
        else:
            _paint_arrival(canvas, layout, entry, slot, now - entry.enters_at)


def _paint_last_slot(canvas: Canvas, layout: StackLayout, motion: Motion, now: float) -> None:
    """The last slot glows while it is the only one left."""
    size = motion.position.size
    if len(motion.position.tray) != size - 1:
        return
    slot = layout.slot(size - 1)

    def draw(painter: QPainter) -> None:
        rounded(painter, Square(0, 0, slot.size - 4).rect, 16, faded("#ff4040", 0.9))

    strength = 0.7 + 0.3 * sin(now * 5) if canvas.settings.animates_idle else 1
    canvas.put(canvas.sprite("last", slot.size, slot.size, draw), slot.x, slot.y, opacity=strength)
    canvas.text("!", slot.x, slot.y, 64, "#ffffff", opacity=strength)


def _paint_arrival(
    canvas: Canvas, layout: StackLayout, entry: TrayTile, slot: Square, age: float
) -> None:
    if age >= FLY_SECONDS:
        bounce = 0 if canvas.settings.reduced_motion else hump((age - FLY_SECONDS) / SLIDE_SECONDS)
        put_tile(canvas, TileStyle(entry.colour), slot, squash=0.09 * bounce)
    elif entry.flies_in:
        start = layout.rest(entry.tile, entry.shelf_place)
        _paint_flight(canvas, entry.colour, start, slot, age / FLY_SECONDS)
    else:
        put_tile(canvas, TileStyle(entry.colour), slot, opacity=age / FLY_SECONDS)


def _paint_flight(canvas: Canvas, colour: str, start: Square, end: Square, flown: float) -> None:
    if canvas.settings.reduced_motion:
        put_tile(canvas, TileStyle(colour), start, opacity=1 - flown)
        put_tile(canvas, TileStyle(colour), end, opacity=flown)
        return
    x, y = arc((start.x, start.y), (end.x, end.y), smooth(flown), 60)
    lift, baked = hump(flown), max(start.size, end.size)
    scale = lerp(start.size, end.size, flown) / baked * (1 + 0.2 * lift)
    turn = lift * (9 if end.x > start.x else -9)
    put_tile(canvas, TileStyle(colour), Square(x, y, baked), scale=scale, turn=turn)


def _paint_pop(canvas: Canvas, entry: TrayTile, slot: Square, age: float) -> None:
    style, life = TileStyle(entry.colour, Face.HAPPY), part(age, 0, POP_SECONDS)
    if canvas.settings.reduced_motion:
        put_tile(canvas, style, slot, opacity=1 - life)
        return
    paint = COLOURS[entry.colour].hex
    canvas.put(glow(canvas, 220, paint), slot.x, slot.y, opacity=hump(age / (2 * POP_SECONDS)))
    swell = 1 + 0.28 * part(life, 0, 0.55) - 1.28 * part(life, 0.55, 1) ** 2
    if life < 1:
        put_tile(canvas, style, slot._replace(y=slot.y - 22 * smooth(life)), scale=swell)
    burst(canvas, slot.x, slot.y - 16, age - POP_SECONDS * 0.85, paint, reach=130, count=8)
