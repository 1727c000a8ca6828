"""Builds what viewers may see of orders, without their seeds or amounts."""

from itertools import pairwise

from msgspec.structs import replace
from PySide6.QtCore import QTextBoundaryFinder

from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.forecast import Forecast
from turtlebox.control.scene import Cue, Haul, OrderView, Scene, Waiting
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.events import GameState
from turtlebox.game.order import Order
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.store import Ledger

_QUEUE_SHOWN = 8
_BEST_SHOWN = 5


def default_notice() -> str:
    return tr("For entertainment. Not for minors.")


def mask(name: str) -> str:
    """小玥龟 as 小*龟, without cutting an emoji or an accent in two."""
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Grapheme, name)
    units = name.encode("utf-16-le")  # Qt counts in these.
    edges = [0, *iter(finder.toNextBoundary, -1)]
    letters = [units[2 * start : 2 * end].decode("utf-16-le") for start, end in pairwise(edges)]
    return f"{letters[0] if len(letters) > 1 else ''}*{letters[-1] if len(letters) > 2 else ''}"


class Views:
    def __init__(self, ledger: Ledger, settings: Settings, forecast: Forecast) -> None:
        self._ledger = ledger
        self._settings = settings
        self._forecast = forecast
        self._queue: tuple[Waiting, ...] = ()
        self._waiting = 0
        self._best: tuple[Haul, ...] = ()
        self.reread()

    def reread(self) -> None:
        """Fetch the queue and the best hauls. Scenes are made far more often than these change."""
        ledger, queue = self._ledger, Queue(self._ledger)
        self._waiting = queue.count(held=False)
        self._queue = tuple(
            Waiting(row.number, row.buyer, row.packs, row.lucky, ledger.order(row.number).seal)
            for row in queue.first(_QUEUE_SHOWN, held=False)
        )
        best = ledger.best_hauls(_BEST_SHOWN)
        self._best = tuple(Haul(row.number, row.buyer, row.packs, row.opened) for row in best)

    @property
    def next_up(self) -> int | None:
        return self._queue[0].number if self._queue else None

    def count_purchases(self, count: int) -> None:
        """New orders joined the end of the queue, which is out of sight if the queue is long."""
        if len(self._queue) < _QUEUE_SHOWN:
            self.reread()
        else:
            self._waiting += count

    def order(self, order: Order, shown: GameState) -> OrderView:
        """An order as far as `shown`."""
        luck = None
        # A topped-up order plays differently from one that was bought whole. Asking from the
        # first pack on has the answer ready for the finish.
        if order.draws and not order.top_ups:
            luck = self._forecast.luck(order.rules, shown.bought, order.lucky, shown.opened)
        to_be_manual = order.mode is None and self._settings.get(Preferences).real_bags
        return OrderView(
            number=order.number,
            buyer=self._name(order.buyer),
            lucky=order.lucky,
            rules=order.rules,
            state=shown,
            status=order.status_at(shown),
            mode=order.mode,
            seal=None if to_be_manual else order.seal,
            phrase=order.phrase,
            luck=luck if shown.finished else None,
        )

    def scene(
        self, live: OrderView | None, replayed: OrderView | None, cues: tuple[Cue, ...]
    ) -> Scene:
        sales_settings = self._settings.get(SalesSettings)
        tiers = tuple(sorted({tier.packs for tier in sales_settings.prices.tiers}))
        return Scene(
            rules=sales_settings.rules,
            order=replayed or live,
            cues=cues,
            queue=tuple(replace(each, buyer=self._name(each.buyer)) for each in self._queue),
            waiting=self._waiting,
            best=tuple(replace(haul, buyer=self._name(haul.buyer)) for haul in self._best),
            typical=self._forecast.typical(sales_settings.rules, tiers),
            notice=default_notice() if sales_settings.notice is None else sales_settings.notice,
            replay=replayed is not None,
        )

    def _name(self, buyer: str) -> str:
        return mask(buyer) if self._settings.get(Preferences).mask_names else buyer
