"""The commands that sell packs."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.money import format_money
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control import purchases
from turtlebox.control.purchases import PurchaseRequest, earlier_order
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.writer import LedgerWriter
from turtlebox.game.entries import TopUp
from turtlebox.game.order import Mode, Order, Status
from turtlebox.game.play import check_packs
from turtlebox.ledger.buyers import buyers_named, spent_this_stream
from turtlebox.ledger.payments import topped_up
from turtlebox.ledger.queue import continuation_of, table_owner
from turtlebox.ledger.rows import OrderRow


class Sale(NamedTuple):
    """`repeat`: the order was there already, and nothing was stored."""

    row: OrderRow
    repeat: bool


class Offer(NamedTuple):
    packs: int
    wishes: tuple[str, ...]
    amount: int


class Sales:
    def __init__(self, writer: LedgerWriter, settings: Settings) -> None:
        self._writer = writer
        self._ledger = writer.ledger
        self._settings = settings

    def buy(self, request: PurchaseRequest) -> OrderRow:
        return self.buy_together([request])[0]

    def buy_once(self, requests: Sequence[PurchaseRequest]) -> list[Sale | TurtleboxError]:
        """Each request's sale or refusal. One ref or source makes one order, however often sent.

        Requests that arrive together share a commit, which is the slow part.
        """
        keys = [key for request in requests if (key := request.ref or request.source)]
        if len(requests) > 1 and len(set(keys)) == len(keys):
            with suppress(TurtleboxError):  # Each then gets its own answer below.
                if not any(map(self._earlier, requests)):
                    return [Sale(row, repeat=False) for row in self.buy_together(requests)]
        return [self._buy_once(request) for request in requests]

    def buy_together(self, requests: Sequence[PurchaseRequest]) -> list[OrderRow]:
        """A few purchases in one commit: all of them, or none."""
        with self._writer.transaction():
            rows = purchases.sell(self._ledger, self._settings.require(SalesSettings), requests)
        self._writer.publish([(None, row) for row in rows])
        return rows

    def go_on_offer(self, number: int) -> Offer:
        """The last packs and wishes that were paid for at this order's table, at the list price."""
        row = self._ledger.row(number)
        while row.continues and (row.on_the_house or row.status is Status.VOID):
            row = self._ledger.row(row.continues)
        is_topped_up = topped_up(self._ledger, [row.number])  # Else the order need not be replayed.
        packs = self._ledger.order(row.number).first_packs if is_topped_up else row.packs
        return Offer(packs, row.wishes, self._settings.get(SalesSettings).prices.price(packs))

    def continue_order(
        self,
        number: int,
        packs: int | None = None,
        amount: int | None = None,
        wishes: tuple[str, ...] | None = None,
    ) -> OrderRow:
        """Queue a continuation first, by default on the terms of `go_on_offer`."""
        number = table_owner(self._ledger, number)
        earlier, offer = self._ledger.order(number), self.go_on_offer(number)
        packs = offer.packs if packs is None else packs
        if wishes is None:
            # A gift may have had room for only the first wishes, and those may have been changed.
            unchanged = offer.wishes[: len(earlier.wishes)] == earlier.wishes
            wishes = offer.wishes if unchanged else earlier.wishes
            wishes = wishes[: earlier.rules.deal_for(packs).wishes]
        # The phrase is not copied: one that is known before the new seal proves nothing.
        return self.buy(
            PurchaseRequest(
                buyer=earlier.buyer, packs=packs, amount=amount, wishes=wishes, continues=number
            )
        )

    def gift_one_pack(self, number: int) -> OrderRow:
        return self.continue_order(number, packs=1, amount=0)

    def tops_up_in_place(self, number: int) -> bool:
        """Whether more packs join this order. Else they become a continuation.

        A sealed order that has begun takes no top-up: its timing decides when the table is
        judged, so someone who knew the seed could choose the haul. Nor does a gift, which is
        counted apart, or an order in another currency than today's prices.
        """
        row = self._ledger.row(number)
        return (
            row.is_open
            and row.mode is not Mode.SEALED
            and not row.on_the_house
            and row.currency == self._settings.get(SalesSettings).prices.currency
        )

    def top_up(self, number: int, packs: int, amount: int | None = None) -> OrderRow | None:
        """Sell more packs, in today's currency. Returns the continuation, if they went into one."""
        number = table_owner(self._ledger, number)
        # A void order refuses a top-up, in its own words.
        if self.tops_up_in_place(number) or self._ledger.row(number).status is Status.VOID:
            if amount is None:
                amount = self._settings.require(SalesSettings).prices.price(check_packs(packs))
            self._writer.append([(number, TopUp(packs=packs, amount=amount))])
            return None
        if (later := continuation_of(self._ledger, number)) is None:
            return self.continue_order(number, packs, amount)
        if self._ledger.row(later).status is Status.VOID:
            return self.continue_order(later, packs, amount)
        return self.top_up(later, packs, amount) or self._ledger.row(later)

    def cap_warning(self, buyer: str, amount: int, buyer_id: int | None = None) -> str:
        """What to ask the operator before taking `amount` more from a buyer, or ""."""
        terms = self._settings.get(SalesSettings)
        if terms.spending_cap is None:
            return ""
        currency, total = terms.prices.currency, amount
        ids = [buyer_id] if buyer_id else buyers_named(self._ledger, buyer, self._ledger.stream)
        total += max((spent_this_stream(self._ledger, id, currency) for id in ids), default=0)
        if total <= terms.spending_cap:
            return ""
        if self._settings.get(Preferences).hide_money:
            return tr("This takes {buyer} past the spending cap for one stream.", buyer=buyer)
        return tr(
            "This takes {buyer} to {total} in this stream, past the cap of {cap}.",
            buyer=buyer,
            total=format_money(total, currency),
            cap=format_money(terms.spending_cap, currency),
        )

    def _buy_once(self, request: PurchaseRequest) -> Sale | TurtleboxError:
        try:
            if earlier := self._earlier(request):
                return Sale(OrderRow.of(earlier), repeat=True)
            return Sale(self.buy(request), repeat=False)
        except TurtleboxError as refusal:
            return refusal

    def _earlier(self, request: PurchaseRequest) -> Order | None:
        prices = self._settings.require(SalesSettings).prices
        return earlier_order(self._ledger, request, prices)
