"""Who each queued row's buyer is, and what they have spent in this stream."""

from collections import Counter

from turtlebox.common.text import fold, tr
from turtlebox.files.orders.cells import is_rounded, read_ref
from turtlebox.files.orders.layouts import digest
from turtlebox.files.orders.lines import Line
from turtlebox.files.orders.records import Record
from turtlebox.files.orders.table import OrderTable
from turtlebox.ledger.buyers import (
    buyer_with_account,
    buyers_named,
    is_anonymous,
    spent_this_stream,
)
from turtlebox.ledger.refs import entered_since
from turtlebox.ledger.store import Ledger


class Buyers:
    def __init__(self, ledger: Ledger, table: OrderTable, currency: str) -> None:
        self._ledger = ledger
        self._currency = currency
        self._shop = table.shop
        self._rows_by_order = Counter(
            each.main_ref or each.ref for each in table.records if each.ref
        )
        self._stream = ledger.stream
        self._in_ledger = {fold(each.buyer): each for each in entered_since(ledger, self._stream)}
        self._first_rows: dict[str, int] = {}
        self._spent: dict[str, int] = {}

    def find_account(self, line: Line, record: Record) -> None:
        """Sets the line's `account`, where the file tells it."""
        shop_order = record.main_ref or record.ref
        if record.account:
            line.account = f"Account:{digest([self._shop, record.account])}"
        elif (
            self._rows_by_order[shop_order] > 1
            and is_anonymous(line.buyer)
            and self._has_whole_ref(line, record)
        ):
            line.account = f"Order:{digest([self._shop, shop_order])}"

    def find_namesake(self, line: Line) -> None:
        if not (line.account or line.other_buyer):
            namesake = self._namesake(line)
            line.namesake = "" if not namesake or is_anonymous(line.buyer) else namesake

    def spend(self, line: Line, amount: int) -> int:
        """Adds a line's amount, and returns its buyer's total."""
        if not line.account and (line.other_buyer or is_anonymous(line.buyer)):
            return amount
        key = line.account or fold(line.buyer)
        if key not in self._spent:
            self._spent[key] = spent_this_stream(self._ledger, self._buyer_id(line), self._currency)
        self._spent[key] += amount
        return self._spent[key]

    def _buyer_id(self, line: Line) -> int | None:
        if line.account:
            return buyer_with_account(self._ledger, line.account)
        is_known = fold(line.buyer) in self._in_ledger
        ids = buyers_named(self._ledger, line.buyer, self._stream) if is_known else []
        return ids[0] if len(ids) == 1 else None

    def _has_whole_ref(self, line: Line, record: Record) -> bool:
        """Rounded refs, which all look alike, are no sign of one order."""
        is_own = line.source.startswith("shop:") and line.ref == read_ref(record.ref)
        return is_own and not is_rounded(record.main_ref)

    def _namesake(self, line: Line) -> str:
        name = fold(line.buyer)
        if self._buyer_id(line):
            return tr("order #{number}", number=self._in_ledger[name].number)
        first = self._first_rows.setdefault(name, line.row)
        return "" if first == line.row else tr("row {row}", row=first)
