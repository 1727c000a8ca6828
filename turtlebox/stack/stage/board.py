"""The tiles on the board: at rest, being dealt, and fading for a shuffle."""

from math import ceil

from turtlebox.stack.control.motion import DEAL_SECONDS, GATHER_SECONDS, Motion
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.tiles import mask_of, tiles_in
from turtlebox.stack.stage.layout import Square, StackLayout
from turtlebox.stack.stage.tiles import Face, TileStyle, put_tile
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.easing import arc, ease_out, part

TileStyles = dict[int, TileStyle]  # By tile, bottom first.

_MAX_FLYING = 24
_DEEP_PILE = 18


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
    middle = layout.regions.mat.center()
    for turn, (tile, style) in enumerate(in_order[landed : ceil(age / gap)], landed):
        square, flown = layout.squares[tile], part(age - turn * gap, 0, flight)
        x, y = arc((middle.x(), middle.y()), (square.x, square.y), ease_out(flown), 40)
        lit = TileStyle(style.colour, Face.DOWN if style.face is Face.DOWN else Face.FREE)
        put_tile(canvas, lit, Square(x, y, square.size), opacity=part(flown, 0, 0.2))
