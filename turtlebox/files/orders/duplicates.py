"""What the ledger already holds of a file's rows.

An imported order's `source` is `KIND:KEY:STREAM`, and is promised for good. `shop` keys are a
digest of ref and spec, and hold for ever; `list` keys are the same, but hold in one stream;
`row` keys are a digest of the table's content and the row's place in it.
"""

import re
from collections import defaultdict
from datetime import timedelta

from turtlebox.common.text import fold
from turtlebox.files.orders.layouts import digest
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
    """`from_shop`: the file is a shop's, whose refs may complete those of a typed list too."""

    def __init__(self, ledger: Ledger, *, from_shop: bool) -> None:
        self.stream = ledger.stream
        self._ledger = ledger
        self._from_shop = from_shop
        self._imported = ("shop:",) if from_shop else ("shop:", "list:", "row:")
        self._by_tail: dict[str, list[tuple[str, Entered]]] = defaultdict(list)
        self._from_shops: dict[str, list[Entered]] = defaultdict(list)
        # Most rows are new, and these two sets say so without a query for each.
        self._identities = {source.rpartition(":")[0] for source in refs.all_sources(ledger)}
        self._refs = set(refs.all_refs(ledger))
        for order in refs.entered_since(ledger, self._first_stream()):
            if order.source.startswith("shop:") and not from_shop:
                self._from_shops[order.ref[-_MIN_DIGITS:]].append(order)
            elif not order.source.startswith(self._imported) and (digits := _typed_digits(order)):
                self._by_tail[digits[-_MIN_DIGITS:]].append((digits, order))

    def imported(self, identity: str) -> Entered | None:
        """The latest order that was made of a row, or linked to it."""
        if identity not in self._identities:
            return None
        return max(refs.entered_from(self._ledger, identity), default=None)

    def typed(self, ref: str, packs: int | None) -> list[Entered]:
        """Orders that the operator entered with this ref or its last digits, likeliest first."""
        if ref not in self._refs and ref[-_MIN_DIGITS:] not in self._by_tail:
            return []
        found = {
            order
            for digits, order in self._by_tail.get(ref[-_MIN_DIGITS:], ())
            if ref.endswith(digits)
        }
        found.update(
            order
            for order in refs.entered_with_ref(self._ledger, ref)
            if not order.source.startswith(self._imported)
            and (self._from_shop or order.stream == self.stream)
        )
        return sorted(found, key=lambda order: (order.ref != ref, order.packs != packs, order))

    def completed(self, tail: str) -> Entered | None:
        """An order of this stream, from a shop's file, whose ref ends in a typed list's."""
        orders = self._from_shops.get(tail[-_MIN_DIGITS:], ())
        return next((order for order in orders if order.ref.endswith(tail)), None)

    def _first_stream(self) -> int:
        if not self._from_shop:
            return self.stream
        since = now() - _RECENT
        recent = [s.number for s in self._ledger.streams() if s.ended and s.ended > since]
        return min([self.stream - 1, *recent])


def _typed_digits(order: Entered) -> str:
    """The end of a ref, typed as the ref or, as buyers call it out, in place of a name."""
    found = _TAIL.fullmatch(fold(order.ref or order.buyer))
    return found[1] if found else ""
