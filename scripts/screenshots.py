"""Takes the docs' pictures of the console: python -m scripts.screenshots

With a folder, it takes every page there instead, in both languages and schemes, empty and after
a busy night: python -m scripts.screenshots FOLDER [--size 1920x1010] [--scale 1.5]
"""

import argparse
import os
import tempfile
from contextlib import contextmanager
from itertools import cycle, product
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import ROOT, Clock, buy, settle, wait
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.common.language import set_language
from turtlebox.console.window.host import page_titles
from turtlebox.console.window.layout import ConsoleSettings
from turtlebox.inputs.chat.demo import handles

ORDERS = ((10, "red"), (5, None), (20, "green"), (10, "pink"), (10, "blue"), (20, "yellow"))


@contextmanager
def console_in(qt, language, scheme, size):
    set_language(language)
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_app(qt, DataFolder.choose(scratch), clock=Clock()) as console,
    ):
        console.services.controller.settings.update(ConsoleSettings, scheme=scheme)
        console.resize(*size)
        yield console


def stage_a_night(console, finished):
    """Finished orders, one in the middle of a pair, and two that wait."""
    controller = console.services.controller
    console.banner.hide()
    for _, buyer, (packs, lucky) in zip(range(finished + 3), cycle(handles()), cycle(ORDERS)):
        buy(controller, buyer, packs, lucky=lucky)
    wait(controller, 5 * (finished + 3))  # Until the strip has thanked them all.
    for _ in range(finished):
        controller.play.next()
        controller.play.skip()
        settle(controller)
    controller.play.next()
    controller.auto.run_order()
    while (
        not controller.playback.shown_order.state.finished
        and controller.playback.scene.cues[-1].transition.moment != "pair"
    ):
        wait(controller, 0.05)
    wait(controller, 0.3)


def take(console, page, path):
    console.show_page(page)
    for _ in range(4):  # Queries answer, and nested layouts settle.
        QTest.qWait(200)
    console.grab().save(str(path))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--size", default="1340x696")
    parser.add_argument("--scale", default="1.5")
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": options.scale}
    qt = QApplication([])
    if options.folder is None:
        for language, name in (("en", "console.png"), ("zh", "console.zh.png")):
            with console_in(qt, language, "light", size) as console:
                stage_a_night(console, finished=3)
                take(console, "live", ROOT / "docs" / "images" / name)
        return
    options.folder.mkdir(parents=True, exist_ok=True)
    for language, scheme in product(("en", "zh"), ("light", "dark")):
        with console_in(qt, language, scheme, size) as console:
            for night in ("empty", "busy"):
                if night == "busy":
                    stage_a_night(console, finished=20)
                for page in page_titles():
                    take(console, page, options.folder / f"{page}-{night}-{language}-{scheme}.png")


if __name__ == "__main__":
    main()
