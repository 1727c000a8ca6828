"""Keeps a show supplied with made-up orders. Their draws are as sealed as any."""

import random

from PySide6.QtCore import QObject, QTimer

from turtlebox.common.text import tr
from turtlebox.control.controller import Show
from turtlebox.control.purchases import Request
from turtlebox.control.settings import Habits, House

_WAITING = 4


def handles() -> list[str]:
    return tr("Pond Fan,Shell Seeker,Lily Pad,Slow & Steady,Lucky Star 🌟,Night Owl").split(",")


class Demo(QObject):
    def __init__(self, show: Show) -> None:
        super().__init__()
        self._show = show
        self._timer = QTimer(self, interval=2000)
        self._timer.timeout.connect(self._supply)
        self._timer.start()
        show.settings.update(Habits, pause_between_buyers=3.0)
        self._supply()
        show.run_queue()

    def _supply(self) -> None:
        house = self._show.settings.get(House)
        names = handles()
        for _ in range(_WAITING - self._show.queue.count()):
            self._show.buy(
                Request(
                    buyer=names[self._show.ledger.last_number % len(names)],
                    packs=random.choice((5, 10, 10, 20)),
                    lucky=random.choice(house.rules.table_colours).id,
                )
            )
