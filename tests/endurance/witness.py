"""The app running a busy night by itself, printing each thing at the moment that it is shown."""

import json
import random
import sys
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.files.orders.files import take
from tests.files.orders.test_matching import row, shop, single_fits
from tests.support import buy
from turtlebox import GridHandler
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import NotNowError
from turtlebox.control.answers import Answers
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import PRESETS, preset
from turtlebox.inputs.chat.reader import ChatMessage
from turtlebox.inputs.chat.settings import ChatSettings
from turtlebox.ledger import todo
from turtlebox.ledger.parcels import unshipped_parcels
from turtlebox.stage.audio.sounds import AudioSettings


def say(*words):
    print(json.dumps(words), flush=True)


def follow_the_shop(controller, say=lambda *_: None):
    """The shop's file has a row for each of the last orders, one of them perhaps refunded."""
    orders = controller.ledger.rows("WHERE parcel AND ref = '' ORDER BY number DESC LIMIT 3")
    rows = [
        row(each.number, each.buyer, each.packs, refund=random.choice(["-"] * 9 + ["退款成功"]))
        for each in orders
    ]
    if rows:
        take(controller, shop(*rows))
    pairs = single_fits(controller)
    Answers(controller).link(pairs)
    for pair in pairs:
        say("link", pair.number, pair.line.ref)
    for number in todo.orders_in_question(controller.ledger, todo.Kind.REFUND):
        controller.orders.keep_despite_shop(number)


def ship_one(controller, say=lambda *_: None):
    for parcel in unshipped_parcels(controller.shown_ledger):
        if parcel.ready and not parcel.unplayed:
            controller.shipping.ship_with(parcel.number, f"YT{parcel.number:09}", "圆通")
            say("ship", parcel.ready[0].number)
            return


def act_at_random(controller, chat):
    order, name = controller.writer.order, f"买家{random.randrange(10**6)}"
    parked = [each.number for each in controller.queue.first(8) if each.held]
    if random.random() < 0.15:
        random.choice([follow_the_shop, ship_one])(controller, say)
    elif controller.queue.count() < 5 and random.random() < 0.2:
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
            for new in (now for was, now in change.rows if was is None):
                say("purchase", new.number, new.buyer, new.packs)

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
