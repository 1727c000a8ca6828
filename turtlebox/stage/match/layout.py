"""Where things stand in each layout, in design units."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF

from turtlebox.stage.graphics.easing import Point
from turtlebox.stage.settings import Orientation

TURTLE = 204  # The size of a turtle on the table.
_CELL_STEP = (262, 206)  # As the seats are drawn in each theme's table.svg.


class Slot(NamedTuple):
    """A colour's room in a panel, with a turtle of `size` over a caption."""

    x: float
    y: float
    size: float
    width: float


def slots(rect: QRectF, count: int, *, largest: float = 150) -> list[Slot]:
    """`count` slots in centred rows, as large as `rect` allows."""

    def size(columns: int) -> float:
        return min(largest, rect.width() / columns, rect.height() / ceil(count / columns) / 1.28)

    rows = ceil(count / max(range(count, 0, -1), key=size))
    columns = ceil(count / rows)
    side = int(size(columns))
    width, height = min(rect.width() / columns, side * 1.5), min(rect.height() / rows, side * 1.45)
    found = []
    for index in range(count):
        row, column = divmod(index, columns)
        in_row = min(columns, count - row * columns)
        x = rect.center().x() + (column - (in_row - 1) / 2) * width
        y = rect.center().y() + (row - (rows - 1) / 2) * height - side * 0.12
        found.append(Slot(x, y, side, int(width)))
    return found


@dataclass(frozen=True)
class MatchLayout:
    buyer: QRectF
    left: QRectF
    opened: QRectF
    won: QRectF
    table: QRectF
    basket: QRectF
    rewards: QRectF
    queue: QRectF
    proof: QRectF  # The odds and the seal.

    def cell(self, cell: int) -> Point:
        row, column = divmod(cell, 3)
        x, y = self.middle
        return x + (column - 1) * _CELL_STEP[0], y + (row - 1) * _CELL_STEP[1]

    @cached_property
    def middle(self) -> Point:
        return self.table.center().x(), self.table.center().y() + 6

    @property
    def pile(self) -> Point:
        return self.table.center().x(), self.table.top() - 104

    @property
    def opening(self) -> Point:
        """Where a bag is torn open."""
        return self.table.center().x(), self.table.top() - 62

    @property
    def hollow(self) -> QRectF:
        """The inside of the basket."""
        tall = self.basket.height() > 200
        return self.basket.adjusted(18, 44 if tall else 12, -18, -20 if tall else -10)


PLACES: dict[Orientation, MatchLayout] = {
    "portrait": MatchLayout(
        buyer=QRectF(36, 200, 1008, 116),
        left=QRectF(36, 334, 290, 176),
        opened=QRectF(754, 334, 290, 82),
        won=QRectF(754, 428, 290, 82),
        table=QRectF(110, 528, 860, 700),
        basket=QRectF(36, 1238, 1008, 146),
        rewards=QRectF(54, 1410, 972, 48),
        queue=QRectF(60, 1462, 400, 100),
        proof=QRectF(470, 1462, 552, 100),
    ),
    "landscape": MatchLayout(
        buyer=QRectF(36, 60, 460, 270),
        left=QRectF(530, 136, 250, 176),
        opened=QRectF(1140, 136, 250, 82),
        won=QRectF(1140, 230, 250, 82),
        table=QRectF(530, 336, 860, 700),
        basket=QRectF(36, 376, 460, 490),
        rewards=QRectF(1424, 350, 460, 300),
        queue=QRectF(1424, 60, 460, 246),
        proof=QRectF(1424, 674, 460, 192),
    ),
}


@cache
def basket_slots(layout: Orientation, colours: int) -> list[Slot]:
    return slots(PLACES[layout].hollow, colours)
