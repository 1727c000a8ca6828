"""A frame as a list of sprite draws. Comparing two lists tells which pixels must be repainted."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import takewhile, zip_longest
from operator import eq
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap, QRegion, QTransform

PixelRect = tuple[int, int, int, int]  # Left, top, width and height.

# With more changed draws than this, as with confetti, one rectangle around them all is quicker.
_MAX_RECTS = 64


class Pose(NamedTuple):
    """A sprite's centre in pixels, its scale on each axis, and its turn in degrees."""

    x: float
    y: float
    scale_x: float
    scale_y: float
    turn: float

    def transform(self) -> QTransform:
        turned = QTransform.fromTranslate(self.x, self.y).rotate(self.turn)
        return turned.scale(self.scale_x, self.scale_y)

    def bounds(self, width: int, height: int) -> PixelRect:
        exact = self.transform().mapRect(QRectF(-width / 2, -height / 2, width, height))
        rect = exact.toAlignedRect()
        return rect.x() - 1, rect.y() - 1, rect.width() + 2, rect.height() + 2


class Draw(NamedTuple):
    """Equal draws give equal pixels. Sprites compare by identity, so none may be modified."""

    sprite: QPixmap
    bounds: PixelRect
    opacity: float = 1
    pose: Pose | None = None
    clip: PixelRect | None = None


def paint_draws(painter: QPainter, draws: Iterable[Draw]) -> None:
    for sprite, bounds, opacity, pose, clip in draws:
        if opacity < 1:
            painter.setOpacity(opacity)
        if pose or clip:
            painter.save()
        if clip:
            painter.setClipRect(QRect(*clip), Qt.ClipOperation.IntersectClip)
        if pose:
            painter.setTransform(pose.transform(), True)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(QPointF(-sprite.width() / 2, -sprite.height() / 2), sprite)
        else:
            painter.drawPixmap(bounds[0], bounds[1], sprite)
        if pose or clip:
            painter.restore()
        if opacity < 1:
            painter.setOpacity(1)


def changed_region(old: Sequence[Draw], new: Sequence[Draw]) -> QRegion:
    """Covers each draw that only one list has, or that has changed places with another."""
    same = sum(takewhile(bool, map(eq, old, new)))  # Most still sprites come first.
    old, new = old[same:], new[same:]
    in_old, in_new = set(old), set(new)
    changed = in_old ^ in_new
    kept = [draw for draw in old if draw in in_new], [draw for draw in new if draw in in_old]
    if kept[0] != kept[1]:
        changed |= {d for pair in zip_longest(*kept) if pair[0] != pair[1] for d in pair if d}
    rects = [QRect(*bounds) for bounds in {draw.bounds for draw in changed}]
    if len(rects) > _MAX_RECTS:
        return QRegion(reduce(QRect.united, rects))
    return reduce(QRegion.united, rects, QRegion())


class FrameBuffer:
    """Holds the latest frame as a pixmap. A frame's first draw must be opaque and cover it all."""

    def __init__(self, width: int, height: int) -> None:
        self.pixmap = QPixmap(width, height)
        self.pixmap.fill(Qt.GlobalColor.black)
        self._draws: Sequence[Draw] = ()

    def update(self, draws: Sequence[Draw]) -> QRegion:
        """Repaint what differs from the last frame, and return that region."""
        region = changed_region(self._draws, draws).intersected(self.pixmap.rect())
        self._draws = draws
        with QPainter(self.pixmap) as painter:
            painter.setClipRegion(region)
            paint_draws(painter, touching(region, draws))
        return region


def touching(region: QRegion, draws: Iterable[Draw]) -> Iterator[Draw]:
    around = region.boundingRect()
    left, top, right, bottom = around.left(), around.top(), around.right(), around.bottom()
    for draw in draws:
        x, y, width, height = draw.bounds
        near = x <= right and y <= bottom and x + width > left and y + height > top
        if near and region.intersects(QRect(x, y, width, height)):  # The first test is quicker.
            yield draw
