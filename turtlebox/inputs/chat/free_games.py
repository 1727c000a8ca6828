"""Free games: `join` queues one behind every paid order, and `leave` takes it back."""

import math
from datetime import timedelta

from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import SalesSettings
from turtlebox.game.entries import Draw, now
from turtlebox.game.order import Status
from turtlebox.inputs.chat.reader import ChatWish, read_wish
from turtlebox.inputs.chat.replies import Replies
from turtlebox.inputs.chat.settings import ChatSettings, Viewer
from turtlebox.ledger import viewers


class FreeGames:
    def __init__(self, controller: Controller, replies: Replies) -> None:
        self.entries_open = True
        self._controller = controller
        self._ledger = controller.shown_ledger
        self._replies = replies

    @property
    def can_join(self) -> bool:
        return self.entries_open and self._settings.free_packs > 0

    @property
    def _settings(self) -> ChatSettings:
        return self._controller.settings.get(ChatSettings)

    def join(self, viewer: Viewer, argument: str) -> None:
        """A wish may follow the word, because with an empty queue the game begins at once."""
        settings, rules = self._settings, self._controller.settings.get(SalesSettings).rules
        wish = read_wish(argument, rules) if argument else ChatWish()
        if wish is None or not self.can_join:
            return
        if self._is_queued_or_playing(viewer):
            self._replies.tell_place_or_haul(viewer)
        elif viewers.free_waiting(self._ledger) >= settings.free_queue_limit:
            return
        elif minutes := self._cooldown_left(viewer):
            self._replies.say(viewer, tr("you can join again in {n} min", n=minutes))
        else:
            allowed = wish.colours[: rules.deal_for(settings.free_packs).wishes]
            request = PurchaseRequest(
                buyer=viewer.name,
                packs=settings.free_packs,
                wishes=allowed,
                phrase=wish.phrase,
                amount=0,
                free_game=True,
                viewer=viewer.id,
            )
            self._controller.sales.buy(request)

    def withdraw(self, viewer: Viewer) -> bool:
        """Returns whether the viewer had a free game waiting."""
        row = viewers.last_free_game(self._ledger, viewer.id)
        if row is None or row.status is not Status.WAITING:
            return False
        self._controller.orders.withdraw(row.number)
        return True

    def leave(self, viewer: Viewer) -> None:
        if self.withdraw(viewer):
            self._replies.say(viewer, tr("left the queue"))

    def _is_queued_or_playing(self, viewer: Viewer) -> bool:
        """As far as the stage has shown, so that an answer does not give a finish away."""
        on_stage = self._ledger.on_stage_row
        if on_stage and on_stage.is_open and on_stage.viewer == viewer.id:
            return True
        return viewers.unfinished_order(self._ledger, viewer.id) is not None

    def _cooldown_left(self, viewer: Viewer) -> int:
        """In whole minutes, from the end of the viewer's last free game."""
        cooldown = self._settings.cooldown_minutes
        if not (row := viewers.last_free_game(self._ledger, viewer.id)):
            return 0
        entries = reversed(self._ledger.order(row.number).entries)
        ended = next((entry.at for entry in entries if isinstance(entry, Draw)), row.created)
        passed = (now() - ended) / timedelta(minutes=1)
        return math.ceil(cooldown - passed) if 0 <= passed < cooldown else 0
