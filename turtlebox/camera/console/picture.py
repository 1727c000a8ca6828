"""The camera's live picture, on which she clicks corners."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from turtlebox.camera.control.session import CameraSession
from turtlebox.camera.reader.mat import CELL_ORIGINS, CELL_SQUARES, CORNERS, SQUARES
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE
from turtlebox.console.widgets.style import DARK


class LivePicture(QWidget):
    """`clicks` are fractions of the picture's width and height."""

    clicked = Signal()

    def __init__(self, session: CameraSession) -> None:
        super().__init__()
        self.clicks: list[tuple[float, float]] = []
        self._session = session
        self.setAccessibleName(tr("The camera's picture"))
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def place(self, x: float, y: float) -> QPointF:
        area = self._area()
        return area.topLeft() + QPointF(x * area.width(), y * area.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        area = self._area()
        if event.button() is not Qt.MouseButton.LeftButton:
            self.clicks.clear()
        elif not self._session.image.isNull() and area.contains(event.position()):
            point = event.position() - area.topLeft()
            self.clicks.append((point.x() / area.width(), point.y() / area.height()))
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        session = self._session
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(DARK.window))
            painter.drawRoundedRect(self.rect(), 10, 10)
            if session.image.isNull():
                painter.setPen(QColor(DARK.muted))
                painter.drawText(self.rect(), CENTRE, tr("The camera's picture"))
                return
            painter.drawImage(self._area(), session.image)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if session.reader and not (self.clicks or session.tray.trouble):
                for thing, origin in zip(session.tray.things, CELL_ORIGINS, strict=True):
                    corners = session.reader.pose.project(CORNERS * CELL_SQUARES / SQUARES + origin)
                    painter.setPen(QPen(QColor(DARK.accent), 3 if thing else 1))
                    painter.drawPolygon([self.place(x, y) for x, y in corners.tolist()])
            painter.setPen(QColor(DARK.on_accent))
            painter.setBrush(QColor(DARK.accent))
            for number, click in enumerate(self.clicks, 1):
                badge = QRectF(self.place(*click) - QPointF(10, 10), QSizeF(20, 20))
                painter.drawEllipse(badge)
                painter.drawText(badge, CENTRE, str(number))

    def _area(self) -> QRectF:
        size = self._session.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRectF(QPointF(), QSizeF(size))
        area.moveCenter(QRectF(self.rect()).center())
        return area
