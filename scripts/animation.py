"""Films a short order with the stage's own painter, for the README.

python -m scripts.animation
"""

import os
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QGuiApplication

from tests.stage.scenes import Film, picture
from turtlebox.common.language import set_language
from turtlebox.game.rules import CLASSIC
from turtlebox.inputs.chat.demo import handles
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.settings import StageSettings

IMAGES = Path(__file__).parent.parent / "docs" / "images"
FRAMES_A_SECOND = 20
SCALE = 0.5
DRAWS = ["blue", "yellow", "green", "purple", "blue", "red", "yellow", "pink", "blue"]


def film_order(target: Path) -> None:
    film = Film.of(DRAWS, lucky="red", rules=CLASSIC, speed=1.1, fanned=True, buyer=handles()[2])
    canvas, start = Canvas(StageSettings(layout="landscape", idle_motion=False), SCALE), 0.2
    frames = []
    for frame in range(int((film.seconds + 0.8 - start) * FRAMES_A_SECOND)):
        now = start + frame / FRAMES_A_SECOND
        image = picture(canvas, film.scene(now), now)
        frames.append(
            Image.frombytes("RGB", canvas.pixels, bytes(image.constBits()), "raw", "BGRX")
        )
    frames[0].save(
        target,
        save_all=True,
        append_images=frames[1:],
        duration=1000 // FRAMES_A_SECOND,
        quality=60,
        kmax=0,
    )
    print(f"{target}: {len(frames)} frames, {target.stat().st_size // 1024} KiB")


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QGuiApplication([])
    set_language("en")
    film_order(IMAGES / "stage.webp")
    set_language("zh")
    film_order(IMAGES / "stage.zh.webp")


if __name__ == "__main__":
    main()
