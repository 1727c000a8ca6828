"""Builds the scene from the ledger, the forecast and what chat has to show."""

from collections.abc import Callable, Sequence
from functools import partial
from heapq import nsmallest
from itertools import pairwise

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTextBoundaryFinder, Signal

from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.forecast import Forecast
from turtlebox.control.scene import (
    Audience,
    AudienceSettings,
    Cue,
    Haul,
    LuckyHaul,
    OrderView,
    Place,
    Scene,
    Tally,
    Waiting,
    place_text,
)
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.strip import Strip
from turtlebox.game.draws import visible_text
from turtlebox.game.entries import Draw
from turtlebox.game.events import GameState
from turtlebox.game.order import Mode, Order, Status
from turtlebox.game.outs import outs
from turtlebox.ledger import standings
from turtlebox.ledger.queue import Queue, earlier_turtles
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger
from turtlebox.odds.figures import Odds

_MAX_LUCK = 0.999  # A sample cannot show that a haul beats every order.

_QUEUE_SHOWN = 8
_MAX_RANKED = 40
# Seconds for each pack bought, until the stream has a pace of its own.
_SIMULATED_SECONDS, _REAL_BAGS_SECONDS = 3.0, 12.0


def order_view(
    ledger: Ledger, settings: Settings, order: Order, shown: GameState, odds: Odds | None
) -> OrderView:
    """An order as far as `shown`, with no seed or amount. `odds` are those of orders like it."""
    view = OrderView(
        number=order.number,
        buyer=public_name(settings, order.buyer),
        wishes=order.wishes,
        rules=order.rules,
        state=shown,
        status=order.status_at(shown),
        mode=order.mode,
        seal=None if real_bags(settings, order.mode) else order.seal,
        phrase=order.phrase,
        free_game=order.free_game,
        on_the_house=bool(order.continues) and not order.amount,
        outs=() if order.void else outs(order.rules, order.wishes, shown),
        continues=order.continues,
        earlier_turtles=earlier_turtles(ledger, order.number) if order.continues else None,
        lost_in_restore=order.lost_in_restore,
    )
    if shown.finished or order.void:
        draws = (entry for entry in reversed(order.entries) if isinstance(entry, Draw))
        view = replace(view, played=next(draws, order.purchase).at)
    if odds and shown.finished and not order.void:
        fewer, no_more = odds.share_below(shown.opened), odds.share_below(shown.opened + 1)
        view = replace(view, percentile=(fewer + no_more) / 2, luck=luck_of(odds, shown.opened))
    return view


def luck_of(odds: Odds | None, turtles: int) -> float | None:
    """The share of orders with fewer turtles, for a haul above the median."""
    if odds is None or turtles <= odds.percentile(50):
        return None
    return min(odds.share_below(turtles), _MAX_LUCK)


def real_bags(settings: Settings, mode: Mode | None) -> bool:
    """As an order began, or until then as the operator has set."""
    return mode is Mode.MANUAL if mode else settings.get(Preferences).real_bags


def public_name(settings: Settings, name: str) -> str:
    if settings.get(AudienceSettings).hides(name):
        return "***"
    if not visible_text(name):  # Platforms allow a name of filler characters.
        return tr("No name")
    return mask(name) if settings.get(Preferences).mask_names else name


def mask(name: str) -> str:
    """小玥龟 as 小*龟, without cutting an emoji or an accent in two."""
    letters = split_text(name, QTextBoundaryFinder.BoundaryType.Grapheme)
    return f"{letters[0] if len(letters) > 1 else ''}*{letters[-1] if len(letters) > 2 else ''}"


def split_text(text: str, at: QTextBoundaryFinder.BoundaryType) -> list[str]:
    finder = QTextBoundaryFinder(at, text)
    units = text.encode("utf-16-le")  # Qt counts in these.
    edges = [0, *iter(finder.toNextBoundary, -1)]
    return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in pairwise(edges)]


def default_notice() -> str:
    return tr("For entertainment. Not for minors.")


def _leaves_the_hauls(was: OrderRow | None, row: OrderRow) -> bool:
    """Whether a finished order was voided, or had a bag corrected or taken back."""
    if was is None or was.status is not Status.FINISHED:
        return False
    return row.status is not Status.FINISHED or row.opened != was.opened


class SceneBuilder(QObject):
    changed = Signal()  # The strip or the guesses changed.

    def __init__(
        self,
        ledger: Ledger,
        queue: Queue,
        settings: Settings,
        forecast: Forecast,
        clock: Callable[[], float],
    ) -> None:
        super().__init__()
        self.strip = Strip(clock)
        self._ledger = ledger
        self._queue = queue
        self._settings = settings
        self._forecast = forecast
        self._audience = Audience()
        self._top_hauls: list[tuple[OrderRow, Order]] = []
        self._luckiest: list[LuckyHaul] | None = None
        self.strip.changed.connect(self.changed)
        forecast.changed.connect(self._forget_luckiest)
        self._hauls = standings.Hauls(ledger)
        self._read_queue()
        self._read_standings(Change(many=True))

    # Reading the ledger. Scenes are made far more often than these lists change.

    def follow(self, change: Change) -> None:
        bought = [row for was, row in change.rows if was is None]
        if bought and len(bought) == len(change.rows) and self._join_out_of_sight(bought):
            self._waiting += len(bought)
            self._waiting_packs += sum(row.packs for row in bought)
        elif change.queue:
            self._read_queue()
            self.strip.reword()
        if change.many or any(_leaves_the_hauls(was, row) for was, row in change.rows):
            self._hauls = standings.Hauls(self._ledger)
        else:
            for row in change.finished:
                self._hauls.add(row.number)
        if change.many or any(
            not (row.is_open and (was or row).is_open) for was, row in change.rows
        ):
            self._read_standings(change)
        if isinstance(change.settings, AudienceSettings | Preferences):  # A name may now be hidden.
            self.strip.clear()
        self._thank(bought)

    def _read_standings(self, change: Change) -> None:
        ledger = self._ledger
        self._best = [ledger.row(number) for number in self._hauls.largest()]
        # Loading an order replays it, so one that has not changed is kept.
        known = {row.number: (row, order) for row, order in self._top_hauls}
        self._top_hauls = []
        for number in self._hauls.best_of_each_kind(_MAX_RANKED):
            kept = known.get(number)
            if not kept or (change.touches(number) and kept[0] != ledger.row(number)):
                kept = ledger.row(number), ledger.order(number)
            self._top_hauls.append(kept)
        self._voided = standings.void_count(ledger)
        self._seconds_per_pack = standings.seconds_per_pack(ledger)
        self._forget_luckiest()

    def _read_queue(self) -> None:
        self._waiting, self._waiting_packs = self._queue.size()
        self.first = [
            Waiting(
                row.number, row.buyer, row.packs, row.wishes, self._ledger.order(row.number).seal
            )
            for row in self._queue.ready(_QUEUE_SHOWN)
        ]

    def _join_out_of_sight(self, rows: Sequence[OrderRow]) -> bool:
        """Whether new orders are ready, at the end of a long queue. Most are, in a rush."""
        paid = any(not row.free_game for row in rows)
        return len(self.first) == _QUEUE_SHOWN and not (
            any(row.continues or row.ask_wish for row in rows)
            or (paid and self._queue.has_free_games())
        )

    def _thank(self, rows: Sequence[OrderRow]) -> None:
        for row in rows:
            if self.strip.full:
                break
            if not self._queue.why_passed_over(row):
                self.strip.thank(partial(self._thanks, row))

    def _thanks(self, row: OrderRow) -> str:
        name = self.public_name(row.buyer)
        if place := self.place_of(row.number):
            return tr("Thank you, {name}! No. {place} in the queue", name=name, place=place.place)
        return tr("Thank you, {name}!", name=name)

    # Answers for viewers

    def public_name(self, name: str) -> str:
        """A buyer's or viewer's name as the stage may show it."""
        return public_name(self._settings, name)

    def place_of(self, number: int) -> Place | None:
        """None for an order that is passed over, or not in the queue."""
        if (ahead := self._queue.ahead_of(number)) is None:
            return None
        orders, packs = ahead
        on_stage = self._ledger.on_stage
        if on_stage is not None and (row := self._ledger.row(on_stage)).status is not Status.VOID:
            packs += min(row.packs, row.packs + row.bonus - row.opened)
        return Place(orders + 1, self._seconds_for(packs))

    def turn_text(self, row: OrderRow) -> str:
        """When an order that is not over will play, or why it waits."""
        if place := self.place_of(row.number):
            return place_text(place)
        if row.number == self._ledger.on_stage:
            return tr("On stage now")
        return self._queue.why_passed_over(row)

    def median_of(self, number: int) -> int | None:
        """The simulated median haul of orders like this one, once it is known."""
        odds = self._forecast.odds_like(self._ledger.order(number))
        return odds.percentile(50) if odds else None

    def show_guesses(
        self, upcoming: Tally | None, current: Tally | None, join_word: str = ""
    ) -> None:
        self._audience = Audience(upcoming, current, join_word)
        self.changed.emit()

    # Scenes

    def order(self, order: Order, shown: GameState) -> OrderView:
        """An order as far as `shown`."""
        # Asking from the first pack on has the answer ready for the finish.
        odds = self._forecast.odds_like(order) if order.draws else None
        view = order_view(self._ledger, self._settings, order, shown, odds)
        if view.luck:
            others = [haul.luck for haul in self._ranked() if haul.number != order.number]
            return replace(view, record=bool(others) and view.luck > others[0])
        return view

    def terms(self) -> Scene:
        """A scene with only what is on offer: the rules, prices, typical hauls and notice."""
        sales = self._settings.get(SalesSettings)
        tiers = tuple(sorted({tier.packs for tier in sales.prices.tiers}))
        notice = default_notice() if sales.notice is None else sales.notice
        typical = self._forecast.typical(sales.rules, tiers)
        return Scene(sales.rules, typical=typical, prices=sales.prices, notice=notice)

    def scene(
        self, live: OrderView | None, replayed: OrderView | None, cues: tuple[Cue, ...]
    ) -> Scene:
        name = self.public_name
        playing = live and live.status is not Status.VOID
        on_stage = min(live.state.bought, live.state.packs_left) if live and playing else 0
        audience = self._audience
        if tally := audience.current:
            audience = replace(
                audience, current=replace(tally, right=tuple(map(name, tally.right)))
            )
        return replace(
            self.terms(),
            order=replayed or live,
            cues=cues,
            queue=tuple(replace(each, buyer=name(each.buyer)) for each in self.first),
            waiting=self._waiting,
            wait=self._seconds_for(on_stage + self._waiting_packs),
            best=tuple(
                Haul(row.number, name(row.buyer), row.packs, row.opened) for row in self._best
            ),
            luckiest=tuple(replace(haul, buyer=name(haul.buyer)) for haul in self._ranked()),
            voided=self._voided,
            messages=self.strip.messages,
            audience=audience,
            real_bags=real_bags(self._settings, live.mode if live else None),
            replay=replayed is not None,
        )

    def _seconds_for(self, packs: int) -> float:
        default = _REAL_BAGS_SECONDS if real_bags(self._settings, None) else _SIMULATED_SECONDS
        return packs * (self._seconds_per_pack or default)

    def _ranked(self) -> list[LuckyHaul]:
        """The stream's luckiest hauls. Of two that tie, the earlier comes first."""
        if self._luckiest is None:
            hauls = [
                LuckyHaul(row.number, row.buyer, row.packs, row.opened, luck, bool(row.wishes))
                for row, order in self._top_hauls
                if (luck := luck_of(self._forecast.odds_like(order), row.opened))
            ]
            self._luckiest = nsmallest(standings.BEST, hauls, lambda it: (-it.luck, it.number))
        return self._luckiest

    def _forget_luckiest(self) -> None:
        self._luckiest = None
