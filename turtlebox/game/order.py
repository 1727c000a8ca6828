"""An order: its rules and entries, and all that follows from replaying them."""

import copy
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import assert_never

from msgspec import UNSET

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.money import check_amount
from turtlebox.common.text import tr
from turtlebox.game.draws import draw, seal_of
from turtlebox.game.entries import (
    Carry,
    Draw,
    Edit,
    Entry,
    Hold,
    Purchase,
    Refund,
    Ship,
    TopUp,
    Undo,
)
from turtlebox.game.events import Event, GameState, Opened, Undone
from turtlebox.game.grid import Grid
from turtlebox.game.play import Game, TopUpAt, check_packs
from turtlebox.game.rules import Rules


class Status(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    VOID = "void"

    @property
    def label(self) -> str:
        return {
            Status.WAITING: tr("Waiting"),
            Status.PLAYING: tr("Playing"),
            Status.FINISHED: tr("Finished"),
            Status.VOID: tr("Void"),
        }[self]


class Mode(StrEnum):
    SEALED = "sealed"
    MANUAL = "manual"


class Order:
    """Changes only through `add`. Work on a `copy` to keep the original if a step fails."""

    def __init__(self, number: int, rules: Rules, purchase: Purchase) -> None:
        self.number = number
        self.rules = rules
        self.purchase = purchase
        self.entries: list[Entry] = [purchase]
        self.buyer = purchase.buyer
        self.ref = purchase.ref
        self.source = purchase.source
        self.phrase = purchase.phrase
        self.amount = check_amount(purchase.amount)
        self.stream = purchase.stream
        self.ask_wish = purchase.ask_wish
        self.mode: Mode | None = None  # Fixed by the first pack.
        self.draws: list[str] = []
        self.top_ups: list[TopUpAt] = []
        self.refunded = 0
        self.void = False
        self.held = False
        self.ships = True
        self.shipped = False
        self._game = Game.start(rules, purchase.lucky, purchase.packs)

    def copy(self, grid: Grid | None = None) -> "Order":
        """An independent copy, which plays on `grid` if one is given."""
        twin = copy.copy(self)
        twin.entries, twin.draws, twin.top_ups = self.entries[:], self.draws[:], self.top_ups[:]
        twin._game = Game(self.rules, self.lucky, self.state, grid)
        return twin

    @property
    def state(self) -> GameState:
        return self._game.state

    @property
    def lucky(self) -> str | None:
        return self._game.lucky

    @property
    def first_packs(self) -> int:
        """The packs bought before any top-up."""
        return self.state.bought - sum(top_up.packs for top_up in self.top_ups)

    @property
    def status(self) -> Status:
        return self.status_at(self.state)

    def status_at(self, shown: GameState) -> Status:
        """The status for those who have seen play only as far as `shown`."""
        if self.void:
            return Status.VOID
        if shown.finished and self.state.finished:
            return Status.FINISHED
        return Status.WAITING if self.mode is None else Status.PLAYING

    @property
    def over(self) -> bool:
        return self.void or self.state.finished

    @property
    def seal(self) -> str | None:
        """None for real bags."""
        return None if self.mode is Mode.MANUAL else seal_of(self.purchase.seed)

    @property
    def revealed_seed(self) -> str | None:
        """The seed, once a sealed order is over. Nothing else may show it."""
        return self.purchase.seed if self.over and self.mode is not Mode.MANUAL else None

    def replay(self) -> Iterator[Event]:
        """The game's events from its start, without turtles that were taken back."""
        return Game.start(self.rules, self.lucky, self.first_packs).play(self.draws, self.top_ups)

    def account(self) -> Iterator[tuple[Entry, list[Event]]]:
        """Every entry with the events that it caused at the time."""
        order = Order(self.number, self.rules, self.purchase)
        yield self.purchase, []
        for entry in self.entries[1:]:
            yield entry, order.add(entry)

    def unbox(self) -> list[Event]:
        """Open the next sealed pack. Raises as `add` does."""
        colour = draw(self.rules, self.purchase.seed, self.phrase, self.state.opened)
        return self.add(Draw(colour=colour))

    def fill(self) -> list[Event]:
        """Unbox up to the next judging."""
        events: list[Event] = []
        while True:
            events += (step := self.unbox())
            if isinstance(step[0], Opened) and step[0].judged:
                return events

    def finish(self) -> list[Event]:
        """Unbox until no pack is left."""
        events = self.unbox()
        while not self.state.finished:
            events += self.unbox()
        return events

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> list[Event]:
        """Apply an entry. Raises NotNowError or BadInputError if the order cannot take it."""
        events: list[Event] = []
        match entry:
            case Draw():
                events = self._draw(entry)
            case Undo():
                events = [self._undo()]
            case TopUp():
                events = [self._top_up(entry)]
            case Edit():
                self._edit(entry)
            case Refund():
                self._refund(entry)
            case Hold():
                self._require_waiting(tr("Only a waiting order can be held."))
                self.held = entry.held
            case Ship():
                self._ship(entry)
            case Carry():
                self.stream = entry.stream
            case Purchase():
                raise BadInputError(tr("An order has only one purchase."))
            case _:
                assert_never(entry)
        self.entries.append(entry)
        return events

    def _draw(self, entry: Draw) -> list[Event]:
        self._require_not_void()
        if self.mode is Mode.MANUAL and not entry.manual:
            raise NotNowError(tr("This order is played with real bags: press a colour."))
        if self.mode is Mode.SEALED and entry.manual:
            raise NotNowError(tr("This order is simulated: it takes no colours. Press Unbox."))
        events = self._game.open(entry.colour)
        self.mode = Mode.MANUAL if entry.manual else Mode.SEALED
        self.draws.append(self.rules.colour(entry.colour).id)
        self.ask_wish = self.held = False
        return events

    def _undo(self) -> Undone:
        self._require_not_void()
        if self.mode is Mode.SEALED:
            raise NotNowError(tr("A simulated draw cannot be undone."))
        if not self.draws:
            raise NotNowError(tr("There is no turtle to take back."))
        if self.shipped:
            raise NotNowError(tr("Order #{number} is already shipped.", number=self.number))
        game = Game.start(self.rules, self.lucky, self.first_packs)
        colour = self.draws.pop()
        # Packs that were paid for stay bought, from the point that play went back to.
        self.top_ups = [TopUpAt(min(t.after, len(self.draws)), t.packs) for t in self.top_ups]
        for _ in game.play(self.draws, self.top_ups):
            pass
        self._game = game
        return Undone(colour, game.state)

    def _top_up(self, entry: TopUp) -> Event:
        self._require_not_void()
        amount = check_amount(self.amount + check_amount(entry.amount))
        event = self._game.top_up(entry.packs)
        self.amount = amount
        self.top_ups.append(TopUpAt(self.state.opened, entry.packs))
        return event

    def _edit(self, edit: Edit) -> None:
        if edit.amount is not UNSET and check_amount(edit.amount) < self.refunded:
            raise BadInputError(tr("The amount cannot be less than what was refunded."))
        if (edit.packs, edit.lucky, edit.phrase) != (UNSET, UNSET, UNSET):
            self._edit_game(edit)
        self.buyer = self.buyer if edit.buyer is UNSET else edit.buyer
        self.ref = self.ref if edit.ref is UNSET else edit.ref
        self.source = self.source if edit.source is UNSET else edit.source
        self.amount = self.amount if edit.amount is UNSET else edit.amount

    def _edit_game(self, edit: Edit) -> None:
        self._require_waiting(tr("Packs, wish and phrase are fixed once the first pack is opened."))
        packs = self.state.bought if edit.packs is UNSET else check_packs(edit.packs)
        self._game = Game.start(
            self.rules, self.lucky if edit.lucky is UNSET else edit.lucky, packs
        )
        if edit.packs is not UNSET:
            self.top_ups = []
        if edit.lucky is not UNSET:
            self.ask_wish = False
        if edit.phrase is not UNSET:
            self.phrase = edit.phrase

    def _refund(self, refund: Refund) -> None:
        if refund.void:
            self._require_not_void()
        if self.refunded + check_amount(refund.amount) > self.amount:
            raise BadInputError(tr("A refund cannot be more than what was paid."))
        self.refunded += refund.amount
        self.ships = refund.ships
        if refund.void:
            self.void = True
            self.ask_wish = self.held = False

    def _ship(self, entry: Ship) -> None:
        if entry.shipped and not (self.over and self.ships and self.draws):
            raise NotNowError(tr("Order #{number} has nothing to ship.", number=self.number))
        self.shipped = entry.shipped

    def _require_not_void(self) -> None:
        if self.void:
            raise NotNowError(tr("Order #{number} is void.", number=self.number))

    def _require_waiting(self, refusal: str) -> None:
        self._require_not_void()
        if self.mode is not None:
            raise NotNowError(refusal)
