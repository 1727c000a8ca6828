"""The commands that sell packs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.settings import Settings
from turtlebox.control import purchases
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.repeats import earlier_order
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.task import Task
from turtlebox.control.writer import LedgerWriter
from turtlebox.game.entries import Edit, TopUp
from turtlebox.game.order import Order
from turtlebox.game.play import check_packs
from turtlebox.ledger.rows import OrderRow


class Sale(NamedTuple):
    """`repeat`: the order was there already, and nothing was stored."""

    row: OrderRow
    repeat: bool


class Sales:
    def __init__(self, writer: LedgerWriter, settings: Settings) -> None:
        self._writer = writer
        self._settings = settings

    def buy(self, request: PurchaseRequest) -> OrderRow:
        return self.buy_together([request])[0]

    def buy_once(self, requests: Sequence[PurchaseRequest]) -> list[Sale | TurtleboxError]:
        """Each request's sale or refusal. One ref or source makes one order, however often sent.

        Requests that arrive together share a commit, which is the slow part.
        """
        refs = [request.ref for request in requests if request.ref]
        if len(requests) > 1 and len(set(refs)) == len(refs):
            with suppress(TurtleboxError):  # Each then gets its own answer below.
                if not any(map(self._earlier, requests)):
                    return [Sale(row, repeat=False) for row in self.buy_together(requests)]
        return [self._buy_once(request) for request in requests]

    def buy_together(self, requests: Sequence[PurchaseRequest]) -> list[OrderRow]:
        """A few purchases in one commit: all of them, or none."""
        self._writer.require_idle()
        rows = purchases.sell(self._writer.ledger, self._settings.get(SalesSettings), requests)
        self._writer.publish_new(rows)
        return rows

    def buy_all(
        self, requests: Sequence[PurchaseRequest], links: Mapping[int, Edit] | None = None
    ) -> Task:
        """Start buying all or none, off the GUI thread. The task's result is the list of rows."""
        terms = self._settings.get(SalesSettings)
        return self._writer.write_in_background(
            lambda ledger, progress: purchases.sell(ledger, terms, requests, links, progress)
        )

    def top_up(self, number: int, packs: int, amount: int | None = None) -> None:
        if amount is None:
            amount = self._settings.get(SalesSettings).prices.price(check_packs(packs))
        self._writer.append([number], TopUp(packs=packs, amount=amount))

    def cap_warning(self, buyer: str, amount: int) -> str:
        """What to ask the operator before taking `amount` more from a buyer, or ""."""
        terms = self._settings.get(SalesSettings)
        show_money = not self._settings.get(Preferences).hide_money
        return purchases.cap_warning(
            self._writer.ledger, terms, buyer, amount, show_money=show_money
        )

    def _buy_once(self, request: PurchaseRequest) -> Sale | TurtleboxError:
        try:
            if earlier := self._earlier(request):
                return Sale(OrderRow.of(earlier), repeat=True)
            return Sale(self.buy(request), repeat=False)
        except TurtleboxError as refusal:
            return refusal

    def _earlier(self, request: PurchaseRequest) -> Order | None:
        prices = self._settings.get(SalesSettings).prices
        return earlier_order(self._writer.ledger, request, prices)
