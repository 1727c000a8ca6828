"""Answers to viewers, on the stage's strip. Of all that a viewer types, only the name is shown."""

from collections import deque
from functools import partial

from turtlebox.common.text import tr, tr_count
from turtlebox.control.controller import Controller
from turtlebox.control.strip import Words, text_of
from turtlebox.game.order import Status
from turtlebox.inputs.chat.settings import Viewer
from turtlebox.ledger import viewers


class Replies:
    def __init__(self, controller: Controller) -> None:
        self.answered: deque[Viewer] = deque(maxlen=6)  # The latest first.
        self._controller = controller
        self._views = controller.playback.scenes

    def say(self, viewer: Viewer, words: Words, *, urgent: bool = False) -> None:
        """The strip drops what it has no time for, unless it is urgent."""
        if urgent or not self._views.strip.full:
            self._views.strip.say(partial(self._line, viewer, words), urgent=urgent)
            if viewer not in self.answered:
                self.answered.appendleft(viewer)

    def tell_place_or_haul(self, viewer: Viewer) -> None:
        """The queue and the hauls are public, so a matching name is enough."""
        if self._views.strip.full:
            return
        if row := viewers.next_or_last_order(self._controller.shown_ledger, viewer.id, viewer.name):
            self.say(viewer, partial(self._place_or_haul, row.number))

    def _line(self, viewer: Viewer, words: Words) -> str:
        name = self._views.public_name(viewer.name)
        return tr("{name}: {text}", name=name, text=text_of(words))

    def _place_or_haul(self, number: int) -> str:
        row = self._controller.shown_ledger.row(number)
        if row.status is Status.FINISHED:
            return tr_count(
                "last haul {haul}, from {n} pack",
                "last haul {haul}, from {n} packs",
                row.packs,
                haul=row.opened,
            )
        return self._views.turn_text(row)
