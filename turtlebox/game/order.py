"""An order: its rules and entries, and all that follows from replaying them."""

import copy
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import assert_never, cast

from msgspec import UNSET

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.money import check_amount
from turtlebox.common.text import Worded, tr, tr_later
from turtlebox.game.draws import draw, seal_of
from turtlebox.game.entries import (
    Carry,
    Correct,
    Draw,
    Edit,
    Entry,
    Hold,
    LostInRestore,
    Move,
    Purchase,
    Refund,
    Reseal,
    Ship,
    Start,
    TopUp,
    Undo,
)
from turtlebox.game.events import Event, GameState, Opened, Undone
from turtlebox.game.grid import Grid
from turtlebox.game.play import Game, TopUpAt, check_packs
from turtlebox.game.rules import Rules

MAX_CORRECTED = 1_000  # How many bags back a correction can reach. All after it are replayed.

_EDITED_AS_GIVEN = ("buyer", "ref", "source", "amount", "phrase", "viewer")

CHECKPOINT_PACKS = 1_000

# An import asks the same few questions thousands of times.
checked_wishes = lru_cache(maxsize=256)(Rules.checked_wishes)


class Status(Worded):
    WAITING = "waiting", tr_later("Waiting")
    PLAYING = "playing", tr_later("Playing")
    FINISHED = "finished", tr_later("Finished")
    VOID = "void", tr_later("Void")


class Mode(Worded):
    SEALED = "sealed", tr_later("Sealed draws")
    MANUAL = "manual", tr_later("Real bags")


class Order:
    """Changes only through `add`. Work on a `copy` to keep the original if a step fails."""

    def __init__(self, number: int, rules: Rules, purchase: Purchase) -> None:
        self.rules = rules
        self.first_packs = check_packs(purchase.packs)  # Those bought before any top-up.
        self.wishes = checked_wishes(rules, purchase.wishes, self.first_packs)
        self.start: tuple[str | None, ...] = ()
        self.draws: list[str] = []
        self.top_ups: list[TopUpAt] = []
        # The state after every `CHECKPOINT_PACKS` draws. With them, loading a long order or
        # undoing a bag replays only its last part.
        self.checkpoints: list[GameState] = []
        self.number = number
        self.purchase = purchase
        self.entries: list[Entry] = [purchase]
        self.continues = purchase.continues
        self.free_game = purchase.free_game
        self.buyer = purchase.buyer
        # The ledger gives both to a paid order, and after that only a `Move` changes them.
        self.buyer_id: int | None = None
        self.parcel: int | None = None
        self.viewer = purchase.viewer
        self.ref = purchase.ref
        self.source = purchase.source
        self.seed = purchase.seed
        self.phrase = purchase.phrase
        self.amount = check_amount(purchase.amount)
        self.stream = purchase.stream
        self.ask_wish = purchase.ask_wish
        self.mode: Mode | None = None  # Fixed by the first pack.
        self.refunded = 0
        self.void = False
        self.held = False
        self.shipped = False
        self.lost_in_restore = 0  # The most opened packs that a restore has taken back.
        self._to_send = not purchase.free_game
        self._game = self.new_game()

    def copy(self, grid: Grid | None = None) -> "Order":
        """An independent copy, which plays on `grid` if one is given."""
        twin = copy.copy(self)
        twin.entries, twin.draws = self.entries[:], self.draws[:]
        twin.top_ups, twin.checkpoints = self.top_ups[:], self.checkpoints[:]
        twin._game = Game(self.rules, self.wishes, self.state, grid)
        return twin

    # Reading

    @property
    def state(self) -> GameState:
        return self._game.state

    @property
    def leftover(self) -> tuple[str | None, ...]:
        """The turtles that a continuation starts from."""
        return () if self.void else self.state.leftover

    @property
    def ships(self) -> bool:
        """Whether its turtles go to the buyer. A refund cannot call back a parcel that has left."""
        return self._to_send or self.shipped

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
    def begun(self) -> bool:
        """Whether a pack is open. Undoing every real bag makes this false again."""
        return bool(self.draws)

    @property
    def over(self) -> bool:
        return self.void or self.state.finished

    @property
    def seal(self) -> str | None:
        """None for real bags."""
        return None if self.mode is Mode.MANUAL else seal_of(self.seed)

    @property
    def revealed_seed(self) -> str | None:
        """The seed, once a sealed order is over. Nothing else may show it."""
        return self.seed if self.over and self.mode is not Mode.MANUAL else None

    # Changing. Each raises as `add` does.

    def unbox(self) -> list[Event]:
        """Open the next sealed pack."""
        colour = draw(self.rules, self.seed, self.phrase, self.state.opened)
        return self.add(Draw(colour=colour))

    def fill(self, most: float = math.inf) -> list[Event]:
        """Unbox up to the next judging, or `most` packs."""
        end, events = self.state.opened + most, list[Event]()
        while self.state.opened < end:
            events += (step := self.unbox())
            if self.over or any(isinstance(event, Opened) and event.judged for event in step):
                break
        return events

    def finish(self, most: float = math.inf) -> list[Event]:
        """Unbox until no pack is left, or `most` packs."""
        end, events = self.state.opened + most, self.unbox()
        while not self.state.finished and self.state.opened < end:
            events += self.unbox()
        return events

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.add(entry)

    def resume(self, entries: Sequence[Entry], checkpoints: list[GameState]) -> None:
        """Like `extend` for stored entries, but trusts them and plays only the last part."""
        for kind, run in groupby(entries, key=type):
            if kind is Draw:  # Nearly all are, and in a run only the colours differ.
                *earlier, last = cast(Iterable[Draw], run)
                self.entries += earlier
                self.draws += [entry.colour for entry in earlier]
                self._record(last)
            else:
                for entry in run:
                    self._record(entry)
        self.checkpoints = checkpoints
        self._game = self._current_game()

    def add(self, entry: Entry) -> list[Event]:
        """Apply an entry. Raises NotNowError or BadInputError if the order cannot take it."""
        _check_entry(self, entry)
        events: list[Event] = []
        match entry:
            case Draw():
                events = self._game.open(entry.colour)
                self._record(entry)
                if self.state.opened % CHECKPOINT_PACKS == 0:
                    self.checkpoints.append(self.state)
            case TopUp():
                events = [self._game.top_up(entry.packs)]
                self._record(entry)
            case Undo():
                colour = self.draws[-1]
                self._record(entry)
                self._game = self._current_game()
                events = [Undone(colour, self.state)]
            case Start() | Correct() | Edit(changes_game=True):
                self._record(entry)
                self._game = self._current_game()
            case _:
                self._record(entry)
        return events

    def _record(self, entry: Entry) -> None:  # noqa: C901 (a case for each kind of entry)
        """All that an entry does besides playing."""
        match entry:
            case Draw():
                self.draws.append(self.rules.colour(entry.colour).id)
                self.mode = Mode.MANUAL if entry.manual else Mode.SEALED
                self.ask_wish = self.held = False
            case Undo():
                self._undo()
            case Correct():
                self._correct(entry)
            case Start():
                self.start = entry.turtles
            case TopUp():
                self.amount += entry.amount
                self.top_ups.append(TopUpAt(len(self.draws), entry.packs))
            case Edit():
                self._record_edit(entry)
            case Refund():
                self.refunded += entry.amount
                self._to_send = entry.ships and not self.free_game
                if entry.void:
                    self.void, self.ask_wish, self.held = True, False, False
            case Hold():
                self.held = entry.held
            case Ship():
                self.shipped = entry.shipped
            case Move():
                self.buyer_id, self.parcel = entry.buyer_id, entry.parcel
            case Carry():
                self.stream = entry.stream
            case LostInRestore():
                self.lost_in_restore = max(self.lost_in_restore, entry.packs)
            case Reseal():
                self.seed, self.phrase = entry.seed, ""
            case Purchase():
                raise BadInputError(tr("An order has only one purchase."))
            case _:
                assert_never(entry)
        self.entries.append(entry)

    def _record_edit(self, edit: Edit) -> None:
        if edit.packs is not UNSET:
            self.first_packs, self.top_ups = edit.packs, []
        if edit.wishes is not UNSET:
            bought = self.first_packs + sum(top_up.packs for top_up in self.top_ups)
            self.wishes = self.rules.checked_wishes(edit.wishes, bought)
            self.ask_wish = False
        for name in _EDITED_AS_GIVEN:
            if (value := getattr(edit, name)) is not UNSET:
                setattr(self, name, value)

    # Replaying

    def new_game(self) -> Game:
        return Game.start(self.rules, self.wishes, self.first_packs, self.start)

    def events(self) -> Iterator[Event]:
        """The game's events from its start, without turtles that were taken back."""
        return self.new_game().play(self.draws[:], self.top_ups[:])

    def _current_game(self) -> Game:
        """The game after all draws, played from the last checkpoint."""
        game = self._game_before(len(self.draws))
        begin = game.state.opened
        top_ups = [top_up for top_up in self.top_ups if top_up.after >= begin]
        for opened in range(begin + CHECKPOINT_PACKS, len(self.draws) + 1, CHECKPOINT_PACKS):
            part = [top_up for top_up in top_ups if top_up.after < opened]
            deque(game.play(self.draws[begin:opened], part), maxlen=0)
            self.checkpoints.append(game.state)
            begin, top_ups = opened, top_ups[len(part) :]
        deque(game.play(self.draws[begin:], top_ups), maxlen=0)
        return game

    def _undo(self) -> None:
        self.draws.pop()
        # Packs that were paid for stay bought, from the point that play went back to.
        self.top_ups = [TopUpAt(min(t.after, len(self.draws)), t.packs) for t in self.top_ups]
        del self.checkpoints[len(self.draws) // CHECKPOINT_PACKS :]

    def _correct(self, entry: Correct) -> None:
        self.draws[entry.pack - 1] = entry.colour
        del self.draws[len(self.draws) - entry.dropped :]
        del self.checkpoints[(entry.pack - 1) // CHECKPOINT_PACKS :]
        if entry.top_ups:
            places = zip(entry.top_ups, self.top_ups, strict=True)
            self.top_ups = [TopUpAt(after, top_up.packs) for after, top_up in places]

    def correction(self, pack: int, colour: str) -> Correct:
        """The entry that would give real bag number `pack`, from 1, another colour.

        The order may then win fewer packs. A top-up comes earlier if the order would end without
        it, and bags after the order's new end no longer count.
        """
        colour = self.rules.colour(colour).id
        _check_correction(self, pack)
        draws = [*self.draws[: pack - 1], colour, *self.draws[pack:]]
        game = self._game_before(pack - 1)
        places = [top_up.after for top_up in self.top_ups if top_up.after < game.state.opened]
        waiting = deque(self.top_ups[len(places) :])
        while (before := game.state).opened < len(draws) and not before.finished:
            if not (waiting and waiting[0].after == before.opened):
                game.open(draws[before.opened])
                if not (waiting and game.state.finished):
                    continue
                game = Game(self.rules, self.wishes, before)
            game.top_up(waiting.popleft().packs)
            places.append(before.opened)
        places += [top_up.after for top_up in waiting]
        moved = places != [top_up.after for top_up in self.top_ups]
        return Correct(
            pack=pack,
            colour=colour,
            dropped=len(draws) - game.state.opened,
            top_ups=tuple(places) if moved else (),
        )

    def _game_before(self, opened: int) -> Game:
        """The game at the last checkpoint that has at most `opened` packs opened."""
        usable = self.checkpoints[: opened // CHECKPOINT_PACKS]
        return Game(self.rules, self.wishes, usable[-1]) if usable else self.new_game()


# Which entries an order can take. Stored entries are checked again on replay, so only loosen these.


def _check_entry(order: Order, entry: Entry) -> None:
    """Raises NotNowError or BadInputError. The game itself refuses a pack too many."""
    match entry:
        case Draw():
            _check_draw(order, entry)
        case Undo():
            _require_real_bags(order)
        case Correct():
            _check_correction(order, entry.pack)
        case TopUp():
            _check_top_up(order, entry)
        case Start() | Reseal():
            _require_not_begun(order)
        case Edit():
            _check_edit(order, entry)
        case Refund():
            _check_refund(order, entry)
        case Hold() if order.over:
            _require_not_void(order)
            raise NotNowError(tr("The order is finished: no pack is left."))
        case Ship(shipped=True) if not (order.over and order.ships and order.begun):
            raise NotNowError(tr("Order #{number} has nothing to ship.", number=order.number))


def _check_draw(order: Order, draw: Draw) -> None:
    _require_not_void(order)
    if order.mode is Mode.MANUAL and not draw.manual:
        raise NotNowError(tr("This order is played with real bags: press a colour."))
    if order.mode is Mode.SEALED and draw.manual:
        raise NotNowError(tr("This order is simulated: it takes no colours. Press Unbox."))


def _check_correction(order: Order, pack: int) -> None:
    _require_real_bags(order)
    last = len(order.draws)
    first = max(last - MAX_CORRECTED, 0) + 1
    if not first <= pack <= last:
        raise BadInputError(tr("Bags {first} to {last} can be corrected.", first=first, last=last))


def _check_top_up(order: Order, top_up: TopUp) -> None:
    _require_not_void(order)
    _require_paid(order)
    check_amount(order.amount + check_amount(top_up.amount))
    if not order.begun:  # More packs can mean another deal, with fewer wishes.
        order.rules.check_wish_count(order.wishes, order.state.bought + check_packs(top_up.packs))


def _check_refund(order: Order, refund: Refund) -> None:
    if refund.void:
        _require_not_void(order)
    if order.refunded + check_amount(refund.amount) > order.amount:
        raise BadInputError(tr("A refund cannot be more than what was paid."))


def _check_edit(order: Order, edit: Edit) -> None:
    if edit.amount is not UNSET:
        if check_amount(edit.amount) < order.refunded:
            raise BadInputError(tr("The amount cannot be less than what was refunded."))
        if edit.amount:
            _require_paid(order)
    if edit.changes_game:
        _require_not_begun(order)
        order.rules.checked_wishes(
            order.wishes if edit.wishes is UNSET else edit.wishes,
            order.state.bought if edit.packs is UNSET else check_packs(edit.packs),
        )


def _require_not_void(order: Order) -> None:
    if order.void:
        raise NotNowError(tr("Order #{number} is void.", number=order.number))


def _require_not_begun(order: Order) -> None:
    _require_not_void(order)
    if order.begun:
        raise NotNowError(tr("Packs, wish and phrase are fixed once the first pack is opened."))


def _require_paid(order: Order) -> None:
    if order.free_game:
        raise NotNowError(tr("A free game takes no money. Enter a new order."))


def _require_real_bags(order: Order) -> None:
    _require_not_void(order)
    if order.mode is Mode.SEALED:
        raise NotNowError(tr("A simulated draw cannot be undone."))
    if not order.begun:
        raise NotNowError(tr("There is no turtle to take back."))
    if order.shipped:
        raise NotNowError(tr("Order #{number} is already shipped.", number=order.number))
