"""Guesses at a haul against its median. They have no stake and no prize, and are not stored."""

from itertools import islice

from turtlebox.control.controller import Controller
from turtlebox.control.scene import Tally
from turtlebox.game.order import Status
from turtlebox.inputs.chat.settings import Viewer
from turtlebox.ledger.rows import OrderRow

MAX_GUESSES = 25_000  # On one order.
_NAMES_SHOWN = 6


class _Round:
    """The guesses on one order: by viewer id, those who said over and those who said under."""

    def __init__(self) -> None:
        self.number: int | None = None  # Known once the order begins.
        self.median: int | None = None
        self.over: dict[str, Viewer] = {}
        self.under: dict[str, Viewer] = {}

    def __len__(self) -> int:
        return len(self.over) + len(self.under)

    def remove(self, viewer: Viewer) -> None:
        self.over.pop(viewer.id, None)
        self.under.pop(viewer.id, None)


class Guesses:
    """A guess is on the next order to begin, and can be changed until its first pack is drawn."""

    def __init__(self, controller: Controller) -> None:
        self._playback = controller.playback
        self._open, self._closed = _Round(), _Round()

    def guess(self, viewer: Viewer, *, over: bool) -> None:
        self._open.remove(viewer)
        if len(self._open) < MAX_GUESSES:
            (self._open.over if over else self._open.under)[viewer.id] = viewer

    def remove(self, viewer: Viewer) -> None:
        self._open.remove(viewer)
        self._closed.remove(viewer)

    def close_if_begun(self, was: OrderRow | None, row: OrderRow) -> None:
        if was and was.status is Status.WAITING and row.mode:
            self._closed, self._open = self._open, _Round()
            self._closed.number = row.number

    def upcoming(self, words: tuple[str, str]) -> Tally:
        shown = self._playback.shown_order
        not_begun = shown and shown.status is Status.WAITING
        number = shown.number if shown and not_begun else self._playback.next_up
        median = self._playback.scenes.median_of(number) if number else None
        return Tally(len(self._open.over), len(self._open.under), median, words=words)

    def current(self, words: tuple[str, str]) -> Tally | None:
        """The guesses on the order on stage, as far as it has been shown."""
        shown, closed = self._playback.shown_order, self._closed
        if not (closed and shown and shown.number == closed.number) or shown.status is Status.VOID:
            return None
        closed.median = closed.median or self._playback.scenes.median_of(shown.number)
        names = tuple(viewer.name for viewer in self.first_right())
        return Tally(
            len(closed.over), len(closed.under), closed.median, names, len(self._right()), words
        )

    def first_right(self) -> list[Viewer]:
        return list(islice(self._right().values(), _NAMES_SHOWN))

    def _right(self) -> dict[str, Viewer]:
        shown = self._playback.shown_order
        if not (shown and shown.number == self._closed.number and shown.state.finished):
            return {}
        median = self._closed.median
        if median is None or median == shown.state.opened:
            return {}
        return self._closed.over if shown.state.opened > median else self._closed.under
