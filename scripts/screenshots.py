"""Takes the docs' pictures of the console: python -m scripts.screenshots"""

import os
import tempfile

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import ROOT, Clock, buy, settle, wait
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.common.language import set_language
from turtlebox.inputs.chat.demo import handles

ORDERS = ((10, "red"), (5, None), (20, "green"), (10, "pink"), (10, "blue"), (20, "yellow"))


def stage_a_night(controller):
    """Three finished orders, and a fourth in the middle of a pair."""
    for buyer, (packs, lucky) in zip(handles(), ORDERS, strict=True):
        buy(controller, buyer, packs, lucky=lucky)
    wait(controller, 30)  # Until the strip has thanked them all.
    for _ in range(3):
        controller.play.next(), controller.play.skip(), settle(controller)
    controller.play.next()
    controller.auto.run_order()
    while (
        not controller.playback.committed_order.over
        and controller.playback.scene.cues[-1].transition.moment != "pair"
    ):
        wait(controller, 0.05)
    wait(controller, 0.3)


def main():
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "1.5"}
    qt = QApplication([])
    for language, name in (("en", "console.png"), ("zh", "console.zh.png")):
        set_language(language)
        with (
            tempfile.TemporaryDirectory() as scratch,
            open_app(qt, DataFolder.choose(scratch), clock=Clock()) as console,
        ):
            console.resize(1280, 680)
            stage_a_night(console.services.controller)
            console.queue.reload()
            console.ledger.table.selectRow(3)
            console.banner.hide()
            for _ in range(2):  # Nested layouts settle on the second pass.
                QTest.qWait(100)
            console.grab().save(str(ROOT / "docs" / "images" / name))


if __name__ == "__main__":
    main()
