"""A canvas that notes what is drawn where."""

from math import dist
from typing import NamedTuple

from tests.stage.scenes import picture
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.text import FIGURE_WIDTH, text_width
from turtlebox.stage.settings import StageSettings


class Mark(NamedTuple):
    kind: str
    what: str
    x: float
    y: float
    size: float
    opacity: float
    points: float = 0  # The size of a text or a number.
    fits: bool = True  # Whether a text is whole.


class Spy(Canvas):
    """Layers and backgrounds are painted afresh each time, so that their contents are noted too."""

    def __init__(self, backgrounds=False, **settings):
        super().__init__(StageSettings(**{"idle_motion": False} | settings), 0.2)
        self.backgrounds = backgrounds
        self.marks, self._drop = [], 0

    def see(self, scene, now=0):
        self.marks = []
        self._stills.clear()
        picture(self, scene, now)
        return self

    def seek(self, film, moment, progress, nth=0):
        now = film.when(moment, progress, nth)
        return self.see(film.scene(now), now)

    def all(self, kind):
        return [mark for mark in self.marks if mark.kind == kind and mark.opacity > 0.4]

    @property
    def texts(self):
        return [mark.what for mark in self.all("text")]

    def through(self, scene, seconds, step=3):
        """Every text that a scene at rest shows in so many seconds."""
        return [text for now in range(1, seconds, step) for text in self.see(scene, now).texts]

    def panel(self, rect, *paint):
        """Surfaces are slow, and say nothing."""

    plate = well = panel

    def within(self, kind, rect):
        return [mark.what for mark in self.all(kind) if rect.contains(mark.x, mark.y)]

    def near(self, kind, point, reach=12):
        return [mark.what for mark in self.all(kind) if dist((mark.x, mark.y), point) < reach]

    def _note(self, kind, what, x, y, size, pose, *more):
        size *= pose.get("scale", 1)
        self.marks.append(Mark(kind, what, x, y + self._drop, size, pose.get("opacity", 1), *more))

    def background(self, key=None, paint_background=None, **_):
        if self.backgrounds or key[0] != "table":  # Which is slow, and has nothing that changes.
            paint_background()

    def record(self, paint):
        paint()
        return []

    def layer(self, key, rect, paint, *, drop=0, **pose):
        if pose.get("opacity", 1) > 0.4:
            self._drop = drop
            paint()
            self._drop = 0

    def sprite(self, key, width, height, draw):
        noted = len(self.marks)
        sprite = super().sprite(key, width, height, draw)
        del self.marks[noted:]  # What is drawn inside a sprite has no place on the stage.
        self._last = sprite, key
        return sprite

    def put(self, sprite, x, y, **pose):
        last, key = getattr(self, "_last", (None, None))
        if sprite is last:
            name = key if isinstance(key, str) else key[0]
            kind, what = (name, name) if isinstance(name, str) else ("turtle", name.id)
            self._note(kind, what, x, y, sprite.width() / self.scale, pose)

    def text(self, text, x, y, size, paint=None, **options):
        taken = super().text(text, x, y, size, paint, **options)
        x += {"left": 1, "centre": 0, "right": -1}[options.get("align", "centre")] * taken / 2
        least = min(size, options.get("min_size", 36))
        fits = options.get("mono") or text_width(text, least) <= options.get("width", 1800)
        self._note("text", text, x, y, taken, options, least, fits)
        return taken

    def paragraph(self, text, rect, size, paint=None):
        self._note("text", text, rect.center().x(), rect.center().y(), rect.width(), {}, size)

    def number(self, figures, x, y, size, paint=None, **options):
        size = min(size, options.get("width", 1800) // (len(figures) * FIGURE_WIDTH))
        self._note("number", figures, x, y, size, {}, size)
