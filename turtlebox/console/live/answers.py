"""The answers to "how long?" and "what did I get?"."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr, tr_count
from turtlebox.console.widgets.basic import ElidedLabel, button, column, icon_button, row
from turtlebox.console.window.host import Host
from turtlebox.control.controller import Controller
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.match import texts
from turtlebox.stage.settings import StageSettings

if TYPE_CHECKING:
    from turtlebox.console.ledger.cards import CardMaker


def answer_text(controller: Controller, row: OrderRow) -> str:
    if row.status is Status.VOID:
        return row.status.label
    if row.status is Status.FINISHED:
        haul = texts.turtles(controller.settings.get(StageSettings), row.opened)
        result = tr_count("{haul} from {n:,} pack", "{haul} from {n:,} packs", row.packs, haul=haul)
        return joined(result, *(f"{name} ×{count}" for name, count in row.prizes.items()))
    return controller.playback.scenes.turn_text(row)


class AnswerBar(QWidget):
    """The answer for the selected order, with one click to show it on stage or copy the card."""

    history_wanted = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._controller = host.controller
        self._number = 0
        self.text = ElidedLabel("heading")
        self.history = button(tr("History"), self.history_wanted.emit, "offer")
        tip = tr("Show this answer to the viewers for a moment")
        self.on_stage = button(tr("Tell the viewers"), self._say_on_stage, "offer", tip=tip)
        self.copy_card = button(tr("Copy card"), self._copy_card, "offer")
        self.up = icon_button("up", partial(self._move, -1), tr("Move up"))
        self.down = icon_button("down", partial(self._move, 1), tr("Move down"))
        buttons = (self.history, self.on_stage, self.copy_card)
        for each in (self.on_stage, self.copy_card):
            each.clicked.connect(host.focus_released)  # The next thing typed is a buyer.
        self.setLayout(column(self.text, row(*buttons, None, self.up, self.down, gap=4), gap=2))

    def show_order(self, order: OrderRow | None, *, offer_history: bool) -> None:
        self.setVisible(order is not None)
        if order:
            self._number = order.number
            self.text.setText(joined(f"#{order.number}", answer_text(self._controller, order)))
            self.history.setVisible(offer_history)
            self.copy_card.setVisible(not order.is_open)
            on_stage = order.number == self._controller.shown_ledger.on_stage
            for each in (self.up, self.down):
                each.setHidden(on_stage or not order.is_open)

    def _move(self, steps: int) -> None:
        queue = self._controller.queue.numbers()
        if self._number in queue:
            self._controller.orders.move(self._number, queue.index(self._number) + steps)

    def _say_on_stage(self) -> None:
        controller, number = self._controller, self._number
        order = controller.playback.view_of(number)

        def words() -> str:
            answer = answer_text(controller, controller.shown_ledger.row(number))
            return joined(order.buyer, answer)

        controller.playback.scenes.strip.answer(words, order)
        self._host.notice.show_message(tr("The answer is on stage."))

    @cached_property
    def _cards(self) -> "CardMaker":
        from turtlebox.console.ledger.cards import CardMaker

        maker = CardMaker(self._controller, self)
        maker.made.connect(self._card_made)
        maker.failed.connect(self._host.notice.show_error)
        return maker

    def _copy_card(self) -> None:
        self._cards.make(self._number)
        self._host.notice.show_message(tr("Making the card…"))

    def _card_made(self, card: QImage) -> None:
        QGuiApplication.clipboard().setImage(card)
        self._host.notice.show_message(tr("The card is on the clipboard."))
