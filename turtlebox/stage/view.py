"""The widget that shows the stage."""

import sys
from math import ceil

from PySide6.QtCore import QEvent, QPointF, QRect, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match.renderer import MatchRenderer
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import StageSettings

# Past this many physical pixels to the unit, a smaller picture is painted and enlarged.
MAX_SCALE = 1.5
_FRAME_MS = 16
_IDLE_FRAME_MS = 33
_RESIZE_DEBOUNCE_MS = 150


class StageView(QWidget):
    """Shows a renderer as large as fits, unstretched. Its timer runs only while something moves."""

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        self._match = MatchRenderer(controller, self)
        self._renderer: Renderer = self._match
        self._canvas: Canvas | None = None
        self._buffer: QPixmap | None = None
        self._failed = False
        self._moving = False
        self.low_frame_rate = False  # Half the frames, for a preview of a stage that is on air.
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._resizing = QTimer(self, singleShot=True, interval=_RESIZE_DEBOUNCE_MS)
        self._resizing.timeout.connect(self._tick)
        self.setObjectName("stage")
        self.setAccessibleName(tr("Stage"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._renderer.changed.connect(self._refresh)
        controller.settings.changed.connect(self._settings_changed)

    @property
    def settings(self) -> StageSettings:
        return self._controller.settings.get(StageSettings)

    @property
    def renderer(self) -> Renderer:
        return self._renderer

    def set_renderer(self, renderer: Renderer | None) -> None:
        """Show another game, or with None the turtle game."""
        self._renderer.changed.disconnect(self._refresh)
        self._renderer = renderer or self._match
        self._renderer.changed.connect(self._refresh)
        self.update()

    def reload(self) -> None:
        """Drop all cached pictures, and read the skin and the background from disk again."""
        self._canvas = self._buffer = None
        self.update()

    def sizeHint(self) -> QSize:
        width, height = self.settings.size
        return QSize(width // 3, height // 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        now, ratio = self._controller.clock(), self.devicePixelRatioF()
        rect, scale = self._picture_rect()
        canvas = self._canvas_for(scale / ceil(scale / MAX_SCALE))
        with QPainter(self) as painter:
            painter.scale(1 / ratio, 1 / ratio)
            whole = QRect(0, 0, ceil(self.width() * ratio), ceil(self.height() * ratio))
            painter.setClipRegion(QRegion(whole).subtracted(QRegion(rect)))
            painter.fillRect(whole, QColor(self.settings.key_colour or canvas.theme.backdrop))
            painter.setClipRect(rect)
            if canvas.scale == scale:
                painter.translate(rect.topLeft())
                moving = self._paint_renderer(canvas, painter, now)
            else:
                self._buffer = self._buffer or QPixmap(*canvas.pixels)
                with QPainter(self._buffer) as buffered:
                    moving = self._paint_renderer(canvas, buffered, now)
                painter.drawPixmap(rect, self._buffer)
        self._schedule_frames(moving)

    def _canvas_for(self, scale: float) -> Canvas:
        """While a window's edge is dragged, the old picture is scaled: baking would stutter."""
        if self._canvas is None or (self._canvas.scale != scale and not self._resizing.isActive()):
            self._canvas, self._buffer = Canvas(self.settings, scale), None
        return self._canvas

    def _paint_renderer(self, canvas: Canvas, painter: QPainter, now: float) -> bool:
        """Returns whether it is moving. An exception leaves only scenery, and is reported once."""
        with canvas.on(painter):
            try:
                self._renderer.paint(canvas, now)
                moving = self._renderer.moving(now)
            except Exception as error:
                if not self._failed:
                    # Deferred: the report may show a notice, and paint events must not nest.
                    report = (type(error), error, error.__traceback__)
                    QTimer.singleShot(0, lambda: sys.excepthook(*report))
                self._failed = True
                canvas.background()
                return False
        self._failed = False
        return moving

    def _schedule_frames(self, moving: bool) -> None:
        self._moving = moving
        interval = (_FRAME_MS if moving else _IDLE_FRAME_MS) * (2 if self.low_frame_rate else 1)
        if not (self.isVisible() and (moving or self.settings.animates_idle)):
            self._timer.stop()
        elif not self._timer.isActive() or self._timer.interval() != interval:
            self._timer.start(interval)

    def _picture_rect(self) -> tuple[QRect, float]:
        """Where the picture is, in physical pixels, and how many of those make a unit."""
        ratio = self.devicePixelRatioF()
        available = QSize(max(1, round(self.width() * ratio)), max(1, round(self.height() * ratio)))
        width, height = self.settings.size
        scale = min(available.width() / width, available.height() / height)
        size = QSize(max(1, round(width * scale)), max(1, round(height * scale)))
        spare = available - size
        return QRect(spare.width() // 2, spare.height() // 2, size.width(), size.height()), scale

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            rect, scale = self._picture_rect()
            point = (event.position() * self.devicePixelRatioF() - QPointF(rect.topLeft())) / scale
            self._renderer.press(point.x(), point.y(), self.settings, self._controller.clock())
        if self._renderer is self._match or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()  # A frameless window is dragged by its picture.

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._canvas is not None and self.isVisible():
            self._resizing.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self._canvas = self._buffer = None

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            self.setAccessibleName(tr("Stage"))
            self.reload()
        super().changeEvent(event)

    def _tick(self) -> None:
        self.update()

    def _refresh(self) -> None:
        # At full rate the next frame is due anyway, and more would only crowd the event loop.
        if not (self._timer.isActive() and self._moving):
            self.update()

    def _settings_changed(self, section: object) -> None:
        if isinstance(section, StageSettings):
            self.updateGeometry()
            self.reload()
