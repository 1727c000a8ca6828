"""Takes the guide's pictures of the console: python -m scripts.screenshots

With a folder, it takes every page there instead, in both languages and schemes, empty and after
a busy night: python -m scripts.screenshots FOLDER [--size 1920x1010] [--scale 1.5]
"""

import argparse
import os
import tempfile
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle, product
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from tests.files.orders.files import take as import_file
from tests.files.orders.test_matching import row, shop
from tests.support import ROOT, Clock, buy, caught_up, settle, wait
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.common.language import set_language
from turtlebox.console.window.host import page_titles
from turtlebox.console.window.layout import ConsoleSettings
from turtlebox.control import purchases
from turtlebox.control.answers import Answers, Pair
from turtlebox.control.settings import SalesSettings
from turtlebox.files.orders.typed_orders import waiting_rows
from turtlebox.game.entries import now
from turtlebox.game.prices import Costs

NAMES = {
    "en": "Pond Fan,Pebble,Lily Pad,Maple,Mossy,Night Owl,Dozy,Tea Break,Sunny,Clover,Minnow",
    "zh": "团子,阿布,小雨,栗子,果果,王姐,小鱼干,桃桃,大壮,糯米,布丁",
}
ORDERS = ((10, "red"), (5, None), (20, "green"), (10, "pink"), (10, "blue"), (20, "yellow"))
PRICES = {5: "9.95", 10: "19.90", 20: "37.90"}
COSTS = Costs(turtle=35, postage=300, fee=500)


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


def stage_a_night(console, language, finished):
    """Finished orders, one in the middle of a pair, and two that wait."""
    controller = console.services.controller
    console.banner.hide()
    controller.settings.update(SalesSettings, costs=COSTS)
    names = cycle(NAMES[language].split(","))
    for to_come, buyer, (packs, lucky) in zip(range(finished + 3, 0, -1), names, cycle(ORDERS)):
        with patch.object(purchases, "now", return_value=now() - timedelta(minutes=3 * to_come)):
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


def import_the_shops_file(controller):
    """As in real shops, only some buyers go by their nickname there."""
    rows = []
    for order in controller.ledger.rows():
        name = (order.buyer, f"{order.buyer[0]}**", order.buyer, "momo")[order.number % 4]
        wish, amount = "".join(order.wishes), PRICES[order.packs]
        minutes = (now() - order.created) / timedelta(minutes=1) + 1
        paid = {"account": f"u{order.number}", "amount": amount, "ago": minutes}
        rows.append(row(order.number, name, order.packs, wish=wish, **paid))
    import_file(controller, shop(*rows))


def link_every_row(controller):
    pairs = [Pair(each.line, int(each.line.ref[-5:])) for each in waiting_rows(controller.ledger)]
    Answers(controller).link(pairs)


def take(console, page, path, target=""):
    console.show_page(page, target)
    caught_up(console)
    # Simulations answer, and nested layouts settle. QTest.qWait would keep the GIL from workers.
    loop = QEventLoop()
    QTimer.singleShot(4000 if page == "settings" else 800, loop.quit)
    loop.exec()
    console.grab().save(str(path), quality=80)


def take_for_the_guide(console, language):
    controller = console.services.controller
    folder, ending = ROOT / "docs" / "images", ".zh.webp" if language == "zh" else ".webp"
    stage_a_night(console, language, finished=8)
    take(console, "live", folder / f"live{ending}")
    import_the_shops_file(controller)
    take(console, "todo", folder / f"matching{ending}")
    link_every_row(controller)
    for _ in range(2):
        controller.play.skip()
        controller.play.next()
    controller.play.skip()
    settle(controller)
    take(console, "shipping", folder / f"shipping{ending}", "3")
    take(console, "accounts", folder / f"accounts{ending}")
    take(console, "settings", folder / f"settings{ending}", "rules")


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
        for language in ("en", "zh"):
            with console_in(qt, language, "light", size) as console:
                take_for_the_guide(console, language)
        return
    options.folder.mkdir(parents=True, exist_ok=True)
    for language, scheme in product(("en", "zh"), ("light", "dark")):
        with console_in(qt, language, scheme, size) as console:
            for night in ("empty", "busy"):
                if night == "busy":
                    stage_a_night(console, language, finished=20)
                for page in page_titles():
                    take(console, page, options.folder / f"{page}-{night}-{language}-{scheme}.png")


if __name__ == "__main__":
    main()
