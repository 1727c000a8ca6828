"""What a renderer paints with. Lengths are design units, and positions are centres."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QTransform

from turtlebox.common.errors import BadInputError
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics import text as lettering
from turtlebox.stage.graphics.colours import (
    GOLD,
    WHITE,
    Outlined,
    faded,
    mix,
    shade,
    tint,
)
from turtlebox.stage.graphics.draw_list import Draw, PixelRect, Pose, paint_draws
from turtlebox.stage.graphics.shapes import around, centre, downward, inset, rounded
from turtlebox.stage.graphics.skins import Skin, draw_covering, read_picture
from turtlebox.stage.graphics.sprites import QUALITY, Sprites, blank
from turtlebox.stage.graphics.themes import theme_of
from turtlebox.stage.graphics.turtles import BAG_WIDTH, bag_svg, draw_svg, turtle_svg
from turtlebox.stage.settings import StageSettings

Align = Literal["left", "centre", "right"]

MIN_TEXT_SIZE = 36  # Smaller text cannot be read on a phone.

_SIDE: dict[Align, int] = {"left": 1, "centre": 0, "right": -1}
_SPRITE_FRAMES, _LAYER_FRAMES = 2.3, 0.65  # The caches' sizes, in whole frames.
_MIN_FRAME, _MAX_FRAME = 3 << 19, 12 << 20  # Bytes.
_BLEED = 28  # Room around a panel for its shadow.


class Canvas:
    """Paints at `scale` physical pixels to the unit, and caches the sprites that it bakes.

    Make a new one when the settings, the scale or the language changes.
    """

    def __init__(self, settings: StageSettings, scale: float) -> None:
        self.settings = settings
        self.scale = scale
        self.theme = theme_of(settings)
        self.width, self.height = settings.size
        self.pixels = (max(1, round(self.width * scale)), max(1, round(self.height * scale)))
        # Two caches, or each order's layers would push out turtles and text.
        frame_bytes = min(max(4 * self.pixels[0] * self.pixels[1], _MIN_FRAME), _MAX_FRAME)
        self.sprites = Sprites(int(_SPRITE_FRAMES * frame_bytes))
        self.layers = Sprites(int(_LAYER_FRAMES * frame_bytes))
        self._skin = Skin(settings.skin)
        self._painter = QPainter()
        self._draws: list[Draw] | None = None  # While recording.
        self._stills: dict[Hashable, tuple[object, list[Draw]]] = {}
        self._clip: PixelRect | None = None
        self._keyed = bool(settings.key_colour)  # Whether the background is the key colour.

    @contextmanager
    def on(self, painter: QPainter) -> Iterator[None]:
        """Paint at once with `painter`, whose units must be physical pixels."""
        outer = self._painter, self._draws, self._clip
        self._painter, self._draws, self._clip = painter, None, None
        try:
            yield
        finally:
            self._painter, self._draws, self._clip = outer

    def record(self, paint: Callable[[], object]) -> list[Draw]:
        """The sprites that `paint` puts on this canvas, in place of painting them."""
        draws: list[Draw] = []
        outer, self._draws = self._draws, draws
        try:
            paint()
        finally:
            self._draws = outer
        return draws

    def replay(self, draws: Iterable[Draw]) -> None:
        if self._draws is None:
            paint_draws(self._painter, draws)
        else:
            self._draws += draws

    def still(self, part: Hashable, key: object, paint: Callable[[], object]) -> None:
        """Repeats the draws of `part` while `key`, which holds all that `paint` reads, is equal."""
        last = self._stills.get(part)
        if last is None or last[0] != key:
            last = self._stills[part] = key, self.record(paint)
        self.replay(last[1])

    @contextmanager
    def shapes(self) -> Iterator[QPainter]:
        """The painter in design units, without a pen. Use it in a sprite, layer or background."""
        assert self._draws is None, "a recorded frame holds only sprites"
        painter = self._painter
        painter.save()
        try:
            painter.setRenderHints(QUALITY)
            painter.scale(self.scale, self.scale)
            painter.setPen(Qt.PenStyle.NoPen)
            yield painter
        finally:
            painter.restore()

    @contextmanager
    def clipped(self, rect: QRectF) -> Iterator[None]:
        """Clips the sprites that are put inside the block."""
        pixels = QTransform.fromScale(self.scale, self.scale).mapRect(rect).toRect()
        outer, self._clip = self._clip, (pixels.x(), pixels.y(), pixels.width(), pixels.height())
        try:
            yield
        finally:
            self._clip = outer

    def sprite(
        self, key: Hashable, width: float, height: float, draw: Callable[[QPainter], None]
    ) -> QPixmap:
        """What `draw` paints around the origin, baked once for each `key` and size."""

        def bake() -> QPixmap:
            pixmap = blank(width * self.scale, height * self.scale)
            with QPainter(pixmap) as painter, self.on(painter):
                painter.translate(pixmap.width() / 2, pixmap.height() / 2)
                with self.shapes():
                    draw(painter)
            return pixmap

        return self.sprites.get((key, width, height), bake)

    def put(
        self,
        sprite: QPixmap,
        x: float,
        y: float,
        *,
        scale: float = 1,
        squash: float = 0,
        turn: float = 0,
        opacity: float = 1,
    ) -> None:
        """`squash` widens and flattens by a share; `turn` is in degrees. Both are slow."""
        if opacity <= 0 or scale <= 0:
            return
        x, y, width, height = x * self.scale, y * self.scale, sprite.width(), sprite.height()
        if abs(scale - 1) + abs(squash) + abs(turn) < 0.002:
            pose, bounds = None, (round(x - width / 2), round(y - height / 2), width, height)
        else:
            pose = Pose(x, y, scale * (1 + squash), scale * (1 - squash), turn)
            bounds = pose.bounds(width, height)
        self.replay((Draw(sprite, bounds, opacity, pose, self._clip),))

    def scatter(self, placed: Iterable[tuple[QPixmap, float, float]], opacity: float) -> None:
        """`put` for many small, square sprites, at less cost for each."""
        k, draws = self.scale, []
        for sprite, x, y in placed:
            side = sprite.width()
            bounds = int(x * k - side / 2), int(y * k - side / 2), side, side
            draws.append(Draw(sprite, bounds, opacity, None, self._clip))
        self.replay(draws)

    def layer(
        self,
        key: Hashable,
        rect: QRectF,
        paint: Callable[[], None],
        *,
        drop: float = 0,
        **pose: float,
    ) -> None:
        """All that `paint` puts on this canvas near `rect`, baked once for each `key`."""
        x, y = centre(rect)

        def bake() -> QPixmap:
            whole = inset(rect, -_BLEED)
            pixmap = blank(whole.width() * self.scale, whole.height() * self.scale)
            with QPainter(pixmap) as painter, self.on(painter):
                painter.translate(round(-whole.x() * self.scale), round(-whole.y() * self.scale))
                paint()
            return pixmap

        if pose.get("opacity", 1) > 0:
            self.put(self.layers.get((key, x, y), bake), x, y + drop, **pose)

    def background(
        self,
        key: Hashable = None,
        paint_background: Callable[[], None] | None = None,
        *,
        scenery: bool = False,
    ) -> None:
        """Draw the scenery and what `paint_background` adds, cached for each `key`.

        A key colour takes the scenery's place, unless `scenery` is true.
        """
        self._keyed = keyed = bool(self.settings.key_colour) and not scenery

        def bake() -> QPixmap:
            pixmap = self._bake_scenery()
            if paint_background:
                with QPainter(pixmap) as painter, self.on(painter):
                    paint_background()
            return pixmap

        whole = (0, 0, *self.pixels)
        self.still("background", (key, keyed), lambda: self.replay([Draw(bake(), whole)]))

    def _bake_scenery(self) -> QPixmap:
        pixmap = QPixmap(*self.pixels)
        pixmap.fill(QColor((self._keyed and self.settings.key_colour) or self.theme.backdrop))
        if self._keyed:
            return pixmap
        picture = None
        if self.settings.background:
            with suppress(BadInputError):  # `skin_problems` tells the operator.
                picture = read_picture(Path(self.settings.background), pixmap.size())
        with QPainter(pixmap) as painter, self.on(painter), self.shapes():
            if picture is None:
                self.theme.draw_scenery(painter, self.settings.layout)
            else:
                draw_covering(painter, picture, QRectF(0, 0, self.width, self.height))
        return pixmap

    def turtle(
        self, colour: Colour, x: float, y: float, size: float, *, happy: bool = False, **pose: float
    ) -> None:
        """A turtle in the chosen skin. Keep to a few sizes; `pose` is as for `put`."""

        def draw(painter: QPainter) -> None:
            rect = around(0, 0, size, size)
            if (picture := self._skin.picture(colour)) is None:
                draw_svg(painter, turtle_svg(colour, happy=happy), rect)
            else:
                # The painter's own scaling is coarse when it shrinks by more than half.
                side = max(1, round(size * self.scale))
                smooth = Qt.TransformationMode.SmoothTransformation
                painter.drawImage(rect, picture.scaledToWidth(side, smooth))

        self.put(self.sprite((colour, happy), size, size, draw), x, y, **pose)

    def bag(self, x: float, y: float, size: float, **pose: float) -> None:
        def draw(painter: QPainter) -> None:
            draw_svg(painter, bag_svg(), around(0, 0, size, size))

        self.put(self.sprite("bag", size * BAG_WIDTH, size, draw), x, y, **pose)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        paint: str | Outlined | None = None,
        *,
        align: Align = "centre",
        width: float = 1800,
        min_size: float = MIN_TEXT_SIZE,
        mono: bool = False,
        opacity: float = 1,
    ) -> float:
        """A line of plain text, shrunk to `min_size` and then elided to fit. Returns its width."""
        ink, k = paint or self.theme.ink, self.scale
        min_size = min(size, min_size)
        sprite = self.sprites.get(
            (text, size, ink, width, min_size, mono),
            lambda: lettering.bake_text(text, size * k, min_size * k, ink, width * k, mono),
        )
        drawn = (sprite.width() - 2 * lettering.margin(size * k)) / k
        self.put(sprite, x + _SIDE[align] * drawn / 2, y, opacity=opacity)
        return drawn

    def paragraph(self, text: str, rect: QRectF, size: float, paint: str | None = None) -> None:
        """Plain text, wrapped and shrunk to fit `rect`."""
        ink, k, width, height = paint or self.theme.ink, self.scale, rect.width(), rect.height()
        sprite = self.sprites.get(
            (text, size, ink, width, height),
            lambda: lettering.bake_paragraph(text, size * k, ink, width * k, height * k),
        )
        self.put(sprite, *centre(rect))

    def number(
        self,
        figures: str,
        x: float,
        y: float,
        size: float,
        paint: str | Outlined | None = None,
        *,
        width: float = 1800,
        was: str = "",
        roll: float = 1,
    ) -> None:
        """Digits, + and ×, by default gold. Those that differ from `was` roll in with `roll`."""
        ink = paint or self.theme.outlined(GOLD)
        size = min(size, width // (len(figures) * lettering.FIGURE_WIDTH))
        step = size * lettering.FIGURE_WIDTH
        x -= step * (len(figures) - 1) / 2
        old = was.rjust(len(figures))[-len(figures) :] if roll < 1 else figures
        for new, previous in zip(figures, old, strict=True):
            sprite = self._figure(new, size, ink)
            if new == previous:
                self.put(sprite, x, y)
            else:
                if previous != " ":
                    leaving = self._figure(previous, size, ink)
                    self.put(leaving, x, y - size * 0.26 * roll, opacity=1 - roll)
                self.put(sprite, x, y + size * 0.26 * (1 - roll), opacity=roll)
            x += step

    def _figure(self, figure: str, size: float, ink: str | Outlined) -> QPixmap:
        return self.sprites.get(
            (figure, size, ink), lambda: lettering.bake_figure(figure, size * self.scale, ink)
        )

    def panel(self, rect: QRectF) -> None:
        """A raised panel for text. Slow: put it in a layer or the background."""
        theme, radius = self.theme, min(34, rect.height() / 2)
        top, bottom = rect.top(), rect.bottom()
        face = downward(top, bottom, tint(theme.panel, 0.06), mix(theme.panel, theme.well, 0.45))
        with self.shapes() as painter:
            if not self._keyed:
                foot = QRectF(rect.left(), bottom - 2 * radius, rect.width(), 2 * radius)
                for reach in (7, 4, 1):
                    shadow = inset(foot, -reach / 2).translated(0, 7 + reach / 2)
                    rounded(painter, shadow, radius + reach, faded("#120a1e", 0.1))
            rounded(painter, rect.adjusted(0, 0, 0, 5), radius, shade(theme.edge, 0.45))
            rounded(painter, inset(rect, 2), radius - 2, theme.edge)
            rounded(painter, inset(rect, 7), radius - 7, face)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(faded(WHITE, 0.4), 2))
            painter.drawRoundedRect(inset(rect, 4), radius - 4, radius - 4)

    def plate(self, rect: QRectF, paint: str | None = None) -> None:
        """A glossy plate for outlined text: by default the theme's, rimmed with gold. Slow too."""
        fill, radius = paint or self.theme.plate, min(38, rect.height() / 2)
        top, bottom = rect.top(), rect.bottom()
        with self.shapes() as painter:
            rounded(painter, rect.adjusted(0, 0, 0, 5), radius, shade(fill, 0.58))
            if not paint:
                rim = downward(top, bottom, tint(GOLD, 0.6), GOLD)
                rounded(painter, inset(rect, 2.5), radius - 2.5, rim)
                rect, radius = inset(rect, 3), radius - 3
            face = downward(top, bottom, tint(fill, 0.25), fill, shade(fill, 0.14))
            rounded(painter, inset(rect, 3.5), radius - 3.5, face)
            height = min(46, rect.height() * 0.42)
            gloss = QRectF(rect.left() + 12, top + 7, rect.width() - 24, height)
            sheen = downward(gloss.top(), gloss.bottom(), faded(WHITE, 0.45), faded(WHITE, 0.04))
            rounded(painter, gloss, min(radius - 8, height / 2), sheen)

    def well(self, rect: QRectF) -> None:
        """A recess in a panel. Slow too."""
        radius = min(22, rect.height() / 2)
        with self.shapes() as painter:
            rounded(painter, rect, radius, shade(self.theme.well, 0.12))
            rounded(painter, rect.adjusted(0, 3, 0, 0), radius, self.theme.well)
