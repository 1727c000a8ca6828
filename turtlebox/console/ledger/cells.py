"""The cells of a table of orders, and how they are painted."""

from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from turtlebox.console.widgets.basic import LEFT
from turtlebox.console.widgets.icons import icon, paint_turtles
from turtlebox.game.colours import Colour

INSET = 4

_MARK = 13


class Cell(NamedTuple):
    """`turtles` stand in for the text, and the icons named by `marks` come after it.

    With a `fill`, the text is on a pill of that colour.
    """

    text: str
    ink: str
    align: Qt.AlignmentFlag = LEFT
    turtles: tuple[Colour, ...] = ()
    marks: tuple[str, ...] = ()
    bold: bool = False
    fill: str = ""

    def paint(self, painter: QPainter, area: QRect, font: QFont) -> None:
        if self.turtles:
            paint_turtles(painter, area.adjusted(0, 2, 0, -2), self.turtles)
            return
        area = area.adjusted(INSET, 0, -INSET, 0)
        font.setBold(self.bold)
        painter.setFont(font)
        metrics, room = painter.fontMetrics(), area.width() - _MARK * len(self.marks)
        text = metrics.elidedText(self.text, Qt.TextElideMode.ElideRight, room)
        if self.fill:
            pill = QRect(0, 0, metrics.horizontalAdvance(text) + 14, metrics.height() + 2)
            pill.moveCenter(area.center())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.fill))
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
        painter.setPen(QColor(self.ink))
        left = painter.drawText(area, self.align, text).right() + INSET if text else area.left()
        for index, name in enumerate(self.marks):
            top = area.center().y() - _MARK // 2 + 1
            icon(name).paint(painter, left + index * (_MARK + 1), top, _MARK, _MARK)
