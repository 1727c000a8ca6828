"""Icons that are drawn when painted, so that they follow the colour scheme and the skin."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from turtlebox.common.disk import resource
from turtlebox.console.widgets.style import tones
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.skins import Skin
from turtlebox.stage.graphics.sprites import blank
from turtlebox.stage.graphics.turtles import turtle_pixmap

Draw = Callable[[int, bool], QPixmap]  # Takes the side in pixels, and whether it is disabled.

_skin = Skin(None)


@cache
def icon(name: str, *, on_accent: bool = False) -> QIcon:
    """A line icon of `resources/icons`. `on_accent` is for a primary button."""

    def draw(side: int, disabled: bool) -> QPixmap:
        colours = tones()
        colour = colours.on_accent if on_accent else colours.text
        return _line_pixmap(name, colours.faint if disabled else colour, side)

    return QIcon(_Engine(draw))


@cache
def turtle_icon(colour: Colour) -> QIcon:
    """The skin's picture for a colour, else the drawn turtle."""
    return QIcon(_Engine(partial(_turtle_pixmap, colour)))


def paint_turtles(painter: QPainter, area: QRect, colours: Sequence[Colour]) -> None:
    """Side by side and as large as fits. Several overlap as far as they must."""
    side, gaps = min(area.height(), area.width()), len(colours) - 1
    step = min(side, (area.width() - side) // max(gaps, 1))
    left = area.left() + (area.width() - side - step * gaps) // 2
    for index, colour in enumerate(colours):
        turtle_icon(colour).paint(painter, left + index * step, area.top(), side, area.height())


def use_skin(folder: str | None) -> None:
    """Read the skin anew, and repaint."""
    global _skin
    _skin = Skin(folder)
    _turtle_pixmap.cache_clear()
    for window in QApplication.topLevelWidgets():
        window.update()


@cache
def _line_pixmap(name: str, colour: str, side: int) -> QPixmap:
    drawing = resource("icons", f"{name}.svg").read_bytes().replace(b"#808080", colour.encode())
    pixmap = blank(side, side)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter, QRectF(pixmap.rect()))
    return pixmap


@lru_cache(maxsize=256)
def _turtle_pixmap(colour: Colour, side: int, disabled: bool) -> QPixmap:
    picture = _skin.picture(colour) or turtle_pixmap(colour, max(side, 64)).toImage()
    smooth = Qt.TransformationMode.SmoothTransformation
    pixmap = blank(side, side)
    with QPainter(pixmap) as painter:
        painter.setOpacity(0.35 if disabled else 1)
        painter.drawImage(0, 0, picture.scaledToWidth(side, smooth))
    return pixmap


class _Engine(QIconEngine):
    def __init__(self, draw: Draw) -> None:
        super().__init__()
        self._draw = draw

    def clone(self) -> "_Engine":
        return _Engine(self._draw)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return QPixmap(self._draw(min(size.width(), size.height()), mode is QIcon.Mode.Disabled))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        square = QRect(0, 0, side, side)
        square.moveCenter(rect.center())
        size = square.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(square, self.pixmap(size, mode, state))
