"""The ledger of this stream in one list, with its totals, its search and an order's history."""

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit

from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.text import drop_controls, tr
from turtlebox.console.ledger.history_view import HistoryView
from turtlebox.console.ledger.texts import all_orders_text
from turtlebox.console.live.answers import AnswerBar
from turtlebox.console.live.queue_table import QueueTable
from turtlebox.console.live.wish_strip import WishStrip
from turtlebox.console.widgets.basic import Card, ElidedLabel, button, label, row, stretched
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.money import money_text
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.live_query import LiveQuery
from turtlebox.game.order import Status
from turtlebox.ledger.listing import find_orders, stream_orders
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter
from turtlebox.ledger.totals import Totals, totals_of

_PAGE = 100
_RELOAD_MS = 30
_IN_SIGHT, _RUSH_MS = 15, 1000  # An order that joins a longer queue changes only the counts.
_TALL = 540  # From this height there is room for the history under the list.


def _alters_list(change: Change) -> bool:
    """One more pack of the order on stage does not."""
    return (
        change.many
        or change.queue
        or any(
            not (was and was.status is row.status is Status.PLAYING and was.opened != row.opened)
            for was, row in change.rows
        )
    )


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
        self.search = QLineEdit(clearButtonEnabled=True, maxLength=128)
        self.search.setObjectName("ledgerSearch")
        self.search.setProperty("role", "small")
        self.search.setAccessibleName(tr("Find a buyer"))
        self.search.setPlaceholderText(tr("Buyer, ref or #number"))
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.table, self.answer = QueueTable(host), AnswerBar(host)
        self.orders = self.table.orders
        self.history = HistoryView(host)
        self.back = button(tr("Back to the list"), self._close_history, "flat", "close")
        self.back.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.counts, self.takings = ElidedLabel("muted"), label(role="heading")
        self.takings.setToolTip(tr("Takings, after refunds"))
        layout = self.fill(row(self.heading, self.search, self.back, gap=16))
        totals = stretched(row(), (self.counts, 1), (self.takings, 0))
        stretched(layout, (self.table, 3), (totals, 0), (self.answer, 0), (self.history, 2))
        self.wish_strip = WishStrip(host, self)

        self._totals = LiveQuery(controller, self, self._show_totals, when=self._must_add_up)
        self._found = LiveQuery(controller, self, self._show_found, when=_alters_list)
        for query in (self._totals, self._found):
            query.failed.connect(host.notice.show_error)
        # Orders can arrive by the hundred, and one reload covers them all.
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.reload)
        controller.changed.connect(self._follow)
        self.search.textChanged.connect(self._search)
        self.table.number_changed.connect(self._refresh)
        self.table.number_changed.connect(self.wish_strip.hide)
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.table.activated.connect(self.open_history)
        self.table.dropped.connect(self._dropped)
        self.table.wish_wanted.connect(self._offer_wishes)
        self.answer.history_wanted.connect(self.open_history)
        self.reload()
        self._totals.watch(lambda ledger, _: totals_of(ledger, Filter(stream=ledger.stream)))

    def reload(self) -> None:
        if self._typed:
            self._refresh()
        else:
            with self._host.notice.reporting():
                self._show("", stream_orders(self._controller.shown_ledger, self._limit))

    def set_short(self, short: bool) -> None:
        self._short = short
        self.set_tight(short)
        self.table.horizontalHeader().setHidden(short)
        self.table.fit_columns()
        self._refresh()

    def open_history(self) -> None:
        self._history_open = True
        self._refresh()

    def clear(self) -> None:
        """Back to the whole list, with nothing selected."""
        self.search.clear()
        self.table.clearSelection()
        self.wish_strip.hide()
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
                if each and each.stream == self._controller.shown_ledger.stream:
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
        settings, takings = self._controller.settings, sorted(totals.takings.items())
        amounts = (money_text(settings, amount, currency) for currency, amount in takings)
        self.takings.setText(" + ".join(amounts))

    def _show(self, typed: str, numbers: list[int]) -> None:
        if is_new := typed != self.orders.question:
            self._history_open = False
            self.table.clearSelection()
        self.table.empty_text = (
            tr("No buyer, ref or number matches.")
            if typed
            else tr("No orders yet.\nType one above, or drop a shop's order file here.")
        )
        self.orders.show(numbers, typed)
        if is_new and typed:
            self.table.selectRow(0)
        self._refresh()

    def _refresh(self) -> None:
        controller = self._controller
        listed = self.orders.listed(self.table.number) if self.table.number else None
        selected = listed.row if listed else None
        detailed = selected or controller.shown_ledger.on_stage_row
        tall = self.height() >= _TALL
        only_history = bool(detailed) and self._history_open and not tall
        with_history = only_history or (tall and bool(detailed))
        self.table.setHidden(only_history)
        self.table.viewport().update()
        self.history.setVisible(with_history)
        self.back.setVisible(only_history)
        self.history.show_order(detailed if with_history else None)
        self.answer.show_order(None if only_history else selected, offer_history=not tall)
        self._waiting = waiting = controller.queue.count()
        self.heading.setText(joined(tr("Ledger"), tr("{n} waiting", n=waiting) if waiting else ""))
        for each in (self.counts, self.takings):
            each.setHidden(self._short or only_history)

    def _close_history(self) -> None:
        self._history_open = False
        self._refresh()

    def _scrolled(self, top: int) -> None:
        self.wish_strip.hide()
        at_end = top == self.table.verticalScrollBar().maximum()
        if at_end and self.orders.rowCount() >= self._limit:
            self._limit += _PAGE
            self._reload_within(_RELOAD_MS)

    def _offer_wishes(self, number: int, line: QRect) -> None:
        line.moveTopLeft(self.table.viewport().mapTo(self, line.topLeft()))
        self.wish_strip.open_for(number, line)

    def _dropped(self, number: int, place: int) -> None:
        passed = {number, self._controller.shown_ledger.on_stage}
        ahead = [each for each in self.orders.numbers[:place] if each not in passed]
        if not self.orders.question:
            with self._host.notice.reporting():
                self._controller.orders.move(number, len(ahead))
