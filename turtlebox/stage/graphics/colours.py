"""Colour arithmetic on `#rrggbb` strings."""

from typing import NamedTuple

from PySide6.QtGui import QColor

WHITE = "#ffffff"
GOLD = "#ffd84a"
IVORY = "#fff8d0"  # Titles.
RAINBOW = ("#ff5a5f", "#ff9f2e", "#ffe03d", "#4fd66b", "#38c6f4", "#5b7cfa", "#c36bf5")


class Outlined(NamedTuple):
    """The paints of lettering that has an outline."""

    fill: str
    outline: str


def ink_on(cloth: str, fill: str = WHITE) -> Outlined:
    """Lettering for a plate or a ribbon of that colour."""
    return Outlined(fill, shade(cloth, 0.68))


def mix(fill: str, other: str, share: float) -> str:
    """`fill` with a `share` of `other` mixed in."""
    a, b = QColor(fill), QColor(other)
    pairs = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    return "#" + "".join(f"{round(x + (y - x) * share):02x}" for x, y in pairs)


def tint(fill: str, share: float) -> str:
    return mix(fill, WHITE, share)


def shade(fill: str, share: float) -> str:
    """Darker, and toward plum: plain black makes yellows muddy."""
    return mix(fill, "#38091f", share)


def lightness(fill: str) -> float:
    """How light `fill` is in greyscale, from 0 to 1."""
    colour = QColor(fill)
    return 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()


def faded(fill: str, opacity: float) -> QColor:
    colour = QColor(fill)
    colour.setAlphaF(opacity)
    return colour
