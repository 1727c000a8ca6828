"""What the ledger already holds of a file's rows.

An imported order's `source` is `KIND:KEY:STREAM`, a stored format. `shop` keys are a digest of
ref and spec, and hold for ever; `list` keys are the same, but hold in one stream; `row` keys are
described in `repaste.py`.
"""

from collections import defaultdict
from functools import cached_property

from turtlebox.files.orders.cells import read_ref
from turtlebox.files.orders.layouts import loose_digest
from turtlebox.files.orders.table import OrderTable
from turtlebox.ledger import refs
from turtlebox.ledger.refs import MIN_DIGITS, Entered
from turtlebox.ledger.store import Ledger


def identity(kind: str, *parts: str) -> str:
    return f"{kind}:{loose_digest(*parts)}"


class LedgerMatches:
    def __init__(self, ledger: Ledger, table: OrderTable) -> None:
        self.stream = ledger.stream
        self.kind = "shop" if table.shop else "list"
        self._ledger = ledger
        self._table = table
        self._from_shops: dict[str, list[Entered]] = defaultdict(list)
        # Most rows are new, and these two sets say so without a query for each.
        self._identities = {identity_in(source) for source in refs.all_sources(ledger)}
        self._refs = set(refs.all_refs(ledger))
        for order in refs.entered_since(ledger, self.stream):
            if order.source.startswith("shop:") and not table.shop:
                self._from_shops[order.ref[-MIN_DIGITS:]].append(order)

    def imported(self, key: str) -> Entered | None:
        """The latest order that was made of a row with a ref, or linked to it."""
        order = self._latest(key)
        return order if order and self._still_holds(order) else None

    def paid_by(self, order: Entered) -> list[Entered]:
        """All orders of the row that `imported` found this one by."""
        orders = refs.entered_from(self._ledger, identity_in(order.source))
        return [each for each in orders if each.source == order.source]

    def with_same_ref(self, ref: str, main_ref: str) -> list[Entered]:
        """Imported orders with this ref, or with that of the shop order that the row is in."""
        return [
            order
            for each in self._refs.intersection((ref, main_ref))
            for order in refs.entered_with_ref(self._ledger, each)
            if order.source.startswith(self.kind)
            and self._still_holds(order)
            and (each == ref or not self.has_own_row(order))
        ]

    def has_own_row(self, order: Entered) -> bool:
        """Whether the file still has the row that this order was made of."""
        return identity_in(order.source) in self._keys_with_ref

    def from_earlier_stream(self, key: str) -> Entered | None:
        """An order that was made of this very row, when the same list was imported before."""
        return self._latest(self._row_keys.get(key.partition(".")[0], ""))

    def completed(self, tail: str) -> Entered | None:
        """An order of this stream, from a shop's file, whose ref ends in a typed list's."""
        orders = self._from_shops.get(tail[-MIN_DIGITS:], ())
        return next((order for order in orders if order.ref.endswith(tail)), None)

    @cached_property
    def _row_keys(self) -> dict[str, str]:
        return {key.partition(".")[0]: key for key in self._identities}

    @cached_property
    def _keys_with_ref(self) -> set[str]:
        return {identity(self.kind, read_ref(each.ref), each.spec) for each in self._table.records}

    def _latest(self, key: str) -> Entered | None:
        return max(refs.entered_from(self._ledger, key)) if key in self._identities else None

    def _still_holds(self, order: Entered) -> bool:
        return bool(self._table.shop) or order.stream == self.stream


def identity_in(source: str) -> str:
    """A source without its stream."""
    return source.rpartition(":")[0]
