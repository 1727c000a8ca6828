"""The reader: takes frames at ten a second, and says what lies still on the mat."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from turtlebox.camera.reader import mat
from turtlebox.camera.reader.mat import Array, Frame, Pose
from turtlebox.camera.reader.palette import Palette, Sample, distance
from turtlebox.camera.reader.vision import Blob, Sight, enlarge, look, squares_of
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr

FRAMES_A_SECOND = 10

# Frames in a row that it takes to believe each of these.
_EMPTY, _SURE, _UNSURE, _ODD, _BLOCKED, _LOST, _LAMP = 2, 3, 5, 15, 40, 30, 10
_SMALLEST, _LARGEST = 0.035, 0.75  # Goods, as shares of a cell.
_TWO = 1.35  # Against the largest of her goods, what is this large is more than one.
_NARROWEST_MAT = 96  # Pixels.


class Trouble(StrEnum):
    MAT_LOST = auto()
    LAMP_CHANGED = auto()

    @property
    def advice(self) -> str:
        if self is Trouble.MAT_LOST:
            return tr("The mat has moved or is hidden. Put it back, or click its corners again.")
        return tr("The light has changed. Put it back, or click the mat's corners again.")


@dataclass(frozen=True, eq=False)
class Thing:
    """Something that was put down. It is the same object for as long as it stays in its cell.

    `colour` is None when that is not sure. An `odd` thing is nothing to learn from.
    """

    cell: int
    colour: str | None
    sample: Sample
    odd: bool = False


@dataclass(frozen=True)
class Tray:
    """What each cell held when it was last seen.

    `unseen` cells are under a hand or still changing, and `blocked` ones have been for seconds.
    This frame found the things of `shifted` cells moved: nudged, or swapped for their like.
    In `crowded` ones, something else has joined the thing.
    """

    things: tuple[Thing | None, ...] = (None,) * 9
    unseen: frozenset[int] = frozenset(range(9))
    blocked: frozenset[int] = frozenset()
    trouble: Trouble | None = None
    shifted: frozenset[int] = frozenset()
    crowded: frozenset[int] = frozenset()


class _Cell:
    def __init__(self, index: int) -> None:
        self.index = index
        self.thing: Thing | None = None
        self.unseen_for = 1
        self._last: tuple[Blob | None, str | None] = None, None
        self._still_for = 0
        self.shifted = self.crowded = False
        self._place = (0.0, 0.0)

    def cover(self) -> None:
        self.shifted = False
        self._still_for = 0
        self.unseen_for += 1

    def see(self, blob: Blob | None, colour: str | None, *, shaded: bool, goods: float) -> None:
        self.shifted = False
        last, last_colour = self._last
        still = blob is last or (blob and last and _has_not_moved(blob, last))
        # Doubt that comes and goes must not keep a thing from ever being reported.
        self._still_for = self._still_for + 1 if still else 1
        colour, self._last = colour if colour == last_colour else None, (blob, colour)
        needed = _EMPTY if not blob else _ODD if blob.odd else _SURE if colour else _UNSURE
        if self._still_for < needed:
            self.unseen_for += 1
            return
        was_unseen, self.unseen_for = self.unseen_for > 0, 0
        too_much = blob and (blob.odd or blob.sample.area > _TWO * goods)
        self.crowded = bool(too_much and self.thing and not self.thing.odd)
        if not blob:
            if not (shaded and self.thing and _is_pale(self.thing.sample)):
                self.thing = None
        elif not self.thing or (was_unseen and _is_another(self.thing, blob, colour)):
            self.thing = Thing(self.index, colour, blob.sample, blob.odd)
            self._place = blob.middle
        elif not blob.odd:
            self.shifted = was_unseen and math.dist(blob.middle, self._place) > 2
            self._place = blob.middle


def _has_not_moved(blob: Blob, last: Blob) -> bool:
    grown = abs(blob.sample.area - last.sample.area)
    return math.dist(blob.middle, last.middle) < 2.5 and grown < 0.03 + 0.35 * last.sample.area


def _is_pale(sample: Sample) -> bool:
    return min(sample.rgb) > 0.8 * max(sample.rgb)


def _is_another(thing: Thing, blob: Blob, colour: str | None) -> bool:
    """Whether one thing was swapped for another under her hand, and not just nudged."""
    if blob.odd:
        return False
    if thing.odd or (thing.colour and colour):
        return colour != thing.colour
    return distance(blob.sample, [thing.sample]) > 0.3


class Reader:
    """`empty` is the flattened empty mat, in the light in which `palette` was taught."""

    def __init__(self, pose: Pose, empty: Array, palette: Palette) -> None:
        self.pose = pose
        self.palette = palette
        self.empty = empty
        self._taught_light = _light_of(empty)
        green = np.log(squares_of(empty)[..., 1] + 8)
        contrast = green[mat.SHADES == mat.LIGHT].mean() - green[mat.SHADES == mat.DARK].mean()
        self._enough_fit = 0.5 * min(contrast, 1)
        self._stale = False
        self._cells = [_Cell(index) for index in range(9)]
        self._lost_for = self._lamp_for = 0

    @classmethod
    def of_empty_mat(cls, frame: Frame, corners: Array) -> "Reader":
        """Start from rough `corners`. Raises BadInputError, with advice, for a poor picture."""
        if not mat.is_convex(corners):
            raise BadInputError(tr("The four corners must go round the mat in order."))
        if np.abs(corners - 0.5).max() > 0.53:
            raise BadInputError(tr("A corner is outside the picture. All the mat must be in it."))
        sides = (corners - np.roll(corners, 1, 0)) * frame.shape[1::-1]
        if np.linalg.norm(sides, axis=1).mean() < _NARROWEST_MAT:
            raise BadInputError(tr("The mat is too small in the picture. Move the camera closer."))
        pose = Pose(corners).search(frame)
        empty = pose.flatten(frame)
        grey = np.median(squares_of(empty)[mat.SHADES == mat.GREY], 0)
        if grey.max() < 40:
            raise BadInputError(tr("The picture is too dark. Add light, or raise the exposure."))
        if grey.max() > 200:
            raise BadInputError(tr("The picture is too bright. Dim the lamp or the exposure."))
        if pose.fit(frame) < 0.35:
            raise BadInputError(
                tr("The mat is not at those corners. Start at the corner that has one dot.")
            )
        printed = enlarge(mat.SHADES[..., None] * grey / mat.GREY)
        if any(blob.sample.area > _SMALLEST for blob in look(empty, printed).blobs.values()):
            raise BadInputError(tr("Something is lying on the mat. It must be empty for this."))
        return cls(pose, empty, Palette())

    @classmethod
    def remembered(cls, corners: Array, squares: bytes, palette: Palette) -> "Reader":
        """Start from the `squares` of an earlier reader, until the mat is next seen empty."""
        means = np.frombuffer(squares, np.uint8).reshape(mat.SQUARES, mat.SQUARES, 3)
        reader = cls(Pose(corners), enlarge(means), palette)
        reader._stale = True
        return reader

    @property
    def squares(self) -> bytes:
        """The colour of each square of the empty mat: all that is kept of any picture."""
        return bytes(squares_of(self.empty).round().astype(np.uint8))

    def has_light_of(self, other: "Reader") -> bool:
        return not _is_other_lamp(self._taught_light - other._taught_light)

    def things_in(self, frame: Frame) -> list[Thing]:
        """What one still picture shows, for teaching. Raises BadInputError if it hides a cell."""
        pose = max(self.pose, self.pose.search(frame), key=lambda pose: pose.fit(frame))
        sight = look(pose.flatten(frame), self.empty)
        if sight.covered and not sight.blobs:
            raise BadInputError(tr("The goods are too large for the cells, or the mat is hidden."))
        crumb = 0.25 * max((blob.sample.area for blob in sight.blobs.values()), default=0)
        return [
            Thing(cell, None, blob.sample, blob.odd)
            for cell, blob in sight.blobs.items()
            if cell not in sight.covered and blob.sample.area > crumb
        ]

    def read(self, frame: Frame) -> Tray:
        goods = self.palette.largest
        sight = self._look(frame, goods) if self._track(frame) else None
        for cell in self._cells:
            if not sight or cell.index in sight.covered:
                cell.cover()
                continue
            blob = sight.blobs.get(cell.index)
            readable = blob and not blob.odd and not self._lamp_for
            colour = self.palette.name(blob.sample) if blob and readable else None
            cell.see(blob, colour, shaded=cell.index in sight.shaded, goods=goods)
        trouble = Trouble.LAMP_CHANGED if self._lamp_for >= _LAMP else None
        return Tray(
            tuple(cell.thing for cell in self._cells),
            frozenset(cell.index for cell in self._cells if cell.unseen_for),
            frozenset(cell.index for cell in self._cells if cell.unseen_for >= _BLOCKED),
            Trouble.MAT_LOST if self._lost_for >= _LOST else trouble,
            frozenset(cell.index for cell in self._cells if cell.shifted),
            frozenset(cell.index for cell in self._cells if cell.crowded),
        )

    def _track(self, frame: Frame) -> bool:
        """Follow the mat. Returns whether enough of it is in sight."""
        enough = self._enough_fit
        pose, fit = self.pose.follow(frame)
        if fit >= enough:
            self.pose = pose
        if fit < enough and self._lost_for % 4 == 1:  # Searching is slow, and mostly it is a hand.
            found = self.pose.search(frame)
            if found.fit(frame) >= enough:
                self.pose, fit = found, enough
        self._lost_for = 0 if fit >= enough else self._lost_for + 1
        return not self._lost_for

    def _look(self, frame: Frame, goods: float) -> Sight:
        picture = self.pose.flatten(frame)
        sight = look(picture, self.empty, goods)
        changed = _is_other_lamp(_light_of(self.empty) + sight.light - self._taught_light)
        self._lamp_for = self._lamp_for + 1 if changed else 0
        if self._stale and not (changed or sight.blobs or sight.covered or sight.shaded):
            self.empty, self._stale = picture, False
        return sight


def check_goods(things: list[Thing]) -> None:
    """Raises BadInputError, with advice, unless these are fit to teach a colour."""
    areas = [thing.sample.area for thing in things]
    if not things or max(areas) < _SMALLEST:
        raise BadInputError(tr("The goods are too small for the cells. Print the mat smaller."))
    if max(areas) > _LARGEST or any(thing.odd for thing in things):
        raise BadInputError(
            tr("The goods are too large for the cells, or lie across a rim. Put one in each cell.")
        )
    if any(distance(thing.sample, [things[0].sample]) > 0.3 for thing in things):
        raise BadInputError(tr("These are not all of one colour."))


def _light_of(empty: Array) -> Array:
    light: Array = np.log(empty[:: mat.PIXELS, :: mat.PIXELS].mean((0, 1)) + 8)
    return light


def _is_other_lamp(change: Array) -> bool:
    """Whether the light has changed by more than the mat's grey can make up for."""
    return not -0.7 < change.mean() < 0.45 or np.ptp(change) > 0.45
