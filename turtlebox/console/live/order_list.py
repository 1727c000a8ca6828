"""The ledger of this stream in one list, with its totals, its search, and answers for buyers."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QImage, QResizeEvent
from PySide6.QtWidgets import QWidget

from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.text import drop_controls, tr, tr_count
from turtlebox.console.ledger.texts import all_orders_text
from turtlebox.console.live.queue_table import QueueTable
from turtlebox.console.widgets.basic import Card, ElidedLabel, column, label, row
from turtlebox.console.widgets.controls import Command, Delay, button, icon_button
from turtlebox.console.widgets.forms import search_box
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.live_query import LiveQuery
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter, find_orders, stream_orders
from turtlebox.ledger.summary import Totals, totals_of
from turtlebox.stage.settings import StageSettings

_PAGE = 100
_RELOAD_MS = 30
_IN_SIGHT, _RUSH_MS = 15, 1000  # An order that joins a longer queue changes only the counts.
_TALL = 540  # From this height there is room for the history under the list.
if TYPE_CHECKING:
    from turtlebox.console.ledger.cards import CardMaker
    from turtlebox.console.ledger.history_view import HistoryView


def _alters_list(change: Change) -> bool:
    return change.queue or change.beyond_packs


class OrderList(Card):
    """It reads the ledger as shown, so it gives away no turtle before the stage does."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._controller = controller = host.controller
        self._limit = _PAGE
        self._sums = Totals()
        self._short = self._history_open = False
        self.heading = label(role="heading")
        self.search = search_box(tr("Find a buyer"), tr("Buyer, ref or #number"))
        self.search.setProperty("role", "small")
        self.table, self.answer = QueueTable(host, self), AnswerBar(host, self.open_history)
        self.orders = self.table.orders
        self.history: HistoryView | None = None  # Until there is an order to show.
        self.back = button(tr("Back to the list"), self._close_history, "flat", "close")
        self.counts, self.takings = ElidedLabel("muted"), label(role="heading")
        self.takings.setToolTip(tr("Takings, after refunds"))
        heading = row(self.heading, self.search, self.back, gap=16)
        totals = row((self.counts, 1), self.takings)
        self._layout = self.fill(heading, (self.table, 3), totals, self.answer)

        self._totals = LiveQuery(controller, self, self._show_totals, when=self._must_add_up)
        self._found = LiveQuery(controller, self, self._show_found, when=_alters_list)
        # Orders can arrive by the hundred, and one reload covers them all.
        self._timer = Delay(self, _RELOAD_MS, self.reload)
        controller.changed.connect(self._follow)
        self.search.textChanged.connect(self._search)
        self.table.number_changed.connect(self._refresh)
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.table.activated.connect(self.open_history)
        self.reload()
        self._totals.watch(lambda ledger, _: totals_of(ledger, Filter(stream=ledger.stream)))

    def reload(self) -> None:
        if self._typed:
            self._refresh()
        else:
            with self._host.notice.reporting():
                self._show("", stream_orders(self._host.ledger, self._limit))

    def set_short(self, short: bool) -> None:
        self._short = short
        self.set_tight(short)
        self.table.horizontalHeader().setHidden(short)
        if self.isVisible():  # Else its width is not known yet.
            self.table.fit_columns()
        self._refresh()

    def open_history(self) -> None:
        self._history_open = True
        self._refresh()

    def clear(self) -> None:
        """Back to the whole list, with nothing selected."""
        self.search.clear()
        self.table.clearSelection()
        self.table.wish_strip.hide()
        self._close_history()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    @property
    def _typed(self) -> str:
        return drop_controls(self.search.text()).strip()

    def _must_add_up(self, change: Change) -> bool:
        """Else `_follow` adjusts the totals, which takes no longer in a long stream."""
        return change.many or bool(change.rows and self._totals.busy)

    def _follow(self, change: Change) -> None:
        if _alters_list(change) or change.settings:
            only_new = change.rows and not any(was for was, _ in change.rows)
            self._reload_within(_RUSH_MS if only_new and self._waiting > _IN_SIGHT else _RELOAD_MS)
        for was, now in change.rows:
            for each, times in ((was, -1), (now, 1)):
                if each and each.stream == self._host.ledger.stream:
                    self._sums.add(each, times)
        self._show_totals(self._sums)

    def _reload_within(self, ms: int) -> None:
        if not 0 <= self._timer.remainingTime() <= ms:
            self._timer.start(ms)

    def _search(self) -> None:
        if typed := self._typed:
            self._found.watch(lambda ledger, _: find_orders(ledger, typed))
        else:
            self._found.stop()
            self.reload()

    def _show_found(self, found: list[OrderRow]) -> None:
        self._show(self._typed, [order.number for order in found])

    def _show_totals(self, totals: Totals) -> None:
        self._sums = totals
        self.counts.setText(joined(all_orders_text(totals), turtles_text(totals.turtles)))
        takings = sorted(totals.takings.items())
        self.takings.setText(" + ".join(self._host.money(amount, code) for code, amount in takings))

    def _show(self, typed: str, numbers: list[int]) -> None:
        if is_new := typed != self.orders.question:
            self._history_open = False
            self.table.clearSelection()
        empty = tr("No orders yet.\nType one above, or drop a shop's order file here.")
        self.table.empty_text = tr("No buyer, ref or number matches.") if typed else empty
        self.orders.show(numbers, typed)
        if is_new and typed:
            self.table.selectRow(0)
        self._refresh()

    def _refresh(self) -> None:
        controller, selected = self._controller, self.orders.listed(self.table.number)
        detailed = selected or controller.shown_ledger.on_stage_row
        tall = self.height() >= _TALL
        only_history = bool(detailed) and self._history_open and not tall
        with_history = only_history or (tall and bool(detailed))
        self.table.setHidden(only_history)
        self.table.viewport().update()
        self.back.setVisible(only_history)
        self._show_history(detailed if with_history else None)
        self.answer.show_order(None if only_history else selected, offer_history=not tall)
        self._waiting = waiting = controller.queue.count()
        self.heading.setText(joined(tr("Ledger"), tr("{n} waiting", n=waiting) if waiting else ""))
        for each in (self.counts, self.takings):
            each.setHidden(self._short or only_history)

    def _show_history(self, order: OrderRow | None) -> None:
        if order and not self.history:
            from turtlebox.console.ledger.history_view import HistoryView

            self.history = HistoryView(self._host)
            self._layout.addWidget(self.history, 2)
        if self.history:
            self.history.setVisible(order is not None)
            self.history.show_order(order)

    def _close_history(self) -> None:
        self._history_open = False
        self._refresh()

    def _scrolled(self, top: int) -> None:
        at_end = top == self.table.verticalScrollBar().maximum()
        if at_end and self.orders.rowCount() >= self._limit:
            self._limit += _PAGE
            self._reload_within(_RELOAD_MS)


def answer_text(controller: Controller, row: OrderRow) -> str:
    if row.status is Status.VOID:
        return row.status.label
    if row.status is Status.FINISHED:
        haul = controller.settings.get(StageSettings).turtles(row.opened)
        result = tr_count("{haul} from {n:,} pack", "{haul} from {n:,} packs", row.packs, haul=haul)
        return joined(result, *(f"{name} ×{count}" for name, count in row.prizes.items()))
    return controller.playback.scenes.turn_text(row)


class AnswerBar(QWidget):
    """The answer for the selected order, with one click to show it on stage or copy the card."""

    def __init__(self, host: Host, open_history: Command) -> None:
        super().__init__()
        self._host = host
        self._controller = host.controller
        self._number = 0
        self.text = ElidedLabel("heading")
        self.history = button(tr("History"), open_history, "offer")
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
            on_stage = order.number == self._host.ledger.on_stage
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
