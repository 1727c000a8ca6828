"""The inputs, with the stage's window and its sound, for as long as the app is open."""

from contextlib import ExitStack, closing
from functools import cached_property
from typing import TYPE_CHECKING

from turtlebox.control.controller import Controller
from turtlebox.inputs.camera import CameraLoader
from turtlebox.stage.audio.sounds import Sounds
from turtlebox.stage.window import StageWindow

if TYPE_CHECKING:
    from turtlebox.inputs.chat.service import ChatService
    from turtlebox.inputs.hotkeys.service import Hotkeys
    from turtlebox.inputs.http.service import HttpService

START_MS = 300  # The window has been painted by then.


class Services:
    """Chat, HTTP and hotkeys are loaded by `start`, or when first wanted, and not before."""

    def __init__(self, controller: Controller, port: int | None) -> None:
        self.controller = controller
        self._port = port
        self._open = ExitStack()
        self.stage_window = StageWindow(controller)
        self.sounds = self._open.enter_context(closing(Sounds(controller)))
        self.camera = self._open.enter_context(closing(CameraLoader(controller, self.sounds)))

    def start(self) -> None:
        _ = self.chat, self.remote, self.hotkeys

    def close(self) -> None:
        self._open.close()

    @cached_property
    def chat(self) -> "ChatService":
        from turtlebox.inputs.chat.service import ChatService

        return self._open.enter_context(closing(ChatService(self.controller)))

    @cached_property
    def remote(self) -> "HttpService":
        from turtlebox.inputs.http.service import HttpService

        service = HttpService(self.controller, self._port, self.chat)
        return self._open.enter_context(closing(service))

    @cached_property
    def hotkeys(self) -> "Hotkeys":
        from turtlebox.inputs.hotkeys.service import Hotkeys

        return self._open.enter_context(closing(Hotkeys(self.controller)))
