"""The lines of one order's history, which follow the stage and never run ahead of it."""

from PySide6.QtCore import QAbstractTableModel, Qt

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.console.ledger.painted_table import Cell
from turtlebox.console.ledger.texts import line_text
from turtlebox.console.widgets.basic import LEFT, RIGHT, plain_tip
from turtlebox.console.widgets.money import money_is_hidden
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import ROOT, Index, Role
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.live_query import LiveQuery
from turtlebox.game.entries import Correct, Draw, LostInRestore, Refund, Reseal, Undo
from turtlebox.game.events import Award, Opened
from turtlebox.ledger.history import History, HistoryLine, history_of

TIME, PACK, WHAT, PACKS_LEFT = range(4)
_ALIGNED = (LEFT, RIGHT, LEFT, RIGHT)

_MAX_READ_AT_ONCE = 200  # Entries. Replaying more on the GUI thread would cost the stage a frame.


class HistoryModel(QAbstractTableModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.history: History | None = None
        self._controller = controller
        self._number: int | None = None
        self._lines: list[HistoryLine] = []
        self._long = LiveQuery(controller, self, self._show, when=self._concerns, interval_ms=1000)
        self._long.failed.connect(controller.error_reported)
        controller.changed.connect(self._follow)

    def load(self, number: int | None) -> None:
        self._number = number
        self._long.stop()
        self._show(None)
        self._read()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 4

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == Role.DisplayRole:
            return (tr("Time"), tr("Pack no."), tr("What happened"), tr("Packs left"))[section]
        return _ALIGNED[section] if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if not (self.history and index.isValid()):
            return None
        line, column = self._lines[index.row()], index.column()
        if role == Role.DisplayRole:
            return self.text(index.row(), column)
        if role == Role.ToolTipRole and column == TIME:
            return line.entry.at.isoformat(" ", "milliseconds")
        if role == Role.ToolTipRole and column == WHAT:
            return plain_tip(self.text(index.row(), column))
        return None

    def cells(self, place: int) -> list[Cell]:
        assert self.history
        line, rules, muted = self._lines[place], self.history.order.rules, tones().muted
        turtles = (rules.colour(line.event.colour),) if isinstance(line.event, Opened) else ()
        return [
            Cell(self.text(place, column), _ink(line), turtles=turtles)
            if column == WHAT
            else Cell(self.text(place, column), muted, _ALIGNED[column])
            for column in range(self.columnCount())
        ]

    def text(self, place: int, column: int) -> str:
        assert self.history
        line = self._lines[place]
        if column == TIME:
            return f"{line.entry.at:%H:%M:%S}"
        if column == PACK:
            return str(line.event.state.opened) if isinstance(line.event, Opened) else ""
        if column == WHAT:
            return line_text(line, self.history.order.rules, self._money)
        return str(line.event.state.packs_left) if line.event else ""

    def _money(self, amount: int) -> str:
        assert self.history
        hidden = money_is_hidden(self._controller.settings)
        return "" if hidden else format_money(amount, self.history.order.purchase.currency)

    def _concerns(self, change: Change) -> bool:
        if self._number is None or not change.touches(self._number):
            return False
        # A pack that is committed, but still in its bag, adds no line yet.
        controller = self._controller
        on_stage = controller.shown_ledger.on_stage == self._number
        return bool(change.rows or change.many or not on_stage or controller.playback.scene.settled)

    def _follow(self, change: Change) -> None:
        if self._concerns(change) and not self._long.watching:
            self._read()

    def _read(self) -> None:
        ledger, number = self._controller.shown_ledger, self._number
        try:
            if number and ledger.count_entries([number]) > _MAX_READ_AT_ONCE:
                self._long.watch(lambda ledger, progress: history_of(ledger, number, progress))
            elif number:
                self._show(history_of(ledger, number))
        except TurtleboxError as error:
            self._controller.error_reported.emit(str(error))

    def _show(self, history: History | None) -> None:
        """Adds or removes lines at the end, so that the view keeps its place."""
        lines, had = history.lines if history else [], len(self._lines)
        if len(lines) > had:
            self.beginInsertRows(ROOT, had, len(lines) - 1)
        elif len(lines) < had:
            self.beginRemoveRows(ROOT, len(lines), had - 1)
        self.history, self._lines = history, lines
        if len(lines) > had:
            self.endInsertRows()
        elif len(lines) < had:
            self.endRemoveRows()
        if lines:
            self.dataChanged.emit(self.index(0, 0), self.index(len(lines) - 1, PACKS_LEFT))


def _ink(line: HistoryLine) -> str:
    if isinstance(line.event, Award) or line.prizes:
        return tones().good
    if isinstance(line.entry, Draw) and not line.event:
        return tones().muted
    return (
        tones().warning
        if isinstance(line.entry, Undo | Correct | Refund | LostInRestore | Reseal)
        else tones().text
    )
