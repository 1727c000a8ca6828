"""Where turtles sit and where packs open: on nine cells, or without a table on a seat a colour."""

from functools import lru_cache

from turtlebox.control.presentation import LOOSE_FAN
from turtlebox.control.scene import Transition
from turtlebox.game.events import GameState
from turtlebox.game.grid import CELLS, Cells, Table
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.easing import Point
from turtlebox.stage.match.layout import TABLE_HEIGHT, TABLE_WIDTH, MatchLayout, slots

TURTLE = 204  # A turtle's size on a table of the size that themes draw.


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
        tables = zip(self.table(transition.before), self.table(transition.after), strict=True)
        cells = [
            cell for cell, (was, held) in enumerate(tables) if (was or held) in transition.colours
        ]
        return tuple(cells[-len(transition.colours) :])

    def bag_spots(self, state: GameState) -> list[Point]:
        return self._row[state.opened % LOOSE_FAN :][: state.packs_left]


@lru_cache(maxsize=16)
def seating_of(layout: MatchLayout, rules: Rules) -> Seating:
    return (Seating if rules.has_table else LooseSeating)(layout, rules)
