"""Pictures baked at the size they are shown, so that a frame is little more than copies."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from math import ceil
from weakref import WeakValueDictionary

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap

QUALITY = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def blank(width: float, height: float) -> QPixmap:
    pixmap = QPixmap(max(1, ceil(width)), max(1, ceil(height)))
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


class Sprites:
    """A least-recently-used cache of pixmaps, up to `budget` bytes.

    One that was dropped but is still in use, as by the last frame, is found again. So a frame that
    needs more than the budget is not baked anew each time. One that would take a quarter of the
    budget is kept only that way: such pictures are seldom shown twice, and would push out many.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.bytes = 0
        self._cache: OrderedDict[Hashable, QPixmap] = OrderedDict()
        self._in_use: WeakValueDictionary[Hashable, QPixmap] = WeakValueDictionary()

    def get(self, key: Hashable, bake: Callable[[], QPixmap]) -> QPixmap:
        pixmap = self._cache.get(key)
        if pixmap is not None:
            self._cache.move_to_end(key)
            return pixmap
        if (pixmap := self._in_use.get(key)) is None:
            pixmap = self._in_use[key] = bake()
        if _size_in_bytes(pixmap) > self.budget / 4:
            return pixmap
        self._cache[key] = pixmap
        self.bytes += _size_in_bytes(pixmap)
        while self.bytes > self.budget:
            self.bytes -= _size_in_bytes(self._cache.popitem(last=False)[1])
        return pixmap


def _size_in_bytes(pixmap: QPixmap) -> int:
    """With an allowance for its key and wrappers, so that tiny ones are bounded too."""
    return 4 * pixmap.width() * pixmap.height() + 1024
