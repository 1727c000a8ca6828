"""The console's play buttons by name, for HTTP calls and hotkeys."""

from collections.abc import Callable

from turtlebox.control.controller import Show


def _pause(show: Show) -> None:
    show.pause()
    show.stop_replay()


BUTTONS: dict[str, Callable[[Show], None]] = {
    "unbox": Show.unbox,
    "fill": Show.fill,
    "auto": Show.auto,
    "pause": _pause,
    "skip": Show.skip,
    "next": Show.next,
    "undo": Show.undo,
}
