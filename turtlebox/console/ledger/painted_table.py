"""A table that paints its own rows.

Qt asks a model seven questions for each cell that it paints. Answered in Python, one repaint of
the ledger would cost the stage a frame.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap

from turtlebox.console.widgets.basic import LEFT, RIGHT
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import TableView
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.sprites import Sprites, blank
from turtlebox.stage.graphics.turtles import turtle_pixmap

MARK = 13

_INSET = 4
_CACHE_BYTES = 12 << 20


class Cell(NamedTuple):
    """`turtles` stand before the text, and the icons named by `marks` after it."""

    text: str
    ink: str
    align: Qt.AlignmentFlag = LEFT
    turtles: tuple[Colour, ...] = ()
    marks: tuple[str, ...] = ()


class PaintedTable(TableView):
    """`cells` gives a row's cells. The model still serves tooltips and screen readers."""

    def __init__(self, cells: Callable[[int], Sequence[Cell]]) -> None:
        super().__init__()
        self._cells = cells
        self._rows = Sprites(_CACHE_BYTES)

    def forget_rows(self) -> None:
        """Render every row again, which also widens a column that a figure does not fit."""
        self._rows = Sprites(_CACHE_BYTES)

    def paintEvent(self, event: QPaintEvent) -> None:
        count = self.model().rowCount()
        if not count:
            super().paintEvent(event)
            return
        first, last = (self.rowAt(y) for y in (event.rect().top(), event.rect().bottom()))
        if first < 0:
            return
        columns = tuple(
            (self.columnViewportPosition(column) + _INSET, self.columnWidth(column) - 2 * _INSET)
            for column in range(self.model().columnCount())
        )
        selected = {span.top() for span in self.selectionModel().selection().toList()}
        now, size = tones(), QSize(self.viewport().width(), self.rowHeight(first))
        geometry = (
            columns,
            size.width(),
            size.height(),
            self.devicePixelRatioF(),
            self.font().key(),
        )
        with QPainter(self.viewport()) as painter:
            for place in range(first, count if last < 0 else last + 1):
                top, cells = self.rowViewportPosition(place), tuple(self._cells(place))
                if place in selected or place % 2:
                    background = now.accent_soft if place in selected else now.stripe
                    painter.fillRect(0, top, size.width(), size.height(), QColor(background))
                render = partial(self._render_row, cells, columns, size)
                painter.drawPixmap(0, top, self._rows.get((cells, geometry), render))

    def _render_row(
        self, cells: Sequence[Cell], columns: Sequence[tuple[int, int]], size: QSize
    ) -> QPixmap:
        ratio = self.devicePixelRatioF()
        pixmap = blank(size.width() * ratio, size.height() * ratio)
        pixmap.setDevicePixelRatio(ratio)
        with QPainter(pixmap) as painter:
            painter.setFont(self.font())
            for column, ((left, width), cell) in enumerate(zip(columns, cells, strict=False)):
                if width > 0:
                    self._paint_cell(painter, QRect(left, 0, width, size.height()), cell)
                    if cell.align == RIGHT:
                        self._widen_to_fit(column, cell.text)
        return pixmap

    def _widen_to_fit(self, column: int, figure: str) -> None:
        """A figure is never left cut short."""
        needed = self.fontMetrics().horizontalAdvance(figure) + 2 * _INSET + 1

        def widen() -> None:
            self.setColumnWidth(column, max(needed, self.columnWidth(column)))

        if needed > self.columnWidth(column):
            QTimer.singleShot(0, self, widen)

    def _paint_cell(self, painter: QPainter, area: QRect, cell: Cell) -> None:
        if cell.turtles:
            size, ratio = area.height() - 4, self.devicePixelRatioF()
            # Several overlap as far as they must to fit.
            step = min(size, (area.width() + _INSET - size) // max(len(cell.turtles) - 1, 1))
            width = size + step * (len(cell.turtles) - 1)
            left = area.left() if cell.text else area.center().x() - width // 2 + 1
            for index, colour in enumerate(cell.turtles):
                turtle = turtle_pixmap(colour, round(size * ratio))
                painter.drawPixmap(left + index * step, area.top() + 2, size, size, turtle)
            area.setLeft(left + width + _INSET)
        if cell.text:
            room = area.width() - MARK * len(cell.marks)
            text = painter.fontMetrics().elidedText(cell.text, Qt.TextElideMode.ElideRight, room)
            painter.setPen(QColor(cell.ink))
            left = painter.drawText(area, cell.align, text).right() + _INSET
            for index, name in enumerate(cell.marks):
                top = area.center().y() - MARK // 2 + 1
                icon(name).paint(painter, left + index * (MARK + 1), top, MARK, MARK)
