"""Plays a filmed order to the real app, through a region of the screen or through OBS itself.

    python -m tests.benchmarks.camera_routes screen|obs

It needs Xvfb and iproute2, and for OBS what `scripts/obs_check.py` needs. All runs in a network
namespace that has only loopback. Another process shows the film, at ten frames a second.
"""

import io
import math
import pickle
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from os import environ
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QLabel

from scripts.obs_check import OBS, call, running, running_obs
from tests.camera.scenes import COLOURS, Studio
from tests.support import buy
from turtlebox.app.assembly import open_app
from turtlebox.camera.control.memory import CameraMemory
from turtlebox.common.disk import DataFolder
from turtlebox.control.settings import CameraSettings, Preferences
from turtlebox.game.play import Game
from turtlebox.game.rules import CLASSIC

REGION = (1400, 0, 640, 360)
PACKS = 20
MAX_CORE_SHARE, MAX_DELAY = 0.1, 0.5


def film_an_order(studio):
    """The frames, and each turtle with the number of the first frame without her hand."""
    game, rng, frames, turtles = Game.start(CLASSIC, (), PACKS), random.Random(1), [], []

    def keep(*films):
        for frame in (frame for film in films for frame in film):
            Image.fromarray(frame).save(jpeg := io.BytesIO(), "JPEG", quality=92)
            frames.append(jpeg.getvalue())

    keep(studio.wait(30))
    while not game.state.finished:
        colour, cell = rng.choice(list(COLOURS)), game.state.table.index(None)
        lying = {cell, *(index for index, held in enumerate(game.state.table) if held)}
        keep(studio.reach(cell, colour))
        turtles.append((colour, len(frames)))
        keep(studio.wait(10))
        game.open(colour)
        for gone in (index for index in lying if not game.state.table[index]):
            keep(studio.reach(gone, None), studio.wait(4))
    return frames, turtles


def show_film(path, start):
    app, label = QApplication([]), QLabel()
    frames = pickle.loads(Path(path).read_bytes())
    label.setWindowFlag(Qt.WindowType.X11BypassWindowManagerHint)
    label.setGeometry(*REGION)
    label.show()

    def advance():
        nonlocal shown
        number = math.floor((time.monotonic() - float(start)) * 10)
        if number != shown:
            shown, picture = number, QPixmap()
            # Until the start, it repeats the empty mat.
            picture.loadFromData(
                frames[number % 30 if number < 0 else min(number, len(frames) - 1)]
            )
            label.setPixmap(picture)
            label.raise_()

    shown, timer = None, QTimer(interval=10)
    timer.timeout.connect(advance)
    timer.start()
    app.exec()


def core_share(seconds):
    """Run the app for a while, and give the share of one core that it took."""
    began, loop = time.process_time(), QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop, loop.quit)
    loop.exec()
    return (time.process_time() - began) / seconds


def add_obs_source():
    x, y, width, height = REGION
    grab = {
        "is_local_file": False,
        "input": f"{environ['DISPLAY']}+{x},{y}",
        "input_format": "x11grab",
        "ffmpeg_options": f"video_size={width}x{height} framerate=10 draw_mouse=0",
        "buffering_mb": 0,
    }
    call("SetVideoSettings", fpsNumerator=10, fpsDenominator=1, baseWidth=640, baseHeight=360)
    scene = call("GetCurrentProgramScene")["currentProgramSceneName"]
    call(
        "CreateInput",
        sceneName=scene,
        inputName="Mat",
        inputKind="ffmpeg_source",
        inputSettings=grab,
    )


def check(route, scratch, stack):
    studio = Studio(7)
    reader = studio.taught_reader()
    frames, turtles = film_an_order(studio)
    (scratch / "film").write_bytes(pickle.dumps(frames))
    app = QApplication([])
    if route == "obs":
        stack.enter_context(running_obs(server=True))
        add_obs_source()
    start = time.monotonic() + 50
    stack.enter_context(
        running(sys.executable, "-m", __spec__.name, str(scratch / "film"), str(start))
    )
    host = stack.enter_context(open_app(app, DataFolder(scratch))).host
    controller, settings, entered, pictures = host.controller, host.settings, [], []
    settings.update(Preferences, real_bags=True)
    settings.save(OBS)
    corners = tuple(map(tuple, reader.pose.corners.tolist()))
    settings.save(CameraMemory(corners, reader.squares, reader.palette, automatic=True))
    buy(controller, packs=PACKS)
    core_share(5)
    without = core_share(15)
    settings.save(CameraSettings(route, "Mat" if route == "obs" else "", REGION))
    core_share(5)
    watching = core_share(15) - without
    controller.changed.connect(lambda change: change.committed and entered.append(time.monotonic()))
    session, began = host.services.camera.session(), time.monotonic()
    session.source.framed.connect(lambda _: pictures.append(None))
    session.chimed.connect(lambda: print("It chimed:", session.advice.text))
    core_share(start + len(frames) / 10 - time.monotonic())

    draws = controller.ledger.order(1).draws
    delays = [at - start - frame / 10 for at, (_, frame) in zip(entered, turtles, strict=False)]
    wrong = sum(draw != colour for draw, (colour, _) in zip(draws, turtles, strict=False))
    right = len(draws) == len(turtles) and not wrong
    print(f"{len(draws)} of {len(turtles)} turtles entered, {wrong} of them wrongly")
    print(f"Pictures came at {len(pictures) / (time.monotonic() - began):.1f} a second")
    print(f"After the hand: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")
    print(f"The camera adds {watching:.1%} of a core to the app's {without:.1%}")
    return right and watching <= MAX_CORE_SHARE and max(delays) <= MAX_DELAY


def main():
    match sys.argv[1:]:
        case ["screen" | "obs" as route]:
            screen = "-screen 0 2100x1000x24 +extension GLX"
            isolated = ["unshare", "--net", "--map-root-user", "xvfb-run", "-a", "-s", screen]
            return subprocess.call(
                [*isolated, sys.executable, "-m", __spec__.name, "--isolated", route]
            )
        case ["--isolated", route]:
            assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in its own namespace"
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
                return not check(route, Path(scratch), stack)
        case [film, start]:
            return show_film(film, start)
    return __doc__


if __name__ == "__main__":
    sys.exit(main())
