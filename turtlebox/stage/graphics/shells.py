"""Shell patterns, which tell turtles apart without colour.

Each is SVG in `currentColor`, within 50 units of the origin, because Qt's SVG cannot clip.
"""

import hashlib
from math import cos, radians, sin


def _ring(shape: str, count: int, start: float = 0) -> str:
    turns = (start + 360 * index / count for index in range(count))
    return "".join(f'<g transform="rotate({turn:g})">{shape}</g>' for turn in turns)


def _placed(shape: str, x: float, y: float, scale: float) -> str:
    return f'<g transform="translate({x:g} {y:g}) scale({scale:g})">{shape}</g>'


def _line(path: str, width: float) -> str:
    return f'<path d="{path}" fill="none" stroke="currentColor" stroke-width="{width}"/>'


def _solid(path: str) -> str:
    return f'<path d="{path}" stroke="currentColor" stroke-width="5"/>'


def _polygon(corners: int, *radii: float) -> str:
    count = corners * len(radii)
    points = ((radii[n % len(radii)], radians(360 * n / count)) for n in range(count))
    return "M" + "L".join(f"{r * sin(a):.1f} {-r * cos(a):.1f}" for r, a in points) + "Z"


def _hoop(radius: float, width: float) -> str:
    return f'<circle r="{radius}" fill="none" stroke="currentColor" stroke-width="{width}"/>'


STAR = _polygon(5, 38, 18)
_WAVE = "q11.5-13 23 0t23 0t23 0"
_COMB = _solid(_polygon(6, 12.5))

_BUILT_IN = {
    "red": _solid("M0 31C-52-2-28-44 0-17C28-44 52-2 0 31Z"),
    "orange": '<circle r="19"/>' + _ring(_solid("M-6-28L0-43L6-28Z"), 8),
    "yellow": _placed(_solid(STAR), 0, 2, 1),
    "green": _COMB + _ring(_placed(_COMB, 31, 0, 1), 6),
    "cyan": "".join(_line(f"M-34 {y}{_WAVE}", 11) for y in (-23, 0, 23)),
    "blue": _ring('<circle cy="-28" r="14.5"/>', 4, 45),
    "purple": _solid("M0-39A39 39 0 1 0 37 13A32.2 32.2 0 0 1 0-39Z")
    + _placed(_solid(_polygon(4, 38, 12)), 20, -15, 0.44),
    "pink": _ring('<path d="M0-9C-26-24-11-46 0-38C11-46 26-24 0-9Z"/>', 5) + '<circle r="5.5"/>',
    "brown": '<circle r="7"/>' + _hoop(20, 7.5) + _hoop(37, 7.5),
    "white": _line("M-17-36V36M17-36V36M-36-17H36M-36 17H36", 10),
}

_MOTIFS = (
    _solid(_polygon(3, 38)),
    _solid(_polygon(4, 38)),
    _solid(_polygon(4, 42, 12)),
    _solid(_polygon(8, 38, 22)),
    _solid("M-25-25H25V25H-25Z"),
    _solid("M8-38L-24 6H-3L-8 38L24-8H3Z"),
    _solid("M0-38C40 8 24 34 0 34C-24 34-40 8 0-38Z"),
    _solid("M-28 28Q-36-32 28-28Q32 36-28 28Z"),
    _solid("M-34-22L34 22V-22L-34 22Z"),
    _solid("M-30 24L-35-20L-15-2L0-30L15-2L35-20L30 24Z"),
    _line("M-30 0H30M0-30V30", 17),
    _line("M-23-23L23 23M23-23L-23 23", 16),
    _line("M-26-2L0-24L26-2M-26 26L0 4L26 26", 12),
    _line("M-16-28V28M16-28V28", 15),
    _line("M-24-24V4A24 24 0 0 0 24 4V-24", 15),
    _hoop(26, 15),
)
_ARRANGEMENTS = (
    ((0, 0, 0.85),),
    ((-18, 0, 0.46), (18, 0, 0.46)),
    ((0, -17, 0.42), (-17, 13, 0.42), (17, 13, 0.42)),
    ((-15, -15, 0.36), (15, -15, 0.36), (-15, 15, 0.36), (15, 15, 0.36)),
)
_BORDERS = (
    "",
    _hoop(45, 5),
    _ring('<circle cy="-44" r="4.5"/>', 12),
    _ring(_line("M-13-43Q0-47 13-43", 6), 4),
    _ring(_solid("M-4-46L0-40L4-46Z"), 8, 22.5),
    _ring(_line("M-30-33A45 45 0 0 1 30-33", 6), 2, 90),
)


def shell_pattern(colour_id: str) -> str:
    """A built-in colour's own pattern. Any other id always gets the same one of 384."""
    if colour_id in _BUILT_IN:
        return _BUILT_IN[colour_id]
    motif, places, border = hashlib.sha256(colour_id.encode()).digest()[:3]
    shape = _MOTIFS[motif % len(_MOTIFS)]
    arranged = (_placed(shape, *place) for place in _ARRANGEMENTS[places % len(_ARRANGEMENTS)])
    return "".join(arranged) + _BORDERS[border % len(_BORDERS)]
