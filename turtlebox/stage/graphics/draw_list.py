"""A frame as a list of sprite draws. Comparing two lists tells which pixels must be repainted."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import ceil, cos, floor, radians, sin
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QPixmap, QRegion, QTransform

from turtlebox.stage.graphics.sprites import Sprites

PixelRect = tuple[int, int, int, int]  # Left, top, width and height.

_NEAR = 60  # Pixels. One rectangle around changes this close is quicker to repaint than several.
_STRETCH, _SMOOTH = Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation


class Pose(Struct, frozen=True, gc=False):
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
        """With a pixel to spare on each side."""
        cosine, sine = abs(cos(radians(self.turn))), abs(sin(radians(self.turn)))
        half_width, half_height = width * abs(self.scale_x) / 2, height * abs(self.scale_y) / 2
        across = half_width * cosine + half_height * sine + 1
        down = half_width * sine + half_height * cosine + 1
        left, top = floor(self.x - across), floor(self.y - down)
        return left, top, ceil(self.x + across) - left, ceil(self.y + down) - top


class Draw(Struct, frozen=True, gc=False, cache_hash=True):
    """Equal draws give equal pixels. Sprites compare by identity, so none may be modified."""

    sprite: QPixmap
    bounds: PixelRect
    opacity: float = 1
    pose: Pose | None = None
    clip: PixelRect | None = None

    def shrunk(self, across: float, down: float, sprites: Sprites) -> "Draw":
        """The same in a picture that has these shares of the width and the height."""

        def smaller(left: int, top: int, width: int, height: int) -> PixelRect:
            size = round(width * across) or 1, round(height * down) or 1
            return round(left * across), round(top * down), *size

        large, pose = self.sprite, self.pose
        bounds = smaller(0, 0, large.width(), large.height()) if pose else smaller(*self.bounds)
        sprite = sprites.get(large.cacheKey(), lambda: large.scaled(*bounds[2:], _STRETCH, _SMOOTH))
        if pose:
            pose = replace(pose, x=pose.x * across, y=pose.y * down)
            bounds = pose.bounds(*bounds[2:])
        return Draw(sprite, bounds, self.opacity, pose, self.clip and smaller(*self.clip))


def paint_draws(painter: QPainter, draws: Iterable[Draw]) -> None:
    for draw in draws:
        sprite, opacity, pose, clip = draw.sprite, draw.opacity, draw.pose, draw.clip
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
            painter.drawPixmap(draw.bounds[0], draw.bounds[1], sprite)
        if pose or clip:
            painter.restore()
        if opacity < 1:
            painter.setOpacity(1)


def changed_region(old: Sequence[Draw], new: Sequence[Draw]) -> QRegion:
    """Covers each draw that only one list has, or that has changed places with another."""
    if old == new:
        return QRegion()
    in_old, in_new = set(old), set(new)
    changed = in_old ^ in_new
    kept = [draw for draw in old if draw in in_new], [draw for draw in new if draw in in_old]
    if kept[0] != kept[1]:
        changed |= {d for pair in zip_longest(*kept) if pair[0] != pair[1] for d in pair if d}
    region = QRegion()
    for left, top, right, bottom in _merged({draw.bounds for draw in changed}):
        region += QRect(left, top, right - left, bottom - top)
    return region


def _merged(rects: Iterable[PixelRect]) -> list[tuple[int, int, int, int]]:
    """The edges of a few boxes that cover `rects`."""
    boxes: list[tuple[int, int, int, int]] = []
    for left, top, width, height in sorted(rects, key=itemgetter(2), reverse=True):
        right, bottom, apart = left + width, top + height, []
        if boxes:  # Most sparks and scraps lie within the box that grew last.
            x, y, far_x, far_y = boxes[-1]
            if x <= left and y <= top and right <= far_x and bottom <= far_y:
                continue
        for box in boxes:
            x, y, far_x, far_y = box
            if x - right < _NEAR > left - far_x and y - bottom < _NEAR > top - far_y:
                left, top = min(left, x), min(top, y)
                right, bottom = max(right, far_x), max(bottom, far_y)
            else:
                apart.append(box)
        boxes = [*apart, (left, top, right, bottom)]
    return boxes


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
        if region:
            with QPainter(self.pixmap) as painter:
                painter.setClipRegion(region)
                paint_draws(painter, touching(region.boundingRect(), draws))
        return region


def touching(rect: QRect, draws: Iterable[Draw]) -> list[Draw]:
    left, top, right, bottom = rect.left(), rect.top(), rect.right(), rect.bottom()
    found = []
    for draw in draws:
        x, y, width, height = draw.bounds
        if x <= right and y <= bottom and x + width > left and y + height > top:
            found.append(draw)
    return found
