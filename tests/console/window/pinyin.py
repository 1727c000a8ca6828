"""Types at the real console through ibus. `test_pinyin.py` runs this on a desktop of its own."""

import subprocess

from PySide6.QtWidgets import QApplication

from tests.inputs.http.client import until
from tests.support import Clock, buy
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.control.play import AutoMode
from turtlebox.control.settings import Preferences


def xdotool(*words):
    with subprocess.Popen(["xdotool", *map(str, words)]) as typist:
        until(lambda: typist.poll() is not None)


def keys(names):
    xdotool("key", "--delay", 50, *names.split())


def click(widget):
    place = widget.mapToGlobal(widget.rect().center())
    xdotool("mousemove", place.x(), place.y(), "click", 1)


def type_names(console):
    controller, box, stage = (
        console.services.controller,
        console.buy.buyer,
        console.services.stage_window,
    )

    def composes():
        keys("n")
        return box.line() != box.text()

    def nothing_was_played():
        return (controller.ledger.row(1).opened, controller.auto.mode) == (0, AutoMode.BY_HAND)

    until(console.isActiveWindow)
    until(composes)  # The input method takes a moment to attach.
    keys("Escape")
    until(lambda: box.line() == box.text())
    box.clear()
    buy(controller, packs=1)
    controller.play.next()

    keys("s h q Escape Escape s h a s h a space")
    until(lambda: len(box.text()) == 2 and not box.text().isascii())
    assert nothing_was_played(), "a name typed after Esc"
    box.clear()

    keys("x i a o space w a n g")
    until(lambda: box.line() == "小王")
    assert box.text() == "小", "王 is still being composed"
    click(console.buy.buy_button)
    until(lambda: controller.ledger.last_number == 2)
    assert controller.ledger.row(2).buyer == "小王", "Buy clicked while composing"

    stage.set_open(True)
    until(lambda: stage.windowHandle().isExposed())
    xdotool("windowactivate", "--sync", stage.winId())
    until(stage.isActiveWindow)
    keys("x i a o g u i space ctrl+equal")
    until(lambda: controller.settings.get(Preferences).speed == 2)  # So all before it has arrived.
    assert nothing_was_played(), "a name typed on the stage"
    assert box.line() == "", "nothing of 小王 is left for the next buyer"
    stage.set_open(False)
    xdotool("windowactivate", "--sync", console.winId())
    until(console.isActiveWindow)

    controller.orders.hold(1)
    controller.settings.update(Preferences, real_bags=True)
    keys("x i a o space Return F4 F5 F4")
    until(lambda: controller.ledger.row(2).opened == 3)
    assert (controller.ledger.row(3).buyer, box.line()) == ("小", ""), "bags after a buyer"
    keys("4 5 4")
    until(lambda: box.line() == "454")
    click(console.buy.count_bags)
    until(lambda: controller.ledger.row(2).opened == 6)
    assert controller.ledger.order(2).draws == ["green", "cyan", "green"] * 2

    keys("x i a o F1 space")
    until(lambda: box.text() == "小")
    assert controller.ledger.order(2).draws[6:] == ["red"], "a bag in the middle of a syllable"

    subprocess.run(["xdotool", "key", "Return", "w", "a", "n", "g"], check=True)  # The app is busy.
    until(lambda: box.line() == "王")
    assert controller.ledger.row(4).buyer == "小", "the next name begun before Enter was handled"


if __name__ == "__main__":
    folder = DataFolder.choose()
    folder.settings.write_text('{"audio": {"muted": true}, "look": {"idle_motion": false}}')
    with open_app(QApplication([]), folder, clock=Clock()) as console:
        type_names(console)
    print("typed")
