"""The tiles on the board. They are baked into the background, which a move only patches."""

from collections.abc import Collection
from functools import partial
from math import ceil

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPixmap, QRegion

from turtlebox.stack.control.motion import DEAL_SECONDS, GATHER_SECONDS, Motion
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.tiles import mask_of, tiles_in
from turtlebox.stack.stage.background import paint_background
from turtlebox.stack.stage.layout import Square, StackLayout
from turtlebox.stack.stage.tiles import EXTENT, Face, TileStyle, put_tile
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


class Board:
    """One canvas's picture of the scenery, the panels and the tiles at rest."""

    def __init__(self, layout: StackLayout, canvas: Canvas) -> None:
        self.layout = layout
        self._picture = QPixmap(*canvas.pixels)
        self._painted: TileStyles = {}
        self._rects = [_pixels_of(square, canvas.scale) for square in layout.squares]
        with QPainter(self._picture) as painter, canvas.on(painter):
            self._paint_ground(canvas)

    def paint(
        self, canvas: Canvas, motion: Motion, styles: TileStyles, away: Collection[int], now: float
    ) -> None:
        """`away` are tiles that are still flying back to the board."""
        age = now - motion.dealt_at
        if away:
            styles = {tile: style for tile, style in styles.items() if tile not in away}
        if age < 0 and motion.before_shuffle:
            before_shuffle = tile_styles(self.layout, motion.before_shuffle, {})
            self._show(canvas, before_shuffle, opacity=part(-age, 0, GATHER_SECONDS))
        elif age >= DEAL_SECONDS:
            self._show(canvas, styles)
        elif canvas.settings.reduced_motion:
            self._show(canvas, styles, opacity=part(age, 0, DEAL_SECONDS / 2))
        else:
            self._deal(canvas, styles, age)

    def _deal(self, canvas: Canvas, styles: TileStyles, age: float) -> None:
        """Tiles fly from the middle of the mat, bottom first."""
        flight = DEAL_SECONDS * min(0.35, _MAX_FLYING / (len(styles) + _MAX_FLYING))
        gap = (DEAL_SECONDS - flight) / max(1, len(styles))
        in_order = list(styles.items())
        landed = max(0, ceil((age - flight) / gap))
        self._show(canvas, dict(in_order[:landed]))
        middle = self.layout.regions.mat.center()
        for turn, (tile, style) in enumerate(in_order[landed : ceil(age / gap)], landed):
            square, flown = self.layout.squares[tile], part(age - turn * gap, 0, flight)
            x, y = arc((middle.x(), middle.y()), (square.x, square.y), ease_out(flown), 40)
            lit = TileStyle(style.colour, Face.DOWN if style.face is Face.DOWN else Face.FREE)
            put_tile(canvas, lit, Square(x, y, square.size), opacity=part(flown, 0, 0.2))

    def _show(self, canvas: Canvas, styles: TileStyles, opacity: float = 1) -> None:
        if styles is not self._painted:
            self._patch(canvas, styles)
        if opacity < 1:
            self._paint_ground(canvas)
        canvas.put(self._picture, canvas.width / 2, canvas.height / 2, opacity=opacity)

    def _patch(self, canvas: Canvas, styles: TileStyles) -> None:
        painted, self._painted = self._painted, styles
        changed = [t for t in painted.keys() | styles if painted.get(t) != styles.get(t)]
        if not changed:
            return
        with QPainter(self._picture) as painter, canvas.on(painter):
            if min(changed) > max(painted, default=-1):
                to_paint = sorted(changed)  # They go on top of all that is there.
            else:
                stale = QRegion()
                for tile in changed:
                    stale += self._rects[tile]
                painter.setClipRegion(stale)
                self._paint_ground(canvas)
                to_paint = [tile for tile in styles if stale.intersects(self._rects[tile])]
            for tile in to_paint:
                put_tile(canvas, styles[tile], self.layout.squares[tile])

    def _paint_ground(self, canvas: Canvas) -> None:
        canvas.background(
            ("stack", self.layout.deal.setup.tray), partial(paint_background, canvas, self.layout)
        )


def _pixels_of(square: Square, scale: float) -> QRect:
    reach = ceil(square.size * EXTENT * scale) + 1
    return QRect(
        round(square.x * scale) - reach, round(square.y * scale) - reach, 2 * reach, 2 * reach
    )
