"""The console's play buttons by name, for HTTP calls and hotkeys."""

from collections.abc import Callable

from turtlebox.control.controller import Controller


def _pause(controller: Controller) -> None:
    controller.pause()
    controller.stop_replay()


BUTTONS: dict[str, Callable[[Controller], None]] = {
    "unbox": Controller.unbox,
    "fill": Controller.fill,
    "auto": Controller.auto,
    "pause": _pause,
    "skip": Controller.skip,
    "next": Controller.next,
    "undo": Controller.undo,
}
