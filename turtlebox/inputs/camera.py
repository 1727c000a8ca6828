"""Whether a camera reads real bags. The package `camera` is loaded only once it is wanted."""

from typing import TYPE_CHECKING, ClassVar, Literal

from turtlebox.common.settings import Section
from turtlebox.control.controller import Controller
from turtlebox.stage.audio.sounds import Sounds

if TYPE_CHECKING:
    from turtlebox.camera.control.session import CameraSession


class CameraSettings(Section, frozen=True):
    """`name` is that of the source in OBS, the screen or the device, and "" takes the first.

    `region` is the part of the screen, as x, y, width and height.
    """

    key: ClassVar[str] = "camera"

    source: Literal["off", "obs", "screen", "device"] = "off"
    name: str = ""
    region: tuple[int, int, int, int] | None = None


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
