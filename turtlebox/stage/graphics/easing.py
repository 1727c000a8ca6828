"""Curves for motion. Each takes a progress from 0 to 1."""

from math import pi, sin

from turtlebox.stage.graphics.shapes import Point


def part(progress: float, start: float, end: float) -> float:
    """How far `progress` is from `start` to `end`, kept within 0 and 1."""
    if progress >= end:
        return 1.0
    return 0.0 if progress <= start else (progress - start) / (end - start)


def lerp(start: float, end: float, progress: float) -> float:
    return start + (end - start) * progress


def ease_out(progress: float) -> float:
    return 1 - (1 - progress) ** 3


def smooth(progress: float) -> float:
    return progress * progress * (3 - 2 * progress)


def overshoot(progress: float) -> float:
    """Goes a little past 1, and settles."""
    return 1 + 2.9 * (progress - 1) ** 3 + 1.9 * (progress - 1) ** 2


def hump(progress: float) -> float:
    """From 0 up to 1 and back."""
    return sin(pi * progress) if 0 < progress < 1 else 0.0


def wobble(progress: float) -> float:
    """A spring that swings three times and dies away."""
    return sin(3 * pi * progress) * (1 - progress)


def arc(start: Point, end: Point, progress: float, height: float = 0) -> Point:
    """A point on a throw that rises `height` above the straight way."""
    rise = 4 * height * progress * (1 - progress)
    return lerp(start[0], end[0], progress), lerp(start[1], end[1], progress) - rise
