"""Mixing paints, which are `#rrggbb` strings."""

from PySide6.QtGui import QColor, QLinearGradient

WHITE = "#ffffff"
GOLD = "#ffd84a"
RAINBOW = ("#ff5a5f", "#ff9f2e", "#ffe03d", "#4fd66b", "#38c6f4", "#5b7cfa", "#c36bf5")


def mix(paint: str, other: str, share: float) -> str:
    """`paint` with a `share` of `other` stirred in."""
    a, b = QColor(paint), QColor(other)
    pairs = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    return "#" + "".join(f"{round(x + (y - x) * share):02x}" for x, y in pairs)


def tint(paint: str, share: float) -> str:
    return mix(paint, WHITE, share)


def shade(paint: str, share: float) -> str:
    """Darker, and toward plum: plain black makes yellows muddy."""
    return mix(paint, "#38091f", share)


def lightness(paint: str) -> float:
    """How light `paint` is in greyscale, from 0 to 1."""
    colour = QColor(paint)
    return 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()


def faded(paint: str, opacity: float) -> QColor:
    colour = QColor(paint)
    colour.setAlphaF(opacity)
    return colour


def downward(top: float, bottom: float, *paints: str | QColor) -> QLinearGradient:
    """A gradient through `paints`, evenly spaced."""
    gradient = QLinearGradient(0, top, 0, bottom)
    for index, paint in enumerate(paints):
        gradient.setColorAt(index / (len(paints) - 1), QColor(paint))
    return gradient
