"""The running parts that the console works with."""

from dataclasses import dataclass

from turtlebox.remote.hotkeys import Hotkeys
from turtlebox.remote.remote import Remote
from turtlebox.show.show import Show
from turtlebox.stage.sounds import Sounds
from turtlebox.stage.window import StageWindow


@dataclass(frozen=True)
class Studio:
    show: Show
    stage_window: StageWindow
    sounds: Sounds
    remote: Remote
    hotkeys: Hotkeys
