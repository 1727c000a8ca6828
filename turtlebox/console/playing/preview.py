"""The stage's clear area, with the rounded corners of a card."""

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent

from turtlebox.common.text import tr
from turtlebox.console.widgets.style import tones
from turtlebox.control.controller import Controller
from turtlebox.stage.view import StageView

_RADIUS = 12


class Preview(StageView):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, clear_only=True)
        self._painted = False
        self.setAccessibleName(tr("Preview of the stage"))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._painted:
            super().paintEvent(event)
        else:  # The first picture takes long to draw, so the window appears ahead of it.
            self._painted = True
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(tones().card))
            QTimer.singleShot(0, self, self.update)
        if self.rect().adjusted(0, _RADIUS, 0, -_RADIUS).contains(event.rect()):
            return
        corners = QPainterPath()
        corners.addRect(QRectF(self.rect()))
        corners.addRoundedRect(QRectF(self.rect()), _RADIUS, _RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(corners, QColor(tones().window))
