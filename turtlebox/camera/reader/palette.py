"""The colours that were taught, and naming a new sample by them."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from turtlebox.camera.reader.mat import Array

Rgb = tuple[float, float, float]

# A sample is named only if a colour is near, and at most `_MARGIN` times as far as any other.
# Three samples show how a colour varies, so less is allowed beyond them than beyond one.
_NEAR, _NEAR_TO_FEW = 0.16, 0.2
_MARGIN = 0.55
_TOO_ALIKE = 0.12
_UNRELATED = 0.35
_SIZES = (0.3, 2.2)  # Its area, against the smallest and the largest that were taught.
_TAUGHT, _LEARNED = 9, 9  # The samples that are kept of a colour.


class Sample(Struct, frozen=True, array_like=True):
    """One thing as it was seen. `rgb` is relative to the mat's grey, so the lamp drops out.

    `ceiling` is where the camera clipped, on the same scale. `area` is its share of the cell.
    """

    rgb: Rgb
    ceiling: Rgb
    area: float


class Palette(Struct, frozen=True):
    """Samples by colour id: those that she `taught`, and those `learned` from her keys in play."""

    taught: dict[str, tuple[Sample, ...]] = {}
    learned: dict[str, tuple[Sample, ...]] = {}

    @property
    def colours(self) -> list[str]:
        return [colour for colour in self.taught | self.learned if self.samples(colour)]

    @property
    def largest(self) -> float:
        """The most of a cell that one of her goods has taken."""
        areas = (sample.area for colour in self.colours for sample in self.samples(colour))
        return max(areas, default=1)

    def samples(self, colour: str) -> tuple[Sample, ...]:
        return self.taught.get(colour, ()) + self.learned.get(colour, ())

    def name(self, sample: Sample) -> str | None:
        """The colour of `sample`, or None if that is not sure."""
        if not (known := [(name, each) for name in self.colours for each in self.samples(name)]):
            return None
        names, samples = zip(*known, strict=True)
        ranked = sorted(zip(_distances(sample, samples).tolist(), names, strict=True))
        nearest, colour = ranked[0]
        rival = next((far for far, name in ranked if name != colour), np.inf)
        areas = [each.area for each in self.samples(colour)]
        if nearest > (_NEAR_TO_FEW if len(areas) < 3 else _NEAR) or nearest >= _MARGIN * rival:
            return None
        return colour if _SIZES[0] * min(areas) <= sample.area <= _SIZES[1] * max(areas) else None

    def too_like(self, colour: str) -> str | None:
        """A taught colour that cannot be told from this taught one."""
        for other, samples in self.taught.items():
            if other != colour and any(
                distance(sample, self.taught[colour]) < _TOO_ALIKE for sample in samples
            ):
                return other
        return None

    def teach(self, colour: str, samples: Iterable[Sample]) -> "Palette":
        """With `samples` in place of all that was known of `colour`."""
        learned = {other: known for other, known in self.learned.items() if other != colour}
        return Palette(self.taught | {colour: tuple(samples)[:_TAUGHT]}, learned)

    def learn(self, colour: str, sample: Sample) -> "Palette":
        """With her answer for `sample`, unless it looks like a slip of the finger or a scrap."""
        others = [each for other in self.colours if other != colour for each in self.samples(other)]
        known = self.samples(colour)
        if known and distance(sample, known) > _UNRELATED:
            return self
        if others and distance(sample, others) < _TOO_ALIKE / 2:
            return self
        learned = (*self.learned.get(colour, ()), sample)[-_LEARNED:]
        return Palette(self.taught, self.learned | {colour: learned})


def distance(sample: Sample, others: Sequence[Sample]) -> float:
    """How unlike `sample` is to the nearest of `others`."""
    return float(_distances(sample, others).min())


def _distances(sample: Sample, others: Sequence[Sample]) -> Array:
    # Each pair is clipped alike first. Orange in a brighter light would otherwise turn yellow.
    ceilings = np.minimum([other.ceiling for other in others], sample.ceiling)
    theirs = _hue_plane(np.minimum([other.rgb for other in others], ceilings))
    ours = _hue_plane(np.minimum(sample.rgb, ceilings))
    distances: Array = np.linalg.norm(theirs - ours, axis=0)
    return distances


def _hue_plane(rgb: Array) -> Array:
    """Saturation in the direction of the hue, and a little of the brightness."""
    red, green, blue = rgb.T
    most, least = rgb.max(1), rgb.min(1)
    hue = np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue)
    saturation = (most - least) / np.maximum(most, 0.3)  # The hue of near-black is noise.
    brightness = 0.35 * np.log(np.maximum(most, 0.1))
    return np.array([saturation * np.cos(hue), saturation * np.sin(hue), brightness])
