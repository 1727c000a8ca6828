"""Paints every moment of the turtle game side by side, for judging the art by eye.

    python -m scripts.contact_sheet FOLDER [--theme T] [--layout L] [--lang en|zh] [--grey]

Each picture is as wide as a phone. There is one sheet per theme, layout and language.
"""

import argparse
import os
from itertools import product
from math import ceil
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from tests.stage.scenes import demo, lobby, picture
from turtlebox.common.language import LANGUAGE_NAMES, set_language
from turtlebox.control.scene import Moment, Scene
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Status
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.themes import themes
from turtlebox.stage.settings import DESIGN_SIZES, StageSettings

PHONE_SCALE = 1 / 3
SHOTS = (
    (Moment.ENTER, 0.99, 0),
    (Moment.TEAR, 0.9, 5),
    (Moment.LAND, 0.3, 5),
    (Moment.LAND, 0.65, 7),
    (AwardKind.LUCKY, 0.5, 0),
    (AwardKind.PAIR, 0.5, 1),
    (AwardKind.LINE, 0.22, 0),
    (AwardKind.LINE, 0.62, 0),
    (AwardKind.FAMILY, 0.36, 0),
    (AwardKind.CLEAR, 0.42, 0),
    (AwardKind.HIDDEN, 0.35, 0),
    (Moment.TOP_UP, 0.6, 0),
    (Moment.UNDO, 0.5, 0),
    (Moment.FINISH, 0.2, 0),
    (Moment.FINISH, 4.0, 0),
)


def shots() -> list[tuple[Scene, float]]:
    film = demo()
    times = [film.when(*shot) for shot in SHOTS]
    still = film.when(Moment.TEAR, 0, 8)
    return [
        (lobby(), 0),
        *((film.scene(now), now) for now in times),
        (replace(film.scene(still, seal=None), replay=True, cues=()), still),
        (replace(film.scene(still, status=Status.VOID), cues=()), still),
    ]


def sheet(settings: StageSettings) -> QImage:
    canvas, scenes = Canvas(settings, PHONE_SCALE), shots()
    columns = 6 if canvas.portrait else 3
    width, height = (side + 4 for side in canvas.pixels)
    image = QImage(
        columns * width, ceil(len(scenes) / columns) * height, QImage.Format.Format_RGB32
    )
    image.fill(0)
    with QPainter(image) as painter:
        for index, (scene, now) in enumerate(scenes):
            row, column = divmod(index, columns)
            painter.drawImage(column * width + 2, row * height + 2, picture(canvas, scene, now))
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--theme", nargs="+", choices=themes(), default=list(themes()))
    parser.add_argument("--layout", nargs="+", choices=DESIGN_SIZES, default=list(DESIGN_SIZES))
    parser.add_argument("--lang", nargs="+", choices=LANGUAGE_NAMES, default=list(LANGUAGE_NAMES))
    parser.add_argument("--grey", action="store_true")
    args = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QGuiApplication([])
    args.folder.mkdir(parents=True, exist_ok=True)
    for theme, layout, language in product(args.theme, args.layout, args.lang):
        set_language(language)
        image = sheet(StageSettings(theme=theme, layout=layout))
        if args.grey:
            image.convertTo(QImage.Format.Format_Grayscale8)
        path = args.folder / f"{theme}-{layout}-{language}{'-grey' * args.grey}.png"
        image.save(str(path))
        print(path)


if __name__ == "__main__":
    main()
