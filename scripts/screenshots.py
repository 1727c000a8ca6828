"""Takes the docs' pictures of the console: python -m scripts.screenshots"""

import os
import tempfile

from PySide6.QtWidgets import QApplication

from tests.support import ROOT, Clock, buy, settle, wait
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.common.language import set_language
from turtlebox.control.demo import handles

ORDERS = ((10, "red"), (5, None), (20, "green"), (10, "pink"), (10, "blue"), (20, "yellow"))


def stage_a_night(show):
    """Three finished orders, and a fourth in the middle of a pair."""
    for buyer, (packs, lucky) in zip(handles(), ORDERS, strict=True):
        buy(show, buyer, packs, lucky=lucky)
    for _ in range(3):
        show.next(), show.skip(), settle(show)
    show.next()
    show.auto()
    while not show.order.over and show.scene.cues[-1].beat.moment != "pair":
        wait(show, 0.05)
    wait(show, 0.3)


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
            stage_a_night(console.studio.show)
            console.queue.reload()
            console.ledger.table.selectRow(3)
            console.return_to_keys()
            qt.processEvents()
            console.grab().save(str(ROOT / "docs" / "images" / name))


if __name__ == "__main__":
    main()
