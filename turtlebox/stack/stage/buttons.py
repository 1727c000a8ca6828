"""The buttons on the stage. Viewers see which helps are left, and the streamer can click them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from turtlebox.common.disk import resource
from turtlebox.common.text import tr
from turtlebox.stack.control.session import StackSession
from turtlebox.stack.rules.levels import PowerUp
from turtlebox.stack.stage.layout import StackLayout, cells
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE, Outlined, shade
from turtlebox.stage.graphics.shapes import around, centre, inset, rounded
from turtlebox.stage.graphics.turtles import draw_svg

GREEN, BLUE, PURPLE, AMBER = "#35b558", "#2f9bf0", "#a262ee", "#f5a416"
GREY, SLATE = "#8b8d9c", "#5a6fb4"
_FILLS = {PowerUp.UNDO: BLUE, PowerUp.SHUFFLE: PURPLE, PowerUp.SHELF: GREEN, PowerUp.HINT: AMBER}


class Button(NamedTuple):
    """`icon` is a name in `resources/icons`. `left` is how often it can still be used."""

    rect: QRectF
    caption: str
    icon: str
    paint: str
    command: Callable[[], object]
    left: int = 0


def power_up_buttons(session: StackSession, layout: StackLayout) -> list[Button]:
    regions = layout.regions
    if session.showing_way:
        rect = QRectF(regions.helps.topLeft(), QSizeF(regions.helps.width(), 82))
        return [Button(rect, tr("Stop"), "pause", BLUE, session.show_way)]
    buttons = []
    for help, rect in zip(PowerUp, cells(regions.helps, 4, regions.helps_across, 14), strict=True):
        left = 0 if session.game.position.over else session.game.power_ups_left(help)
        paint, command = _FILLS[help] if left else GREY, partial(session.use, help)
        buttons.append(Button(rect, help.label, help.value, paint, command, left))
    return buttons


def paint_button(canvas: Canvas, button: Button) -> None:
    """Slow: put it in a layer."""
    rect, outline = button.rect, shade(button.paint, 0.62)
    canvas.plate(rect, button.paint)
    (x, y), size, ink = centre(rect), 36, Outlined(WHITE, outline)
    room = rect.width() - size - 30
    taken = canvas.text(button.caption, x + size * 0.65, y, size, ink, width=room, min_size=28)
    _draw_icon(canvas, button.icon, x - taken / 2 - 3, y, size * 1.1, outline)
    if button.left:
        badge = QRectF(rect.right() - 34, rect.top() - 10, 40, 40)
        with canvas.shapes() as painter:
            rounded(painter, badge, 20, outline)
            rounded(painter, inset(badge, 3), 17, GOLD)
        canvas.number(str(button.left), *centre(badge), 30, outline)


def _draw_icon(canvas: Canvas, name: str, x: float, y: float, size: float, outline: str) -> None:
    drawing = resource("icons", f"{name}.svg").read_text(encoding="utf-8")
    rect = around(x, y, size, size)
    with canvas.shapes() as painter:
        for paint, width in ((outline, 6), (WHITE, 2.8)):
            stroked = drawing.replace('stroke-width="2"', f'stroke-width="{width}"')
            draw_svg(painter, stroked.replace("#808080", paint), rect)
