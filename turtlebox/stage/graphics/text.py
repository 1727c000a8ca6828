"""Renders text and the stage's own rounded digits. Sizes here are physical pixels."""

from functools import lru_cache
from math import ceil, cos, sin, tau

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPixmap, QTextOption

from turtlebox.stage.graphics.colours import GOLD, WHITE, Outlined, mix, tint
from turtlebox.stage.graphics.shapes import downward
from turtlebox.stage.graphics.sprites import blank
from turtlebox.stage.graphics.turtles import draw_svg

_FAMILIES = ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC"]
_MONO_FAMILIES = ["Consolas", "Menlo", "DejaVu Sans Mono"]

# Strokes in a box of 60 by 100, drawn with a fat round pen.
_FIGURES = {
    "0": "M30 18C4 18 4 82 30 82C56 82 56 18 30 18Z",
    "1": "M17 30L34 18V82",
    "2": "M12 33C13 13 48 13 47 36C46 52 22 62 12 82H49",
    "3": "M13 26C26 9 60 24 38 44L29 48C60 48 52 96 11 76",
    "4": "M39 82V18L9 64H52",
    "5": "M46 18H17L14 47C58 32 60 98 12 77",
    "6": "M42 19C6 16 0 82 30 82C54 82 54 46 31 46Q18 46 13 57",
    "7": "M11 18H49Q30 48 25 82",
    "8": "M30 47C8 45 9 18 30 18C51 18 52 45 30 47C4 49 5 82 30 82C55 82 56 49 30 47Z",
    "9": "M18 81C54 84 60 18 30 18C6 18 6 54 29 54Q42 54 47 43",
    "+": "M12 52H48M30 34V70",
    "×": "M17 45L43 73M43 45L17 73",
}
FIGURE_WIDTH = 0.64  # As a share of the size.


def _font(size: float, mono: bool = False) -> QFont:
    font = QFont()
    font.setFamilies(_MONO_FAMILIES if mono else _FAMILIES)
    font.setStyleHint(QFont.StyleHint.Monospace if mono else QFont.StyleHint.SansSerif)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setWeight(QFont.Weight.Bold)
    font.setPixelSize(max(1, int(size)))
    return font


def margin(size: float) -> int:
    """The room that `bake_text` leaves at each side, for an outline and overhanging letters."""
    return ceil(size * 0.16)


@lru_cache(maxsize=512)
def text_width(text: str, size: float) -> float:
    return QFontMetricsF(_font(size)).horizontalAdvance(text)


def bake_text(
    text: str, size: float, min_size: float, ink: str | Outlined, width: float, mono: bool
) -> QPixmap:
    """One line. To fit `width` it first shrinks to `min_size`, and then is elided."""
    fill, outline = ink if isinstance(ink, Outlined) else (ink, None)
    font = _font(size, mono)
    advance = QFontMetricsF(font).horizontalAdvance(text)
    if advance > width:
        font = _font(max(min_size, font.pixelSize() * 0.98 * width / advance), mono)
        metrics = QFontMetricsF(font)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
        advance = metrics.horizontalAdvance(text)
    letters = blank(advance + 2 * margin(size), size * 1.6)
    with QPainter(letters) as painter:
        painter.setFont(font)
        painter.setPen(QColor(fill))
        baseline = letters.height() / 2 + 0.37 * font.pixelSize()
        painter.drawText(QPointF(margin(size), baseline), text)
    return _outlined(letters, outline, font.pixelSize() * 0.085) if outline else letters


def _outlined(letters: QPixmap, outline: str, radius: float) -> QPixmap:
    """Stamps a silhouette all around, because text as a path would lose its emoji."""
    silhouette = letters.copy()
    with QPainter(silhouette) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(silhouette.rect(), QColor(outline))
    # In two passes, since one wide pass leaves gaps beside thin strokes.
    whole = _dilate(_dilate(silhouette, radius * 0.4, 6, 0), radius * 0.65, 10, radius * 0.6)
    with QPainter(whole) as painter:
        painter.drawPixmap(0, 0, letters)
    return whole


def _dilate(silhouette: QPixmap, radius: float, count: int, offset_y: float) -> QPixmap:
    ring = [(radius * cos(tau * n / count), radius * sin(tau * n / count)) for n in range(count)]
    dilated = silhouette.copy()
    with QPainter(dilated) as painter:
        for x, y in {(round(x), round(y + offset_y * (y > 0.01))) for x, y in ring}:
            painter.drawPixmap(x, y, silhouette)
    return dilated


def bake_paragraph(text: str, size: float, fill: str, width: float, height: float) -> QPixmap:
    """Centred and wrapped, and shrunk until it fits."""
    box = QRectF(0, 0, width, height)
    option = QTextOption(Qt.AlignmentFlag.AlignCenter)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    pixmap = blank(width, height)
    with QPainter(pixmap) as painter:
        painter.setPen(QColor(fill))
        painter.setFont(_font(size))
        while size > 4 and painter.boundingRect(box, text, option).height() > height:
            size *= 0.9
            painter.setFont(_font(size))
        painter.drawText(box, text, option)
    return pixmap


def bake_figure(figure: str, size: float, ink: str | Outlined) -> QPixmap:
    """A digit, + or ×. With an outline it also gets a gradient."""
    fill, outline = ink if isinstance(ink, Outlined) else (ink, None)
    path = f'<path d="{_FIGURES[figure]}"'
    head = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-15 -10 90 120">'
        '<g fill="none" stroke-linecap="round" stroke-linejoin="round">'
    )
    pixmap = blank(size * 0.9, size * 1.2)
    rect = QRectF(pixmap.rect())
    with QPainter(pixmap) as painter:
        pen = 17 if outline else 19
        draw_svg(painter, f'{head}{path} stroke="{fill}" stroke-width="{pen}"/></g></svg>', rect)
        if outline:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            bottom = mix(fill, "#ff8a00", 0.4) if fill == GOLD else QColor(fill).darker(112)
            gradient = downward(0, rect.height(), WHITE, tint(fill, 0.1), bottom)
            painter.fillRect(rect, gradient)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
            rim = f'{path} stroke="{outline}" stroke-width="32"'
            draw_svg(painter, f'{head}{rim}/>{rim} transform="translate(0 5)"/></g></svg>', rect)
    return pixmap
