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
from turtlebox.stack.stage.layout import Spot, StackLayout
from turtlebox.stack.stage.tiles import REACH, Face, Piece, put_tile
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.easing import arc, ease_out, part

Pieces = dict[int, Piece]  # By tile, bottom first.

_MAX_IN_THE_AIR = 24
_DEEP = 18


def pieces_of(plan: StackLayout, position: Position, labels: dict[int, int]) -> Pieces:
    """How each tile of the board looks. Once the game is lost, none is lit."""
    free = set(position.free)
    next_up = set(position.cover.free(position.board & ~mask_of(free)))

    def piece(tile: int) -> Piece:
        colour = position.colours[tile]
        if tile in free and not position.lost:
            return Piece(colour, Face.FREE, labels.get(tile, 0))
        if tile not in free and plan.deal.tiles[tile].pile:
            return Piece(colour, Face.DOWN)
        return Piece(colour, Face.COVERED if tile in next_up or tile in free else Face.BURIED)

    # The edges of a deep pile lie so close that they would shimmer, so every other is left out.
    depth = sum(tile.pile for tile in plan.deal.tiles) // 2
    unseen = {*range(1, depth, 2), *range(depth + 1, 2 * depth, 2)} if depth > _DEEP else set()
    return {tile: piece(tile) for tile in tiles_in(position.board & ~mask_of(unseen - free))}


class Board:
    """One canvas's picture of the scenery, the furniture and the tiles at rest."""

    def __init__(self, plan: StackLayout, canvas: Canvas) -> None:
        self.plan = plan
        self._picture = QPixmap(*canvas.pixels)
        self._painted: Pieces = {}
        self._rects = [_pixels_of(home, canvas.scale) for home in plan.homes]
        with QPainter(self._picture) as painter, canvas.on(painter):
            self._paint_ground(canvas)

    def paint(
        self, canvas: Canvas, motion: Motion, pieces: Pieces, away: Collection[int], now: float
    ) -> None:
        """`away` are tiles that are still flying back to the board."""
        age = now - motion.dealt_at
        if away:
            pieces = {tile: piece for tile, piece in pieces.items() if tile not in away}
        if age < 0 and motion.gathered:
            gathered = pieces_of(self.plan, motion.gathered, {})
            self._show(canvas, gathered, opacity=part(-age, 0, GATHER_SECONDS))
        elif age >= DEAL_SECONDS:
            self._show(canvas, pieces)
        elif canvas.look.reduced_motion:
            self._show(canvas, pieces, opacity=part(age, 0, DEAL_SECONDS / 2))
        else:
            self._deal(canvas, pieces, age)

    def _deal(self, canvas: Canvas, pieces: Pieces, age: float) -> None:
        """Tiles fly from the middle of the mat, bottom first."""
        flight = DEAL_SECONDS * min(0.35, _MAX_IN_THE_AIR / (len(pieces) + _MAX_IN_THE_AIR))
        gap = (DEAL_SECONDS - flight) / max(1, len(pieces))
        in_order = list(pieces.items())
        landed = max(0, ceil((age - flight) / gap))
        self._show(canvas, dict(in_order[:landed]))
        middle = self.plan.frame.mat.center()
        for turn, (tile, piece) in enumerate(in_order[landed : ceil(age / gap)], landed):
            home, flown = self.plan.homes[tile], part(age - turn * gap, 0, flight)
            x, y = arc((middle.x(), middle.y()), (home.x, home.y), ease_out(flown), 40)
            lit = Piece(piece.colour, Face.DOWN if piece.face is Face.DOWN else Face.FREE)
            put_tile(canvas, lit, Spot(x, y, home.size), opacity=part(flown, 0, 0.2))

    def _show(self, canvas: Canvas, pieces: Pieces, opacity: float = 1) -> None:
        if pieces is not self._painted:
            self._patch(canvas, pieces)
        if opacity < 1:
            self._paint_ground(canvas)
        canvas.put(self._picture, canvas.width / 2, canvas.height / 2, opacity=opacity)

    def _patch(self, canvas: Canvas, pieces: Pieces) -> None:
        painted, self._painted = self._painted, pieces
        changed = [t for t in painted.keys() | pieces if painted.get(t) != pieces.get(t)]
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
                to_paint = [tile for tile in pieces if stale.intersects(self._rects[tile])]
            for tile in to_paint:
                put_tile(canvas, pieces[tile], self.plan.homes[tile])

    def _paint_ground(self, canvas: Canvas) -> None:
        canvas.background(
            ("stack", self.plan.deal.setup.tray), partial(paint_background, canvas, self.plan)
        )


def _pixels_of(home: Spot, scale: float) -> QRect:
    reach = ceil(home.size * REACH * scale) + 1
    return QRect(round(home.x * scale) - reach, round(home.y * scale) - reach, 2 * reach, 2 * reach)
