"""Keeps the queue filled with made-up orders, for `--demo`."""

import random

from PySide6.QtCore import QObject, QTimer

from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences, SalesSettings

_WAITING = 4


def handles() -> list[str]:
    return tr("Pond Fan,Shell Seeker,Lily Pad,Slow & Steady,Lucky Star 🌟,Night Owl").split(",")


class Demo(QObject):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._timer = QTimer(self, interval=2000)
        self._timer.timeout.connect(self._supply)
        self._timer.start()
        controller.settings.update(Preferences, pause_between_buyers=3.0)
        self._supply()
        controller.auto.run_queue()

    def _supply(self) -> None:
        sales_settings = self._controller.settings.get(SalesSettings)
        names = handles()
        for _ in range(_WAITING - self._controller.queue.count()):
            self._controller.sales.buy(
                PurchaseRequest(
                    buyer=names[self._controller.ledger.last_number % len(names)],
                    packs=random.choice((5, 10, 10, 20)),
                    lucky=random.choice(sales_settings.rules.table_colours).id,
                )
            )
