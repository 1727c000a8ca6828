"""Repeats the last frame's draws for a part of the stage that has not changed."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.draw_list import Draw

_last: WeakKeyDictionary[Canvas, dict[str, tuple[object, list[Draw]]]] = WeakKeyDictionary()


def paint_still(canvas: Canvas, part: str, key: object, paint: Callable[[], None]) -> None:
    """Calls `paint` only if `key` differs from last time. It must hold all that `paint` reads."""
    parts = _last.setdefault(canvas, {})
    if part not in parts or parts[part][0] != key:
        parts[part] = key, canvas.record(paint)
    canvas.replay(parts[part][1])
