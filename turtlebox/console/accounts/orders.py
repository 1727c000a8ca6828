"""The orders of a period: searching them, their totals, the history of one, and exporting them."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from turtlebox.common.formatting import joined, packs_text, turtles_text
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr, tr_count
from turtlebox.console.ledger.cards import CardSaver
from turtlebox.console.ledger.history_view import HistoryView
from turtlebox.console.ledger.order_table import Column, OrderModel, OrderTable
from turtlebox.console.ledger.texts import all_orders_text, amounts
from turtlebox.console.widgets.basic import SPACE, ElidedLabel, card, elided, label, row
from turtlebox.console.widgets.choosers import file_to_save, folder_to_use, usual_folder
from turtlebox.console.widgets.controls import allow, button, plain_caption
from turtlebox.console.widgets.forms import Choice, on_edit, search_box
from turtlebox.console.widgets.notice import ProgressBar
from turtlebox.console.widgets.table import ROOT, Index
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.live_query import LiveQuery
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.entries import now
from turtlebox.game.order import Status
from turtlebox.ledger.buyers import buyer_with_id
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter, Sort, StatusFilter, find_numbers
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.summary import Totals, totals_of

PAGE = 200

_SORTED_BY = "number number buyer_key packs wishes amount bonus opened status number".split()  # noqa: SIM905


class Listing(OrderModel):
    """Lists a page more each time the view scrolls to its end. It rests while `page` is hidden."""

    totals_changed = Signal()

    def __init__(self, controller: Controller, page: QWidget) -> None:
        super().__init__(controller)
        self.wanted = Filter()
        self.sorting = Sort()
        self.totals: Totals | None = None  # None until they are added up.
        self._limit = PAGE
        self._finding = LiveQuery(controller, page, self._show_numbers, interval_ms=200)
        self._adding = LiveQuery(controller, page, self._show_totals)

    def filter(self, wanted: Filter) -> None:
        self.wanted = wanted
        self._find(PAGE)
        self._show_totals(None)
        self._adding.watch(lambda ledger, _: totals_of(ledger, wanted))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.sorting = Sort(_SORTED_BY[column], order is Qt.SortOrder.DescendingOrder)
        self._find(PAGE)

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return not (parent.isValid() or self._finding.busy) and len(self.numbers) == self._limit

    def fetchMore(self, parent: Index = ROOT) -> None:
        self._find(self._limit + PAGE)

    def _find(self, limit: int) -> None:
        wanted, sorting, self._limit = self.wanted, self.sorting, limit
        self._finding.watch(lambda ledger, _: find_numbers(ledger, wanted, sorting, limit))

    def _show_numbers(self, numbers: list[int]) -> None:
        self.show(numbers, (self.wanted, self.sorting))

    def _show_totals(self, totals: Totals | None) -> None:
        self.totals = totals
        self.totals_changed.emit()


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
        self._host = host
        self._period = Filter()
        self._buyer_id: int | None = None
        self.orders = Listing(host.controller, page or self)
        self.search = search_box(tr("Search the ledger"), tr("Buyer, ref or #number"))
        self.state = Choice(tr("Status"), _states())
        self.buyer_chip = button("", lambda: self.show_buyer(None), "chip", "close")
        self.widen_button = button(tr("Search all orders"), self.all_wanted.emit)
        self.table = OrderTable(host, tr("Orders"), self.orders)
        self.table.horizontalHeader().setSortIndicator(Column.NUMBER, Qt.SortOrder.DescendingOrder)
        self.table.setSortingEnabled(True)
        self.table.setObjectName("accountsTable")
        self.counts, self.takings = ElidedLabel("muted"), label(role="heading")
        self.takings.setToolTip(tr("Takings, after refunds"))
        self.history = HistoryView(host)
        self.exports = Exports(host, self.orders)
        filters = row(self.search, self.state, self.buyer_chip, self.widen_button)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=SPACE)
        splitter.addWidget(card(filters, self.table, row((self.counts, 1), self.takings)))
        splitter.addWidget(card(self.history))
        splitter.setSizes([6200, 3800])
        self.setLayout(row(splitter))

        on_edit(self._filter, self.search, self.state)
        self.orders.totals_changed.connect(self._show_totals)
        self.orders.modelReset.connect(self._show_history)
        self.table.number_changed.connect(self._show_history)
        self.table.doubleClicked.connect(
            lambda at: host.edit_wanted.emit(self.orders.numbers[at.row()])
        )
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
            name = elided(self, buyer_with_id(self._host.ledger, buyer_id).names[0], 120)
            self.buyer_chip.setText(plain_caption(tr("Only the orders of {buyer}", buyer=name)))
        self._filter()

    def _filter(self) -> None:
        text = self.search.text().strip()
        wanted = replace(self._period, text=text, buyer_id=self._buyer_id, state=self.state.value)
        self.orders.filter(wanted)
        self.buyer_chip.setHidden(self._buyer_id is None)
        self.widen_button.setHidden(wanted == self._period or self._period == Filter())
        empty = tr("No orders yet. Enter a buyer and press Buy, or import a shop's order file.")
        if wanted != self._period:
            empty = tr("No order matches. Change the search or the filters.")
        elif wanted != Filter():
            empty = tr("No orders in this period")
        self.table.empty_text = empty

    def _follow(self, change: Change) -> None:
        if isinstance(change.settings, Preferences | SalesSettings):
            if self._host.hide_money and self.orders.sorting.field == "amount":
                self.table.sortByColumn(Column.NUMBER, Qt.SortOrder.DescendingOrder)
            self._show_totals()
            self.update()
        elif change.ledger:
            self._show_history()
            self.table.update_changed(change)

    def _show_totals(self) -> None:
        counts, takings = "…", ""
        if totals := self.orders.totals:
            packs, turtles = packs_text(totals.packs), turtles_text(totals.turtles)
            counts = joined(all_orders_text(totals), packs, turtles)
            takings = amounts(totals.takings, self._host.terms.prices.currency)
        self.counts.setText(counts)
        self.takings.setText("" if self._host.hide_money else takings)

    def _show_history(self) -> None:
        """With nothing selected: the order on stage if it is listed, else the first that is."""
        numbers, on_stage = self.orders.numbers, self._host.ledger.on_stage
        number = self.table.number or (on_stage if on_stage in numbers else next(iter(numbers), 0))
        self.history.show_order(self.orders.listed(number))


class Exports(QWidget):
    def __init__(self, host: Host, listed: Listing) -> None:
        super().__init__()
        self._controller, self._notice, self._listed = host.controller, host.notice, listed
        self._work = TaskRunner(self)
        self.saver = CardSaver(host.controller, self)
        self.cards_button = button("", self._save_cards, "flat", "picture")
        self.export_button = button(tr("Export the orders…"), self._export, "flat", "save")
        bars = (ProgressBar(work, short=True) for work in (self._work, self.saver))
        self.setLayout(row(*bars, self.cards_button, self.export_button))
        for work in (self._work, self.saver):
            work.failed.connect(host.notice.show_error)
            work.changed.connect(self._refresh)
        self.saver.progressed.connect(lambda: host.notice.show_message(self.saver.progress_text))
        listed.modelReset.connect(self._refresh)
        self._refresh()

    def export_to(self, path: Path) -> None:
        from turtlebox.files.export import export_orders

        wanted, totals = self._listed.wanted, self._listed.totals
        total = totals.orders if totals else 0

        def write(ledger: Ledger, progress: Progress) -> str:
            count = export_orders(path, ledger, wanted.rows(ledger), progress, total)
            return tr_count(
                "Exported {n:,} order to {path}.",
                "Exported {n:,} orders to {path}.",
                count,
                path=path,
            )

        self._work.run(self._controller.reading(write), self._notice.show_message)

    def _refresh(self) -> None:
        why_not = "" if self._listed.rowCount() else tr("No order is listed.")
        if self._work.busy:
            why_not = tr("The last export is still being written.")
        allow(self.export_button, why_not, tr("Export the listed orders"))
        cards = tr("A picture for each listed order that is finished")
        allow(self.cards_button, "" if self.saver.busy else why_not, cards)
        save, stop = tr("Save result cards") + "…", tr("Stop saving cards")
        self.cards_button.setText(stop if self.saver.busy else save)

    def _export(self) -> None:
        name, kinds = f"{tr('Orders')}-{now():%Y-%m-%d}.xlsx", "Excel (*.xlsx);;CSV (*.csv)"
        if path := file_to_save(self, tr("Export the listed orders"), name, kinds):
            self.export_to(path)

    def _save_cards(self) -> None:
        wanted = self._listed.wanted

        def finished(ledger: Ledger, _: Progress) -> list[OrderRow]:
            return [row for row in wanted.rows(ledger) if row.status is Status.FINISHED]

        if self.saver.busy:
            self.saver.stop()
        else:
            self._work.run(self._controller.reading(finished), self._choose_folder)

    def _choose_folder(self, rows: list[OrderRow]) -> None:
        if not rows:
            self._notice.show_refusal(tr("None of the listed orders is finished."))
        elif folder := folder_to_use(self, tr("Save result cards"), usual_folder("Pictures")):
            self.saver.start(rows, folder)
