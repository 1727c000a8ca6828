"""The lines of one order's history, which follow the stage and never run ahead of it."""

from collections import deque

from PySide6.QtCore import QAbstractTableModel, Qt, QTimer

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.console.ledger.painted_table import Cell
from turtlebox.console.ledger.texts import line_text
from turtlebox.console.widgets.basic import LEFT, RIGHT, plain_tip
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import ROOT, Index, Role
from turtlebox.control.controller import Controller
from turtlebox.control.settings import Preferences
from turtlebox.game.entries import Correct, Draw, LostInRestore, Refund, Reseal, Undo
from turtlebox.game.events import Award, Finished, GameState, Opened
from turtlebox.game.order import Order
from turtlebox.ledger.history import HistoryLine, OrderHistory
from turtlebox.ledger.rows import OrderRow

TIME, PACK, WHAT, PACKS_LEFT = range(4)
_ALIGNED = (LEFT, RIGHT, LEFT, RIGHT)

# Entries replayed between two turns of the event loop: few enough not to cost a frame.
_BATCH_SIZE = 200


class HistoryModel(QAbstractTableModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.history: OrderHistory | None = None
        self._controller = controller
        self._lines: list[HistoryLine] = []
        self._pending: deque[HistoryLine] = deque()
        self._unread = False
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._update)
        controller.writer.recorded.connect(self._recorded)
        controller.writer.orders_reset.connect(self._orders_reset)
        controller.playback.changed.connect(self._update)

    def load(self, number: int | None) -> None:
        self.beginResetModel()
        self.history, self._lines, self._pending = None, [], deque()
        try:
            if number is not None:
                self.history = OrderHistory(self._controller.ledger, number)
                self._lines.append(self.history.first_line)
        except TurtleboxError as error:
            self._controller.error_reported.emit(str(error))
        self.endResetModel()
        self._unread = True
        self._update()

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
        return str(line.left)

    def _money(self, amount: int) -> str:
        assert self.history
        hidden = self._controller.settings.get(Preferences).hide_money
        return "" if hidden else format_money(amount, self.history.order.purchase.currency)

    def _recorded(self, _: OrderRow | None, row: OrderRow) -> None:
        if self.history and self.history.order.number == row.number:
            self._unread = True

    def _orders_reset(self) -> None:
        self._unread = True

    def _update(self) -> None:
        if not self.history:
            return
        order = self.history.order
        if self._unread:
            read, self._unread = len(order.entries), False
            try:
                self._pending += self.history.read(_BATCH_SIZE)
            except TurtleboxError as error:
                self._controller.error_reported.emit(str(error))
            if len(order.entries) - read == _BATCH_SIZE:
                self._unread = True
                self._timer.start()
        if shown := self._take_shown(order.number):
            self.beginInsertRows(ROOT, len(self._lines), len(self._lines) + len(shown) - 1)
            self._lines += shown
            self.endInsertRows()

    def _take_shown(self, number: int) -> list[HistoryLine]:
        """Takes from the pending lines those that the stage has shown."""
        pending, playback, lines = self._pending, self._controller.playback, []
        order = playback.committed_order
        shown = playback.shown_order if pending and order and order.number == number else None
        step = _last_step_shown(order, shown.state) if order and shown else 0
        while pending and (shown is None or _is_shown(pending[0], step, shown.state)):
            lines.append(pending.popleft())
        return lines


def _last_step_shown(order: Order, shown: GameState) -> int:
    """The step of the last turtle that has been shown or taken back."""
    hidden = order.state.opened - shown.opened
    for step in range(len(order.entries) - 1, 0, -1):
        entry = order.entries[step]
        hidden -= isinstance(entry, Draw)
        if isinstance(entry, Undo | Correct) or (isinstance(entry, Draw) and hidden < 0):
            return step
    return 0


def _is_shown(line: HistoryLine, last_step: int, shown: GameState) -> bool:
    if line.step < last_step or not isinstance(line.entry, Draw):
        return True
    if line.step > last_step:
        return False
    if isinstance(line.event, Award):
        kind = line.event.kind
        return line.event.state.awards[kind] <= shown.awards.get(kind, 0)
    return shown.finished or not isinstance(line.event, Finished)


def _ink(line: HistoryLine) -> str:
    if isinstance(line.event, Award) or line.prizes:
        return tones().good
    return (
        tones().warning
        if isinstance(line.entry, Undo | Correct | Refund | LostInRestore | Reseal)
        else tones().text
    )
