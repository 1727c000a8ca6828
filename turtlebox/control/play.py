"""Playing the order on stage, at a press or by the clock."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from PySide6.QtCore import QObject

from turtlebox.common.errors import NotNowError
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.playback import Playback
from turtlebox.control.scene_builder import real_bags
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.writer import LedgerWriter, Step
from turtlebox.game.entries import Carry, Draw, Entry, Hold, Start, Undo
from turtlebox.game.events import Event, GameState
from turtlebox.game.order import Order, Status
from turtlebox.game.rules import Rules
from turtlebox.ledger.queue import continuation_of, table_owner
from turtlebox.ledger.todo import require_no_refund

_MAX_PACKS_AT_ONCE = 200  # More in one command would hold up the stage.


class Correction(NamedTuple):
    """What correcting a bag changes. The last `dropped` bags would no longer count."""

    before: GameState
    after: GameState
    dropped: int


class Play:
    """The commands. With nobody on stage, they start the next order."""

    def __init__(self, writer: LedgerWriter, playback: Playback, settings: Settings) -> None:
        self._writer = writer
        self._ledger = writer.ledger
        self._queue = writer.queue
        self._playback = playback
        self._settings = settings
        self.skipping = False  # Skip has more packs to open.
        # The camera's say on a key: True if it was for a bag that is entered already.
        self.take_key: Callable[[str], bool] = lambda colour: False

    @property
    def real_bags(self) -> bool:
        """Whether the next pack is a real bag: by its order's mode, else by the setting."""
        if order := self._writer.order:
            return real_bags(self._settings, order.mode)
        number = self._playback.next_up
        return real_bags(self._settings, self._ledger.row(number).mode if number else None)

    def upcoming_rules(self) -> Rules:
        """The rules of the order that would come on next, else those in force."""
        number = self._playback.next_up
        return self._ledger.rules_of(number) if number else self._settings.get(SalesSettings).rules

    def unbox(self, *, fanned: bool = False) -> None:
        """`fanned` packs open in a quick ripple while nothing is at stake."""
        self.require_simulated()
        self._play(Order.unbox, fanned=fanned)

    def fill(self) -> None:
        """Unbox up to the next judging."""
        self.require_simulated()
        self._play(lambda order: order.fill(_MAX_PACKS_AT_ONCE), fanned=True)

    def turtle(self, colour: str, *, camera: bool = False) -> None:
        """Record the turtle that came out of a real bag, at a key or as the `camera` read it."""
        if not camera and self.take_key(colour):
            return

        def step(order: Order) -> list[Event]:
            draw = Draw(colour=order.rules.colour(colour).id, manual=True, camera=camera)
            # A stray colour would take away the order's seal for good.
            if not real_bags(self._settings, order.mode):
                raise NotNowError(tr("This order is simulated: it takes no colours. Press Unbox."))
            return order.add(draw)

        self._play(step)

    def undo(self) -> None:
        """Take back the last real-bag turtle."""
        self._require_order()
        self._play(lambda order: order.add(Undo()), jump=True)

    def preview_correction(self, pack: int, colour: str, number: int | None = None) -> Correction:
        """What `correct` would do. Raises as it does, and stores nothing."""
        order = self._ledger.order(number) if number else self._require_order()
        corrected = order.copy()
        corrected.add(entry := order.correction(pack, colour))
        return Correction(order.state, corrected.state, entry.dropped)

    def correct(self, pack: int, colour: str, number: int | None = None) -> None:
        """Give real bag number `pack`, from 1, another colour, and keep the bags after it.

        `number` is the order's, by default the one on stage. One that has left the stage, and
        turns out to have won more packs, waits in this stream's queue as passed over.
        """
        on_stage = self._writer.order
        if number is None or (on_stage and on_stage.number == number):
            entry = self._require_order().correction(pack, colour)
            self._play(lambda order: order.add(entry), jump=True)
            return
        order = self._ledger.order(number)
        entries: list[Entry] = [order.correction(pack, colour)]
        after = self.preview_correction(pack, colour, number).after
        if order.over and not after.finished:
            entries.append(Hold(held=True))
            if order.stream != self._ledger.stream:
                entries.append(Carry(stream=self._ledger.stream))
        self._writer.append((number, entry) for entry in entries)
        waits = on_stage and not (on_stage.begun or on_stage.void)
        if on_stage and waits and continuation_of(self._ledger, number) == on_stage.number:
            self.put_on_stage(on_stage if after.finished else None)  # Its table has changed.

    def skip(self) -> None:
        """Unbox all that is left, and jump to the result. A long order takes several ticks."""
        self.skipping = False
        if self._require_order().over:
            self._playback.jump_to_end()
            return
        self.require_simulated()
        self._play(lambda order: order.finish(_MAX_PACKS_AT_ONCE), jump=True)
        if not self._require_order().over:
            self.skipping = True
            self._playback.refresh()

    def next(self) -> None:
        """Put the next order on stage, or clear the stage if nobody waits. Opens nothing."""
        order = self._writer.order
        if order and order.status is Status.WAITING:
            raise NotNowError(tr("This order still has packs. If the buyer is away, pass over it."))
        if order and not order.over:
            raise NotNowError(tr("This order still has packs to open."))
        self.put_on_stage(self.first_waiting() if order else self.require_waiting())

    def resume(self, number: int) -> None:
        """Put a parked order, or any other in the queue, on stage now."""
        on_stage, order = self._writer.order, self._ledger.order(number)
        if order.over or (on_stage and on_stage.number == number):
            raise NotNowError(tr("Order #{number} is not in the queue.", number=number))
        if on_stage and on_stage.begun and not on_stage.over:
            raise NotNowError(tr("Finish, pass over or void the order on stage first."))
        self.put_on_stage(order)

    def put_on_stage(self, order: Order | None) -> None:
        """Put an order from the queue, or nobody, on stage."""
        self._writer.put_on_stage(order and self._ready_to_start(order))

    def order_to_play(self) -> Order:
        """The order on stage, else the one that the next pack would start. Raises NotNowError."""
        return self._writer.order or self._ready_to_start(self.require_waiting())

    def first_waiting(self) -> Order | None:
        return next((self._ledger.order(row.number) for row in self._queue.ready(1)), None)

    def require_waiting(self) -> Order:
        if order := self.first_waiting():
            return order
        if self._queue.count():
            raise NotNowError(tr("Every waiting order has been passed over."))
        raise NotNowError(tr("Nobody is waiting. Enter a purchase first."))

    def require_wish(self) -> None:
        """For her keys and the camera: a first pack would take the question out of To do."""
        order = self._writer.order or self.first_waiting()
        if order and order.ask_wish:
            raise NotNowError(
                tr("The wish is unclear. Click it, or ⊘ for none, before the first pack.")
            )

    def require_simulated(self) -> None:
        # A stray Unbox would make the next order a simulated one for good.
        if self.real_bags:
            raise NotNowError(tr("This order is played with real bags: press a colour."))

    def _require_order(self) -> Order:
        if order := self._writer.order:
            return order
        raise NotNowError(tr("Nobody is on stage."))

    def _ready_to_start(self, waiting: Order) -> Order:
        """A copy that is not held and, if it is a continuation, has the earlier turtles."""
        order = waiting.copy()
        if order.held:
            require_no_refund(self._ledger, order.number)
            order.add(Hold(held=False))
        if order.continues and not order.begun:
            earlier = self._ledger.order(table_owner(self._ledger, order.continues))
            if not earlier.over:
                raise NotNowError(tr("Order #{number} must end first.", number=earlier.number))
            if earlier.leftover != order.start:
                order.add(Start(turtles=earlier.leftover))
        return order

    def _play(self, step: Step, *, jump: bool = False, fanned: bool = False) -> None:
        self._writer.play(self.order_to_play(), step, jump=jump, fanned=fanned)


class AutoMode(StrEnum):
    BY_HAND = "by_hand"
    AUTO = "auto"  # To the end of this order.
    QUEUE = "queue"  # Order after order, unattended.


class AutoPlay(QObject):
    """Opens packs without a press: to the end of one order, or through the whole queue."""

    def __init__(
        self, play: Play, writer: LedgerWriter, playback: Playback, settings: Settings
    ) -> None:
        super().__init__()
        self.mode = AutoMode.BY_HAND
        self._play = play
        self._writer = writer
        self._playback = playback
        self._settings = settings
        playback.changed.connect(self._stop_at_order_end)

    def run_order(self) -> None:
        """Unbox pack after pack, to the end of this order."""
        if self.mode is AutoMode.BY_HAND:
            order = self._writer.order or self._play.require_waiting()
            if order.over:
                raise NotNowError(tr("This order is over. Press Next buyer."))
            self._start(AutoMode.AUTO)

    def run_queue(self) -> None:
        """Play order after order, passing over those held or with a wish still to be asked."""
        if self._settings.get(Preferences).real_bags:
            raise NotNowError(tr("Real bags cannot be opened unattended."))
        self._start(AutoMode.QUEUE)

    def pause(self) -> None:
        self._set_mode(AutoMode.BY_HAND)
        self._play.skipping = False
        self._playback.refresh()

    def due(self) -> float | None:
        """When `step` next has something to do."""
        playback, order = self._playback, self._writer.order
        if self._play.skipping and not self._writer.busy:
            return float("-inf")
        if self.mode is AutoMode.BY_HAND or self._writer.busy or playback.due() is not None:
            return None
        if self.mode is AutoMode.QUEUE and order is None and playback.next_up is None:
            return None
        if self.mode is AutoMode.QUEUE and order and order.over:
            return playback.idle_at + self._settings.get(Preferences).pause_between_buyers
        return playback.idle_at

    def step(self) -> None:
        order = self._writer.order
        if self._play.skipping:
            self._play.skip()
        elif self.mode is AutoMode.QUEUE and order and order.over:
            self._play.put_on_stage(self._play.first_waiting())
        elif self.mode is AutoMode.QUEUE and order and order.ask_wish:
            self._play.put_on_stage(None)
        elif order is None:  # The entrance shows the seal before the first pack.
            self._play.put_on_stage(self._play.require_waiting())
        elif order.over:
            self.pause()
        else:
            self._play.unbox(fanned=True)

    def _start(self, mode: AutoMode) -> None:
        order = self._writer.order
        if not (order and order.over):
            self._play.require_simulated()
        self._set_mode(mode)
        self._playback.stop_replay()

    def _set_mode(self, mode: AutoMode) -> None:
        self._playback.change.queue |= AutoMode.QUEUE in (mode, self.mode)
        self.mode = mode
        self._writer.queue.unattended = mode is AutoMode.QUEUE

    def _stop_at_order_end(self, change: Change) -> None:
        if change.left_stage:
            self._play.skipping = False
            if self.mode is AutoMode.AUTO:
                self.mode = AutoMode.BY_HAND
