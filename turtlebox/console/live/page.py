"""The Live page: the stage's clear area, the play panel, the Buy form and the ledger."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from turtlebox.common.text import tr
from turtlebox.console.live.order_list import OrderList
from turtlebox.console.playing.panel import PlayPanel
from turtlebox.console.selling.buy_form import BuyForm
from turtlebox.console.todo.cards import TodoStrip
from turtlebox.console.widgets.basic import SPACE, column, row
from turtlebox.console.widgets.page import Page
from turtlebox.console.widgets.style import tones
from turtlebox.console.window.host import Host
from turtlebox.control.controller import Controller
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.view import StageView

_PLAY_WIDTH, _LEDGER_WIDTH = 292, 388  # What the preview leaves them, if it can.
_MIN_PLAY_WIDTH, _MIN_LEDGER_WIDTH = 240, 330
_MIN_PREVIEW_SHARE, _MAX_PREVIEW_SHARE = 0.28, 0.48
_SHORT = 500  # Below this height the tiers and wishes go under More.
_RADIUS = 12


class LivePage(Page):
    """Call `set_compact` to lay it out. Compact, it has no preview, and the rest is one column."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.preview = Preview(host.controller)
        self.preview.mirror(host.services.stage_window.view)
        self.buy, self.play, self.ledger = BuyForm(host), PlayPanel(host), OrderList(host)
        self.todo = TodoStrip(host)
        self.play.setMinimumWidth(_MIN_PLAY_WIDTH)
        self.ledger.setMinimumWidth(_MIN_LEDGER_WIDTH)
        self.game_slot = column(self.play)
        self._sales = column(self.buy, self.todo, (self.ledger, 1))
        self._columns = row(self.preview, self.game_slot, self._sales)
        self._columns.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._columns)
        self.buy.bags_typed.connect(self.play.press_digits)
        host.settings.changed.connect(self._fit)
        host.services.stage_window.open_changed.connect(self._fit)
        self.camera: QWidget | None = None
        host.settings.changed.connect(self._show_camera)
        self._show_camera()
        self._paint_turtles(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.preview.updatesEnabled():
            QTimer.singleShot(0, self, partial(self._paint_turtles, True))

    def _paint_turtles(self, on: bool) -> None:
        """Their first pictures take long to draw, so the window appears a frame ahead of them."""
        self.preview.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, on)
        for each in (self.preview, self.buy.wish):
            each.setUpdatesEnabled(on)

    def set_compact(self, compact: bool) -> None:
        self.preview.setHidden(compact)
        direction, layout = QBoxLayout.Direction, self._columns
        layout.setDirection(direction.TopToBottom if compact else direction.LeftToRight)
        layout.setStretch(1, _LEDGER_WIDTH // 3 if compact else _PLAY_WIDTH)
        layout.setStretch(2, _LEDGER_WIDTH)
        space = 4 if compact else SPACE
        layout.setContentsMargins(space, space, space, 0)
        layout.setSpacing(space)
        self._sales.setSpacing(space)
        self.buy.set_tight(compact)
        self.play.set_short(compact)
        self.ledger.set_short(compact)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.buy.set_short(self.height() < _SHORT)
        self.preview.set_low_frame_rate(self._host.services.stage_window.is_open)
        clear = self._host.settings.get(StageSettings).clear_area
        room: float = self.width() - _PLAY_WIDTH - _LEDGER_WIDTH - 4 * SPACE
        wanted = (self.height() - SPACE) * clear.width() / clear.height()
        room = min(max(room, self.width() * _MIN_PREVIEW_SHARE), self.width() * _MAX_PREVIEW_SHARE)
        self.preview.setFixedWidth(max(int(min(wanted, room)), 1))
        self._columns.activate()  # Now, or every text would be fitted to two widths in turn.

    def _show_camera(self) -> None:
        is_on = self._host.services.camera.is_on
        if is_on and not self.camera:
            from turtlebox.camera.console.strip import CameraStrip

            self.camera = CameraStrip(self._host)
            self._sales.insertWidget(1, self.camera)
        if self.camera:
            self.camera.setVisible(is_on)


class Preview(StageView):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, clear_only=True)
        self.setAccessibleName(tr("Preview of the stage"))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.rect().adjusted(0, _RADIUS, 0, -_RADIUS).contains(event.rect()):
            return
        corners = QPainterPath()
        corners.addRect(QRectF(self.rect()).adjusted(-1, -1, 1, 1))  # Or 125% leaves a hairline.
        corners.addRoundedRect(QRectF(self.rect()), _RADIUS, _RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(corners, QColor(tones().window))
