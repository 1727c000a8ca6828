"""The app running a busy night by itself, printing each thing at the moment that it is shown."""

import json
import random
import sys
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.support import buy
from turtlebox import GridHandler
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import PRESETS, preset
from turtlebox.inputs.chat.message import ChatMessage
from turtlebox.inputs.chat.settings import ChatSettings
from turtlebox.stage.audio.sounds import AudioSettings


def say(*words):
    print(json.dumps(words), flush=True)


def act_at_random(controller, chat):
    order, name = controller.writer.order, f"买家{random.randrange(10**6)}"
    parked = [row.number for row in controller.queue.first(8) if row.held]
    if controller.queue.count() < 5 and random.random() < 0.2:
        chat.receive(ChatMessage.of("test", name, name, "排队"))
    elif controller.queue.count() < 5:
        packs = random.randint(1, 12)
        wishes = controller.settings.get(SalesSettings).rules.deal_for(packs).wishes
        buy(controller, name, packs, lucky=",".join(["red", "blue"][:wishes]))
    elif not controller.playback.scene.settled:  # Leaving an order now would show no turtle.
        controller.play.unbox()
    elif order and not order.over:
        play, park = controller.play, partial(controller.orders.hold, order.number)
        random.choice([*[play.unbox] * 6, play.fill, play.skip, park])()
    elif parked:
        controller.play.resume(parked[0])
    elif order and random.random() < 0.3:
        controller.sales.continue_order(order.number)
    elif order:
        controller.play.next()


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
            controller.auto.mode,
        )

        def cued(cue, view):
            if cue.transition.moment == "land":
                say("draw", view.number, view.state.opened, cue.transition.colours[0])

        def sold(change):
            for row in (row for was, row in change.rows if was is None):
                say("purchase", row.number, row.buyer, row.packs)

        def operate():
            with suppress(NotNowError):
                act_at_random(controller, console.services.chat)

        controller.settings.update(SalesSettings, rules=preset(random.choice(PRESETS)))
        controller.settings.update(ChatSettings, free_packs=3)
        controller.changed.connect(sold)
        controller.playback.cued.connect(cued)
        controller.settings.update(AudioSettings, muted=True)
        controller.settings.update(Preferences, speed=8.0, pause_between_buyers=0.0)
        controller.auto.run_queue()
        timer = QTimer(interval=15)
        timer.timeout.connect(operate)
        timer.start()
        qt.exec()


if __name__ == "__main__":
    main()
