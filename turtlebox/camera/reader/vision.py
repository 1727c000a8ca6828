"""What one flattened picture shows, against the empty mat.

Pictures are compared in log RGB, where a change of light is a sum. The rims tell what the light
is. A shadow or a hand must cross a rim to reach a cell, and a hand also reaches the mat's edge.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from turtlebox.camera.reader import mat
from turtlebox.camera.reader.mat import CELL_ORIGINS, PIXELS, SHADES, SIDE, SQUARES, Array
from turtlebox.camera.reader.palette import Sample

Pixels = tuple[Array, Array]  # Rows and columns.

_TINTED = 0.17  # Differences from the mat, in log units, that make a pixel part of something.
_BRIGHTER = 0.2
_DARKER = 0.28
_BLACK = 0.95  # Deeper than a shadow.
_SPECK = 0.012  # Shares of a cell.
_FULL = 0.85
_UNEVEN = 0.3
_GREYISH = 0.15
_WAIST = 0.4  # What may lie on the rim between two things, against the smaller of them.

_CELL = mat.CELL_SQUARES * PIXELS
_CELLS = [
    np.s_[y * PIXELS : y * PIXELS + _CELL, x * PIXELS : x * PIXELS + _CELL] for x, y in CELL_ORIGINS
]
_AROUND = np.array(
    [(x, -1) for x in range(-1, 4)]
    + [(4, y) for y in range(-1, 4)]
    + [(x, 4) for x in range(4, -1, -1)]
    + [(-1, y) for y in range(4, -1, -1)]
)
# The twenty squares round each cell, in order, as indices into the mat's squares.
_RINGS = np.array([(_AROUND + origin) @ (1, SQUARES) for origin in CELL_ORIGINS])
_INSIDES = np.array(
    [np.arange(256).reshape(16, 16)[y : y + 4, x : x + 4].ravel() for x, y in CELL_ORIGINS]
)
_RING_SIGNS = np.where(SHADES.ravel()[_RINGS] == mat.LIGHT, 1, -1)
_ON_EDGE = np.pad(np.zeros((14, 14), bool), 1, constant_values=True).ravel()[_RINGS]
_NEIGHBOURS = (np.arange(20)[:, None] + (-1, 0, 1)) % 20
_SHADE_OF_PIXEL = SHADES.repeat(PIXELS, 0).repeat(PIXELS, 1)
_NOISINESS = np.where(_SHADE_OF_PIXEL == mat.DARK, 1.3, 1).astype(np.float32)
_AVERAGE = np.eye(SQUARES, dtype=np.float32).repeat(PIXELS, 1) / PIXELS
_THIRD = np.clip((np.arange(SIDE) - PIXELS // 2) // (5 * PIXELS), 0, 2)
_NEAREST_CELL = _THIRD[:, None] * 3 + _THIRD
_CELL_OF_PIXEL = np.where(_SHADE_OF_PIXEL == mat.GREY, _NEAREST_CELL, 9)  # 9 on the rims.


def _line_end(x: int, y: int, right: int, down: int) -> int:
    """Where a line from a square of a cell meets the ring."""
    while 0 <= x < 4 and 0 <= y < 4:
        x, y = x + right, y + down
    return int(_AROUND.tolist().index([x, y]))


# For each square of a cell, both ends of its row, its column and its diagonals.
_LINE_ENDS = np.array(
    [
        (_line_end(x, y, right, down), _line_end(x, y, -right, -down))
        for y, x in np.ndindex(4, 4)
        for right, down in ((1, 0), (0, 1), (1, 1), (1, -1))
    ]
).reshape(4, 4, 4, 2)


@dataclass(frozen=True)
class Blob:
    """Something that lies by itself in a cell. An `odd` one is too large, or across a rim."""

    sample: Sample
    middle: tuple[float, float]
    odd: bool


@dataclass
class Sight:
    """`covered` cells cannot be seen. In `shaded` ones, a white thing might not be.

    `light` is the change since the mat was empty, in log RGB.
    """

    light: Array
    blobs: dict[int, Blob] = field(default_factory=dict)
    covered: set[int] = field(default_factory=set)
    shaded: set[int] = field(default_factory=set)


def squares_of(picture: Array) -> Array:
    """The mean of each square."""
    means: Array = _AVERAGE @ picture.reshape(SQUARES, PIXELS, SIDE, 3).mean(1)
    return means


def enlarge(squares: Array) -> Array:
    return squares.astype(np.float32).repeat(PIXELS, 0).repeat(PIXELS, 1)


def look(picture: Array, empty: Array, goods: float = 1) -> Sight:
    """`goods` is the share of a cell that the largest of her goods takes."""
    largest = min(max(3 * goods, 0.5), _FULL)  # With its shadow.
    logs = np.log(picture + 8)
    change = logs - np.log(empty + 8)
    squares = squares_of(change)
    on_dark, on_light = (_median(squares[each == SHADES]) for each in (mat.DARK, mat.LIGHT))
    light = 0.3 * on_dark + 0.7 * on_light
    # Glare and a camera's tone curve change dark and light squares unequally.
    expected = np.array([on_dark, light, on_light])[np.sign(SHADES - mat.GREY) + 1]
    rings = (squares - expected).reshape(-1, 3)[_RINGS]
    tints = _median((rings - rings.mean(2, keepdims=True)).swapaxes(0, 1)).clip(-0.08, 0.08)
    change -= enlarge(expected + tints[_NEAREST_CELL[::PIXELS, ::PIXELS]])
    solid, faint = _foreground(change, rings.mean(2))

    anything = solid | faint
    greys = squares_of(empty).reshape(-1, 3)[_INSIDES].mean(1)
    sight = Sight(light)
    for pixels in (part for patch in _connected(anything) for part in _parted(patch)):
        shares = _shares(pixels)[:9]
        cell, touched = int(shares.argmax()), set(np.flatnonzero(shares >= _SPECK).tolist())
        if _is_at_edge(pixels):
            sight.covered |= touched
        elif touched:
            astride = shares[cell] * _CELL**2 < 0.55 * len(pixels[0])
            odd = shares[cell] > largest or astride or np.sort(shares)[-2] > 0.3 * shares[cell]
            sight.covered |= touched - {cell} if odd else set()
            bare = change[_CELLS[cell]][..., 1][~anything[_CELLS[cell]]]
            level = _median(bare) if len(bare) > _CELL else 0
            grey = (greys[cell] + 8) * np.exp(light + tints[cell] + level) - 8
            _add(sight, cell, _blob(picture, pixels, solid, np.maximum(grey, 1), bool(odd)))

    # A glove as grey as the cells shows only by hiding the chequers.
    around = squares_of(logs).mean(2).ravel()[_RINGS]
    contrast = (around - np.roll(around, 1, 1)) * _RING_SIGNS
    hidden_edges = contrast < 0.3 * max(float(_median(contrast.ravel())), 0.4)
    # With a sleeve over the mat's edge, something large is her hand.
    sleeve = hidden_edges[_ON_EDGE].sum() > 1
    sight.shaded.update(np.flatnonzero(np.ptp(rings.mean(2), axis=1) > _UNEVEN).tolist())
    for cell, hidden in enumerate(hidden_edges.sum(1)):
        blob = sight.blobs.get(cell)
        # A turtle may hide some of them itself. What has the cells' own grey is no turtle.
        turtle = blob and max(abs(part - 1) for part in blob.sample.rgb) > _GREYISH
        if sleeve if blob and blob.odd else hidden > (4 if turtle else 1):
            sight.covered.add(cell)
    return sight


def _foreground(change: Array, rings: Array) -> tuple[Array, Array]:
    """The pixels that cannot be mat, and those that may be only a thing's own shadow."""
    red, green, blue = change.transpose(2, 0, 1)
    tint = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    level = (red + green + blue) / 3
    # Dark squares and shadows are noisier, and so is a dim picture.
    noise = 3 * float(_median(tint[::3, ::3].ravel()))
    tinted = tint > max(_TINTED, noise) * (_NOISINESS - 0.7 * np.minimum(level, 0))
    brighter = level > _brightest_light(rings) + _BRIGHTER
    darker = (level < (rings.min(1) - _DARKER)[_NEAREST_CELL]) & (_CELL_OF_PIXEL < 9)
    return _despeckle(tinted | brighter | (level < -_BLACK)), _despeckle(darker)


def _brightest_light(rings: Array) -> Array:
    """For each pixel. Light that falls on it falls on an end of every line through it."""
    # Light on three squares in a row is the lamp's. On fewer, it may be a white thing.
    lamp = rings[:, _NEIGHBOURS].min(2)[:, _NEIGHBOURS].max(2)
    near = lamp[:, _NEIGHBOURS].max(2)
    inside = near[:, _LINE_ENDS].max(-1).min(-1)
    squares = lamp.max(1)[_NEAREST_CELL[::PIXELS, ::PIXELS]]
    for (x, y), cell in zip(CELL_ORIGINS, inside, strict=True):
        squares[y : y + 4, x : x + 4] = cell
    return enlarge(squares)


def _despeckle(mask: Array) -> Array:
    """Each pixel follows the most of the nine round it."""
    padded = np.pad(mask.astype(np.uint8), 1, "edge")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    most: Array = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] >= 5
    return most


def _connected(mask: Array) -> Iterator[Pixels]:
    """The rows and columns of each connected patch, found by joining runs of pixels."""
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    runs = starts.cumsum().reshape(mask.shape)
    parents = list(range(runs[-1, -1] + 1))

    def root(run: int) -> int:
        while parents[run] != run:
            run = parents[run]
        return run

    joins = mask[:-1] & mask[1:] & (starts[:-1] | starts[1:])
    for above, below in zip(runs[:-1][joins].tolist(), runs[1:][joins].tolist(), strict=True):
        parents[root(below)] = root(above)
    rows, columns = mask.nonzero()
    patches = np.array([root(run) for run in range(len(parents))])[runs[mask]]
    for patch in np.flatnonzero(np.bincount(patches) >= _SPECK * _CELL**2):
        yield rows[patches == patch], columns[patches == patch]


def _parted(patch: Pixels) -> list[Pixels]:
    """Turtles in two cells may touch across a rim. Such a patch is cut at its waist."""
    *in_cells, on_rims = _shares(patch)
    if on_rims >= _WAIST * sorted(in_cells)[-2] or _is_at_edge(patch):
        return [patch]
    (rows, columns), cells = patch, _NEAREST_CELL[patch]
    return [(rows[cells == cell], columns[cells == cell]) for cell in np.unique(cells)]


def _shares(pixels: Pixels) -> Array:
    """How much lies in each cell, and lastly on the rims, as shares of a cell."""
    return np.bincount(_CELL_OF_PIXEL[pixels], minlength=10) / _CELL**2


def _is_at_edge(pixels: Pixels) -> bool:
    return any(axis.min() == 0 or axis.max() == SIDE - 1 for axis in pixels)


def _blob(picture: Array, pixels: Pixels, solid: Array, grey: Array, odd: bool) -> Blob:
    rows, columns = pixels
    if (body := solid[pixels]).mean() > 0.25:  # Leave out its shadow.
        rows, columns = rows[body], columns[body]
    middle = float(columns.mean()), float(rows.mean())
    inner = np.hypot(columns - middle[0], rows - middle[1]).argsort()[: len(rows) * 2 // 3 + 1]
    sample = sample_of(picture[rows[inner], columns[inner]], grey, len(rows) / _CELL**2)
    return Blob(sample, middle, odd)


def sample_of(pixels: Array, grey: Array, area: float) -> Sample:
    """The median of the more colourful half of `pixels`, which drops glints and shade."""
    relative = pixels / grey
    vividness = 1.3 * relative.max(1) - relative.min(1)
    rgb = _median(relative[vividness >= _median(vividness)])
    red, green, blue, *top = np.append(rgb, 255 / grey).astype(float).round(3).tolist()
    return Sample((red, green, blue), (top[0], top[1], top[2]), round(area, 3))


def _add(sight: Sight, cell: int, blob: Blob) -> None:
    """Of two patches in a cell, the smaller is a crumb or a limb, or else a second thing."""
    if other := sight.blobs.get(cell):
        small, blob = sorted((other, blob), key=lambda each: each.sample.area)
        if small.sample.area > 0.5 * blob.sample.area:
            blob = Blob(blob.sample, blob.middle, odd=True)
    sight.blobs[cell] = blob


def _median(values: Array) -> Array:
    """Along the first axis. On so few values it is ten times as fast as NumPy's."""
    middle: Array = np.sort(values, 0)[len(values) // 2]
    return middle
