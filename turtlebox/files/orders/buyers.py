"""Who each queued row's buyer is, and what they have spent in this stream."""

from collections import Counter
from functools import cache, partial

from turtlebox.common.text import fold, tr
from turtlebox.files.orders.cells import is_rounded, read_ref
from turtlebox.files.orders.layouts import digest
from turtlebox.files.orders.lines import Line
from turtlebox.files.orders.records import Record
from turtlebox.files.orders.table import OrderTable
from turtlebox.game.order_buyer import is_anonymous
from turtlebox.ledger.buyers import namesakes, spent_this_stream
from turtlebox.ledger.refs import entered_since
from turtlebox.ledger.store import Ledger


class Buyers:
    def __init__(self, ledger: Ledger, table: OrderTable, currency: str) -> None:
        self._ledger = ledger
        self._currency = currency
        self._shop = table.shop
        self._is_anonymous = cache(is_anonymous)
        self._namesakes = cache(partial(namesakes, ledger))
        self._rows_by_order = Counter(
            each.main_ref or each.ref for each in table.records if each.ref
        )
        self._in_ledger = {fold(order.buyer) for order in entered_since(ledger, ledger.stream)}
        self._first_rows: dict[str, int] = {}
        self._spent: dict[str, int] = {}

    def identify(self, line: Line, record: Record) -> None:
        """Sets the line's `buyer_id` where the file tells it, and else any `namesake`."""
        shop_order = record.main_ref or record.ref
        if record.account:
            line.buyer_id = f"Account:{digest([self._shop, record.account])}"
        elif self._rows_by_order[shop_order] > 1 and self._is_anonymous(line.buyer):
            if self._has_whole_ref(line, record) and not line.other_buyer:
                line.buyer_id = f"Order:{digest([self._shop, shop_order])}"
        elif not line.other_buyer:
            namesake = self._namesake(line)
            line.namesake = "" if not namesake or self._is_anonymous(line.buyer) else namesake

    def spend(self, line: Line, amount: int) -> int:
        """Adds a line's amount, and returns its buyer's total."""
        if not line.buyer_id and (line.other_buyer or self._is_anonymous(line.buyer)):
            return amount
        buyer_id = line.buyer_id or fold(line.buyer)
        if buyer_id not in self._spent:
            self._spent[buyer_id] = spent_this_stream(self._ledger, buyer_id, self._currency)
        self._spent[buyer_id] += amount
        return self._spent[buyer_id]

    def _has_whole_ref(self, line: Line, record: Record) -> bool:
        """Rounded refs, which all look alike, are no sign of one order."""
        is_own = line.source.startswith("shop:") and line.ref == read_ref(record.ref)
        return is_own and not is_rounded(record.main_ref)

    def _namesake(self, line: Line) -> str:
        name = fold(line.buyer)
        if name in self._in_ledger:
            rows = self._namesakes(name)
            if number := next((row.number for row in rows if row.buyer_id == name), None):
                return tr("order #{number}", number=number)
        first = self._first_rows.setdefault(name, line.row)
        return "" if first == line.row else tr("row {row}", row=first)
