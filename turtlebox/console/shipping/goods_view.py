"""Turtles and other goods as tiles, each with its count."""

import math

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from turtlebox.common.formatting import counts_text
from turtlebox.console.widgets.basic import LEFT
from turtlebox.console.widgets.icons import icon, turtle_icon
from turtlebox.console.widgets.style import tones
from turtlebox.files.packing import PackingList
from turtlebox.ledger.parcels import Goods

_HEIGHT, _PICTURE, _GAP = 42, 28, 5
_NARROWEST = 84


class GoodsView(QWidget):
    """The tiles wrap, and the widget takes the height that they need."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.tiles: list[tuple[QIcon, str, int]] = []
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_goods(self, goods: Goods, packing: PackingList) -> None:
        self.tiles = [(turtle_icon(each), each.label, n) for each, n in packing.turtles(goods)]
        self.tiles += [(icon("gift"), name, count) for name, count in goods.prizes.items()]
        self.setAccessibleDescription(counts_text({name: n for _, name, n in self.tiles}))
        self.setVisible(bool(self.tiles))
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(_NARROWEST, _HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        large = QFont(self.font())
        large.setPixelSize(17)
        large.setBold(True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (picture, name, n), place in zip(
                self.tiles, self._places(self.width()), strict=True
            ):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(tones().stripe))
                painter.drawRoundedRect(place, 8, 8)
                picture.paint(painter, QRect(place.left() + 4, place.top(), _PICTURE, _HEIGHT))
                text = place.adjusted(_PICTURE + 8, 2, -2, -2)
                painter.setFont(large)
                painter.setPen(QColor(tones().text))
                painter.drawText(text.adjusted(0, 0, 0, -17), LEFT, f"{n:,}")
                painter.setFont(self.font())
                painter.setPen(QColor(tones().muted))
                fitted = self.fontMetrics().elidedText(
                    name, Qt.TextElideMode.ElideRight, text.width()
                )
                painter.drawText(text.adjusted(0, 20, 0, 0), LEFT, fitted)

    def _places(self, width: int) -> list[QRect]:
        """On a grid, of which a long name takes several cells."""
        across = max((width + _GAP) // (_NARROWEST + _GAP), 1)
        step, places, at = max((width + _GAP) // across, 1), [], 0
        for _, name, _ in self.tiles:
            needed = _PICTURE + 10 + self.fontMetrics().horizontalAdvance(name)
            span = min(math.ceil((needed + _GAP) / step), across, 3)
            if at % across + span > across:
                at += across - at % across
            down, along = divmod(at, across)
            places.append(QRect(along * step, down * (_HEIGHT + _GAP), span * step - _GAP, _HEIGHT))
            at += span
        return places
