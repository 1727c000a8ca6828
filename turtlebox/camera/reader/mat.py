"""The mat's design, and finding it in a frame.

The mat is 16 squares wide. Every fifth row and column is a chequered rim, which leaves nine grey
cells of 4x4 squares. Points on the mat are (x, y) in squares. Points in a frame are fractions of
its width and height, so that they hold at any resolution.
"""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Frame = NDArray[np.uint8]  # Rows, columns and RGB.

SQUARES = 16
CELL_SQUARES = 4
CELL_ORIGINS = [(x, y) for y in (1, 6, 11) for x in (1, 6, 11)]
CORNERS = np.array([(0, 0), (SQUARES, 0), (SQUARES, SQUARES), (0, SQUARES)], float)
# Dark enough that a white turtle stands out, even on a light square.
DARK, GREY, LIGHT = 60, 120, 175

_ROW, _COLUMN = np.indices((SQUARES, SQUARES))
SHADES = np.where(
    (_ROW % 5 == 0) | (_COLUMN % 5 == 0), np.where((_ROW + _COLUMN) % 2, LIGHT, DARK), GREY
)

PIXELS = 6  # Along one square of the flattened picture.
SIDE = SQUARES * PIXELS


def _sample_points() -> Array:
    """Two by two for each flattened pixel. All keep clear of the edges, which blur and shake."""
    points = (np.indices((SIDE * 2, SIDE * 2))[::-1].transpose(1, 2, 0) + 0.5) / (PIXELS * 2)
    in_cell = SHADES.repeat(PIXELS * 2, 0).repeat(PIXELS * 2, 1)[..., None] == GREY
    middles = np.where(in_cell, points // 5 * 5 + 3, points // 1 + 0.5)
    inset: Array = middles + (points - middles) * np.where(in_cell, 0.9, 0.55)
    return inset


def _probes(*distances: float) -> Array:
    """Pairs of points astride each edge of the chequers: first the light sides, then the dark."""
    light, dark = [], []
    for rim, edge, distance in product(range(0, SQUARES, 5), range(1, SQUARES), distances):
        step = distance if SHADES[rim, edge] == LIGHT else -distance
        light += [(edge + step, rim + 0.5), (rim + 0.5, edge + step)]
        dark += [(edge - step, rim + 0.5), (rim + 0.5, edge - step)]
    return np.array([light, dark], np.float32)


def _nudges(points: Array) -> Array:
    """Where `points` go under small moves of the mat: slides first, then turns and bends."""
    x, y = points[..., :1] / 8 - 1, points[..., 1:] / 8 - 1
    right, down = np.eye(2)
    moves = [right + 0 * x, down + 0 * x, x * down - y * right, x * right + y * down]
    for across, along, direction in product((-1, 1), (-1, 1), (right, down)):
        moves.append((1 + across * x) * (1 + along * y) / 4 * direction)
    return np.array([sign * move for move in moves for sign in (1, -1)], np.float32)


def _bumps(points: Array) -> Array:
    """Where `points` go under every slide of up to 2.5 squares and turn of up to 12 degrees."""
    middle = np.array([8, 8])
    slides = np.array(list(product(np.linspace(-2.5, 2.5, 11), repeat=2)))
    turned = [
        (points - middle) @ np.array([[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]]) + middle
        for a in np.radians(range(-12, 13, 4))
    ]
    return np.array([each + slide for each in turned for slide in slides], np.float32)


_SAMPLES = _sample_points()
_FINE, _COARSE = _probes(0.08, 0.22, 0.4), _probes(0.5)
_FINE_NUDGES, _CORNER_NUDGES = _nudges(_FINE), _nudges(CORNERS)
_SLIDES = np.array([_FINE, *(_FINE + 0.12 * _FINE_NUDGES[:6])], np.float32)
_COARSE_BUMPS, _CORNER_BUMPS = _bumps(_COARSE), _bumps(CORNERS)
_LOG = np.log(np.arange(256, dtype=np.float32) + 8)


def is_convex(corners: Array) -> bool:
    """Whether four points go round a shape in order, as a mat's corners do."""
    sides = np.roll(corners, -1, 0) - corners
    turns = sides[:, 0] * np.roll(sides[:, 1], -1) - sides[:, 1] * np.roll(sides[:, 0], -1)
    return bool((turns > 1e-4).all() or (turns < -1e-4).all())


class Pose:
    """Where the mat lies in the frame. `corners` must be convex."""

    def __init__(self, corners: Array) -> None:
        self.corners = corners
        equations = []
        for (x, y), (u, v) in zip(CORNERS, corners, strict=True):
            equations += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
        self._matrix = np.append(np.linalg.solve(equations, corners.ravel()), 1).reshape(3, 3)
        self._samples: dict[tuple[int, ...], Array] = {}

    def project(self, points: Array) -> Array:
        """The places in the frame of points on the mat."""
        return np.stack(self._project(points), -1)

    def flatten(self, frame: Frame) -> Array:
        """The mat as seen from above, `SIDE` pixels wide."""
        if frame.shape not in self._samples:
            self._samples = {frame.shape: self._indices(frame, _SAMPLES)}
        samples = frame.reshape(-1, 3).take(self._samples[frame.shape], 0).astype(np.float32)
        rows = samples[::2] + samples[1::2]
        return (rows[:, ::2] + rows[:, 1::2]) / 4

    def fit(self, frame: Frame) -> float:
        """How well the chequers line up here: about 0.9 at best, and 0 where there are none."""
        return float(self._fits(frame, _FINE[None])[0])

    def follow(self, frame: Frame) -> tuple["Pose", float]:
        """This pose, or a better one if the mat has slid a little; and its fit."""
        here, *slid = self._fits(frame, _SLIDES)
        if max(slid) < here + 0.02:
            return self, float(here)
        settled = self._settle(frame)
        return settled, settled.fit(frame)

    def search(self, frame: Frame) -> "Pose":
        """The best pose within a bump of this one."""
        best = self._fits(frame, _COARSE_BUMPS).argmax()
        return self._moved(_CORNER_BUMPS[best])._settle(frame)

    def _settle(self, frame: Frame) -> "Pose":
        pose, fit = self, self.fit(frame)
        for step in (0.3, 0.15, 0.07):
            for _ in range(8):
                fits = pose._fits(frame, _FINE + step * _FINE_NUDGES)
                # A corner under a hand would wander after gains that are only noise.
                if fits.max() < fit + 0.004:
                    break
                pose, fit = pose._moved(CORNERS + step * _CORNER_NUDGES[fits.argmax()]), fits.max()
        return pose

    def _moved(self, corners_on_mat: Array) -> "Pose":
        corners = self.project(corners_on_mat.astype(float))
        return Pose(corners) if is_convex(corners) else self

    def _fits(self, frame: Frame, probes: Array) -> Array:
        green = _LOG.take(frame.reshape(-1).take(self._indices(frame, probes) * 3 + 1))
        fits: Array = np.clip(green[:, 0] - green[:, 1], -1, 1).mean(-1)
        return fits

    def _project(self, points: Array) -> tuple[Array, Array]:
        x, y = points[..., 0], points[..., 1]
        u, v, w = (a * x + b * y + c for a, b, c in self._matrix.tolist())
        w = np.maximum(w, 1e-3)  # Past the horizon.
        return u / w, v / w

    def _indices(self, frame: Frame, points: Array) -> Array:
        height, width, _ = frame.shape
        x, y = self._project(points)
        rows = np.clip(y * height, 0, height - 1).astype(np.intp)
        indices: Array = rows * width + np.clip(x * width, 0, width - 1).astype(np.intp)
        return indices
