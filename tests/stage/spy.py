"""A canvas that notes what is drawn where."""

from math import dist
from typing import NamedTuple

from tests.stage.scenes import picture
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.settings import StageSettings


class Mark(NamedTuple):
    kind: str
    what: str
    x: float
    y: float
    size: float
    opacity: float


class Spy(Canvas):
    """Layers and backgrounds are painted afresh each time, so that their contents are noted too."""

    def __init__(self, **settings):
        super().__init__(StageSettings(**{"idle_motion": False} | settings), 0.2)
        self.marks, self._drop = [], 0

    def see(self, scene, now=0):
        self.marks = []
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

    def within(self, kind, rect):
        return [mark.what for mark in self.all(kind) if rect.contains(mark.x, mark.y)]

    def near(self, kind, point, reach=12):
        return [mark.what for mark in self.all(kind) if dist((mark.x, mark.y), point) < reach]

    def _note(self, kind, what, x, y, size, pose):
        size *= pose.get("scale", 1)
        self.marks.append(Mark(kind, what, x, y + self._drop, size, pose.get("opacity", 1)))

    def background(self, key=None, paint_background=None):
        if key != "table":  # Which is slow, and has nothing that changes.
            paint_background()

    def layer(self, key, rect, paint, *, drop=0, **pose):
        if pose.get("opacity", 1) > 0.4:
            self._drop = drop
            paint()
            self._drop = 0

    def sprite(self, key, width, height, draw):
        sprite = super().sprite(key, width, height, draw)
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
        self._note("text", text, x, y, taken, options)
        return taken

    def paragraph(self, text, rect, size, paint=None):
        self._note("text", text, rect.center().x(), rect.center().y(), rect.width(), {})

    def number(self, figures, x, y, size, paint, **options):
        self._note("number", figures, x, y, size, {})
