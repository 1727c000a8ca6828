"""A frame as a list of sprite draws. Comparing two lists tells which pixels must be repainted."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import ceil, cos, floor, radians, sin
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import astuple, replace
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPixmap, QRegion, QTransform

from turtlebox.stage.graphics.sprites import Sprites

PixelRect = tuple[int, int, int, int]  # Left, top, width and height.

_NEAR = 60  # Pixels. One rectangle around changes this close is quicker to repaint than several.
_STRETCH, _SMOOTH = Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
_SMOOTH_POSES = QPainter.RenderHint.SmoothPixmapTransform


class Pose(Struct, frozen=True, gc=False):
    """A sprite's centre in pixels, its scale on each axis, and its turn in degrees."""

    x: float
    y: float
    scale_x: float
    scale_y: float
    turn: float

    def transform(self, width: int, height: int) -> QTransform:
        """From the pixels of a sprite of this size to those of the frame."""
        cosine, sine = cos(radians(self.turn)), sin(radians(self.turn))
        xx, xy = cosine * self.scale_x, sine * self.scale_x
        yx, yy = -sine * self.scale_y, cosine * self.scale_y
        left, top = self.x - (xx * width + yx * height) / 2, self.y - (xy * width + yy * height) / 2
        return QTransform(xx, xy, yx, yy, left, top)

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

        large, pose, clip = self.sprite, self.pose, self.clip and smaller(*self.clip)
        if pose and across >= 0.5:  # It is scaled while it is painted anyway, well enough to half.
            x, y, scale_x, scale_y, turn = astuple(pose)
            pose = Pose(x * across, y * down, scale_x * across, scale_y * down, turn)
            return Draw(large, pose.bounds(large.width(), large.height()), self.opacity, pose, clip)
        bounds = smaller(0, 0, large.width(), large.height()) if pose else smaller(*self.bounds)
        sprite = sprites.get(large.cacheKey(), lambda: large.scaled(*bounds[2:], _STRETCH, _SMOOTH))
        if pose:
            pose = replace(pose, x=pose.x * across, y=pose.y * down)
            bounds = pose.bounds(*bounds[2:])
        return Draw(sprite, bounds, self.opacity, pose, clip)


def paint_draws(painter: QPainter, draws: Iterable[Draw]) -> None:
    draw_pixmap, opacity = painter.drawPixmap, 1.0
    for draw in draws:
        sprite, pose, clip = draw.sprite, draw.pose, draw.clip
        if draw.opacity != opacity:  # Sparks and confetti come by the dozen, and fade together.
            painter.setOpacity(opacity := draw.opacity)
        if not (pose or clip):
            draw_pixmap(draw.bounds[0], draw.bounds[1], sprite)
            continue
        painter.save()
        if clip:
            painter.setClipRect(QRect(*clip), Qt.ClipOperation.IntersectClip)
        if pose:
            painter.setTransform(pose.transform(sprite.width(), sprite.height()), True)
            painter.setRenderHint(_SMOOTH_POSES)
            draw_pixmap(0, 0, sprite)
        else:
            draw_pixmap(draw.bounds[0], draw.bounds[1], sprite)
        painter.restore()
    if opacity != 1:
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
        self.repaint(draws, region)
        return region

    def repaint(self, draws: Sequence[Draw], changed: QRegion) -> None:
        """As `update`, for a caller that has compared the frames already."""
        self._draws = draws
        if changed:
            with QPainter(self.pixmap) as painter:
                painter.setClipRegion(changed)
                paint_draws(painter, touching(changed.boundingRect(), draws))


def touching(rect: QRect, draws: Iterable[Draw]) -> list[Draw]:
    left, top, right, bottom = rect.left(), rect.top(), rect.right(), rect.bottom()
    found = []
    for draw in draws:
        x, y, width, height = draw.bounds
        if x <= right and y <= bottom and x + width > left and y + height > top:
            found.append(draw)
    return found
