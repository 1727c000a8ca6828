"""The app running a busy night by itself, printing each thing at the moment that it is shown."""

import json
import random
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.support import buy
from turtlebox import GridHandler
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.control.settings import Preferences
from turtlebox.stage.audio.sounds import AudioSettings


def say(*words):
    print(json.dumps(words), flush=True)


def main():
    qt = QApplication([])
    with open_app(qt, DataFolder.choose(sys.argv[1])) as console:
        controller = console.services.controller
        live = controller.playback.shown_order
        say(
            "resumed",
            live and [live.number, live.state.packs_left],
            GridHandler.instance().cells,
            controller.queue.numbers(),
            controller.auto.pace,
        )

        def cued(cue, view):
            if cue.transition.moment == "land":
                say("draw", view.number, view.state.opened, cue.transition.colours[0])

        def meddle():
            if controller.queue.count() < 5:
                row = buy(
                    controller, f"买家{random.randrange(1000)}", random.randint(1, 12), lucky="red"
                )
                say("purchase", row.number, row.buyer, row.packs)
            elif (
                controller.playback.committed_order and not controller.playback.committed_order.over
            ):
                random.choice(
                    [controller.play.unbox] * 6 + [controller.play.fill, controller.play.skip]
                )()
            elif controller.playback.committed_order:
                controller.play.next()

        controller.playback.cued.connect(cued)
        controller.settings.update(AudioSettings, muted=True)
        controller.settings.update(Preferences, speed=8.0, pause_between_buyers=0.0)
        controller.auto.run_queue()
        timer = QTimer(interval=15)
        timer.timeout.connect(meddle)
        timer.start()
        qt.exec()


if __name__ == "__main__":
    main()
