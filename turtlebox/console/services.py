"""The services that the console works with."""

from dataclasses import dataclass

from turtlebox.console.shipping.label_printer import LabelPrinter
from turtlebox.control.controller import Controller
from turtlebox.inputs.camera import CameraLoader
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.hotkeys.service import Hotkeys
from turtlebox.inputs.http.service import HttpService
from turtlebox.stage.audio.sounds import Sounds
from turtlebox.stage.window import StageWindow


@dataclass(frozen=True)
class Services:
    controller: Controller
    stage_window: StageWindow
    sounds: Sounds
    remote: HttpService
    hotkeys: Hotkeys
    chat: ChatService
    camera: CameraLoader
    labels: LabelPrinter
