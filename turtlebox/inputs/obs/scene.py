"""Makes or repairs Turtlebox's own scene. It changes no other scene, and starts no output."""

import asyncio
import ctypes
import os
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QTransform
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.inputs.obs.client import Obs, ObsError, ObsSettings, connect
from turtlebox.stage.key_colours import key_filter
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.window import TITLE

# Never translated: a repair finds them by these names.
SCENE, SOURCE, FILTER = "Turtlebox: scene", "Turtlebox: stage", "Turtlebox: key"


class _Capture(NamedTuple):
    kind: str
    window_key: str
    settings: dict[str, object]


# By the platform that OBS reports. Any other is X11.
_CAPTURES = {
    # Priority 1 is "Window title must match". With another, OBS can take the console instead.
    "windows": _Capture(
        "window_capture", "window", {"priority": 1, "cursor": False, "client_area": True}
    ),
    "macos": _Capture("screen_capture", "window", {"type": 1, "show_cursor": False}),
}
_X11 = _Capture("xcomposite_input", "capture_window", {"show_cursor": False})
# Parts of the kinds of sources that are cameras, capture cards or a phone's picture.
CAMERA_KINDS = (
    "dshow",
    "v4l2",
    "av_capture",
    "avcapture",
    "camera",
    "droidcam",
    "decklink",
    "ndi",
)
_STREAM_KIND = "ffmpeg_source"  # May be a network camera, but is more often music.

Transform = dict[str, object]

_CENTRED = 0  # OBS's alignment flags.


class WindowId(NamedTuple):
    """How OBS knows the stage on X11 and macOS, where asking for its list can crash it.

    `x11_class` is the first part of WM_CLASS, by which OBS finds the window after a restart.
    """

    number: int
    x11_class: str = ""


def window_id(window: QWidget) -> WindowId | None:
    """Of a window that is on screen. None under Wayland, where windows have no public id."""
    platform = QGuiApplication.platformName()
    if platform.startswith("wayland"):
        return None
    if platform == "cocoa":  # There, Qt's id is that of the window's NSView.
        return WindowId(_send(_send(window.winId(), b"window"), b"windowNumber"))
    program = os.environ.get("RESOURCE_NAME") or QGuiApplication.arguments()[0].rpartition("/")[2]
    return WindowId(window.winId(), program)


def _send(receiver: int, message: bytes) -> int:
    """Calls an Objective-C method that takes no argument."""
    objc, pointer = ctypes.CDLL("/usr/lib/libobjc.A.dylib"), ctypes.c_void_p
    objc.sel_registerName.restype = objc.objc_msgSend.restype = pointer
    return int(objc.objc_msgSend(pointer(receiver), pointer(objc.sel_registerName(message))) or 0)


class Outcome(NamedTuple):
    """`camera` is the one of `cameras` in use, or "". `advice` is what is left to do in OBS."""

    cameras: list[str]
    camera: str
    advice: list[str]


def set_up(
    settings: ObsSettings,
    stage: StageSettings,
    window: WindowId | None,
    camera_frame: QRectF | None,
    old_camera: str = "",
) -> Outcome:
    """Blocks, so run it in a task. Raises ObsError.

    `camera_frame` is in design units, or None without the camera layout. `old_camera` is taken
    out of the scene if another has been chosen.
    """

    async def run() -> Outcome:
        async with connect(settings) as obs:
            return await _Scene(obs, stage, window).set_up(
                settings.camera, camera_frame, old_camera
            )

    return asyncio.run(run())


class _Scene:
    def __init__(self, obs: Obs, stage: StageSettings, window: WindowId | None) -> None:
        self._call = obs.call
        self._stage = stage
        self._window = window
        self._advice: list[str] = []

    async def set_up(self, chosen: str | None, frame: QRectF | None, old_camera: str) -> Outcome:
        inputs = (await self._call("GetInputList"))["inputs"]
        kinds = {each["inputName"]: each["inputKind"] for each in inputs}
        video = await self._call("GetVideoSettings")
        canvas = QSizeF(video["baseWidth"], video["baseHeight"])
        place, whole = _to_canvas(self._stage, canvas), QRectF(0, 0, *self._stage.size)
        self._check_canvas(canvas)

        scenes = (await self._call("GetSceneList"))["scenes"]
        if all(scene["sceneName"] != SCENE for scene in scenes):
            await self._call("CreateScene", sceneName=SCENE)
        item = await self._capture_stage(kinds.get(SOURCE))
        transform = _stage_transform(place.mapRect(whole), turned=self._stage.turned)
        await self._set("Transform", item, transform)
        await self._set("Enabled", item, True)
        await self._set_key_filter()

        devices = [name for name in kinds if any(part in kinds[name] for part in CAMERA_KINDS)]
        cameras = devices + [name for name in kinds if kinds[name] == _STREAM_KIND]
        camera = chosen if chosen in ("", *cameras) else next(iter(devices), "")
        assert camera is not None
        if old_camera != camera and (old := await self._find(old_camera)) is not None:
            await self._call("RemoveSceneItem", sceneName=SCENE, sceneItemId=old)
        area = frame or (whole if self._stage.key_colour else None)
        if camera:
            await self._place_camera(camera, area and place.mapRect(area), item)
        elif area and chosen != "":
            self._advice.append(
                tr("OBS has no camera yet. Add a Video Capture Device there, then set up again.")
            )
        return Outcome(cameras, camera, self._advice)

    def _check_canvas(self, canvas: QSizeF) -> None:
        """The canvas belongs to every scene, so it is left as it is."""
        width, height = self._stage.size
        if (canvas.width() > canvas.height()) != (width > height):
            self._advice.append(
                tr(
                    "OBS's canvas has another shape than the stage. Under Settings > Video, set "
                    "both resolutions to {size}, then set up again.",
                    size=f"{width}x{height}",
                )
            )

    async def _capture_stage(self, existing_kind: str | None) -> int:
        """The stage's item. It is hidden until it has its window, or it might show the console."""
        platform = (await self._call("GetVersion"))["platform"]
        capture = _CAPTURES.get(platform, _X11)
        kinds = (await self._call("GetInputKindList"))["inputKinds"]
        if capture.kind not in kinds or not self._window:
            raise ObsError(tr("This OBS cannot pick a window by its title. Add the stage by hand."))
        if existing_kind is None:
            await self._call(
                "CreateInput",
                sceneName=SCENE,
                inputName=SOURCE,
                inputKind=capture.kind,
                inputSettings=capture.settings,
                sceneItemEnabled=False,
            )
        elif existing_kind != capture.kind:
            raise ObsError(tr("Rename the source “{name}” in OBS, then try again.", name=SOURCE))
        number, x11_class = self._window
        window: object = number if platform == "macos" else f"{number}\r\n{TITLE}\r\n{x11_class}"
        if platform == "windows":
            window = await self._listed_window(capture)
        settings = capture.settings | {capture.window_key: window}
        await self._call("SetInputSettings", inputName=SOURCE, inputSettings=settings)
        return await self._item(SOURCE)

    async def _listed_window(self, capture: _Capture) -> str:
        """Only on Windows. Elsewhere the list can hold a null, at which OBS 31 and 32 crash."""
        windows = await self._call(
            "GetInputPropertiesListPropertyItems", inputName=SOURCE, propertyName=capture.window_key
        )
        for window in windows["propertyItems"]:
            if window["itemEnabled"] and window["itemName"].partition("]: ")[2] == TITLE:
                return str(window["itemValue"])
        raise ObsError(
            tr("OBS cannot see the stage window. Bring it onto the screen, then try again.")
        )

    async def _set_key_filter(self) -> None:
        names = {"sourceName": SOURCE, "filterName": FILTER}
        filters = (await self._call("GetSourceFilterList", sourceName=SOURCE))["filters"]
        exists = any(each["filterName"] == FILTER for each in filters)
        if colour := self._stage.key_colour:
            red, green, blue = QColor(colour).red(), QColor(colour).green(), QColor(colour).blue()
            settings = {
                "key_color_type": "custom",
                "key_color": 0xFF << 24 | blue << 16 | green << 8 | red,
                **key_filter(colour)._asdict(),
            }
            if exists:
                await self._call("SetSourceFilterSettings", **names, filterSettings=settings)
            else:
                kind = "chroma_key_filter_v2"
                await self._call(
                    "CreateSourceFilter", **names, filterKind=kind, filterSettings=settings
                )
        if exists:
            await self._call("SetSourceFilterEnabled", **names, filterEnabled=bool(colour))

    async def _place_camera(self, camera: str, rect: QRectF | None, stage_item: int) -> None:
        """It shows through a key colour from behind the stage, and otherwise lies on top."""
        item = await self._item(camera)
        if rect:
            now = await self._call("GetSceneItemTransform", sceneName=SCENE, sceneItemId=item)
            size = QSizeF(*(now["sceneItemTransform"][f"source{s}"] for s in ("Width", "Height")))
            if size.isEmpty():
                self._advice.append(
                    tr("The camera gives no picture yet. Set up again when it does, to crop it.")
                )
            await self._set("Transform", item, _camera_transform(rect, size))
            stage = await self._call("GetSceneItemIndex", sceneName=SCENE, sceneItemId=stage_item)
            own = await self._call("GetSceneItemIndex", sceneName=SCENE, sceneItemId=item)
            if (own["sceneItemIndex"] < stage["sceneItemIndex"]) != bool(self._stage.key_colour):
                await self._set("Index", item, stage["sceneItemIndex"])
        await self._set("Enabled", item, bool(rect))

    async def _find(self, source: str) -> int | None:
        items = (await self._call("GetSceneItemList", sceneName=SCENE))["sceneItems"]
        return next((item["sceneItemId"] for item in items if item["sourceName"] == source), None)

    async def _item(self, source: str) -> int:
        """The id of a source's item in the scene. If it has none, a hidden one is added."""
        if (item := await self._find(source)) is not None:
            return item
        added = await self._call(
            "CreateSceneItem", sceneName=SCENE, sourceName=source, sceneItemEnabled=False
        )
        return int(added["sceneItemId"])

    async def _set(self, what: str, item: int, value: object) -> None:
        fields = {"sceneName": SCENE, "sceneItemId": item, f"sceneItem{what}": value}
        await self._call(f"SetSceneItem{what}", **fields)


def _to_canvas(stage: StageSettings, canvas: QSizeF) -> QTransform:
    """From design units, for a stage that is centred and as large as fits."""
    size = QSizeF(*stage.size)
    fitted = size.scaled(canvas, Qt.AspectRatioMode.KeepAspectRatio)
    margin, scale = (canvas - fitted) / 2, fitted.width() / size.width()
    return QTransform.fromTranslate(margin.width(), margin.height()).scale(scale, scale)


def _stage_transform(rect: QRectF, *, turned: bool) -> Transform:
    """It covers `rect`, so that the picture fills it even if its window has bars at the sides."""
    size = rect.size().transposed() if turned else rect.size()
    return _transform(rect.center(), size, "OUTER", QSizeF(0, 0)) | {"rotation": 90 * turned}


def _camera_transform(rect: QRectF, source: QSizeF) -> Transform:
    """The middle of a picture of size `source`, cropped to the shape of `rect`."""
    kept = rect.size().scaled(source, Qt.AspectRatioMode.KeepAspectRatio)
    return _transform(rect.center(), rect.size(), "INNER", (source - kept) / 2)


def _transform(centre: QPointF, size: QSizeF, fit: str, crop: QSizeF) -> Transform:
    return {
        "positionX": centre.x(),
        "positionY": centre.y(),
        "alignment": _CENTRED,
        "rotation": 0,
        "boundsType": f"OBS_BOUNDS_SCALE_{fit}",
        "boundsAlignment": _CENTRED,
        "boundsWidth": size.width(),
        "boundsHeight": size.height(),
        **dict.fromkeys(("cropLeft", "cropRight"), round(crop.width())),
        **dict.fromkeys(("cropTop", "cropBottom"), round(crop.height())),
    }
