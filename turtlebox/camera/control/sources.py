"""Where frames come from: a source in OBS, a region of the screen, or a camera of its own."""

import asyncio
import base64
from functools import partial

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QGuiApplication, QImage

from turtlebox.camera.reader.reader import FRAMES_A_SECOND
from turtlebox.common.text import tr
from turtlebox.control.settings import CameraSettings
from turtlebox.inputs.event_loop import EventLoop
from turtlebox.inputs.obs.client import Obs, ObsError, ObsSettings, connect
from turtlebox.inputs.obs.scene import CAMERA_KINDS

WIDTH = 640  # At 1280, OBS skipped frames of her stream.
_RETRY_SECONDS = 3


class Source(QObject):
    """`names` are those that she can choose from. `problem` says why no frame comes, if known."""

    framed = Signal(object)  # A function that gives the QImage: the reader's thread decodes.

    def __init__(self, settings: CameraSettings) -> None:
        super().__init__()
        self.settings = settings
        self.names: list[str] = []
        self.problem = ""

    def poll(self) -> None:
        """Called on the GUI thread whenever a frame is due."""

    def close(self) -> None:
        pass

    def _chosen(self) -> int | None:
        """The place of her choice among `names`. Another camera never stands in for it."""
        name = self.settings.name or next(iter(self.names), "")
        self.problem = "" if name in self.names else tr("The camera cannot be found.")
        return None if self.problem else self.names.index(name)


class ObsSource(Source):
    def __init__(self, settings: CameraSettings, obs: ObsSettings) -> None:
        super().__init__(settings)
        self._loop = EventLoop(self._run(obs), "camera-obs")

    def close(self) -> None:
        self._loop.close()

    async def _run(self, settings: ObsSettings) -> None:
        while True:
            try:
                async with connect(settings) as obs:
                    await self._film(obs)
            except ObsError as error:
                self.problem = str(error)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _film(self, obs: Obs) -> None:
        inputs = (await obs.call("GetInputList"))["inputs"]
        kinds = {each["inputName"]: each["inputKind"] for each in inputs}
        self.names = sorted(kinds, key=lambda n: not any(kind in kinds[n] for kind in CAMERA_KINDS))
        if (index := self._chosen()) is None:
            return
        clock = asyncio.get_running_loop().time
        while True:
            due = clock() + 1 / FRAMES_A_SECOND
            answer = await obs.call(
                "GetSourceScreenshot",
                sourceName=self.names[index],
                imageFormat="jpg",
                imageWidth=WIDTH,
                imageCompressionQuality=85,
            )
            jpeg = base64.b64decode(answer["imageData"].partition(",")[2])
            self.framed.emit(partial(QImage.fromData, jpeg))
            await asyncio.sleep(due - clock())


class ScreenSource(Source):
    """Gives the whole screen until a region of it is chosen."""

    size = QSize()

    def poll(self) -> None:
        screens = QGuiApplication.screens()
        self.names = [screen.name() for screen in screens]
        if (index := self._chosen()) is not None:
            self.size = size = screens[index].size()
            region = self.settings.region or (0, 0, size.width(), size.height())
            image = screens[index].grabWindow(0, *region).toImage()
            self.framed.emit(lambda: image)


class DeviceSource(Source):
    def __init__(self, settings: CameraSettings) -> None:
        from PySide6.QtMultimedia import QCamera, QMediaCaptureSession, QMediaDevices, QVideoSink

        super().__init__(settings)
        self.sink = QVideoSink(self)
        self._camera, self._devices = QCamera(self), QMediaDevices(self)
        capture = QMediaCaptureSession(self)
        capture.setCamera(self._camera)
        capture.setVideoSink(self.sink)
        self._camera.errorOccurred.connect(self._fail)
        self._devices.videoInputsChanged.connect(self._open)
        self._open()

    def poll(self) -> None:
        if (frame := self.sink.videoFrame()).isValid():
            self.framed.emit(frame.toImage)

    def close(self) -> None:
        self._camera.stop()

    def _open(self) -> None:
        devices = self._devices.videoInputs()
        self.names = [device.description() for device in devices]
        if (index := self._chosen()) is None:
            return
        self._camera.setCameraDevice(devices[index])
        if formats := devices[index].videoFormats():
            nearest = min(formats, key=lambda each: abs(each.resolution().width() - WIDTH))
            self._camera.setCameraFormat(nearest)
        self._camera.start()

    def _fail(self) -> None:
        self.problem = tr("The camera does not start. Another program may be using it.")
