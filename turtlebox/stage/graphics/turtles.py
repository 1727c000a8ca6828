"""The turtles and their bags, as SVG and as pixmaps."""

import zlib
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from turtlebox.common.disk import resource
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.colours import RAINBOW, lightness, shade, tint
from turtlebox.stage.graphics.shells import shell_pattern
from turtlebox.stage.graphics.sprites import blank

BAG_WIDTH = 0.72  # Of its square picture. A sprite with less to spare is quicker to turn.

_SMILE = (
    '<g fill="#2b1420"><ellipse cx="82" cy="152" rx="8" ry="9.5"/>'
    '<ellipse cx="118" cy="152" rx="8" ry="9.5"/></g><g fill="#fff">'
    '<circle cx="79.5" cy="148" r="3.4"/><circle cx="115.5" cy="148" r="3.4"/>'
    '<circle cx="85" cy="156" r="1.6"/><circle cx="121" cy="156" r="1.6"/></g>'
    '<path d="M92 166Q100 175 108 166" fill="none" stroke="#2b1420" stroke-width="3.2"/>'
)
_LAUGH = (
    '<g stroke="#2b1420"><path d="M74 155Q82 142 90 155M110 155Q118 142 126 155" fill="none"'
    ' stroke-width="4.4"/><path d="M90 163H110Q109 178 100 178Q91 178 90 163Z" fill="#e8405f"'
    ' stroke-width="2.8"/></g>'
)
_CROWN = (
    '<path d="M83 129L78 106L91 115L100 101L109 115L122 106L117 129Q100 133 83 129Z"'
    ' fill="#ffdf4d" stroke="#8a4b08" stroke-width="3"/><circle cx="100" cy="122" r="3.6"'
    ' fill="#ff4f7b"/><path d="M170 4l4 12l12 4l-12 4l-4 12l-4-12l-12-4l12-4Z'
    'M17 82l3 9l9 3l-9 3l-3 9l-3-9l-9-3l9-3Z" fill="#fff" stroke="#e9a820" stroke-width="2"/>'
)


@cache
def art(name: str) -> str:
    """An SVG of `resources/art`."""
    return resource("art", f"{name}.svg").read_text(encoding="utf-8")


@lru_cache(maxsize=128)
def turtle_svg(colour: Colour, *, happy: bool = False) -> str:
    """A square, self-contained picture. A hidden turtle has a crown and a rainbow rim."""
    paint = QColor(colour.hex).name()
    light = lightness(paint) > 0.68
    rim = RAINBOW if colour.hidden else (shade(paint, 0.25), paint, tint(paint, 0.3))
    return Template(art("turtle")).substitute(
        # Gradients are named apart, so that several turtles can stand inline in one page.
        id=f"{zlib.crc32(f'{paint}{colour.hidden}'.encode()):x}",
        paint=paint,
        light=tint(paint, 0.3),
        deep=shade(paint, 0.22),
        skin=tint(paint, 0.36),
        pale=tint(paint, 0.72),
        line=shade(paint, 0.68),
        ink=_dark_ink(paint) if light else tint(paint, 0.86),
        relief=tint(paint, 0.7) if light else shade(paint, 0.4),
        rim_x=int(colour.hidden),
        rim="".join(
            f'<stop offset="{index / (len(rim) - 1):.2f}" stop-color="{stop}"/>'
            for index, stop in enumerate(rim)
        ),
        pattern=shell_pattern(colour.id),
        face=_LAUGH if happy else _SMILE,
        crown=_CROWN if colour.hidden else "",
    )


def _dark_ink(paint: str) -> str:
    """A deep tone of the same hue, so that the pattern does not muddy the colour."""
    colour = QColor(paint)
    if colour.hsvSaturationF() < 0.15:
        return "#737f96"
    hue = colour.hsvHueF()
    return QColor.fromHsvF(hue - 0.04 if 0.1 < hue < 0.2 else hue, 0.92, 0.72).name()


def bag_svg() -> str:
    """A sealed foil bag, square and self-contained."""
    return art("bag")


def draw_svg(painter: QPainter, svg: str, rect: QRectF) -> None:
    _drawing(svg).render(painter, rect)


@lru_cache(maxsize=64)
def _drawing(svg: str) -> QSvgRenderer:
    return QSvgRenderer(svg.encode())


@lru_cache(maxsize=128)
def turtle_pixmap(colour: Colour, pixels: int) -> QPixmap:
    """A turtle, `pixels` physical pixels square. It is shared: copy it before changing it."""
    pixmap = blank(pixels, pixels)
    with QPainter(pixmap) as painter:
        draw_svg(painter, turtle_svg(colour), QRectF(pixmap.rect()))
    return pixmap
