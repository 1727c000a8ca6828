"""The widget that shows the stage."""

import sys
from functools import cached_property
from math import ceil, floor, inf
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import StageSettings

if TYPE_CHECKING:  # What paints is loaded for the first frame, which the console need not wait for.
    from turtlebox.stage.graphics.canvas import Canvas
    from turtlebox.stage.picture import Picture, Recording

# Past this many physical pixels to the unit, a smaller picture is painted and enlarged.
MAX_SCALE = 1.5
_LOW_FRAME_RATE = 10
_LOW_IDLE_SECONDS = 1.0
_FRAMES_AHEAD = 8
_RESIZE_DEBOUNCE_MS = 150


def _next_frame(now: float, rate: int) -> int:
    """Frames come on a fixed grid of times, so that the rate holds however long each takes."""
    return floor(now * rate + 0.1) + 1


class StageView(QWidget):
    """Shows a renderer as large as fits, unstretched, and repaints only what changes.

    The view `on_air` may be sideways. Any other is a preview: upright, with its margins shaded,
    or with `clear_only` as large as lets the clear area fit.
    """

    _picture_changed = Signal()

    def __init__(
        self,
        controller: Controller,
        parent: QWidget | None = None,
        *,
        on_air: bool = False,
        clear_only: bool = False,
    ) -> None:
        super().__init__(parent)
        self._low_frame_rate = False
        self._controller = controller
        self._on_air = on_air
        self._clear_only = clear_only
        self._source: StageView | None = None
        self._other_game: Renderer | None = None
        self._canvas: Canvas | None = None
        self._picture: Picture | None = None  # None while it has to be fitted anew.
        self._painting: Picture | None = None  # While a frame of ours is being painted.
        self._failed = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._show_frame)
        self._resizing = QTimer(self, singleShot=True, interval=_RESIZE_DEBOUNCE_MS)
        self._resizing.timeout.connect(self._refit)
        self.setObjectName("stage")
        self.setAccessibleName(tr("Stage"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        controller.settings.changed.connect(self._settings_changed)

    @property
    def settings(self) -> StageSettings:
        return self._controller.settings.get(StageSettings)

    @property
    def renderer(self) -> Renderer:
        return self._other_game or self._match

    @cached_property
    def _match(self) -> Renderer:
        from turtlebox.stage.match.renderer import MatchRenderer

        renderer = MatchRenderer(self._controller, self)
        renderer.changed.connect(self._refresh)
        return renderer

    def set_renderer(self, renderer: Renderer | None) -> None:
        """Show another game, or with None the turtle game."""
        if self._other_game:
            self._other_game.changed.disconnect(self._refresh)
        self._other_game = renderer
        if renderer:
            renderer.changed.connect(self._refresh)
        self.update()
        self._refresh()  # Qt paints no minimised window, but a preview may mirror it.

    def set_low_frame_rate(self, low: bool) -> None:
        """Fewer frames and no idle motion, beside the stage window."""
        if low != self._low_frame_rate:
            self._low_frame_rate = low
            self._refit()

    def mirror(self, source: "StageView") -> None:
        """While `source` has a picture at least as large, shrink its frames and bake nothing."""
        self._source = source
        source._picture_changed.connect(self._refresh)

    def reload(self) -> None:
        """Drop all cached pictures, and read the skin and the background from disk again."""
        self._canvas = None
        self._refit()

    def sizeHint(self) -> QSize:
        width, height = self.settings.size
        return QSize(width // 3, height // 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (picture := self._painting) is None:  # Qt asks, as after a resize.
            picture = self._fitted()
            picture.ahead.clear()
            self._render(picture)
            self._schedule(picture.frame.next_change if picture.dirty is None else -inf)
        with QPainter(self) as painter:
            picture.paint(painter, event.rect())

    def _show_frame(self) -> None:
        picture = self._fitted()
        self._render(picture)
        if picture.dirty is not None:
            self._painting = picture
            self.repaint(picture.take_dirty())
            self._painting = None
        self._schedule(picture.frame.next_change)
        if not picture.ahead:
            self._record_ahead(picture)

    def _render(self, picture: "Picture") -> None:
        """Give `picture` the frame that is due."""
        now = self._controller.clock()
        frame = picture.ahead.pop(round(now * picture.canvas.settings.frame_rate), None)
        if frame is None:
            picture.ahead.clear()
            frame = self._record(picture, now, picture.frame)
        if picture.show(frame):
            self._picture_changed.emit()

    def _record_ahead(self, picture: "Picture") -> None:
        """Frames that are recorded in a row take a third of the CPU that each takes by itself."""
        now, last = self._controller.clock(), picture.frame
        if self._low_frame_rate or last.next_change > now:
            return
        rate = picture.canvas.settings.frame_rate
        first, until = _next_frame(now, rate), self.renderer.steady_until(now)
        for number in range(first, first + _FRAMES_AHEAD):
            is_urgent = self._controller.clock() > (first - 0.5) / rate  # As after a slow bake.
            if is_urgent or not last.next_change <= number / rate < until:
                return
            last = picture.ahead[number] = self._record(picture, number / rate, last)

    def _record(self, picture: "Picture", now: float, last: "Recording") -> "Recording":
        """An exception leaves scenery, and is reported once."""
        canvas, due = picture.canvas, inf
        try:
            if source := self._sharp_source(canvas):
                draws = picture.mirror(source)
            else:
                renderer = self.renderer
                draws = canvas.record(lambda: renderer.paint(canvas, now))
                due, self._failed = renderer.next_change(now), False
        except Exception as error:
            if not self._failed:
                # Deferred: the report may show a notice, and paint events must not nest.
                report = (type(error), error, error.__traceback__)
                QTimer.singleShot(0, lambda: sys.excepthook(*report))
            draws, self._failed = canvas.record(canvas.background), True
        if self._low_frame_rate and due > now:
            due = max(due, now + _LOW_IDLE_SECONDS)
        if not (self._on_air or self._clear_only):
            draws += picture.margins()
        return last.followed_by(draws, due)

    def _sharp_source(self, canvas: "Canvas") -> "Picture | None":
        """The picture to mirror, unless it would have to be enlarged."""
        if not (self._source and self._source.isVisible()):
            return None
        large = self._source._fitted()
        if large.canvas.scale < canvas.scale:
            return None
        if not large.frame.draws:
            self._source._render(large)
            self._source._refresh()
        return large

    def _fitted(self) -> "Picture":
        """While a window's edge is dragged, the old canvas is scaled: baking would stutter."""
        picture, canvas, ratio = self._picture, self._canvas, self.devicePixelRatioF()
        if picture and picture.ratio == ratio:
            return picture
        from turtlebox.stage.graphics.canvas import Canvas
        from turtlebox.stage.picture import Picture

        settings, (transform, scale) = self.settings, self._placement()
        if self._low_frame_rate:
            settings = replace(settings, idle_motion=False)
        resizing = self._resizing.isActive()
        scale = canvas.scale if canvas and resizing else scale / ceil(scale / MAX_SCALE)
        if canvas is None or (canvas.settings, canvas.scale) != (settings, scale):
            canvas = Canvas(settings, scale)
        self._canvas, self._picture = canvas, Picture(canvas, transform, ratio)
        return self._picture

    def _refit(self) -> None:
        self._picture = None
        self.update()

    def _placement(self) -> tuple[QTransform, float]:
        """From design units to the widget's physical pixels, and how many of those make a unit."""
        available = (self.size() * self.devicePixelRatioF()).expandedTo(QSize(1, 1))
        transform = QTransform()
        if self._on_air and self.settings.turned:
            transform.translate(0, available.height()).rotate(-90)
            available.transpose()
        width, height = self.settings.size
        shown = self.settings.clear_area if self._clear_only else QRectF(0, 0, width, height)
        scale = min(available.width() / width, available.height() / shown.height())
        across, down = max(1, round(width * scale)), max(1, round(height * scale))
        top = (available.height() - round(shown.height() * scale)) // 2 - round(shown.top() * scale)
        if down >= available.height():  # Scenery fills any spare height.
            top = min(max(top, available.height() - down), 0)
        transform.translate((available.width() - across) // 2, top)
        return transform.scale(across / width, down / height), scale

    def _schedule(self, due: float) -> None:
        if due == inf or not self.isVisible():
            self._timer.stop()
            return
        now = self._controller.clock()
        rate = _LOW_FRAME_RATE if self._low_frame_rate else self.settings.frame_rate
        self._timer.start(ceil((max(due, _next_frame(now, rate) / rate) - now) * 1000))

    def _refresh(self) -> None:
        if self._picture:
            self._picture.ahead.clear()
        if not self._timer.isActive() or self._timer.remainingTime() > 1000 / _LOW_FRAME_RATE:
            self._schedule(-inf)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            to_design, _ = self._placement()[0].inverted()
            point = to_design.map(event.position() * self.devicePixelRatioF())
            self.renderer.press(point.x(), point.y(), self.settings, self._controller.clock())
        if self._other_game is None or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()  # A frameless window is dragged by its picture.

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._picture = None
        if self._canvas is not None and self.isVisible():
            self._resizing.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self._canvas = self._picture = None
        self._picture_changed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            self.setAccessibleName(tr("Stage"))
            self.reload()
        super().changeEvent(event)

    def _settings_changed(self, section: object) -> None:
        if isinstance(section, StageSettings):
            self.updateGeometry()
            self.reload()
