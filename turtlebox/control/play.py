"""The commands that play the order on stage. With nobody on stage, they start the next order."""

from collections.abc import Callable

from turtlebox.common.errors import NotNowError
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.playback import Playback
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.writer import LedgerWriter
from turtlebox.game.entries import Draw, Undo
from turtlebox.game.events import Event
from turtlebox.game.order import Mode, Order, Status
from turtlebox.game.rules import Rules
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.rows import OrderRow

Step = Callable[[Order], list[Event]]


class Play:
    def __init__(self, writer: LedgerWriter, playback: Playback, settings: Settings) -> None:
        self._writer = writer
        self._ledger = writer.ledger
        self._queue = Queue(writer.ledger)
        self._playback = playback
        self._settings = settings

    @property
    def real_bags(self) -> bool:
        """Whether the next pack is a real bag: by the order's mode, else by the setting."""
        order = self._playback.committed_order
        mode = order.mode if order else None
        return mode is Mode.MANUAL if mode else self._settings.get(Preferences).real_bags

    def upcoming_rules(self) -> Rules:
        """The rules of the order that would come on next, else those in force."""
        number = self._playback.next_up
        return self._ledger.rules_of(number) if number else self._settings.get(SalesSettings).rules

    def unbox(self) -> None:
        self._simulate(Order.unbox)

    def fill(self) -> None:
        """Unbox up to the next judging."""
        self._simulate(Order.fill)

    def turtle(self, colour: str) -> None:
        """Record the turtle that came out of a real bag."""
        self._play(lambda order: order.add(Draw(colour=order.rules.colour(colour).id, manual=True)))

    def undo(self) -> None:
        """Take back the last real-bag turtle."""
        self._require_order()
        self._play(lambda order: order.add(Undo()), from_transition=-1)

    def skip(self) -> None:
        """Unbox all that is left, and jump to the result."""
        if self._require_order().over:
            self._playback.jump_to_end()
        else:
            self._simulate(Order.finish, from_transition=-1)

    def next(self) -> None:
        """Put the next order on stage, or clear the stage if nobody waits. Opens nothing."""
        order = self._playback.committed_order
        if order and order.status is Status.WAITING:
            raise NotNowError(tr("This order still has packs. If the buyer is away, hold it."))
        if order and not order.over:
            raise NotNowError(tr("This order still has packs to open."))
        self.put_on_stage(self.first_waiting() if order else self.require_waiting())

    def put_on_stage(self, order: Order | None) -> None:
        """Put a waiting order, or nobody, on stage."""
        with self._writer.transaction():
            self._ledger.put_on_stage(order.number if order else None)
        self._playback.drop_replay()
        self._playback.set_order(order, entrance=True)
        self._writer.publish([])

    def first_waiting(self, *, asking: bool = True) -> Order | None:
        first = self._queue.first(1, held=False, asking=asking)
        return self._ledger.order(first[0].number) if first else None

    def require_waiting(self) -> Order:
        if order := self.first_waiting():
            return order
        if self._queue.count():
            raise NotNowError(tr("Every waiting order is on hold."))
        raise NotNowError(tr("Nobody is waiting. Enter a purchase first."))

    def require_simulated(self) -> None:
        # A stray Unbox would make the next order a simulated one for good.
        if self.real_bags:
            raise NotNowError(tr("This order is played with real bags: press a colour."))

    def _require_order(self) -> Order:
        if order := self._playback.committed_order:
            return order
        raise NotNowError(tr("Nobody is on stage."))

    def _simulate(self, step: Step, *, from_transition: int | None = None) -> None:
        self.require_simulated()
        self._play(step, from_transition=from_transition)

    def _play(self, step: Step, *, from_transition: int | None = None) -> None:
        on_stage = self._playback.committed_order
        before = on_stage or self.require_waiting()
        order = self._writer.working_copy(before)
        events = step(order)
        with self._writer.transaction():
            self._ledger.start_stream(order.entries[-1].at)
            self._ledger.put_on_stage(order.number)
            row = self._ledger.update(order)
        self._playback.drop_replay()
        if on_stage is None:
            self._playback.set_order(before)
        self._playback.present(order, events, from_transition=from_transition)
        self._writer.publish([(OrderRow.of(before), row)])
