"""The running camera. Frames go from the source to the reader's thread, and trays to the referee.

Only the latest frame is held, and only in memory.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from turtlebox.camera.control.files import frame_of, too_alike
from turtlebox.camera.control.memory import CameraMemory
from turtlebox.camera.control.referee import Advice, Referee
from turtlebox.camera.control.sources import WIDTH, DeviceSource, ObsSource, ScreenSource, Source
from turtlebox.camera.reader.mat import is_convex
from turtlebox.camera.reader.palette import Palette
from turtlebox.camera.reader.reader import FRAMES_A_SECOND, Reader, Thing, Tray
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.settings import CameraSettings
from turtlebox.game.colours import Colour
from turtlebox.inputs.obs.client import ObsSettings

_LOST_SECONDS = 2.0
_FROZEN_FRAMES = 5 * FRAMES_A_SECOND  # A real sensor's noise changes every frame.


class CameraSession(QObject):
    changed = Signal()  # `advice` is different.
    ticked = Signal()  # A frame was due: `image` and `tray` may be new.
    chimed = Signal()
    _was_read = Signal(object)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.referee = Referee(controller)
        self.advice = Advice("")
        self.source: Source | None = None
        self.reader: Reader | None = None
        self.image = QImage()
        self.tray = Tray()
        self.setting_up = False  # Turtles that she puts down to teach must not be entered.
        self._controller = controller
        self._settings = controller.settings
        self._thread = ThreadPoolExecutor(1, "camera")
        self._busy = False
        self._same_frames = 0
        self._framed_at = 0.0
        self._timer = QTimer(self, interval=1000 // FRAMES_A_SECOND)
        self._timer.timeout.connect(self._tick)
        self._was_read.connect(self._take_reading, Qt.ConnectionType.QueuedConnection)
        controller.changed.connect(self._follow)
        controller.play.take_key = self.referee.take_key
        memory = self.memory
        if memory.corners and memory.squares and is_convex(corners := np.array(memory.corners)):
            self.reader = Reader.remembered(corners, memory.squares, memory.palette)
        self._open_source()

    @property
    def memory(self) -> CameraMemory:
        return self._settings.get(CameraMemory)

    @property
    def picture_problem(self) -> str:
        if time.monotonic() - self._framed_at > _LOST_SECONDS:
            return tr("No picture comes from the camera.")
        return tr("The picture is frozen.") if self._same_frames >= _FROZEN_FRAMES else ""

    def use_mat(self, reader: Reader) -> None:
        """Take a new empty mat. The colours are kept if its light is the old one."""
        corners = tuple(map(tuple, reader.pose.corners.round(4).tolist()))
        kept = self.memory if self.reader and reader.has_light_of(self.reader) else CameraMemory()
        reader.palette = kept.palette
        self._settings.save(replace(kept, corners=corners, squares=reader.squares))
        self.reader, self.tray = reader, Tray()
        self.referee.stop()

    def teach(self, colour: Colour, things: list[Thing]) -> None:
        """Raises BadInputError if `things` cannot be told from another of the rules' colours."""
        known = {each.id: each for each in self._controller.play.upcoming_rules().colours}
        # Goods that she no longer sells must not stand in the way.
        old = self.memory.palette
        taught = {name: samples for name, samples in old.taught.items() if name in known}
        palette = Palette(
            taught, {name: old.learned[name] for name in old.learned if name in known}
        )
        palette = palette.teach(colour.id, (thing.sample for thing in things))
        if other := palette.too_like(colour.id):
            raise BadInputError(too_alike(colour.label, known[other].label))
        self._settings.update(CameraMemory, palette=palette, streak=0, automatic=False)

    def close(self) -> None:
        self._controller.changed.disconnect(self._follow)
        self._close_source()
        self._thread.shutdown()

    def _follow(self, change: Change) -> None:
        self.referee.follow(change)
        if self.reader:
            self.reader.palette = self.memory.palette
        is_obs = isinstance(self.source, ObsSource) and isinstance(change.settings, ObsSettings)
        if is_obs or isinstance(change.settings, CameraSettings):
            self._open_source()

    def _close_source(self) -> None:
        self._timer.stop()
        self.referee.stop()
        if self.source:
            self.source.close()
            self.source.deleteLater()
        self.source, self.image, self.tray = None, QImage(), Tray()

    def _open_source(self) -> None:
        self._close_source()
        match (settings := self._settings.get(CameraSettings)).source:
            case "obs":
                self.source = ObsSource(settings, self._settings.get(ObsSettings))
            case "screen":
                self.source = ScreenSource(settings)
            case "device":
                try:
                    self.source = DeviceSource(settings)
                except ImportError as error:  # On Linux, Qt's part for cameras needs libpulse.
                    self.source = Source(settings)
                    self.source.problem = tr("Cameras cannot be used here: {cause}", cause=error)
        if self.source:
            self.source.framed.connect(self._read)
            self._framed_at, self._same_frames = time.monotonic(), 0
            self._timer.start()
        self.ticked.emit()

    def _tick(self) -> None:
        if self.source and not self._busy:
            self.source.poll()
        self._advise()
        self.ticked.emit()

    def _read(self, decode: Callable[[], QImage]) -> None:
        if self.source and not self._busy:  # A slow computer drops frames, and never lags.
            self._busy = True
            reading = self._thread.submit(_read_frame, decode, self.reader, self.image)
            reading.add_done_callback(self._was_read.emit)

    def _take_reading(self, reading: "Future[_Reading]") -> None:
        self._busy = False
        image, same, reader, tray = reading.result()
        if self.source and reader is self.reader and not image.isNull():
            self.image, self.tray, self._framed_at = image, tray, time.monotonic()
            self._same_frames = self._same_frames + 1 if same else 0
            self._advise()

    def _advise(self) -> None:
        trouble = self.tray.trouble
        if self.setting_up or not (self.reader and self.memory.palette.colours):
            advice = Advice(tr("Finish setting up the camera in Settings."), "muted")
            self.referee.stop()
        elif problem := self.picture_problem or (trouble and trouble.advice):
            text = tr("Stopped: use the keys. {problem}", problem=problem)
            advice = Advice(text, "warning" if self._controller.play.real_bags else "muted")
            self.referee.stop()
        else:
            advice = self.referee.see(self.tray)
        if advice != self.advice:
            was, self.advice = self.advice, advice
            self.changed.emit()
            if advice.role == "warning" and advice.text != was.text:
                self.chimed.emit()


_Reading = tuple[QImage, bool, Reader | None, Tray]


def _read_frame(decode: Callable[[], QImage], reader: Reader | None, last: QImage) -> _Reading:
    image = decode()
    if image.width() > 1.5 * WIDTH:
        image = image.scaledToWidth(WIDTH * 3 // 2, Qt.TransformationMode.SmoothTransformation)
    tray = reader.read(frame_of(image)) if reader and not image.isNull() else Tray()
    # Beside the mat, a clock or a sticker may move on over a picture that is frozen.
    area = image.rect()
    if reader and not tray.trouble:
        points = (reader.pose.corners * (image.width(), image.height())).astype(int)
        area = QRect(*points.min(0).tolist(), *np.ptp(points, 0).tolist())
    return image, image.copy(area) == last.copy(area), reader, tray
