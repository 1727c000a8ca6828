"""What the ledger already holds of a file's rows.

An imported order's `source` is `KIND:KEY:STREAM`, a stored format. `shop` keys are a digest of
ref and spec, and hold for ever; `list` keys are the same, but hold in one stream; `row` keys are
a digest of the table's content and the row's place in it.
"""

import re
from collections import defaultdict
from datetime import timedelta
from functools import cached_property

from turtlebox.common.text import fold
from turtlebox.files.orders.cells import read_ref
from turtlebox.files.orders.layouts import digest, running_digests
from turtlebox.files.orders.table import OrderTable
from turtlebox.game.entries import now
from turtlebox.ledger import refs
from turtlebox.ledger.refs import Entered
from turtlebox.ledger.store import Ledger

_MIN_DIGITS = 3
_TAIL = re.compile(rf"(?:尾号|[#*.…]+)?\s*(\d{{{_MIN_DIGITS},}})")
# A shop's file is often fetched after the stream; much older digits would match by chance.
_RECENT = timedelta(days=3)


def identity(kind: str, *parts: str) -> str:
    """A source without its stream."""
    return f"{kind}:{digest(''.join(fold(part).split()) for part in parts)}"


class LedgerMatches:
    def __init__(self, ledger: Ledger, table: OrderTable) -> None:
        self.stream = ledger.stream
        self.kind = "shop" if table.shop else "list"
        self._ledger = ledger
        self._table = table
        # A shop's refs may also complete those of a typed list.
        self._imported = ("shop:",) if table.shop else ("shop:", "list:", "row:")
        self._by_tail: dict[str, list[tuple[str, Entered]]] = defaultdict(list)
        self._from_shops: dict[str, list[Entered]] = defaultdict(list)
        self._without_ref: dict[tuple[str, int | None], list[Entered]] = defaultdict(list)
        # Most rows are new, and these two sets say so without a query for each.
        self._identities = {_identity_in(source) for source in refs.all_sources(ledger)}
        self._has_rows = any(each.startswith("row:") for each in self._identities)
        self._refs = set(refs.all_refs(ledger))
        for order in refs.entered_since(ledger, self._first_stream()):
            if order.source.startswith("row:") and order.stream == self.stream:
                self._without_ref[fold(order.buyer), order.packs].append(order)
            if order.source.startswith("shop:") and not table.shop:
                self._from_shops[order.ref[-_MIN_DIGITS:]].append(order)
            elif not order.source.startswith(self._imported) and (digits := _typed_digits(order)):
                self._by_tail[digits[-_MIN_DIGITS:]].append((digits, order))

    def imported(self, key: str) -> Entered | None:
        """The latest order that was made of a row with a ref, or linked to it."""
        order = self._latest(key)
        return order if order and self._still_holds(order) else None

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
        return _identity_in(order.source) in self._keys_with_ref

    def row_key(self, place: int) -> str:
        return identity("row", self._versions[0][1], str(place))

    def imported_row(self, place: int) -> Entered | None:
        """The order made of a row without a ref: from this list, or from it before it grew."""
        if not self._has_rows:
            return None
        whole, *shorter = (
            self._latest(identity("row", version, str(place))) if place < length else None
            for length, version in self._versions
        )
        here = (order for order in (whole, *shorter) if order and order.stream == self.stream)
        return next(here, whole)

    def take_lookalike(self, buyer: str, packs: int | None) -> Entered | None:
        """An order of this stream from another list without refs. Each is given only once."""
        orders = self._without_ref.get((fold(buyer), packs), [])
        while orders:
            if (order := orders.pop()).number not in self._own_rows:
                return order
        return None

    def typed(self, ref: str, packs: int | None) -> list[Entered]:
        """Orders that the operator entered with this ref or its last digits, likeliest first."""
        found = {
            order
            for digits, order in self._by_tail.get(ref[-_MIN_DIGITS:], ())
            if ref.endswith(digits)
        }
        if ref in self._refs:
            found.update(
                order
                for order in refs.entered_with_ref(self._ledger, ref)
                if not order.source.startswith(self._imported) and self._still_holds(order)
            )
        return sorted(found, key=lambda order: (order.ref != ref, order.packs != packs, order))

    def completed(self, tail: str) -> Entered | None:
        """An order of this stream, from a shop's file, whose ref ends in a typed list's."""
        orders = self._from_shops.get(tail[-_MIN_DIGITS:], ())
        return next((order for order in orders if order.ref.endswith(tail)), None)

    @cached_property
    def _versions(self) -> list[tuple[int, str]]:
        """The length and digest of the table, then of each start of it that was imported."""
        *starts, whole = enumerate(running_digests(each.content for each in self._table.records), 1)
        known = [
            (length, version)
            for length, version in (starts if self._without_ref else ())
            if identity("row", version, str(length - 1)) in self._identities
        ]
        return [whole, *known]

    @cached_property
    def _own_rows(self) -> set[int]:
        orders = map(self.imported_row, range(len(self._table.records)))
        return {order.number for order in orders if order}

    @cached_property
    def _keys_with_ref(self) -> set[str]:
        return {identity(self.kind, read_ref(each.ref), each.spec) for each in self._table.records}

    def _latest(self, key: str) -> Entered | None:
        return max(refs.entered_from(self._ledger, key)) if key in self._identities else None

    def _still_holds(self, order: Entered) -> bool:
        return bool(self._table.shop) or order.stream == self.stream

    def _first_stream(self) -> int:
        if not self._table.shop:
            return self.stream
        since = now() - _RECENT
        recent = [s.number for s in self._ledger.streams() if s.ended and s.ended > since]
        return min([self.stream - 1, *recent])


def _identity_in(source: str) -> str:
    return source.rpartition(":")[0]


def _typed_digits(order: Entered) -> str:
    """The end of a ref, typed as the ref or, as buyers call it out, in place of a name."""
    found = _TAIL.fullmatch(fold(order.ref or order.buyer))
    return found[1] if found else ""
