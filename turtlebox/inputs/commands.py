"""The play commands. Buttons, keys, menus, HTTP routes and hotkeys are all made from this table."""

from collections.abc import Callable

from msgspec import Struct

from turtlebox.common.text import tr
from turtlebox.control.controller import Controller


class Command(Struct, frozen=True, kw_only=True):
    """`label` and `tip` are functions, so that they follow the language.

    `name` is public: it is the route `/api/NAME` and the hotkey's name in the settings file.
    Keys are in Qt's portable text. `run` raises TurtleboxError to refuse.
    """

    name: str
    label: Callable[[], str]
    tip: Callable[[], str]
    key: str = ""  # In the console, also while a name is being typed.
    hotkey: str = ""  # The default global hotkey. Chat apps have taken plain Ctrl+Alt.
    run: Callable[[Controller], None]


def _pause(controller: Controller) -> None:
    controller.auto.pause()
    controller.playback.stop_replay()


COMMANDS = {
    command.name: command
    for command in (
        Command(
            name="unbox",
            label=lambda: tr("Unbox"),
            tip=lambda: tr("Open one pack"),
            key="F5",
            hotkey="Ctrl+Alt+Shift+U",
            run=lambda controller: controller.play.unbox(),
        ),
        Command(
            name="fill",
            label=lambda: tr("Fill"),
            tip=lambda: tr("Open packs until the table is full"),
            key="F6",
            hotkey="Ctrl+Alt+Shift+F",
            run=lambda controller: controller.play.fill(),
        ),
        Command(
            name="auto",
            label=lambda: tr("Auto"),
            tip=lambda: tr("Open packs until the order is finished"),
            key="F7",
            hotkey="Ctrl+Alt+Shift+A",
            run=lambda controller: controller.auto.run_order(),
        ),
        Command(
            name="pause",
            label=lambda: tr("Pause"),
            tip=lambda: tr("Stop Auto or a replay"),
            key="F8",
            run=_pause,
        ),
        Command(
            name="skip",
            label=lambda: tr("Skip"),
            tip=lambda: tr("Press twice for the result"),
            key="F9",
            run=lambda controller: controller.play.skip(),
        ),
        Command(
            name="next",
            label=lambda: tr("Next buyer"),
            tip=lambda: tr("Bring on the next buyer"),
            key="Ctrl+N",
            hotkey="Ctrl+Alt+Shift+N",
            run=lambda controller: controller.play.next(),
        ),
        Command(
            name="undo",
            label=lambda: tr("Undo"),
            tip=lambda: tr("Take back the last turtle"),
            key="Ctrl+U",
            hotkey="Ctrl+Alt+Shift+Z",
            run=lambda controller: controller.play.undo(),
        ),
    )
}
