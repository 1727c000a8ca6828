"""Whether a camera reads real bags. The package `camera` is loaded only once it is wanted."""

from typing import TYPE_CHECKING

from turtlebox.control.controller import Controller
from turtlebox.control.settings import CameraSettings
from turtlebox.stage.audio.sounds import Sounds

if TYPE_CHECKING:
    from turtlebox.camera.control.session import CameraSession


class CameraLoader:
    """Keeps the session, which outlasts the console's widgets."""

    def __init__(self, controller: Controller, sounds: Sounds) -> None:
        self._controller = controller
        self._sounds = sounds
        self._session: CameraSession | None = None

    @property
    def is_on(self) -> bool:
        return self._controller.settings.get(CameraSettings).source != "off"

    def session(self) -> "CameraSession":
        if not self._session:
            from turtlebox.camera.control.session import CameraSession

            self._session = CameraSession(self._controller)
            self._session.chimed.connect(lambda: self._sounds.play("ask"))
        return self._session

    def close(self) -> None:
        if self._session:
            self._session.close()
