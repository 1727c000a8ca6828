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
from turtlebox.control.settings import Habits
from turtlebox.stage.audio.sounds import Audio


def say(*words):
    print(json.dumps(words), flush=True)


def main():
    qt = QApplication([])
    with open_app(qt, DataFolder.choose(sys.argv[1])) as console:
        show = console.studio.show
        live = show.live
        say(
            "resumed",
            live and [live.number, live.standing.packs_left],
            GridHandler.instance().cells,
            show.queue.numbers(),
            show.pace,
        )

        def cued(cue, view):
            if cue.beat.moment == "land":
                say("draw", view.number, view.standing.opened, cue.beat.colours[0])

        def meddle():
            if show.queue.count() < 5:
                row = buy(show, f"买家{random.randrange(1000)}", random.randint(1, 12), lucky="red")
                say("purchase", row.number, row.buyer, row.packs)
            elif show.order and not show.order.over:
                random.choice([show.unbox] * 6 + [show.fill, show.skip])()
            elif show.order:
                show.next()

        show.cued.connect(cued)
        show.settings.update(Audio, muted=True)
        show.settings.update(Habits, speed=8.0, pause_between_buyers=0.0)
        show.run_queue()
        timer = QTimer(interval=15)
        timer.timeout.connect(meddle)
        timer.start()
        qt.exec()


if __name__ == "__main__":
    main()
