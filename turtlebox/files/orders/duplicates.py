"""What the ledger already holds of a file's rows.

An imported order's `source` is `KIND:KEY:STREAM`, a stored format. `shop` keys are a digest of
ref and spec, and hold for ever; `list` keys are the same, but hold in one stream.

`row` keys are for rows without a ref. They are three digests, `PLACE.LIST.LINE`: of the table's
content and the row's place in it, of the list as it first was, and of the row's own content. Such a
key may be `PLACE` alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from turtlebox.common.text import fold
from turtlebox.files.orders.cells import read_ref
from turtlebox.files.orders.layouts import digest, loose_digest, running_digests
from turtlebox.files.orders.lines import Line
from turtlebox.files.orders.records import Record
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


class Listed(NamedTuple):
    """The orders that were made of one row, and the parts of its key."""

    orders: list[Entered]
    place: str
    origin: str = ""
    line: str = ""

    @property
    def buyer(self) -> str:
        return fold(self.orders[0].buyer)

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(order.number for order in self.orders)

    @property
    def packs(self) -> int:
        return sum(order.packs for order in self.orders)


class Repaste:
    """Compares a list without refs with what it was when it was last imported.

    By a row's place in the table: `same` has the orders of those that have not changed,
    `edited` of those that have, and `alike` those of other lists with the same buyer and packs.
    `removed` have no row any more.
    """

    def __init__(self, ledger: Ledger, table: OrderTable, read: Callable[[Record], Line]) -> None:
        self._records = records = table.records
        self._list = self._version = digest(each.content for each in records)
        self.same: dict[int, Listed] = {}
        self.edited: dict[int, Listed] = {}
        self.alike: dict[int, Listed] = {}
        self.removed: list[Listed] = []
        if not table.shop and (listed := _listed(ledger)):
            lines = {at: read(each) for at, each in enumerate(records)}
            self._compare(listed, {at: line for at, line in lines.items() if not line.ref})

    def key(self, place: int) -> str:
        return f"row:{digest([self._version, str(place)])}.{self._list}.{self._line_key(place)}"

    def _line_key(self, place: int) -> str:
        return loose_digest(self._records[place].content)

    def _by_place(self, rows: list[Listed]) -> Iterator[tuple[int, Listed]]:
        """The rows that were imported from this very table, or from it before it grew."""
        known = {row.place: row for row in rows}
        for last, version in enumerate(running_digests(each.content for each in self._records)):
            ends = {digest([version, str(at)]) for at in (0, last)}
            if version == self._version or any(key in known for key in ends):
                keys = (digest([version, str(at)]) for at in range(last + 1))
                yield from ((at, known[key]) for at, key in enumerate(keys) if key in known)

    def _compare(self, listed: list[Listed], lines: dict[int, Line]) -> None:
        def by_line(rows: list[Listed], places: Iterable[int]) -> dict[int, Listed]:
            return _pairs(rows, lambda row: row.line, {at: self._line_key(at) for at in places})

        def by_buyer(rows: list[Listed], places: Iterable[int]) -> dict[int, Listed]:
            return _pairs(rows, lambda row: row.buyer, {at: fold(lines[at].buyer) for at in places})

        # It is the same list if at least half of that one's buyers are still in it.
        buyers = {fold(line.buyer) for line in lines.values()}
        contents = set(map(self._line_key, lines))
        sizes = Counter(row.origin for row in listed if row.origin)
        found = Counter(row.origin for row in listed if row.line in contents or row.buyer in buyers)
        unchanged = Counter(row.origin for row in listed if row.line in contents)
        # A lone line is the start of a longer list only if it is still on top.
        top = next((fold(line.buyer) for line in lines.values() if line.packs), "")
        sure = {row.origin for row in listed if sizes[row.origin] > 1 or row.buyer == top}
        lists = [
            name for name in reversed(sizes) if name in sure and 2 * found[name] >= sizes[name]
        ]
        own: list[Listed] = []
        if lists:
            self._list = max(lists, key=lambda name: (found[name], unchanged[name]))
            own = [row for row in listed if row.origin == self._list]

        others = _without(listed, own)
        self.same = {at: row for at, row in self._by_place(others) if at in lines}
        self.same |= by_line(own, _rest(lines, self.same))
        own = _without(own, self.same.values())
        self.edited = by_buyer(own, _rest(lines, self.same))
        own = _without(own, self.edited.values())
        # A row that is gone, beside a new one of the same size, may have been renamed.
        new = {at: lines[at].packs for at in _rest(lines, self.same, self.edited)}
        standing = [row for row in own if not row.orders[0].settled]
        self.edited |= _pairs(standing, lambda row: row.packs, new)
        self.removed = _without(standing, self.edited.values())
        new_rows = _rest(lines, self.same, self.edited)
        self.alike = _pairs(
            _without(others, self.same.values()),
            lambda row: (row.buyer, row.packs),
            {at: (fold(lines[at].buyer), lines[at].packs) for at in new_rows},
        )


def _listed(ledger: Ledger) -> list[Listed]:
    by_source = defaultdict[str, list[Entered]](list)
    for order in refs.entered_from_lists(ledger):
        by_source[order.source].append(order)
    return [Listed(orders, *key.split(":")[1].split(".")[:3]) for key, orders in by_source.items()]


def _pairs(
    rows: list[Listed], key: Callable[[Listed], Hashable], wanted: Mapping[int, Hashable]
) -> dict[int, Listed]:
    """Gives each place the earliest row with its key. No row is given twice."""
    free = defaultdict[Hashable, list[Listed]](list)
    for row in reversed(rows):
        free[key(row)].append(row)
    return {at: free[each].pop() for at, each in wanted.items() if free[each]}


def _rest(places: Iterable[int], *taken: Mapping[int, Listed]) -> list[int]:
    return [at for at in places if not any(at in each for each in taken)]


def _without(rows: list[Listed], taken: Iterable[Listed]) -> list[Listed]:
    sources = {row.orders[0].source for row in taken}
    return [row for row in rows if row.orders[0].source not in sources]
