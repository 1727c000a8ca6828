"""Shows the operator which parts of the stage the platform covers."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from turtlebox.common.text import tr
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import WHITE, faded

_TEXT_SIZE = 48


def shade_margins(canvas: Canvas) -> None:
    clear = canvas.settings.clear_area
    _shade(canvas, 0, clear.top(), tr("The platform's header"))
    _shade(canvas, clear.bottom(), canvas.height - clear.bottom(), tr("The platform's chat"))


def _shade(canvas: Canvas, top: float, height: float, caption: str) -> None:
    def draw(painter: QPainter) -> None:
        width = canvas.width
        painter.fillRect(QRectF(-width / 2, -height / 2, width, height), faded("#10141c", 0.5))
        if height > 2 * _TEXT_SIZE:
            painter.scale(1 / canvas.scale, 1 / canvas.scale)
            canvas.text(caption, 0, 0, _TEXT_SIZE, WHITE)

    if height:
        sprite = canvas.sprite(caption, canvas.width, height, draw)
        canvas.put(sprite, canvas.width / 2, top + height / 2)
