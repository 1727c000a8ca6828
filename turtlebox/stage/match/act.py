"""The turtle game as an act."""

from PySide6.QtCore import QObject

from turtlebox.show.show import Show
from turtlebox.stage.act import Act
from turtlebox.stage.canvas import Canvas


class MatchAct(Act):
    """Shows whatever scene the show is at."""

    def __init__(self, show: Show, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._show = show
        show.changed.connect(self.changed)

    def paint(self, canvas: Canvas, now: float) -> None:
        canvas.background()

    def moving(self, now: float) -> bool:
        return False
