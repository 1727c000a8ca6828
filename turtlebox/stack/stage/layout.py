"""Where the parts of Stack stand on the stage, in design units."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QRectF

from turtlebox.stack.rules.dealer import PILE_Y, StackDeal
from turtlebox.stack.rules.tiles import SIZE
from turtlebox.stage.graphics.shapes import around, inset
from turtlebox.stage.settings import StageSettings

_PAD = 22
_GAP = 14
_MAX_HEIGHT = 1160  # A taller mat would hold no larger tiles.
_SHELF_HEIGHT = 116
_LARGEST_TILE = 168
_WHOLE_BOARD = QRectF(-50, -50, 900, PILE_Y + SIZE + 50)


class Square(NamedTuple):
    """A tile's centre, and the length of its side."""

    x: float
    y: float
    size: float

    @property
    def rect(self) -> QRectF:
        return around(self.x, self.y, self.size, self.size)


@dataclass(frozen=True)
class Regions:
    """The places that are the same in every deal.

    Where there is room, `how_to_play` has the rules and `levels` the levels.
    """

    title: QRectF
    prompt: QRectF
    stats: QRectF
    stats_across: int
    mat: QRectF
    tray: QRectF
    helps: QRectF
    helps_across: int
    how_to_play: QRectF | None = None
    levels: QRectF | None = None


_LANDSCAPE = Regions(
    title=QRectF(50, 16, 460, 110),
    prompt=QRectF(1410, 16, 460, 110),
    stats=QRectF(50, 150, 460, 300),
    stats_across=2,
    mat=QRectF(540, 16, 840, 906),
    tray=QRectF(540, 938, 840, 122),
    helps=QRectF(1410, 746, 460, 176),
    helps_across=2,
    how_to_play=QRectF(1410, 150, 460, 570),
    levels=QRectF(50, 474, 460, 448),
)


def regions_of(settings: StageSettings) -> Regions:
    """In portrait they fill the clear area, with the statistics and helps beside the mat."""
    if settings.layout == "landscape":
        return _LANDSCAPE
    clear = settings.clear_area
    height = min(clear.height() - 2 * _GAP, _MAX_HEIGHT)
    top = round(clear.center().y() - height / 2)
    mat = QRectF(24, top + 92 + _GAP, 796, height - 92 - 124 - 2 * _GAP)
    stats = QRectF(834, mat.top(), 222, round(mat.height() * 0.56))
    return Regions(
        title=QRectF(24, top, 480, 92),
        prompt=QRectF(518, top, 538, 92),
        stats=stats,
        stats_across=1,
        mat=mat,
        tray=QRectF(24, mat.bottom() + _GAP, 1032, 124),
        helps=QRectF(834, stats.bottom() + 22, 222, mat.bottom() - stats.bottom() - 22),
        helps_across=1,
    )


def cells(rect: QRectF, count: int, across: int, gap: float) -> list[QRectF]:
    """`rect` cut into `count` equal parts, row by row."""
    down = -(-count // across)
    width, height = (rect.width() + gap) / across, (rect.height() + gap) / down
    first = QRectF(rect.x(), rect.y(), width - gap, height - gap)
    return [first.translated(n % across * width, n // across * height) for n in range(count)]


class StackLayout:
    """One deal in one layout. A small board is enlarged to fill the mat."""

    def __init__(self, deal: StackDeal, regions: Regions) -> None:
        self.deal = deal
        self.regions = regions
        self.stat_cells = cells(inset(regions.stats, 12), 4, regions.stats_across, 0)
        room = regions.mat.adjusted(_PAD, _PAD, -_PAD, -_PAD)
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
        self.squares = [Square(left + t.x * zoom, top + t.y * zoom, size) for t in deal.tiles]
        self._shelf_tile = (regions.mat.height() - 2 * _PAD) * SIZE / _WHOLE_BOARD.height() // 4 * 4
        self.shelf = QRectF(0, 0, 3 * self._shelf_tile + 28, self._shelf_tile + 14)
        self.shelf.moveCenter(regions.mat.center())
        self.shelf.moveBottom(regions.mat.bottom() - _PAD + 3)
        self._pitch = min(regions.tray.height() - 6, (regions.tray.width() - 40) / deal.setup.tray)
        self._tray_tile = min(regions.tray.height() - 30, self._pitch - 6)

    def slot(self, place: float) -> Square:
        """In the tray, counted from 0. A tile that slides is between two places."""
        middle = self.regions.tray.center()
        from_middle = place - (self.deal.setup.tray - 1) / 2
        return Square(middle.x() + from_middle * self._pitch, middle.y(), self._tray_tile)

    def shelf_slot(self, place: int) -> Square:
        """Where a custom game allows more than three tiles on the shelf, they sit in two rows."""
        x, y, size = self.shelf.center().x(), self.shelf.center().y(), self._shelf_tile
        if self.deal.setup.helps.shelf <= 1:
            return Square(x + (place - 1) * (size + 5), y, size)
        size = self.shelf.height() / 2
        return Square(x + (place % 5 - 2) * (size + 3), y + (place // 5 - 0.5) * size, size)

    def rest(self, tile: int, shelf_place: int | None) -> Square:
        """Where a tile lies on the shelf or, without a place there, on the board."""
        return self.squares[tile] if shelf_place is None else self.shelf_slot(shelf_place)
