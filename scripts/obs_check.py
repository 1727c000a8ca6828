"""Checks Set up OBS against OBS itself, and saves the frames that OBS makes.

    python scripts/obs_check.py FOLDER

It needs Debian's obs-studio, obs-plugins, libgl1-mesa-dri, xvfb, openbox, x11-utils and iproute2.
Whichever `obs` is first on the PATH is tried. OBS runs
with a new password and its own settings, in a network namespace that has only loopback, because
its server listens on every address and a plugin looks for updates.

With software OpenGL, OBS's window capture finds the window but shows nothing. So the frames come
from an x11grab source of the window that was found, with the same transform and filter.
"""

import asyncio
import base64
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QLabel

from tests.support import bags
from turtlebox.common.disk import DataFolder
from turtlebox.control.controller import Controller, open_controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.inputs.obs import client
from turtlebox.inputs.obs.client import ObsError, ObsSettings, connect
from turtlebox.inputs.obs.scene import SCENE, SOURCE, WindowId, set_up, window_id
from turtlebox.stage.key_colours import GREEN, MAGENTA
from turtlebox.stage.match.layout import camera_frame
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.view import StageView
from turtlebox.stage.window import StageWindow

T = TypeVar("T")

OBS = ObsSettings(password=secrets.token_hex(), camera="Camera")
CAMERA_COLOUR = "#b06030"
CANVAS = (540, 960)
CASES: dict[str, dict[str, object]] = {
    "upright": {"camera": "off"},
    "sideways": {"camera": "off", "sideways": True},
    "camera-on-top": {"camera": "on", "sideways": True},
    "camera-behind-green": {"camera": "on", "key_colour": GREEN},
    "all-magenta": {"camera": "off", "key_colour": MAGENTA},
}
MAX_WRONG_SHARE = 0.02


def in_thread(work: Callable[[], T]) -> T:
    """The stage goes on painting meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(work)
        while not result.done():
            QApplication.processEvents()
            time.sleep(0.01)
    return result.result()


def call(request: str, **fields: object) -> dict[str, Any]:
    async def run() -> dict[str, Any]:
        async with connect(OBS) as obs:
            return await obs.call(request, **fields)

    return in_thread(lambda: asyncio.run(run()))


def refusal(settings: ObsSettings, window: WindowId | None = None) -> str:
    try:
        in_thread(lambda: set_up(settings, StageSettings(), window, None))
    except ObsError as error:
        return str(error)
    return ""


def check(what: str, holds: bool) -> bool:
    print("ok    " if holds else "FAILED", what, flush=True)
    return holds


@contextmanager
def running(*command: str, **env: str) -> Iterator[None]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=os.environ | env, stdout=quiet, stderr=quiet) as process:
        try:
            yield
        finally:
            process.kill()


@contextmanager
def running_obs(*, server: bool) -> Iterator[None]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        (config := Path(home, "obs-studio")).mkdir()
        (config / "global.ini").write_text(
            "[General]\nFirstRun=true\nEnableAutoUpdates=false\n[OBSWebSocket]\nFirstLoad=false\n"
            f"ServerEnabled={str(server).lower()}\nServerPort={OBS.port}\n"
            f"AuthRequired=true\nServerPassword={OBS.password}\n"
        )
        # Since OBS 31, the same settings have other files.
        (config / "user.ini").write_text("[General]\nFirstRun=true\n")
        (plugin := config / "plugin_config" / "obs-websocket").mkdir(parents=True)
        stored: dict[str, object] = {
            "first_load": False,
            "server_enabled": server,
            "server_port": OBS.port,
        }
        stored |= {"auth_required": True, "server_password": OBS.password}
        (plugin / "config.json").write_text(json.dumps(stored))
        with running("obs", HOME=home, XDG_CONFIG_HOME=home, LIBGL_ALWAYS_SOFTWARE="1"):
            in_thread(lambda: time.sleep(12 if server else 2))
            yield


def arrangement(scene: str) -> list[dict[str, Any]]:
    """A scene's items, without the sizes that follow from whether their sources are playing."""
    items: list[dict[str, Any]] = call("GetSceneItemList", sceneName=scene)["sceneItems"]
    for item in items:
        for key in ("width", "height", "sourceWidth", "sourceHeight"):
            del item["sceneItemTransform"][key]
    return items


def filmed(number: str) -> QImage:
    """The scene, with an x11grab of the window in the capture's place."""
    [item] = (
        each
        for each in call("GetSceneItemList", sceneName=SCENE)["sceneItems"]
        if each["sourceName"] == SOURCE
    )
    name = f"Grab {time.monotonic()}"
    grab = {
        "is_local_file": False,
        "input": os.environ["DISPLAY"],
        "input_format": "x11grab",
        "ffmpeg_options": f"window_id={number} framerate=4 draw_mouse=0",
    }
    added = call(
        "CreateInput",
        sceneName=SCENE,
        inputName=name,
        inputKind="ffmpeg_source",
        inputSettings=grab,
    )
    ours = {"sceneName": SCENE, "sceneItemId": added["sceneItemId"]}
    call("SetSceneItemTransform", **ours, sceneItemTransform=item["sceneItemTransform"])
    call("SetSceneItemIndex", **ours, sceneItemIndex=item["sceneItemIndex"])
    call(
        "SetSceneItemEnabled",
        sceneName=SCENE,
        sceneItemId=item["sceneItemId"],
        sceneItemEnabled=False,
    )
    for key in call("GetSourceFilterList", sourceName=SOURCE)["filters"]:
        if key["filterEnabled"]:
            same = {field: key[field] for field in ("filterName", "filterKind", "filterSettings")}
            call("CreateSourceFilter", sourceName=name, **same)
    in_thread(lambda: time.sleep(6))
    shot = call("GetSourceScreenshot", sourceName=SCENE, imageFormat="png")["imageData"]
    call("RemoveInput", inputName=name)
    return QImage.fromData(base64.b64decode(shot.partition(",")[2]))


def wrong_share(frame: QImage, preview: QImage, key: str | None, camera: QRectF | None) -> float:
    """The share of places where OBS differs from the preview with the camera put in."""
    if camera and not key:
        with QPainter(preview) as painter:
            painter.scale(preview.width() / 1080, preview.height() / 1920)
            painter.fillRect(camera, CAMERA_COLOUR)
    images = [each.convertToFormat(QImage.Format.Format_RGBX8888) for each in (frame, preview)]
    got, expected = (np.array(each.constBits(), int).reshape(-1, 4) for each in images)
    if key:
        expected[(expected == QColor(key).toTuple()).all(axis=1)] = QColor(CAMERA_COLOUR).toTuple()
    # Blocks of 6 by 6 pixels, because the window was captured at another size.
    blocks = (got - expected).reshape(CANVAS[1] // 6, 6, CANVAS[0] // 6, 6, 4).mean(axis=(1, 3))
    return float((np.abs(blocks).max(axis=2) > 40).mean())


def check_frames(controller: Controller, window: StageWindow, folder: Path) -> Iterator[bool]:
    preview = StageView(controller)
    preview.resize(*CANVAS)
    for name, changes in CASES.items():
        stage = replace(StageSettings(idle_motion=False, shade_margins=False), **changes)
        controller.settings.save(stage)
        in_thread(lambda: time.sleep(1))
        window.raise_()
        frame = camera_frame(stage) if stage.camera == "on" else None
        outcome = in_thread(partial(set_up, OBS, stage, window_id(window), frame))
        found = call("GetInputSettings", inputName=SOURCE)["inputSettings"]["capture_window"]
        number, _, x11_class = found.split("\r\n")
        yield check(
            f"{name}: it takes the stage", int(number) == window.winId() and not outcome.advice
        )
        told = subprocess.check_output(["xprop", "-id", number, "WM_CLASS"], text=True)
        yield check(f"{name}: it names its class", f'= "{x11_class}",' in told)
        picture = filmed(number)
        picture.save(str(folder / f"{name}.png"))
        wrong = wrong_share(picture, preview.grab().toImage(), stage.key_colour, frame)
        yield check(f"{name}: {wrong:.1%} of the frame is wrong", wrong < MAX_WRONG_SHARE)


def checks(controller: Controller, folder: Path) -> Iterator[bool]:
    yield check("OBS is not running", "not running" in refusal(OBS))
    with running_obs(server=False):
        yield check("its server is off", "server is off" in refusal(OBS))
    with running_obs(server=True):
        yield check("wrong password", "password is wrong" in refusal(replace(OBS, password="x")))
        console = QLabel("The ledger", windowTitle="Turtlebox")
        console.show()
        sizes = {
            f"{kind}{side}": pixels
            for kind in ("base", "output")
            for side, pixels in zip(("Width", "Height"), CANVAS, strict=True)
        }
        call("SetVideoSettings", **sizes, fpsNumerator=5, fpsDenominator=1)
        own = call("GetCurrentProgramScene")["currentProgramSceneName"]
        camera = {
            "is_local_file": False,
            "input_format": "lavfi",
            "restart_on_activate": False,
            "input": f"color=0x{CAMERA_COLOUR[1:]}:1280x720:2,realtime",
        }
        call(
            "CreateInput",
            sceneName=own,
            inputName="Camera",
            inputKind="ffmpeg_source",
            inputSettings=camera,
        )
        in_thread(lambda: time.sleep(4))
        before = arrangement(own)
        (window := StageWindow(controller)).set_open(True)
        in_thread(lambda: time.sleep(1))
        yield check(
            "it sets up, ten times", not any(refusal(OBS, window_id(window)) for _ in range(10))
        )
        yield check(
            "the scene on air stays",
            call("GetCurrentProgramScene")["currentProgramSceneName"] == own,
        )
        call("SetCurrentProgramScene", sceneName=SCENE)
        yield from check_frames(controller, window, folder)
        yield check("the other scene is unchanged", arrangement(own) == before)
        yield check("no stream has started", not call("GetStreamStatus")["outputActive"])


def main() -> int:
    if sys.argv[2:] != ["--isolated"]:
        screen = "-screen 0 1366x1100x24 +extension GLX +extension Composite"
        isolated = ["unshare", "--net", "--map-root-user", "xvfb-run", "-a", "-s", screen]
        return subprocess.call([*isolated, sys.executable, __file__, sys.argv[1], "--isolated"])
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in its own namespace"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    client.TIMEOUT_SECONDS = 60  # Software OpenGL is slow.
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, running("openbox", "--sm-disable"):
        QApplication([])
        # A clock that stands still, so that OBS and the preview show the same instant.
        with open_controller(DataFolder(Path(scratch)), clock=lambda: 0.0) as controller:
            controller.sales.buy(PurchaseRequest(buyer="小玥", packs=20, wishes=("red",)))
            for colour in ("green", "red", "purple", "pink", "blue", "cyan", "yellow", "white"):
                bags(controller, colour)
            controller.playback.jump_to_end()
            return not all(list(checks(controller, folder)))


if __name__ == "__main__":
    sys.exit(main())
