"""Plays 2,000 orders with chat on and both windows painting: python -m tests.endurance.memory"""

import os
import random
import sys
import tempfile

import psutil
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.endurance.witness import follow_the_shop, ship_one
from tests.support import Clock, buy, caught_up
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import preset
from turtlebox.inputs.chat.reader import ChatMessage


def play(qt, console, number):
    controller = console.services.controller
    wish = random.choice(controller.playback.scene.rules.table_colours).id
    buy(controller, f"买家 {number} 🐢", random.choice((1, 5, 10, 10, 20)), lucky=wish)
    for viewer in range(20 * number, 20 * number + 20):
        text = random.choice(("多", "少", "查询", "许愿 红 4821", "主播好"))
        console.services.chat.receive(ChatMessage.of("test", str(viewer), f"观众 {viewer}", text))
    controller.play.next()
    controller.auto.run_order()
    while (
        controller.playback.shown_order.status != "finished"
        or controller.clock() < controller.playback.scene.cues[-1].end
    ):
        controller.clock.now += 0.3
        controller.tick()
        console.services.chat.tick()
        console.live.preview.update()
        console.services.stage_window.view.update()
        qt.processEvents()
    if number % 20 == 0:
        follow_the_shop(controller)
        ship_one(controller)
    if number % 50 == 0:
        for page in ("shipping", "accounts", "todo", "live"):
            console.show_page(page)
            caught_up(console)
    qt.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def main(orders=2000):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qt, used = QApplication([]), {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_app(qt, DataFolder.choose(scratch), clock=Clock()) as console,
    ):
        console.services.stage_window.set_open(True)
        console.services.controller.settings.update(Preferences, speed=4.0)
        console.services.controller.settings.update(SalesSettings, rules=preset("shop-deals"))
        for number in range(1, orders + 1):
            play(qt, console, number)
            if number % (orders // 10) == 0:
                used[number] = psutil.Process().memory_info().rss / 2**20
                print(f"{number:5} orders: {used[number]:.1f} MiB", flush=True)
    growth = used[orders] / used[orders // 10] - 1
    print(f"Growth: {growth:+.1%} (target: within 10%)")
    return growth > 0.1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
