"""The line icons of `resources/icons`, drawn in the colour of the text beside them."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from turtlebox.common.disk import resource
from turtlebox.console.widgets.style import tones


@cache
def icon(name: str, *, on_accent: bool = False) -> QIcon:
    """Follows light and dark by itself. `on_accent` is for a primary button."""
    return QIcon(_Engine(name, on_accent))


@cache
def _pixmap(name: str, colour: str, width: int, height: int) -> QPixmap:
    drawing = resource("icons", f"{name}.svg").read_bytes().replace(b"#808080", colour.encode())
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter, QRectF(pixmap.rect()))
    return pixmap


class _Engine(QIconEngine):
    def __init__(self, name: str, on_accent: bool) -> None:
        super().__init__()
        self._name = name
        self._on_accent = on_accent

    def clone(self) -> "_Engine":
        return _Engine(self._name, self._on_accent)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        colours = tones()
        colour = colours.on_accent if self._on_accent else colours.text
        if mode is QIcon.Mode.Disabled:
            colour = colours.faint
        return QPixmap(_pixmap(self._name, colour, size.width(), size.height()))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self.pixmap(size, mode, state))
