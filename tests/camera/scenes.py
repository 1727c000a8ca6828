"""Seeded films of the mat: goods, hands, shadows, drift, tilt, bumps, noise and JPEG."""

import io
import math
import random
from functools import cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter

from turtlebox.camera.reader import mat
from turtlebox.camera.reader.reader import Reader
from turtlebox.game.colours import BUILT_IN

COLOURS = {name: ImageColor.getrgb(colour.hex) for name, colour in BUILT_IN.items()}
SKINS = [(241, 203, 180), (224, 172, 135), (190, 135, 100), (120, 80, 56)]
GLOVES = [(238, 238, 240), (28, 28, 30), (120, 120, 120), (90, 140, 220)]
SQUARE, MARGIN = 20, 60
SHEET = mat.SQUARES * SQUARE + 2 * MARGIN
CELL = mat.CELL_SQUARES * SQUARE


@cache
def _noise(size):
    return np.random.default_rng(0).standard_normal((size[1] + 64, size[0], 3), np.float32)


def turtle(rgb, width, rng):
    """A glossy toy with a head, legs and a patterned shell, on a clear ground."""
    image = Image.new("RGBA", (120, 120))
    draw = ImageDraw.Draw(image)
    body = tuple(round(part * 0.88) for part in rgb)
    for x, y, radius in ((60, 14, 14), (24, 34, 11), (96, 34, 11), (26, 94, 11), (94, 94, 11)):
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), body)
    for ring in range(8):
        shade = tuple(round(part * (0.72 + 0.04 * ring)) for part in rgb)
        draw.ellipse((20 + 3 * ring, 20 + 3 * ring, 100 - 3 * ring, 110 - 3 * ring), shade)
    draw.regular_polygon((60, 65, 20), 6, outline=tuple(round(part * 0.7) for part in rgb), width=2)
    for x in (53, 67):
        draw.ellipse((x - 2, 7, x + 2, 11), (20, 20, 20))
    x, y = rng.uniform(42, 78), rng.uniform(45, 85)
    draw.ellipse((x - 7, y - 5, x + 7, y + 5), (255, 255, 255))
    return image.rotate(rng.uniform(0, 360), Image.BILINEAR).resize((width, width), Image.LANCZOS)


class Studio:
    """A mat under a camera. Change its attributes between frames to change the scene."""

    def __init__(self, seed, size=(640, 360), goods=None):
        self.rng = rng = random.Random(seed)
        self.size = size
        self.goods = goods or rng.uniform(0.4, 0.65)  # Their width, as a share of a cell's.
        self.gain = np.array([rng.uniform(0.93, 1.07) for _ in range(3)]) * rng.uniform(0.75, 1.05)
        self.noise, self.quality = rng.uniform(1.5, 5), rng.randint(55, 90)
        self.drift = 0.15
        self.skin = rng.choice(SKINS)
        self.hand = None  # The place of its fingertips, on the sheet.
        self.shadow = None  # A polygon on the sheet, and the share of light that it leaves.
        self.count = 0
        self._lying = {}
        self._shoulder = rng.uniform(-0.6, 0.6)
        tilt, turn, half = rng.uniform(0, 0.2), rng.uniform(-0.1, 0.1), size[1] * 0.42
        square = np.array([(-1 + tilt, -1 + tilt), (1 - tilt, -1 + tilt), (1, 1), (-1, 1)]) * half
        self.corners = square + np.array(size) / 2
        self.bump(0, 0, turn)
        y, x = np.indices(size[::-1]) / size[0]
        slope = rng.uniform(-0.4, 0.4) * (x - 0.5) + rng.uniform(-0.4, 0.4) * (y - 0.28)
        self._field = (1 + slope - 0.5 * ((x - 0.5) ** 2 + (y - 0.28) ** 2))[..., None].astype("f")
        self._sheet = Image.new("RGB", (SHEET, SHEET), (235, 235, 232))
        shades = Image.fromarray(mat.SHADES.astype(np.uint8))
        self._sheet.paste(shades.resize((SHEET - 2 * MARGIN,) * 2, Image.NEAREST), (MARGIN, MARGIN))

    @property
    def clicks(self):
        """The corners as she would click them: a few pixels off, in fractions of the frame."""
        slips = np.array([self.rng.uniform(-4, 4) for _ in range(8)]).reshape(4, 2)
        return (self.corners + slips) / self.size

    def bump(self, x, y, turn=0.0):
        middle = self.corners.mean(0)
        rotation = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
        self.corners = (self.corners - middle) @ rotation + middle + (x, y)

    def middle(self, cell):
        return MARGIN + (np.array(mat.CELL_ORIGINS[cell]) + 2.0) * SQUARE

    def lay(self, cell, what, offset=None):
        """`what` is a colour's name, an RGB, a picture with alpha, or None to empty the cell."""
        if what is None:
            self._lying.pop(cell, None)
            return
        if not isinstance(what, Image.Image):
            batch = self.rng.uniform(0.93, 1.03)
            rgb = [part * batch + self.rng.gauss(0, 4) for part in COLOURS.get(what, what)]
            width = round(CELL * self.goods * self.rng.uniform(0.92, 1.08))
            what = turtle(np.clip(rgb, 0, 255).round().astype(int).tolist(), width, self.rng)
            what = what.convert("RGBA")
        offset = offset or [self.rng.uniform(-0.22, 0.22) for _ in range(2)]
        place = self.middle(cell) + np.array(offset) * CELL - what.width / 2
        self._lying[cell] = what, tuple(place.round().astype(int).tolist())

    def clear(self):
        self._lying.clear()

    def reach(self, cell, what, rest=1):
        """The frames of a hand that puts `what` in a cell, or with None takes its thing away."""
        middle = self.middle(cell)
        away = middle + np.array([math.sin(self._shoulder), math.cos(self._shoulder)]) * 380
        for share in (0.6, 0.25, *[0] * rest):
            self.hand = middle + (away - middle) * share
            yield self.frame()
        self.lay(cell, what)
        for share in (0, 0.2, 0.6):
            self.hand = middle + (away - middle) * share
            yield self.frame()
        self.hand = None

    def wait(self, frames):
        for _ in range(frames):
            yield self.frame()

    def frame(self):
        self.count += 1
        sheet = self._sheet.copy()
        for picture, (x, y) in self._lying.values():
            sheet.paste((0, 0, 0), (x + 4, y + 3), picture.getchannel("A").point(lambda a: a // 3))
            sheet.paste(picture, (x, y), picture)
        if self.hand is not None:
            self._darken(sheet, self._hand_mask(self.hand + np.array([30, -18])), 0.62)
            sheet.paste(self.skin, mask=self._hand_mask(self.hand))
        if self.shadow:
            mask = Image.new("L", sheet.size)
            ImageDraw.Draw(mask).polygon(self.shadow[0], 255)
            self._darken(sheet, mask, self.shadow[1])
        return self._photograph(sheet)

    def taught_reader(self, colours=COLOURS):
        """A reader that was shown the empty mat, and then three of each colour."""
        reader = Reader.of_empty_mat(self.frame(), self.clicks)
        for colour in colours:
            samples = [thing.sample for thing in reader.things_in(self.lesson(colour))]
            reader.palette = reader.palette.teach(colour, samples)
        return reader

    def lesson(self, colour):
        for cell in self.rng.sample(range(9), 3):
            self.lay(cell, colour)
        frame = self.frame()
        self.clear()
        return frame

    def _hand_mask(self, tips):
        along = np.array([math.sin(self._shoulder), math.cos(self._shoulder)])
        across = np.array([along[1], -along[0]])
        mask = Image.new("L", (SHEET, SHEET))
        draw = ImageDraw.Draw(mask)
        for finger in (-1.5, -0.5, 0.5, 1.5):
            tip = tips + across * finger * 20 - along * (30 - 12 * abs(finger))
            draw.line([tuple(tip), tuple(tips + across * finger * 24 + along * 80)], 255, 21)
            draw.circle(tuple(tip), 10, 255)
        draw.circle(tuple(tips + along * 100), 58, 255)
        draw.line([tuple(tips + along * 100), tuple(tips + along * 700)], 255, 84)
        return mask

    def _darken(self, sheet, mask, share):
        soft = mask.reduce(4).filter(ImageFilter.BoxBlur(1)).resize(sheet.size, Image.BILINEAR)
        sheet.paste((0, 0, 6), mask=soft.point(lambda alpha: round(alpha * (1 - share))))

    def _photograph(self, sheet):
        equations, targets = [], MARGIN + mat.CORNERS * SQUARE
        for (x, y), (u, v) in zip(self.corners, targets, strict=True):
            equations += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
        warp = np.linalg.solve(equations, targets.ravel()).tolist()
        seen = sheet.transform(self.size, Image.PERSPECTIVE, warp, Image.BILINEAR, fillcolor="#765")
        warmth = self.drift * 0.4 * math.sin(self.count / 83)
        gain = (
            self.gain * (1 + self.drift * math.sin(self.count / 47)) * (1 + warmth, 1, 1 - warmth)
        )
        grain = _noise(self.size)[self.rng.randrange(64) :][: self.size[1]] * np.float32(self.noise)
        pixels = np.asarray(seen) * self._field * gain.astype("f") + grain
        jpeg = io.BytesIO()
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
            jpeg, "JPEG", quality=self.quality
        )
        return np.asarray(Image.open(jpeg))


def put_down(reader, frames):
    """The things that the reader finds in `frames`, beyond those that it had found before."""
    known = reader.__dict__.setdefault("known_to_test", set())
    found = []
    for frame in frames:
        found += [thing for thing in reader.read(frame).things if thing and thing not in known]
        known.update(found)
    return found
