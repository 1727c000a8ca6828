"""Asks whether an order with a name that is already in this stream is from the same buyer."""

from collections import deque
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import ElidedLabel, button, row
from turtlebox.console.window.actions import Host
from turtlebox.ledger.rows import OrderRow

_MAX_CHOICES = 2


class _Question(NamedTuple):
    order: OrderRow
    namesakes: list[OrderRow]


class NamesakeBar(QWidget):
    """The order is queued first and the question waits here, so a rush never stops for it."""

    answered = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._questions: deque[_Question] = deque()
        self.text = ElidedLabel("warning")
        self.same = [
            button(clicked=partial(self._answer, at), role="offer") for at in range(_MAX_CHOICES)
        ]
        self.another = button(clicked=lambda: self._answer(None), role="offer")
        for each in (*self.same, self.another):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self.text, *self.same, self.another, gap=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    @property
    def asking(self) -> bool:
        return bool(self._questions)

    def ask(self, order: OrderRow, namesakes: list[OrderRow]) -> None:
        self._questions.append(_Question(order, namesakes[:_MAX_CHOICES]))
        self.retranslate()

    def drop_questions(self) -> None:
        self._questions.clear()
        self.answered.emit()

    def retranslate(self) -> None:
        if not self._questions:
            return
        order, namesakes = self._questions[-1]
        self.text.setText(tr("#{number}: {buyer} again?", number=order.number, buyer=order.buyer))
        self.another.setText(tr("Someone else"))
        for at, each in enumerate(self.same):
            each.setVisible(at < len(namesakes))
            if at < len(namesakes):
                each.setText(tr("Same as #{number}", number=namesakes[at].number))

    def _answer(self, choice: int | None) -> None:
        orders = self._host.controller.shipping
        order, namesakes = self._questions[-1]
        with self._host.notice.reporting():
            if choice is None:
                orders.answer_namesake(order.number, None)
                told = tr("#{number} gets a parcel of its own.", number=order.number)
            else:
                same = self._host.controller.ledger.row(namesakes[choice].number)
                orders.answer_namesake(order.number, same.buyer_id)
                told = tr(
                    "#{number} goes in one parcel with #{other}.",
                    number=order.number,
                    other=same.number,
                )
            self._host.notice.show_message(told)
            self._questions.pop()
        self.retranslate()
        self.answered.emit()
