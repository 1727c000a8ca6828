"""The console's play buttons by name, for HTTP calls and hotkeys."""

from collections.abc import Callable

from turtlebox.control.controller import Controller


def _pause(controller: Controller) -> None:
    controller.auto.pause()
    controller.playback.stop_replay()


BUTTONS: dict[str, Callable[[Controller], None]] = {
    "unbox": lambda controller: controller.play.unbox(),
    "fill": lambda controller: controller.play.fill(),
    "auto": lambda controller: controller.auto.run_order(),
    "pause": _pause,
    "skip": lambda controller: controller.play.skip(),
    "next": lambda controller: controller.play.next(),
    "undo": lambda controller: controller.play.undo(),
}
