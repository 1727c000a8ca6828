"""Paints every moment of the turtle game side by side, for judging the art by eye.

    python -m scripts.contact_sheet FOLDER [--sheet S] [--theme T] [--layout L] [--lang L] [--grey]

Each picture is as wide as a phone. Each sheet comes in every theme, layout and language.
"""

import argparse
import os
from itertools import product
from math import ceil
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from tests.stage.scenes import LOOSE, SHOP, Film, demo, lobby, picture
from turtlebox.common.language import LANGUAGE_NAMES, set_language
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import Message, Scene
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Mode, Status
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.themes import themes
from turtlebox.stage.match.lobby import PAGE_SECONDS
from turtlebox.stage.settings import DESIGN_SIZES, StageSettings

PHONE_SCALE = 1 / 3
Shot = tuple[Scene, float]


def _shots(film: Film, *moments: tuple[Moment | AwardKind, float, int]) -> list[Shot]:
    return [(film.scene(now), now) for now in (film.when(*moment) for moment in moments)]


def game_shots() -> list[Shot]:
    film = demo(fanned=True)
    return _shots(
        film,
        (Moment.ENTER, 0.3, 0),
        (Moment.ENTER, 0.99, 0),
        (Moment.LAND, 0.3, 4),
        (Moment.TEAR, 0.6, 8),
        (AwardKind.LUCKY, 0.5, 0),
        (AwardKind.FAMILY, 0.36, 0),
        (Moment.TEAR, 0.6, 11),
        (Moment.LAND, 0.3, 17),
        (AwardKind.LINE, 0.5, 0),
        (AwardKind.PAIR, 0.55, 1),
        (AwardKind.CLEAR, 0.42, 0),
        (AwardKind.HIDDEN, 0.35, 0),
        (Moment.UNDO, 0.5, 0),
        (Moment.TEAR, 0.5, -1),
        (Moment.FINISH, 4, 0),
    )


def deal_shots() -> list[Shot]:
    draws = ["green", "pink", "cyan", "white", "brown", "yellow"]
    shop = Film.of(draws, packs=2, lucky="red,blue", rules=SHOP, earlier_turtles=21)
    loose = Film.of([*draws, "red", "pink"], lucky="red", rules=LOOSE)
    both = Film.of(["red", "red", "blue"], packs=3)
    ((scene, now),) = _shots(loose, (Moment.TEAR, 0.6, 6))
    return [
        *_shots(shop, (Moment.ENTER, 0.99, 0), (AwardKind.FREE, 0.6, 0), (Moment.PRIZE, 0.5, 0)),
        *_shots(shop, (AwardKind.MINIMUM, 0.6, 0), (Moment.FINISH, 4, 0)),
        (replace(scene, messages=(Message("Mia: No. 2 in the queue", 0, 99),)), now),
        *_shots(loose, (Moment.LAND, 0.9, 7), (AwardKind.PAIR, 0.5, 0)),
        *_shots(both, (Moment.TEAR, 0.5, 2)),
        (replace(loose.scene(now, status=Status.VOID), cues=(), replay=True), now),
    ]


def lobby_shots() -> list[Shot]:
    return [(lobby(SHOP), page * PAGE_SECONDS + 3) for page in range(10)]


def camera_shots() -> list[Shot]:
    film = demo(mode=Mode.MANUAL, seal=None)
    return [
        (replace(lobby(), real_bags=True), 3),
        *_shots(film, (Moment.ENTER, 0.99, 0), (Moment.LAND, 0.3, 5), (Moment.TEAR, 0, 8)),
        *_shots(film, (AwardKind.FAMILY, 0.4, 0), (AwardKind.PAIR, 0.55, 1), (Moment.FINISH, 4, 0)),
    ]


SHEETS = {"game": game_shots, "deals": deal_shots, "lobby": lobby_shots, "camera": camera_shots}


def sheet(settings: StageSettings, shots: list[Shot]) -> QImage:
    canvas = Canvas(settings, PHONE_SCALE)
    columns = 5 if canvas.height > canvas.width else 3
    width, height = (side + 4 for side in canvas.pixels)
    image = QImage(columns * width, ceil(len(shots) / columns) * height, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        for index, (scene, now) in enumerate(shots):
            row, column = divmod(index, columns)
            painter.drawImage(column * width + 2, row * height + 2, picture(canvas, scene, now))
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sheet", nargs="+", choices=SHEETS, default=list(SHEETS))
    parser.add_argument("--theme", nargs="+", choices=themes(), default=list(themes()))
    parser.add_argument("--layout", nargs="+", choices=DESIGN_SIZES, default=list(DESIGN_SIZES))
    parser.add_argument("--lang", nargs="+", choices=LANGUAGE_NAMES, default=list(LANGUAGE_NAMES))
    parser.add_argument("--grey", action="store_true")
    args = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QGuiApplication([])
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, theme, layout, language in product(args.sheet, args.theme, args.layout, args.lang):
        set_language(language)
        image = sheet(StageSettings(theme=theme, layout=layout), SHEETS[name]())
        if args.grey:
            image.convertTo(QImage.Format.Format_Grayscale8)
        path = args.folder / f"{name}-{theme}-{layout}-{language}{'-grey' * args.grey}.png"
        image.save(str(path))
        print(path)


if __name__ == "__main__":
    main()
