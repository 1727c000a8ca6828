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
from turtlebox.console.widgets.icons import icon, skin, turtle_icon
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import TableView
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.sprites import Sprites, blank

MARK = 13

_INSET = 4
_CACHE_BYTES = 12 << 20


class Cell(NamedTuple):
    """`turtles` stand before the text, and the icons named by `marks` after it.

    With a `fill`, the text is on a pill of that colour.
    """

    text: str
    ink: str
    align: Qt.AlignmentFlag = LEFT
    turtles: tuple[Colour, ...] = ()
    marks: tuple[str, ...] = ()
    bold: bool = False
    fill: str = ""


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
            now.text,
            skin(),
        )
        with QPainter(self.viewport()) as painter:
            for place in range(first, count if last < 0 else last + 1):
                top, cells = self.rowViewportPosition(place), tuple(self._cells(place))
                line = QRect(0, top, size.width(), size.height())
                if place in selected:
                    painter.fillRect(line, QColor(now.accent_soft))
                elif place % 2:
                    painter.fillRect(line, QColor(now.stripe))
                render = partial(self._render_row, cells, columns, size)
                painter.drawPixmap(0, top, self._rows.get((cells, geometry), render))

    def _render_row(
        self, cells: Sequence[Cell], columns: Sequence[tuple[int, int]], size: QSize
    ) -> QPixmap:
        ratio = self.devicePixelRatioF()
        pixmap = blank(size.width() * ratio, size.height() * ratio)
        pixmap.setDevicePixelRatio(ratio)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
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
            size = area.height() - 4
            # Several overlap as far as they must to fit.
            step = min(size, (area.width() + _INSET - size) // max(len(cell.turtles) - 1, 1))
            width = size + step * (len(cell.turtles) - 1)
            left = area.left() if cell.text else area.center().x() - width // 2 + 1
            for index, colour in enumerate(cell.turtles):
                turtle_icon(colour).paint(painter, left + index * step, area.top() + 2, size, size)
            area.setLeft(left + width + _INSET)
        font = self.font()
        font.setBold(cell.bold)
        painter.setFont(font)
        metrics, room = painter.fontMetrics(), area.width() - MARK * len(cell.marks)
        text = metrics.elidedText(cell.text, Qt.TextElideMode.ElideRight, room)
        if cell.fill:
            pill = QRect(0, 0, metrics.horizontalAdvance(text) + 14, metrics.height() + 2)
            pill.moveCenter(area.center())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(cell.fill))
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
        painter.setPen(QColor(cell.ink))
        left = painter.drawText(area, cell.align, text).right() + _INSET if text else area.left()
        for index, name in enumerate(cell.marks):
            top = area.center().y() - MARK // 2 + 1
            icon(name).paint(painter, left + index * (MARK + 1), top, MARK, MARK)
