"""What stands still during an order: table, boards and headings, cached in the background."""

from PySide6.QtCore import QRectF

from turtlebox.common.text import tr
from turtlebox.game.grid import CELLS
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import WHITE, downward, faded
from turtlebox.stage.graphics.surfaces import inset, rounded
from turtlebox.stage.match import texts as words
from turtlebox.stage.match.layout import PLACES


def paint_background(canvas: Canvas) -> None:
    layout, theme = PLACES[canvas.settings.layout], canvas.theme
    with canvas.shapes() as painter:
        theme.draw_table(painter, layout.table)
    for cell in range(CELLS):
        canvas.number(str(cell + 1), *layout.cell(cell), 54, theme.seat_ink)
    canvas.plate(layout.buyer)
    for rect in (layout.left, layout.opened, layout.won):
        canvas.panel(rect)
    x, top = layout.left.center().x(), layout.left.top()
    canvas.text(tr("Packs left"), x, top + 36, 32, theme.soft_ink, width=200)
    for rect, label in ((layout.opened, tr("Opened")), (layout.won, tr("Extra"))):
        x, y = rect.left() + 24, rect.center().y()
        canvas.text(label, x, y, 30, theme.soft_ink, align="left", width=rect.width() * 0.39)
    _basket(canvas, layout.basket, layout.hollow)
    if canvas.portrait:
        canvas.panel(layout.rewards.united(layout.proof).adjusted(-18, -14, 18, 7))
    else:
        heading(canvas, layout.basket, tr("Basket"))
        board(canvas, layout.queue, tr("Next up"))
        board(canvas, layout.rewards, tr("Rewards"))
        canvas.panel(layout.proof)


def paint_title(canvas: Canvas) -> None:
    """The plaque on the table's far rim, which the pile stands behind."""
    table = PLACES[canvas.settings.layout].table
    rect = QRectF(table.center().x() - 200, table.top() - 18, 400, 58)

    def paint() -> None:
        canvas.plate(rect)
        x, y, outline = rect.center().x(), rect.center().y(), canvas.theme.outline
        canvas.text(words.title(canvas.settings), x, y - 1, 34, WHITE, outline=outline, width=350)

    canvas.layer("title", rect, paint)


def board(canvas: Canvas, rect: QRectF, title: str) -> None:
    canvas.panel(rect)
    heading(canvas, rect, title)


def heading(canvas: Canvas, rect: QRectF, title: str) -> None:
    """A tab across the top edge of `rect`."""
    x, y, width = rect.center().x(), rect.top() + 4, min(400, rect.width() * 0.72)
    canvas.plate(QRectF(x - width / 2, y - 28, width, 54))
    canvas.text(title, x, y - 2, 31, WHITE, outline=canvas.theme.outline, width=width - 40)


def _basket(canvas: Canvas, rect: QRectF, hollow: QRectF) -> None:
    """Wicker around a cloth lining."""
    theme = canvas.theme
    with canvas.shapes() as painter:
        rounded(painter, rect.adjusted(0, 0, 0, 5), 30, "#6b3a16")
        rounded(painter, inset(rect, 3), 27, "#a8682c")
        strand = downward(-7, 7, "#ffe0a0", "#dc9c4c")
        across = [
            (rect.left() + 28 + n * (rect.width() - 56) / count, y, 22)
            for count in [round(rect.width() / 21)]
            for n in range(count + 1)
            for y in (rect.top() + 9, rect.bottom() - 8)
        ]
        down = [
            (x, rect.top() + 20 + n * (rect.height() - 40) / count, 112)
            for count in [round(rect.height() / 21)]
            for n in range(count + 1)
            for x in (rect.left() + 10, rect.right() - 10)
        ]
        for x, y, turn in across + down:
            painter.save()
            painter.translate(x, y)
            painter.rotate(turn)
            rounded(painter, QRectF(-14, -5, 28, 10), 5, strand)
            painter.restore()
        lining = inset(rect, 16).united(hollow)
        rounded(painter, inset(lining, -2), 20, faded("#4a240a", 0.7))
        cloth = downward(lining.top(), lining.bottom(), theme.well, theme.panel)
        rounded(painter, lining, 18, cloth)
