"""The stage's picture in its place on a widget: the latest frame, and what must be repainted."""

from collections.abc import Iterable
from functools import reduce
from math import inf
from typing import NamedTuple, cast

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QRegion, QTransform

from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.draw_list import (
    Draw,
    FrameBuffer,
    changed_region,
    paint_draws,
    touching,
)
from turtlebox.stage.margins import shade_margins


class Recording(NamedTuple):
    """One recorded frame. `changed` is where its draws differ from those `before`."""

    draws: list[Draw]
    next_change: float
    before: list[Draw]
    changed: QRegion

    def followed_by(self, draws: list[Draw], next_change: float) -> "Recording":
        return Recording(draws, next_change, self.draws, changed_region(self.draws, draws))


class Picture:
    """`placement` leads from design units to the widget's physical pixels, `ratio` to each of Qt's.

    Make a new one when the canvas or the widget's size changes.
    """

    def __init__(self, canvas: Canvas, placement: QTransform, ratio: float) -> None:
        self.canvas = canvas
        self.ratio = ratio
        self.frame = Recording([], inf, [], QRegion())
        self.ahead: dict[int, Recording] = {}  # By their numbers on the grid of times.
        self.dirty: QRegion | None = None  # Of the canvas, what the widget does not show yet.
        self._is_mirrored = True  # A mirror may be waiting for the next change.
        self._shrunk: dict[Draw, Draw] = {}  # The last frame that `mirror` gave, by its source's.
        across, down = canvas.pixels
        to_physical = QTransform.fromScale(canvas.width / across, canvas.height / down) * placement
        # For a picture that is turned or scaled.
        self._buffer = FrameBuffer(across, down) if to_physical.isScaling() else None
        self._rect = QRect(0, 0, across, down)
        self._to_widget = to_physical * QTransform.fromScale(1 / ratio, 1 / ratio)
        self._from_widget, _ = self._to_widget.inverted()
        self._is_scaled = self._to_widget.isScaling()
        self._is_untransformed = self._to_widget.isIdentity()

    def show(self, frame: Recording) -> bool:
        """Take the next frame. Returns whether a mirror that was up to date no longer is."""
        shown, self.frame = self.frame.draws, frame
        changed = frame.changed if frame.before is shown else changed_region(shown, frame.draws)
        if not changed:
            return False
        if self._buffer:
            self._buffer.repaint(frame.draws, changed)
        self.dirty = changed if self.dirty is None else changed + self.dirty
        was_mirrored, self._is_mirrored = self._is_mirrored, False
        return was_mirrored

    def take_dirty(self) -> QRegion:
        """The part of the widget to repaint."""
        assert self.dirty is not None
        dirty, self.dirty, to_widget = self.dirty, None, self._to_widget
        if self._is_scaled:  # QTransform.map would round a region's edges inward.
            exact = (to_widget.mapRect(QRectF(rect)) for rect in cast(Iterable[QRect], dirty))
            return reduce(QRegion.united, map(QRectF.toAlignedRect, exact), QRegion())
        return dirty if self._is_untransformed else to_widget.map(dirty)

    def paint(self, painter: QPainter, area: QRect) -> None:
        """Paint this `area` of the widget."""
        if not self._is_untransformed:
            area = self._from_widget.mapRect(QRectF(area)).toAlignedRect()
            painter.setTransform(self._to_widget)
        if not self._rect.contains(area):
            canvas = self.canvas
            painter.fillRect(area, QColor(canvas.settings.key_colour or canvas.theme.backdrop))
            painter.setClipRect(self._rect)
        if self._buffer:
            painter.drawPixmap(0, 0, self._buffer.pixmap)
        else:
            paint_draws(painter, touching(area, self.frame.draws))

    def margins(self) -> list[Draw]:
        """The shade over what the platform covers, if she wants to see that."""
        canvas = self.canvas
        return canvas.record(lambda: shade_margins(canvas)) if canvas.settings.shade_margins else []

    def mirror(self, source: "Picture") -> list[Draw]:
        """The frame of a larger picture, at the size of this one."""
        (across, down), (whole_across, whole_down) = self.canvas.pixels, source.canvas.pixels
        shares, last = (across / whole_across, down / whole_down), self._shrunk
        source._is_mirrored = True
        self._shrunk = {
            draw: last.get(draw) or draw.shrunk(*shares, self.canvas.layers)
            for draw in source.frame.draws
        }
        return [self._shrunk[draw] for draw in source.frame.draws]
