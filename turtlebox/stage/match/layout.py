"""Where things stand and turtles sit, in design units. Every layout fits the clear area."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF

from turtlebox.control.presentation import LOOSE_FAN
from turtlebox.control.scene import Transition
from turtlebox.game.events import GameState
from turtlebox.game.grid import CELLS, Cells, Table
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.shapes import Point
from turtlebox.stage.settings import StageSettings

TABLE_WIDTH, TABLE_HEIGHT = 860, 700  # As each theme draws it.
CAMERA_RIM = 8

_CAMERA_SHARE = 0.55  # Of the clear area.
_GAP = 14
_MIN_HEIGHT_FOR_QUEUE = 1050  # With less, the queue takes turns on the strip.

TURTLE = 204  # A turtle's size on a table of the size that themes draw.


@dataclass(frozen=True, eq=False)
class MatchLayout:
    buyer: QRectF
    table: QRectF
    counters: QRectF
    basket: QRectF  # The basket, or the outs while there are any.
    strip: QRectF
    queue: QRectF | None
    card: QRectF  # What a smaller card covers.
    board: QRectF  # What a larger one covers.
    camera: QRectF | None = None

    @cached_property
    def pile(self) -> tuple[float, float]:
        """Where the unopened packs are: under their count, if there is room."""
        rect = self.counters
        return rect.center().x(), rect.top() + min(250, rect.height() * 0.4)

    @cached_property
    def counter_rects(self) -> list[QRectF]:
        """Those of the packs left, opened and won."""
        rect = self.counters
        left, top, width, height = rect.left(), rect.top(), rect.width(), rect.height()
        if self.camera:
            step = (height - 20) / 3
            return [QRectF(left, top + 10 + step * row, width, step) for row in range(3)]
        rows = ((0, height - 296), (height - 282, 134), (height - 134, 134))
        return [QRectF(left, top + down, width, high) for down, high in rows]

    @property
    def shows_pile(self) -> bool:
        return self.counters.height() > 616


@lru_cache(maxsize=16)
def layout_of(settings: StageSettings, real_bags: bool = False) -> MatchLayout:
    if settings.shows_camera(real_bags):
        return _camera_layout(settings.clear_area)
    if settings.layout == "portrait":
        return _portrait_layout(settings.clear_area.adjusted(24, 0, -24, -5))
    return _LANDSCAPE


def camera_frame(settings: StageSettings) -> QRectF:
    """Where the camera's picture goes in the camera layout."""
    frame = _camera_layout(settings.clear_area).camera
    assert frame
    return frame


_LANDSCAPE = MatchLayout(
    buyer=QRectF(420, 50, 1080, 112),
    table=QRectF(530, 190, TABLE_WIDTH, TABLE_HEIGHT),
    counters=QRectF(1520, 50, 376, 620),
    basket=QRectF(1520, 686, 376, 344),
    strip=QRectF(420, 910, 1080, 80),
    queue=QRectF(24, 190, 376, 772),
    card=QRectF(420, 190, 1080, TABLE_HEIGHT),
    board=QRectF(420, 190, 1080, TABLE_HEIGHT),
)


def _portrait_layout(area: QRectF) -> MatchLayout:
    """From the top: buyer, table beside counters, basket, strip and queue."""
    queue_row = area.height() >= _MIN_HEIGHT_FOR_QUEUE
    rows = 140 + (_GAP + 156) + (_GAP + 80) * (1 + queue_row)
    height = min(654, area.height() - rows)
    top = area.top() + (area.height() - rows - height) // 2
    buyer = QRectF(area.left(), top, area.width(), 112)
    table = QRectF(area.left(), top + 140, height * TABLE_WIDTH // TABLE_HEIGHT, height)
    left = table.right() + 12
    counters = QRectF(left, table.top(), area.right() - left, height - 4)
    basket = _below(table, area, 156)
    strip = _below(basket, area, 80)
    queue = _below(strip, area, 80) if queue_row else None
    card = table.united(counters)
    return MatchLayout(buyer, table, counters, basket, strip, queue, card, card.united(basket))


def _camera_layout(clear: QRectF) -> MatchLayout:
    """The frame lies between buyer and strip, with table, counters and basket down its right."""
    area = clear.adjusted(8, 0, -8, -5)
    queue_row = clear.height() >= _MIN_HEIGHT_FOR_QUEUE
    buyer = QRectF(area.left(), area.top(), area.width(), 100)
    height = area.height() - 112 - 2 * CAMERA_RIM - 80 * (1 + queue_row)
    width = ceil(_CAMERA_SHARE * clear.width() * clear.height() / height)
    camera = QRectF(area.left() + CAMERA_RIM, area.top() + 112 + CAMERA_RIM, width, height)
    left, bottom = camera.right() + CAMERA_RIM + 8, camera.bottom() + CAMERA_RIM
    side = area.right() - left
    table = QRectF(left, camera.top() - CAMERA_RIM, side, min(side, 300))
    counters = QRectF(left, table.bottom() + 8, side, 176)
    basket = QRectF(left, counters.bottom() + _GAP, side, bottom - counters.bottom() - _GAP - 4)
    strip = QRectF(area.left(), bottom + 10, area.width(), 70)
    queue = strip.translated(0, 80) if queue_row else None
    card = table.united(counters)
    return MatchLayout(
        buyer, table, counters, basket, strip, queue, card, card.united(basket), camera
    )


def _below(above: QRectF, area: QRectF, height: float) -> QRectF:
    return QRectF(area.left(), above.bottom() + _GAP, area.width(), height)


class Slot(NamedTuple):
    """A place for a turtle of `size`, in a column of `width`."""

    x: float
    y: float
    size: int
    width: int


def slots(rect: QRectF, count: int, *, largest: float = 150, caption: float = 0) -> list[Slot]:
    """`count` slots in centred rows, as large as `rect` allows with `caption` under each."""

    def size(columns: int) -> float:
        return min(largest, rect.width() / columns, rect.height() / ceil(count / columns) - caption)

    if not count:
        return []
    rows = ceil(count / max(range(count, 0, -1), key=size))
    columns = ceil(count / rows)
    side = max(1, int(size(columns)))
    width = min(rect.width() / columns, max(side * 1.4, 4 * caption))
    height = min(rect.height() / rows, side * 1.2 + caption)
    found = []
    for index in range(count):
        row, column = divmod(index, columns)
        in_row = min(columns, count - row * columns)
        x = rect.center().x() + (column - (in_row - 1) / 2) * width
        y = rect.center().y() + (row - (rows - 1) / 2) * height - caption / 2
        found.append(Slot(x, y, side, int(width)))
    return found


class Seating:
    """Nine cells. A pack opens on the cell that its turtle will take."""

    def __init__(self, layout: MatchLayout, rules: Rules) -> None:
        table = layout.table
        across, down = table.width() / TABLE_WIDTH, table.height() / TABLE_HEIGHT
        self.middle = x, y = table.center().x(), table.center().y() + 6 * down
        self.size = round(min(250 * across, TURTLE * down))
        self.held = round(self.size * 1.35)  # The size of a bag that is torn by itself.
        self.seats = self.cells = [
            (x + (cell % 3 - 1) * 262 * across, y + (cell // 3 - 1) * 206 * down)
            for cell in range(CELLS)
        ]
        self.seat_scale = min(across, down)

    def table(self, state: GameState) -> Table:
        """The turtle on each of `cells`."""
        return state.table

    def changes(self, transition: Transition) -> Iterator[tuple[str | None, str | None]]:
        """The turtle on each of `cells` before and after."""
        return zip(self.table(transition.before), self.table(transition.after), strict=True)

    def cells_of(self, transition: Transition) -> Cells:
        return transition.cells

    def bag_spots(self, state: GameState) -> list[Point]:
        """Where the next packs open, as far as can be known."""
        empty = [at for at, held in zip(self.cells, state.table, strict=True) if held is None]
        return empty[: state.packs_left]


class LooseSeating(Seating):
    """A seat for each colour, above a row where packs open.

    Each seat has two cells, since a second turtle stands beside the first until they pair.
    """

    def __init__(self, layout: MatchLayout, rules: Rules) -> None:
        super().__init__(layout, rules)
        self._colours = [colour.id for colour in rules.table_colours]
        rim = layout.table.width() * 0.055
        inside = layout.table.adjusted(rim, rim, -rim, -rim)
        row = inside.width() / LOOSE_FAN
        found = slots(inside.adjusted(0, 0, 0, -row), len(self._colours), largest=self.size * 1.1)
        self.size = round(found[0].size * 0.94)
        self.seat_scale = min(found[0].width / 262, found[0].size / 190)
        self.seats = [(slot.x, slot.y) for slot in found]
        self.cells = [(x + side * self.size * 0.4, y) for x, y in self.seats for side in (0, 1)]
        y = inside.bottom() - row / 2
        self._row = [(inside.left() + row * (index + 0.5), y) for index in range(LOOSE_FAN)]

    def table(self, state: GameState) -> Table:
        return tuple(
            colour if state.loose.count(colour) > place else None
            for colour in self._colours
            for place in (0, 1)
        )

    def cells_of(self, transition: Transition) -> Cells:
        """The latest turtles of the transition's colour."""
        changes = enumerate(self.changes(transition))
        cells = [cell for cell, (was, held) in changes if (was or held) in transition.colours]
        return tuple(cells[-len(transition.colours) :])

    def bag_spots(self, state: GameState) -> list[Point]:
        return self._row[state.opened % LOOSE_FAN :][: state.packs_left]


@lru_cache(maxsize=16)
def seating_of(layout: MatchLayout, rules: Rules) -> Seating:
    return (Seating if rules.has_table else LooseSeating)(layout, rules)
