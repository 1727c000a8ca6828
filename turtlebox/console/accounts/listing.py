"""The orders that Accounts lists: which orders, in what order, and their totals."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from turtlebox.console.ledger.order_model import OrderModel
from turtlebox.console.widgets.table import ROOT, Index
from turtlebox.control.controller import Controller
from turtlebox.control.live_query import LiveQuery
from turtlebox.ledger.search import Filter, Sort, find_numbers
from turtlebox.ledger.totals import Totals, totals_of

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
        for query in (self._finding, self._adding):
            query.failed.connect(controller.error_reported)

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
