"""Made-up buyers and viewers for `--demo`. The viewers' messages take the real path."""

import random

from PySide6.QtCore import QObject, QTimer

from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.inputs.chat.reader import ChatMessage, Verb, word_to_show
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.chat.settings import ChatSettings

_FREE_WAITING = 4
_PAID_EVERY = 3  # Orders. Paid ones go first, so more would keep the free games waiting.


def handles() -> list[str]:
    return tr("Pond Fan,Shell Seeker,Lily Pad,Slow & Steady,Lucky Star 🌟,Night Owl").split(",")


def _viewer_names() -> list[str]:
    return tr("Pebble,Mossy,Sunny Rock,Little Wave,Tea Break,Maple,Duckweed,Dozy").split(",")


class Demo(QObject):
    def __init__(self, controller: Controller, chat: ChatService) -> None:
        super().__init__()
        self._controller = controller
        self._chat = chat
        self._timer = QTimer(self, interval=1500)
        self._timer.timeout.connect(self.step)
        self._timer.start()
        controller.settings.update(Preferences, pause_between_buyers=3.0)
        controller.settings.update(
            ChatSettings, free_packs=5, free_queue_limit=_FREE_WAITING, cooldown_minutes=0
        )
        self._sell()
        for name in _viewer_names()[:_FREE_WAITING]:
            self._say(name, Verb.JOIN)
        controller.auto.run_queue()

    def step(self) -> None:
        if self._controller.shown_ledger.last_number % _PAID_EVERY == 0:
            self._sell()
        names = _viewer_names()
        self._say(random.choice(names), random.choice((Verb.OVER, Verb.UNDER)))
        (verb,) = random.choices((Verb.JOIN, Verb.WISH, Verb.ME, Verb.OVER), weights=(2, 3, 1, 10))
        wish = f"{self._any_colour()} {random.randrange(1000, 10_000)}"
        self._say(random.choice(names), verb, wish if verb is Verb.WISH else "")

    def _sell(self) -> None:
        names = handles()
        self._controller.sales.buy(
            PurchaseRequest(
                buyer=names[self._controller.shown_ledger.last_number // _PAID_EVERY % len(names)],
                packs=random.choice((5, 10, 10, 20)),
                wishes=(self._any_colour(),),
            )
        )

    def _any_colour(self) -> str:
        return random.choice(self._controller.settings.get(SalesSettings).rules.table_colours).id

    def _say(self, name: str, verb: Verb, argument: str = "") -> None:
        text = f"{word_to_show(self._chat.settings.words, verb)} {argument}".strip()
        self._chat.receive(ChatMessage.of("demo", name, name, text))
