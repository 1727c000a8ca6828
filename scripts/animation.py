"""Films a short order with the stage's own painter, for the README.

python -m scripts.animation
"""

import os
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QGuiApplication

from tests.stage.scenes import Film, picture
from turtlebox.game.rules import CLASSIC
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.settings import StageSettings

TARGET = Path(__file__).parent.parent / "docs" / "images" / "stage.webp"
FRAMES_A_SECOND = 20
SCALE = 0.4
DRAWS = ["blue", "yellow", "green", "purple", "blue", "red", "yellow", "pink", "blue"]


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QGuiApplication([])

    film = Film.of(DRAWS, lucky="red", rules=CLASSIC, speed=1.1, fanned=True)
    canvas, start = Canvas(StageSettings(idle_motion=False), SCALE), 0.2
    frames = []
    for frame in range(int((film.seconds + 0.8 - start) * FRAMES_A_SECOND)):
        now = start + frame / FRAMES_A_SECOND
        image = picture(canvas, film.scene(now), now)
        frames.append(
            Image.frombytes("RGB", canvas.pixels, bytes(image.constBits()), "raw", "BGRX")
        )
    TARGET.parent.mkdir(parents=True, exist_ok=True)
    frames[0].save(
        TARGET,
        save_all=True,
        append_images=frames[1:],
        duration=1000 // FRAMES_A_SECOND,
        quality=72,
        kmax=0,
    )
    print(f"{TARGET}: {len(frames)} frames, {TARGET.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main()
