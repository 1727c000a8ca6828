"""The console's play buttons, for HTTP calls and hotkeys."""

from collections.abc import Callable

from turtlebox.errors import NotNowError
from turtlebox.show.house import Habits
from turtlebox.show.show import Show
from turtlebox.text import tr

BUTTONS: dict[str, Callable[[Show], None]] = {
    "unbox": Show.unbox,
    "fill": Show.fill,
    "auto": Show.auto,
    "skip": Show.skip,
    "pause": Show.pause,
    "next": Show.next,
    "undo": Show.undo,
}
_SIMULATING = ("unbox", "fill", "auto", "skip")


def press(show: Show, button: str) -> None:
    """Raises as the show's command does."""
    # The console hides these for real bags: one stray press would make the order simulated.
    unstarted = show.order is None or show.order.mode is None
    if button in _SIMULATING and unstarted and show.settings.get(Habits).real_bags:
        raise NotNowError(tr("This order is played with real bags: press a colour."))
    BUTTONS[button](show)
