"""The interface between the stage and a game."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from turtlebox.stage.settings import StageSettings

if TYPE_CHECKING:
    from turtlebox.stage.graphics.canvas import Canvas


class Renderer(QObject):
    """A game's picture, as a function of the time. Several views may paint one renderer."""

    changed = Signal()

    def paint(self, canvas: "Canvas", now: float) -> None:
        """Paint the whole stage, starting with `canvas.background`."""
        raise NotImplementedError

    def next_change(self, now: float) -> float:
        """When the picture next changes without `changed`: `now` while it moves, inf if never."""
        return now

    def steady_until(self, now: float) -> float:
        """When `changed` is next expected. The frames before then may be painted early."""
        return now

    def press(self, x: float, y: float, settings: StageSettings, now: float) -> None:
        """The left mouse button went down at a point in design units."""
