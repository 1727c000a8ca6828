"""Tiles: thick, glossy pieces with a turtle on each, and how they lie and are dealt on the mat."""

from enum import Enum, auto
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen, QPixmap

from turtlebox.game.colours import TEN_COLOURS
from turtlebox.stack.control.motion import DEAL_SECONDS, GATHER_SECONDS, Motion
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.tiles import mask_of, tiles_in
from turtlebox.stack.stage.layout import Square, StackLayout
from turtlebox.stage.graphics.canvas import MIN_TEXT_SIZE, Canvas
from turtlebox.stage.graphics.colours import WHITE, Outlined, faded, mix, shade, tint
from turtlebox.stage.graphics.easing import arc, ease_out, part
from turtlebox.stage.graphics.shapes import around, centre, downward, inset, rounded, star_shape
from turtlebox.stage.graphics.sprites import blank
from turtlebox.stage.graphics.text import FIGURE_WIDTH

COLOURS = {colour.id: colour for colour in TEN_COLOURS}
# How far a picture reaches from its centre, shadow included, as a share of the tile's side.
_EXTENT = 0.58
_FACE = "#fffdf4"
_SHADOW = "#1b1838"
_LABEL_INK = Outlined(WHITE, _SHADOW)

_MAX_FLYING = 24
_DEEP_PILE = 18


class Face(Enum):
    FREE = auto()
    HAPPY = auto()
    COVERED = auto()
    BURIED = auto()  # Covered by a tile that is itself covered.
    DOWN = auto()


_DIMMING = {Face.COVERED: 0.38, Face.BURIED: 0.56}


class TileStyle(NamedTuple):
    """All that decides how a tile looks. `label` 0 is none."""

    colour: str
    face: Face = Face.FREE
    label: int = 0


TileStyles = dict[int, TileStyle]  # By tile, bottom first.


def put_tile(canvas: Canvas, style: TileStyle, square: Square, **pose: float) -> None:
    """`pose` is as for `Canvas.put`. Keep to a few sizes of spot."""
    colour = "" if style.face is Face.DOWN else style.colour
    sprite = canvas.sprites.get(
        ("tile", colour, style.face, square.size), lambda: _bake(canvas, style, square.size)
    )
    canvas.put(sprite, square.x, square.y, **pose)
    if style.label and pose.get("opacity", 1) == 1:
        put_label(canvas, style.label, square)


def _bake(canvas: Canvas, style: TileStyle, size: float) -> QPixmap:
    half = ceil(size * _EXTENT * canvas.scale)
    pixmap = blank(2 * half, 2 * half)
    with QPainter(pixmap) as painter, canvas.on(painter):
        painter.translate(half, half)
        if style.face is Face.DOWN:
            _draw_back(canvas, size)
        else:
            _draw_front(canvas, style, size)
        if dimming := _DIMMING.get(style.face):
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            painter.fillRect(-half, -half, 2 * half, 2 * half, faded(_SHADOW, dimming))
    return pixmap


def _draw_slab(canvas: Canvas, size: float, top: str, side: str) -> None:
    """Its thickness lies inside its square, so tiles that only touch never seem to overlap."""
    with canvas.shapes() as painter:
        painter.scale(size / 100, size / 100)
        slab = around(0, 0, 99, 99)
        for reach in (4, 2.5, 1):
            rounded(painter, inset(slab, -reach).translated(0, 3), 15 + reach, faded(_SHADOW, 0.1))
        rounded(painter, slab, 15, shade(side, 0.62))
        rounded(painter, inset(slab, 2), 13, downward(30, 48, side, shade(side, 0.18)))
        face = QRectF(-47.5, -47.5, 95, 85)
        rounded(painter, face, 13, tint(top, 0.75))
        rounded(painter, inset(face, 2.5), 11, downward(-45, 35, tint(top, 0.6), top))


def _draw_front(canvas: Canvas, style: TileStyle, size: float) -> None:
    colour = COLOURS[style.colour]
    # A white turtle needs something to stand out from.
    paint = "#9aa8c0" if colour.id == "white" else colour.hex
    _draw_slab(canvas, size, mix(_FACE, paint, 0.26), paint)
    canvas.turtle(colour, size * 0.02, -size * 0.04, size * 0.82, happy=style.face is Face.HAPPY)
    if canvas.settings.colour_names and style.face not in _DIMMING:
        ink = Outlined(WHITE, shade(paint, 0.7))
        canvas.text(colour.label, 0, size * 0.33, size * 0.22, ink, width=size)


def _draw_back(canvas: Canvas, size: float) -> None:
    fill = canvas.theme.plate
    _draw_slab(canvas, size, shade(fill, 0.1), shade(fill, 0.25))
    with canvas.shapes() as painter:
        painter.scale(size / 100, size / 100)
        painter.translate(0, -5)
        painter.setPen(QPen(faded(WHITE, 0.6), 4))
        for radius in (28, 14):
            painter.drawPolygon(star_shape(3, radius, radius))


def put_label(canvas: Canvas, label: int, square: Square) -> None:
    """In the top left corner, where it hides least of the turtle."""
    digits, size = str(label), min(44, max(MIN_TEXT_SIZE, square.size * 0.5))
    x = square.x - square.size / 2 + len(digits) * size * FIGURE_WIDTH / 2
    canvas.number(digits, x, square.y - square.size / 2 + size * 0.42, size, _LABEL_INK)


def tile_styles(layout: StackLayout, position: Position, labels: dict[int, int]) -> TileStyles:
    """How each tile of the board looks. Once the game is lost, none is lit."""
    free = set(position.free)
    next_up = set(position.cover.free(position.board & ~mask_of(free)))

    def style(tile: int) -> TileStyle:
        colour = position.colours[tile]
        if tile in free and not position.lost:
            return TileStyle(colour, Face.FREE, labels.get(tile, 0))
        if tile not in free and layout.deal.tiles[tile].pile:
            return TileStyle(colour, Face.DOWN)
        return TileStyle(colour, Face.COVERED if tile in next_up or tile in free else Face.BURIED)

    # The edges of a deep pile lie so close that they would shimmer, so every other is left out.
    depth = sum(tile.pile for tile in layout.deal.tiles) // 2
    unseen = {*range(1, depth, 2), *range(depth + 1, 2 * depth, 2)} if depth > _DEEP_PILE else set()
    return {tile: style(tile) for tile in tiles_in(position.board & ~mask_of(unseen - free))}


def paint_tiles(
    canvas: Canvas, layout: StackLayout, styles: TileStyles, opacity: float = 1
) -> None:
    for tile, style in styles.items():
        put_tile(canvas, style, layout.squares[tile], opacity=opacity)


def paint_dealing(
    canvas: Canvas, layout: StackLayout, motion: Motion, styles: TileStyles, now: float
) -> None:
    """Tiles fly from the middle of the mat, bottom first."""
    age = now - motion.dealt_at
    if age < 0 and motion.before_shuffle:
        fading = tile_styles(layout, motion.before_shuffle, {})
        paint_tiles(canvas, layout, fading, part(-age, 0, GATHER_SECONDS))
        return
    if canvas.settings.reduced_motion:
        paint_tiles(canvas, layout, styles, part(age, 0, DEAL_SECONDS / 2))
        return
    flight = DEAL_SECONDS * min(0.35, _MAX_FLYING / (len(styles) + _MAX_FLYING))
    gap = (DEAL_SECONDS - flight) / max(1, len(styles))
    in_order = list(styles.items())
    landed = max(0, ceil((age - flight) / gap))
    paint_tiles(canvas, layout, dict(in_order[:landed]))
    middle = centre(layout.regions.mat)
    for turn, (tile, style) in enumerate(in_order[landed : ceil(age / gap)], landed):
        square, flown = layout.squares[tile], part(age - turn * gap, 0, flight)
        x, y = arc(middle, (square.x, square.y), ease_out(flown), 40)
        lit = TileStyle(style.colour, Face.DOWN if style.face is Face.DOWN else Face.FREE)
        put_tile(canvas, lit, Square(x, y, square.size), opacity=part(flown, 0, 0.2))
