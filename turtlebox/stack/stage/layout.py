"""Where the parts of Stack stand on the stage, in design units."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QRectF

from turtlebox.stack.rules.dealer import PILE_Y, Deal
from turtlebox.stack.rules.tiles import SIZE
from turtlebox.stage.settings import Orientation

_PAD = 22
_SHELF_HEIGHT = 116
_LARGEST_TILE = 168
_WHOLE_BOARD = QRectF(-50, -50, 900, PILE_Y + SIZE + 50)


class Spot(NamedTuple):
    """A tile's centre, and the length of its side."""

    x: float
    y: float
    size: float

    def holds(self, x: float, y: float) -> bool:
        return max(abs(x - self.x), abs(y - self.y)) <= self.size / 2


@dataclass(frozen=True)
class Frame:
    """The places that are the same in every deal.

    Where there is room, `lesson` has the rules and `ladder` the levels.
    """

    title: QRectF
    stats: QRectF
    stats_across: int
    mat: QRectF
    tray: QRectF
    helps: QRectF
    helps_across: int
    lesson: QRectF | None = None
    ladder: QRectF | None = None

    @property
    def parts(self) -> list[QRectF]:
        return [part for part in vars(self).values() if isinstance(part, QRectF)]


FRAMES: dict[Orientation, Frame] = {
    # The platform's header has the top 10%, and its chat the bottom 18%.
    "portrait": Frame(
        title=QRectF(60, 196, 280, 100),
        stats=QRectF(352, 196, 668, 100),
        stats_across=4,
        mat=QRectF(60, 314, 960, 1000),
        tray=QRectF(60, 1330, 960, 136),
        helps=QRectF(60, 1484, 960, 82),
        helps_across=4,
    ),
    "landscape": Frame(
        title=QRectF(70, 130, 420, 150),
        stats=QRectF(70, 306, 420, 270),
        stats_across=2,
        mat=QRectF(540, 16, 840, 906),
        tray=QRectF(540, 938, 840, 122),
        helps=QRectF(1430, 730, 420, 200),
        helps_across=2,
        lesson=QRectF(1430, 130, 420, 570),
        ladder=QRectF(70, 602, 420, 328),
    ),
}


def cells(rect: QRectF, count: int, across: int, gap: float) -> list[QRectF]:
    """`rect` cut into `count` equal parts, row by row."""
    down = -(-count // across)
    width, height = (rect.width() + gap) / across, (rect.height() + gap) / down
    return [
        QRectF(
            rect.x() + n % across * width,
            rect.y() + n // across * height,
            width - gap,
            height - gap,
        )
        for n in range(count)
    ]


class StackLayout:
    """One deal in one layout. A small board is enlarged to fill the mat."""

    def __init__(self, deal: Deal, layout: Orientation) -> None:
        self.deal = deal
        self.frame = frame = FRAMES[layout]
        room = frame.mat.adjusted(_PAD, _PAD, -_PAD, -_PAD)
        extent = _WHOLE_BOARD
        if not any(tile.pile for tile in deal.tiles):
            room.adjust(_PAD, _PAD, -_PAD, -_SHELF_HEIGHT)
            extent = QRectF()
            for tile in deal.tiles:
                extent |= QRectF(tile.x, tile.y, SIZE, SIZE)
        fit = SIZE * min(room.width() / extent.width(), room.height() / extent.height())
        # A multiple of 4 keeps every offset on a whole unit, so that tiles that touch show no gap.
        size = min(_LARGEST_TILE, fit // 4 * 4)
        zoom, middle = size / SIZE, room.center()
        left = middle.x() - (extent.center().x() - SIZE / 2) * zoom
        top = middle.y() - (extent.center().y() - SIZE / 2) * zoom
        self.homes = [Spot(left + t.x * zoom, top + t.y * zoom, size) for t in deal.tiles]
        self._seat = (frame.mat.height() - 2 * _PAD) * SIZE / _WHOLE_BOARD.height() // 4 * 4
        self.shelf = QRectF(0, 0, 3 * self._seat + 28, self._seat + 14)
        self.shelf.moveCenter(frame.mat.center())
        self.shelf.moveBottom(frame.mat.bottom() - _PAD + 3)
        self._pitch = min(frame.tray.height() - 6, (frame.tray.width() - 40) / deal.setup.tray)
        self._slot = min(frame.tray.height() - 30, self._pitch - 6)

    def slot(self, place: float) -> Spot:
        """In the tray, counted from 0. A tile that slides is between two places."""
        middle = self.frame.tray.center()
        from_middle = place - (self.deal.setup.tray - 1) / 2
        return Spot(middle.x() + from_middle * self._pitch, middle.y(), self._slot)

    def seat(self, seat: int) -> Spot:
        """On the shelf. Where a custom game allows more than three tiles, they sit in two rows."""
        middle = self.shelf.center()
        if self.deal.setup.helps.shelf <= 1:
            return Spot(middle.x() + (seat - 1) * (self._seat + 5), middle.y(), self._seat)
        pitch = self.shelf.height() / 2
        across, down = seat % 5 - 2, seat // 5 - 0.5
        return Spot(middle.x() + across * (pitch + 3), middle.y() + down * pitch, pitch)
