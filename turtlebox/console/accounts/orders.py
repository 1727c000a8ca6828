"""The orders of a period, with a search, what they add up to, and the history of one."""

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSplitter, QWidget

from turtlebox.common.formatting import joined, packs_text, turtles_text
from turtlebox.common.text import tr
from turtlebox.console.accounts.exports import Exports
from turtlebox.console.accounts.listing import Listing
from turtlebox.console.ledger.history_view import HistoryView
from turtlebox.console.ledger.order_model import Column
from turtlebox.console.ledger.order_table import OrderTable
from turtlebox.console.ledger.texts import all_orders_text, amounts
from turtlebox.console.widgets.basic import (
    SPACE,
    ElidedLabel,
    button,
    card,
    label,
    plain_caption,
    row,
    stretched,
)
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.money import money_is_hidden
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.order import Status
from turtlebox.ledger.buyers import buyer_with_id
from turtlebox.ledger.search import Filter, StatusFilter


def _states() -> dict[StatusFilter | None, str]:
    return {
        None: tr("Any status"),
        StatusFilter.WAITING: Status.WAITING.label,
        StatusFilter.HELD: tr("Passed over"),
        StatusFilter.PLAYING: Status.PLAYING.label,
        StatusFilter.FINISHED: Status.FINISHED.label,
        StatusFilter.VOID: Status.VOID.label,
        StatusFilter.REFUNDED: tr("Refunded"),
        StatusFilter.TO_SHIP: tr("To ship"),
        StatusFilter.SHIPPED: tr("Shipped"),
        StatusFilter.REAL_BAGS: tr("Real bags"),
        StatusFilter.PRIZE: tr("Won a prize"),
        StatusFilter.FREE_GAME: tr("Free game"),
    }


class OrdersPanel(QWidget):
    """`exports` is for `page` to place, so the list keeps up for as long as that is shown."""

    all_wanted = Signal()  # She wants the search to go past the period.

    def __init__(self, host: Host, page: QWidget | None = None) -> None:
        super().__init__()
        self._host, self._controller = host, host.controller
        self._period = Filter()
        self._buyer_id: int | None = None
        self.orders = Listing(host.controller, page or self)
        self.search = QLineEdit(clearButtonEnabled=True, maxLength=128)
        self.search.setPlaceholderText(tr("Buyer, ref or #number"))
        self.search.setAccessibleName(tr("Search the ledger"))
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.state = Choice(tr("Status"), _states())
        self.buyer_chip = button("", lambda: self.show_buyer(None), "chip", "close")
        self.widen_button = button(tr("Search all orders"), self.all_wanted.emit)
        self.table = OrderTable(host, self.orders)
        self.table.horizontalHeader().setSortIndicator(Column.NUMBER, Qt.SortOrder.DescendingOrder)
        self.table.setSortingEnabled(True)
        self.table.setObjectName("accountsTable")
        self.table.setAccessibleName(tr("Orders"))
        self.counts, self.takings = ElidedLabel("muted"), label(role="heading")
        self.takings.setToolTip(tr("Takings, after refunds"))
        self.history = HistoryView(host)
        self.exports = Exports(host, self.orders)
        self._lay_out()

        self.search.textChanged.connect(self._filter)
        self.state.currentIndexChanged.connect(self._filter)
        self.orders.totals_changed.connect(self._show_totals)
        self.orders.modelReset.connect(self._show_history)
        self.table.number_changed.connect(self._show_history)
        self.table.doubleClicked.connect(self._edit)
        host.controller.changed.connect(self._follow)
        self._filter()

    def set_period(self, period: Filter) -> None:
        self._period = period
        self._filter()

    def show_buyer(self, buyer_id: int | None) -> None:
        """List one buyer's orders, or with None everyone's, whatever was searched for."""
        self._buyer_id = buyer_id
        with QSignalBlocker(self.search), QSignalBlocker(self.state):
            self.search.clear()
            self.state.set_value(None)
        if buyer_id is not None:
            name = buyer_with_id(self._controller.shown_ledger, buyer_id).names[0]
            name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 120)
            self.buyer_chip.setText(plain_caption(tr("Only the orders of {buyer}", buyer=name)))
        self._filter()

    def _lay_out(self) -> None:
        filters = row(self.search, self.state, self.buyer_chip, self.widen_button)
        totals = stretched(row(), (self.counts, 1), (self.takings, 0))
        splitter = QSplitter(childrenCollapsible=False, handleWidth=SPACE)
        splitter.addWidget(card(filters, self.table, totals))
        splitter.addWidget(card(self.history))
        splitter.setSizes([6200, 3800])
        self.setLayout(row(splitter))

    def _filter(self) -> None:
        text = self.search.text().strip()
        wanted = replace(self._period, text=text, buyer_id=self._buyer_id, state=self.state.value)
        self.orders.filter(wanted)
        self.buyer_chip.setHidden(self._buyer_id is None)
        self.widen_button.setHidden(wanted == self._period or self._period == Filter())
        if wanted != self._period:
            self.table.empty_text = tr("No order matches. Change the search or the filters.")
        elif wanted != Filter():
            self.table.empty_text = tr("No orders in this period")
        else:
            self.table.empty_text = tr(
                "No orders yet. Enter a buyer and press Buy, or import a shop's order file."
            )
        self._show_totals()

    def _follow(self, change: Change) -> None:
        if isinstance(change.settings, Preferences | SalesSettings):
            if money_is_hidden(self._controller.settings) and self.orders.sorting.field == "amount":
                self.table.sortByColumn(Column.NUMBER, Qt.SortOrder.DescendingOrder)
            self._show_totals()
            self.update()
        elif change.ledger:
            self._show_history()
            self.table.viewport().update()

    def _show_totals(self) -> None:
        totals, settings = self.orders.totals, self._controller.settings
        counts, takings = "…", ""
        if totals:
            packs, turtles = packs_text(totals.packs), turtles_text(totals.turtles)
            counts = joined(all_orders_text(totals), packs, turtles)
            takings = amounts(totals.takings, settings.get(SalesSettings).prices.currency)
        self.counts.setText(counts)
        self.takings.setText("" if money_is_hidden(settings) else takings)

    def _show_history(self) -> None:
        number = self.table.number or self._default_number()
        listed = self.orders.listed(number) if number else None
        self.history.show_order(listed.row if listed else None)

    def _default_number(self) -> int | None:
        """With nothing selected: the order on stage if it is listed, else the first that is."""
        on_stage = self._controller.shown_ledger.on_stage
        return (
            on_stage if on_stage in self.orders.numbers else next(iter(self.orders.numbers), None)
        )

    def _edit(self, index: QModelIndex) -> None:
        self._host.edit_wanted.emit(self.orders.numbers[index.row()])
