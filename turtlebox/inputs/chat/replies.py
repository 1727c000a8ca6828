"""Answers to viewers, on the stage's strip. Of all that a viewer types, only the name is shown."""

from collections import deque

from turtlebox.common.text import tr, tr_count
from turtlebox.control.controller import Controller
from turtlebox.game.order import Status
from turtlebox.inputs.chat.settings import Viewer
from turtlebox.ledger import viewers
from turtlebox.ledger.rows import OrderRow


class Replies:
    def __init__(self, controller: Controller) -> None:
        self.answered: deque[Viewer] = deque(maxlen=6)  # The latest first.
        self._controller = controller
        self._views = controller.playback.scenes

    def say(self, viewer: Viewer, text: str, *, urgent: bool = False) -> None:
        """The strip drops what it has no time for, unless it is urgent."""
        if urgent or not self._views.strip.full:
            line = tr("{name}: {text}", name=self._views.public_name(viewer.name), text=text)
            self._views.strip.say(line, urgent=urgent)
            if viewer not in self.answered:
                self.answered.appendleft(viewer)

    def tell_place_or_haul(self, viewer: Viewer) -> None:
        """The queue and the hauls are public, so a matching name is enough."""
        if self._views.strip.full:
            return
        if row := viewers.next_or_last_order(self._controller.ledger, viewer.id, viewer.name):
            self.say(viewer, self._place_or_haul(self._controller.shown_ledger.row(row.number)))

    def _place_or_haul(self, row: OrderRow) -> str:
        if row.status is Status.FINISHED:
            return tr_count(
                "last haul {haul}, from {n} pack",
                "last haul {haul}, from {n} packs",
                row.packs,
                haul=row.opened,
            )
        return self._views.turn_text(row)
