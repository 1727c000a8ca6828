"""Films the stage as a viewer gets it: through x264 at 720p, on a phone, with the margins shaded.

    python -m scripts.film FOLDER [--camera PICTURE] [--layout L] [--theme T] [--lang L]

It plays the lobby and one order on a ledger that is thrown away, and writes `film.mp4` and sheets
of its frames. With `--camera` the bags are real, and the picture lies on the frame. Needs ffmpeg.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QRegion

from tests.stage.scenes import picture
from tests.support import Clock, bags, buy
from turtlebox.common.disk import DataFolder
from turtlebox.common.language import LANGUAGE_NAMES, set_language
from turtlebox.control.controller import Controller, open_controller
from turtlebox.control.settings import Preferences
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.skins import draw_covering
from turtlebox.stage.graphics.themes import themes
from turtlebox.stage.match.layout import camera_frame
from turtlebox.stage.settings import DESIGN_SIZES, StageSettings

FRAME_RATE = 30
SCALE = 2 / 3
PHONE_WIDTH = 390
BITRATE = "1200k"
LOBBY_SECONDS = 12
BUYERS = (("小玥", 10, "red"), ("糖糖🍬", 20, "blue"), ("Mia", 5, None), ("阿白不白", 10, "pink"))


def play(controller: Controller, *, real_bags: bool) -> Iterator[None]:
    """Runs the stream, and yields for each frame."""

    def wait(seconds: float) -> Iterator[None]:
        for _ in range(round(seconds * FRAME_RATE)):
            controller.clock.now += 1 / FRAME_RATE
            QGuiApplication.processEvents()  # The forecast comes from another thread.
            controller.tick()
            yield

    controller.settings.update(Preferences, real_bags=real_bags)
    for buyer, packs, lucky in BUYERS:
        buy(controller, buyer, packs, lucky=lucky, phrase="520131")
        yield from wait(LOBBY_SECONDS / len(BUYERS))
    controller.play.next()
    yield from wait(3)
    if not real_bags:
        controller.auto.run_order()
    in_bags = Random(4)
    while not (order := controller.playback.shown_order).state.finished:
        if real_bags and not controller.writer.order.over:
            bags(controller, in_bags.choice(order.rules.colours).id)
        yield from wait(1.5)
    yield from wait(4)


def frames(settings: StageSettings, camera: QImage | None) -> Iterator[QImage]:
    canvas = Canvas(settings, SCALE)
    covered = QRegion(0, 0, *settings.size) - QRegion(settings.clear_area.toRect())
    with (
        tempfile.TemporaryDirectory() as folder,
        open_controller(DataFolder(Path(folder)), clock=Clock()) as controller,
    ):
        for _ in play(controller, real_bags=camera is not None):
            image = picture(canvas, controller.playback.scene, controller.clock())
            with QPainter(image) as painter:
                painter.scale(SCALE, SCALE)
                if camera is not None:
                    draw_covering(painter, camera, camera_frame(settings))
                for margin in covered:
                    painter.fillRect(QRectF(margin), QColor(0, 0, 0, 130))
            yield image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--camera", type=Path)
    parser.add_argument("--layout", choices=DESIGN_SIZES, default="portrait")
    parser.add_argument("--theme", choices=themes(), default="pond")
    parser.add_argument("--lang", choices=LANGUAGE_NAMES, default="zh")
    args = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QGuiApplication([])
    set_language(args.lang)
    camera = QImage(str(args.camera)) if args.camera else None
    if camera is not None and camera.isNull():
        parser.error(f"{args.camera} is not a picture")
    settings = StageSettings(layout=args.layout, theme=args.theme)
    width, height = (round(side * SCALE) for side in settings.size)
    args.folder.mkdir(parents=True, exist_ok=True)
    film, ffmpeg = args.folder / "film.mp4", ["ffmpeg", "-y", "-loglevel", "error"]
    source = f"-f rawvideo -pix_fmt bgr0 -s {width}x{height} -r {FRAME_RATE} -i -"
    codec = f"-c:v libx264 -preset veryfast -b:v {BITRATE} -maxrate {BITRATE} -bufsize {BITRATE}"
    command = [*ffmpeg, *source.split(), *codec.split(), "-pix_fmt", "yuv420p", film]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        for image in frames(settings, camera):
            encoder.stdin.write(image.constBits())
    sheets = f"fps=0.8,scale={PHONE_WIDTH}:-2,tile={'4x2' if width < height else '3x4'}:padding=4"
    subprocess.run([*ffmpeg, "-i", film, "-vf", sheets, args.folder / "sheet-%d.png"], check=True)
    print(film)


if __name__ == "__main__":
    main()
