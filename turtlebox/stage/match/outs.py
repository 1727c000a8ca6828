"""Outs (听牌): the colours that the next pack could win with, and the cells that they concern."""

from math import inf

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from turtlebox.common.formatting import chance_text
from turtlebox.common.text import tr
from turtlebox.control.presentation import Moment
from turtlebox.game.awards import AwardKind
from turtlebox.game.grid import Grid
from turtlebox.game.outs import ALIVE, Out
from turtlebox.stage.graphics.colours import GOLD, Outlined, faded, ink_on
from turtlebox.stage.graphics.easing import part
from turtlebox.stage.graphics.shapes import around, centre, inset, rounded
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import slots

_AWARD_PAINT, _LAST_PACK_PAINT = "#ec3a30", "#7a52f0"
_MIN_NARROW_HEIGHT = 170
_FEW = 5  # More colours than this get a row to themselves.


def shown_outs(frame: Frame) -> tuple[Out, ...]:
    """They wait until the turtles of the pack before have come to rest."""
    return frame.order.outs if frame.moment in (None, Moment.TEAR, Moment.ENTER) else ()


def suspense(frame: Frame, outs: tuple[Out, ...]) -> float:
    """How far to dim the table around the lit cells."""
    if not outs or outs[0].kind == ALIVE:
        return 0
    ends = (cue.end for cue in frame.scene.cues if cue.transition.moment is not Moment.TEAR)
    return 0.8 * part(frame.now - max(ends, default=-inf), 0, 0.3)


def paint_lit_cells(frame: Frame, outs: tuple[Out, ...]) -> None:
    """A ring on the next cell, and on each turtle that would share in the award."""
    canvas, state, size = frame.canvas, frame.order.state, frame.size * 1.14
    lit: set[int] = set()
    for out in outs:
        for colour in out.colours if out.kind != ALIVE else ():
            grid = Grid(state.table)
            cell = grid.dispatch(colour)
            lit.update(grid.find_family(), *(line for line in grid.find_lines() if cell in line))

    def draw(painter: QPainter) -> None:
        disc = inset(around(0, 0, size, size), size * 0.04)
        painter.setBrush(faded("#fff6c8", 0.9))
        for paint, width in ((_AWARD_PAINT, 0.075), (GOLD, 0.04)):
            painter.setPen(QPen(QColor(paint), size * width))
            painter.drawEllipse(disc)

    for cell in sorted(lit):
        x, y = frame.seating.cells[cell]
        canvas.put(canvas.sprite("lit", size, size, draw), x, y)
        if state.table[cell] is None:
            canvas.text("?", x, y, size * 0.55, Outlined(GOLD, _AWARD_PAINT))


def paint_outs(frame: Frame, outs: tuple[Out, ...]) -> None:
    """They take the basket's place."""
    basket = frame.layout.basket.adjusted(0, 0, 0, 2)
    wide = basket.width() > 600
    outs = outs if wide else outs[: max(1, int(basket.height() // _MIN_NARROW_HEIGHT))]

    def paint() -> None:
        frame.canvas.panel(basket)
        height = basket.height() / len(outs)
        for index, out in enumerate(outs):
            row = QRectF(basket.left(), basket.top() + height * index, basket.width(), height)
            _paint_out(frame, out, row, wide)

    frame.canvas.layer(("outs", outs, frame.order.rules), basket, paint)


def _paint_out(frame: Frame, out: Out, rect: QRectF, wide: bool) -> None:
    canvas, chance = frame.canvas, chance_text(out.chance)
    if out.kind == ALIVE:
        title, detail, cloth = tr("Last pack"), tr("Goes on"), _LAST_PACK_PAINT
    else:
        detail = tr("Line") if out.kind == AwardKind.LINE else tr("Family")
        title, cloth = canvas.settings.own_goods(tr("One away")), _AWARD_PAINT
    (x, y), white, gold = centre(rect), ink_on(cloth), ink_on(cloth, GOLD)
    canvas.plate(rect, cloth)
    if not wide:
        well, line = rect.adjusted(10, 104, -10, -12), f"{detail} {chance}"
        line = line if text_width(line, 38) < well.width() else chance
        canvas.text(title, x, rect.top() + 32, 44, white, width=rect.width() - 24)
        canvas.text(line, x, rect.top() + 78, 42, gold, width=well.width())
    elif rect.height() > 120 and len(out.colours) > _FEW:
        well, y = rect.adjusted(14, 62, -14, -8), rect.top() + 33
        canvas.text(f"{title} · {detail}", rect.left() + 44, y, 46, white, align="left", width=700)
        canvas.text(chance, rect.right() - 44, y, 54, gold, align="right")
    elif rect.height() > 120:
        well = rect.adjusted(290, 14, -240, -14)
        canvas.text(title, rect.left() + 150, y - 26, 62, white, width=250)
        canvas.text(detail, rect.left() + 150, y + 38, 44, gold, width=250)
        canvas.text(chance, rect.right() - 122, y, 80, gold, width=200)
    else:
        well = rect.adjusted(400, 6, -180, -6)
        canvas.text(f"{title} · {detail}", rect.left() + 204, y, 42, white, width=370)
        canvas.text(chance, rect.right() - 92, y, 52, gold, width=150)
    with canvas.shapes() as painter:
        rounded(painter, well, 26, "#fffaea")
    for colour, slot in zip(out.colours, slots(inset(well, 4), len(out.colours)), strict=True):
        canvas.turtle(frame.colours[colour], slot.x, slot.y, slot.size)
