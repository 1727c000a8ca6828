"""The running parts that the console works with."""

from dataclasses import dataclass

from turtlebox.control.controller import Show
from turtlebox.inputs.hotkeys.service import Hotkeys
from turtlebox.inputs.http.service import Remote
from turtlebox.stage.audio.sounds import Sounds
from turtlebox.stage.window import StageWindow


@dataclass(frozen=True)
class Studio:
    show: Show
    stage_window: StageWindow
    sounds: Sounds
    remote: Remote
    hotkeys: Hotkeys
