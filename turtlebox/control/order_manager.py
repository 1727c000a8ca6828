"""The commands that change stored orders without playing them."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from turtlebox.common.errors import NotNowError
from turtlebox.common.settings import Settings
from turtlebox.common.text import clean_text, tr
from turtlebox.control.playback import Playback
from turtlebox.control.purchases import clean_edit
from turtlebox.control.settings import SalesSettings
from turtlebox.control.writer import LedgerWriter
from turtlebox.game.entries import Carry, Edit, Hold, Refund, Ship, now
from turtlebox.game.order import Status
from turtlebox.ledger.queue import Queue


class OrderManager(QObject):
    stream_ended = Signal(int)

    def __init__(self, writer: LedgerWriter, playback: Playback, settings: Settings) -> None:
        super().__init__()
        self._writer = writer
        self._ledger = writer.ledger
        self._queue = Queue(writer.ledger)
        self._playback = playback
        self._settings = settings

    def edit(self, number: int, edit: Edit) -> None:
        self._writer.append([number], clean_edit(edit, self._ledger.rules_of(number)))

    def refund(self, number: int, *, reason: str, amount: int, ships: bool, void: bool) -> None:
        reason = clean_text(reason.strip(), tr("A reason"), 200)
        self._writer.append([number], Refund(reason=reason, amount=amount, ships=ships, void=void))

    def hold(self, number: int, held: bool = True) -> None:
        """Holding the buyer on stage, before the first pack, sends them back to the queue."""
        self._writer.append([number], Hold(held=held))

    def ship(self, numbers: Iterable[int], shipped: bool = True) -> None:
        self._writer.append(numbers, Ship(shipped=shipped))

    def move(self, number: int, place: int) -> None:
        """Make an order the one at `place` in the queue, counted from 0."""
        with self._writer.transaction():
            self._queue.move(number, place)
        self._writer.publish_all()

    def end_stream(self) -> None:
        """Clear the stage, and carry the waiting orders over to the next stream."""
        on_stage = self._playback.committed_order
        if on_stage and on_stage.status is Status.PLAYING:
            raise NotNowError(tr("Finish or void the order on stage first."))
        stream = self._ledger.stream
        with self._writer.transaction():
            self._ledger.end_stream(now(), self._settings.get(SalesSettings).costs)
            self._ledger.put_on_stage(None)
            for number in self._queue.numbers():
                order = self._ledger.order(number)
                order.add(Carry(stream=stream + 1))
                self._ledger.update(order)
        self._playback.set_order(None)
        self._writer.publish_all()
        self.stream_ended.emit(stream)
