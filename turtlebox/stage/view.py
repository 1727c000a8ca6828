"""The widget that shows the stage."""

import sys
from collections.abc import Iterable
from functools import cached_property, reduce
from math import ceil, floor, inf
from typing import cast

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.draw_list import (
    Draw,
    FrameBuffer,
    changed_region,
    paint_draws,
    touching,
)
from turtlebox.stage.graphics.themes import theme_of
from turtlebox.stage.margins import shade_margins
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import StageSettings

# Past this many physical pixels to the unit, a smaller picture is painted and enlarged.
MAX_SCALE = 1.5
_LOW_FRAME_RATE = 10
_LOW_IDLE_SECONDS = 1.0
_RESIZE_DEBOUNCE_MS = 150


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
        self.low_frame_rate = False  # Fewer frames and no idle motion, beside the stage window.
        self._controller = controller
        self._on_air = on_air
        self._clear_only = clear_only
        self._source: StageView | None = None
        self._shrunk: dict[Draw, Draw] = {}  # The last frame of the source, as it is shown here.
        self._other_game: Renderer | None = None
        self._canvas: Canvas | None = None
        self._shape: object = None  # What the canvas was fitted to.
        self._draws: list[Draw] = []
        self._buffer: FrameBuffer | None = None  # For a picture that is turned or scaled.
        self._picture = QRect()  # The canvas's pixels, and the ways between them and the widget:
        self._to_widget, self._from_widget = QTransform(), QTransform()
        self._dirty = QRegion()  # Of the canvas, what the widget does not show yet.
        self._next_change = inf
        self._in_frame = False
        self._failed = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._show_frame)
        self._resizing = QTimer(self, singleShot=True, interval=_RESIZE_DEBOUNCE_MS)
        self._resizing.timeout.connect(self.update)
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
        """Loaded for the first frame, so that the console's window need not wait for it."""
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

    def mirror(self, source: "StageView") -> None:
        """While `source` has a picture at least as large, shrink its frames and bake nothing."""
        self._source = source
        source._picture_changed.connect(self._refresh)

    def reload(self) -> None:
        """Drop all cached pictures, and read the skin and the background from disk again."""
        self._canvas = None
        self.update()

    def sizeHint(self) -> QSize:
        width, height = self.settings.size
        return QSize(width // 3, height // 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._in_frame:  # Qt asks, as after a resize.
            self._render()
            self._schedule(-inf if self._dirty else self._next_change)
        wanted = self._from_widget.mapRect(QRectF(event.rect())).toAlignedRect()
        with QPainter(self) as painter:
            painter.setTransform(self._to_widget)
            if not self._picture.contains(wanted):
                backdrop = self.settings.key_colour or theme_of(self.settings).backdrop
                painter.fillRect(wanted, QColor(backdrop))
                painter.setClipRect(self._picture)
            if self._buffer:
                painter.drawPixmap(0, 0, self._buffer.pixmap)
            else:
                paint_draws(painter, touching(wanted, self._draws))

    def _show_frame(self) -> None:
        self._render()
        dirty, self._dirty = self._dirty, QRegion()
        if dirty:
            to_widget = self._to_widget
            if to_widget.isScaling():  # QTransform.map would round a region's edges inward.
                exact = (to_widget.mapRect(QRectF(rect)) for rect in cast(Iterable[QRect], dirty))
                dirty = reduce(QRegion.united, map(QRectF.toAlignedRect, exact), QRegion())
            else:
                dirty = to_widget.map(dirty)
            self._in_frame = True
            self.repaint(dirty)
            self._in_frame = False
        self._schedule(self._next_change)

    def _render(self) -> None:
        """Record the frame that is due. An exception leaves scenery, and is reported once."""
        canvas, now = self._fit_canvas(), self._controller.clock()
        try:
            if draws := self._mirrored(canvas):
                self._next_change = inf
            else:
                draws = canvas.record(lambda: self.renderer.paint(canvas, now))
                self._next_change, self._failed = self.renderer.next_change(now), False
        except Exception as error:
            if not self._failed:
                # Deferred: the report may show a notice, and paint events must not nest.
                report = (type(error), error, error.__traceback__)
                QTimer.singleShot(0, lambda: sys.excepthook(*report))
            draws = canvas.record(canvas.background)
            self._next_change, self._failed = inf, True
        if self.low_frame_rate and self._next_change > now:
            self._next_change = max(self._next_change, now + _LOW_IDLE_SECONDS)
        if not (self._on_air or self._clear_only) and self.settings.shade_margins:
            draws += canvas.record(lambda: shade_margins(canvas))
        buffer = self._buffer
        changed = buffer.update(draws) if buffer else changed_region(self._draws, draws)
        self._draws = draws
        if changed:
            self._dirty += changed
            self._picture_changed.emit()

    def _mirrored(self, canvas: Canvas) -> list[Draw]:
        """The source's frame at the size of `canvas`, or nothing if that would not be sharp."""
        source, last, self._shrunk = self._source, self._shrunk, {}
        if not (source and source.isVisible()):
            return []
        large = source._fit_canvas()
        if large.scale < canvas.scale:
            return []
        if not source._draws:
            source._render()
            source._refresh()
        shares = canvas.pixels[0] / large.pixels[0], canvas.pixels[1] / large.pixels[1]
        for draw in source._draws:
            self._shrunk[draw] = last.get(draw) or draw.shrunk(*shares, canvas.layers)
        return [self._shrunk[draw] for draw in source._draws]

    def _fit_canvas(self) -> Canvas:
        """While a window's edge is dragged, the old picture is scaled: baking would stutter."""
        canvas, resizing = self._canvas, self._resizing.isActive()
        shape = self.size(), self.devicePixelRatioF(), self.low_frame_rate, resizing
        if canvas and shape == self._shape:
            return canvas
        settings, (transform, scale) = self.settings, self._placement()
        if self.low_frame_rate:
            settings = replace(settings, idle_motion=False)
        scale = canvas.scale if canvas and resizing else scale / ceil(scale / MAX_SCALE)
        if canvas is None or (canvas.settings, canvas.scale) != (settings, scale):
            canvas = Canvas(settings, scale)
        self._shape, self._canvas, self._draws, self._shrunk = shape, canvas, [], {}
        (width, height), (across, down) = settings.size, canvas.pixels
        to_physical = QTransform.fromScale(width / across, height / down) * transform
        self._buffer = FrameBuffer(across, down) if to_physical.isScaling() else None
        self._picture, ratio = QRect(0, 0, across, down), self.devicePixelRatioF()
        self._to_widget = to_physical * QTransform.fromScale(1 / ratio, 1 / ratio)
        self._from_widget, _ = self._to_widget.inverted()
        return canvas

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
        """Frames come on a fixed grid of times, so that the rate holds however long each takes."""
        if due == inf or not self.isVisible():
            self._timer.stop()
            return
        now = self._controller.clock()
        rate = _LOW_FRAME_RATE if self.low_frame_rate else self.settings.frame_rate
        next_frame = (floor(now * rate + 0.1) + 1) / rate
        self._timer.start(ceil((max(due, next_frame) - now) * 1000))

    def _refresh(self) -> None:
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
        if self._canvas is not None and self.isVisible():
            self._resizing.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self._canvas, self._buffer, self._draws, self._shrunk = None, None, [], {}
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
