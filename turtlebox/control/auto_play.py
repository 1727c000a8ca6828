"""Opens packs without a press: to the end of one order, or through the whole queue."""

from enum import StrEnum

from PySide6.QtCore import QObject

from turtlebox.common.errors import NotNowError
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.play import Play
from turtlebox.control.playback import Playback
from turtlebox.control.settings import Preferences
from turtlebox.control.writer import LedgerWriter


class AutoMode(StrEnum):
    BY_HAND = "by_hand"
    AUTO = "auto"  # To the end of this order.
    QUEUE = "queue"  # Order after order, unattended.


class AutoPlay(QObject):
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
