"""What decides an order's game, and replaying it from there."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from turtlebox.game.entries import Correct
from turtlebox.game.events import Event, GameState
from turtlebox.game.play import Game, TopUpAt
from turtlebox.game.rules import Rules

CHECKPOINT_PACKS = 1_000

# An import asks the same few questions thousands of times.
checked_wishes = lru_cache(maxsize=256)(Rules.checked_wishes)


class OrderPlay:
    """The part of an `Order` that decides its game."""

    def __init__(self, rules: Rules, wishes: tuple[str, ...], packs: int) -> None:
        self.rules = rules
        self.wishes = checked_wishes(rules, wishes, packs)
        self.first_packs = packs  # Those bought before any top-up.
        self.start: tuple[str | None, ...] = ()
        self.draws: list[str] = []
        self.top_ups: list[TopUpAt] = []
        # The state after every `CHECKPOINT_PACKS` draws. With them, loading a long order or
        # undoing a bag replays only its last part.
        self.checkpoints: list[GameState] = []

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

    def _correction(self, pack: int, colour: str) -> Correct:
        """The entry that gives bag number `pack`, from 1, another colour.

        The order may then win fewer packs. A top-up comes earlier if the order would end without
        it, and bags after the order's new end no longer count.
        """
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
