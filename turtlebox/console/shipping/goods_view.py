"""Turtles and other goods as tiles, each with its count."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from turtlebox.common.formatting import counts_text
from turtlebox.console.widgets.basic import LEFT
from turtlebox.console.widgets.icons import icon, turtle_icon
from turtlebox.console.widgets.style import tones
from turtlebox.files.packing import PackingList
from turtlebox.ledger.parcels import Goods

_HEIGHT, _PICTURE, _GAP = 44, 32, 6
_NARROWEST, _WIDEST = 84, 220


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
                text = place.adjusted(_PICTURE + 9, 2, -4, -2)
                painter.setFont(large)
                painter.setPen(QColor(tones().text))
                painter.drawText(text.adjusted(0, 0, 0, -17), LEFT, f"{n:,}")
                painter.setFont(self.font())
                painter.setPen(QColor(tones().muted))
                fitted = self.fontMetrics().elidedText(
                    name, Qt.TextElideMode.ElideRight, text.width()
                )
                painter.drawText(text.adjusted(0, 21, 0, 0), LEFT, fitted)

    def _places(self, width: int) -> list[QRect]:
        places, left, top = [], 0, 0
        for _, name, count in self.tiles:
            text = max(self.fontMetrics().horizontalAdvance(name), 11 * len(f"{count:,}"))
            wide = min(max(_PICTURE + 16 + text, _NARROWEST), _WIDEST)
            if left and left + wide > width:
                left, top = 0, top + _HEIGHT + _GAP
            places.append(QRect(left, top, wide, _HEIGHT))
            left += wide + _GAP
        return places
