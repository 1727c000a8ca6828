"""What a restore takes back, and the marks that it leaves: she has seen seeds and hauls."""

from collections.abc import Sequence
from itertools import count

from msgspec import Struct

from turtlebox.common.formatting import packs_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr, tr_count
from turtlebox.game.draws import new_seed
from turtlebox.game.entries import LostInRestore, Reseal
from turtlebox.game.order import Order
from turtlebox.ledger.mark import ORDERS, Numbers, highest, numbers_in, reserve
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_MAX_LISTED = 12
# The first seed tells one order from another ledger's order of the same number.
_IDENTITIES = """
    SELECT number, iif(json_valid(json), json_extract(json, '$.seed'), json), digest
    FROM orders JOIN entries USING (number) WHERE step = 0 ORDER BY number
"""
_PARCELS_AND_SEEDS = """
    SELECT parcel, iif(json_valid(json), json_extract(json, '$.seed'), json)
    FROM orders JOIN entries USING (number) WHERE step = 0
"""
_MARKED = """
    SELECT 1 FROM entries WHERE number = ?
    AND (instr(json, '"kind":"reseal"') OR instr(json, '"kind":"taken_back"'))
"""


class Losses(Struct, frozen=True):
    """`unknown` numbers were given out after the backup, in a ledger that cannot be read."""

    dropped: list[OrderRow] = []
    changed: list[int] = []
    unknown: list[int] = []

    @property
    def numbers(self) -> list[int]:
        return sorted([row.number for row in self.dropped] + self.unknown)

    def lines(self, *, money: bool = True, most: int | None = None) -> list[str]:
        lines = []
        if self.dropped:
            lines.append(
                tr_count(
                    "{n:,} order is not in the backup:",
                    "{n:,} orders are not in the backup:",
                    len(self.dropped),
                )
            )
            lines += [_order_line(row, money) for row in self.dropped[:most]]
            if more := len(self.dropped[most:]) if most else 0:
                lines.append(tr("… and {more:,} more.", more=more))
        if self.unknown:
            text = tr("Not in the backup: {orders}.", orders=_listed(self.unknown))
            lines.append(text)
        if self.changed:
            text = tr("Back to an earlier state: {orders}.", orders=_listed(self.changed))
            lines.append(text)
        return lines


def restore_losses(restored: Ledger, replaced: Ledger | None, given: Numbers) -> Losses:
    """`given` are the numbers that the folder has given out."""
    known = max(ledger.last_number for ledger in (restored, replaced) if ledger)
    unknown = list(range(known + 1, given.get(ORDERS, 0) + 1))
    if not replaced:
        return Losses(unknown=unknown)
    dropped, differing = _compare(restored, replaced)
    changed = [number for number in differing if restored.row(number) != replaced.row(number)]
    return Losses([replaced.row(number) for number in dropped], changed, unknown)


def record_restore(restored: Ledger, replaced: Ledger | None, given: Numbers) -> Losses:
    """Keeps the folder's numbers used, marks what is taken back, and seals waiting orders anew."""
    losses, stream = restore_losses(restored, replaced, given), restored.stream
    with restored.transaction():
        if replaced:
            given = highest(given, numbers_in(replaced.db))
        reserve(restored.db, given, void_in=stream)
        if replaced:
            _record_dropped(restored, replaced, losses.dropped)
            for number in _compare(restored, replaced)[1]:
                was, row = replaced.row(number), restored.row(number)
                if was.turtles != row.turtles or replaced.value(_MARKED, (number,)):
                    _mark(restored, restored.order(number), replaced.order(number))
        not_begun = "SELECT number FROM orders WHERE opened = 0 AND status != 'void'"
        for number in restored.column(not_begun):
            restored.append([number], Reseal(seed=new_seed()))
    return losses


def renumber_parcels(restored: Ledger, replaced: Ledger | None, given: Numbers) -> None:
    """For a backup from before parcels, whose upgrade has just numbered them from 1.

    A number that this folder has given out stays only on the parcel that it was given to.
    """
    last = highest(given, numbers_in(replaced.db) if replaced else {}).get("parcels", 0)
    had = set(replaced.query(_PARCELS_AND_SEEDS)) if replaced else set()
    kept = {parcel for parcel, _ in had.intersection(restored.query(_PARCELS_AND_SEEDS))}
    numbers = restored.column("SELECT number FROM parcels ORDER BY number")
    taken = [number for number in numbers if number <= last and number not in kept]
    moves = list(zip(taken, count(max([last, *numbers]) + 1), strict=False))
    with restored.transaction():
        restored.db.execute("CREATE TEMP TABLE moves (old INTEGER PRIMARY KEY, new)")
        restored.db.executemany("INSERT INTO moves VALUES (?, ?)", moves)
        for table, name in (
            ("parcels", "number"),
            ("parcels", "postage_with"),
            ("orders", "parcel"),
        ):
            restored.db.execute(f"UPDATE {table} SET {name} = new FROM moves WHERE {name} = old")
        reserve(restored.db, {"parcels": restored.value("SELECT max(number) FROM parcels") or 0})


def _compare(restored: Ledger, replaced: Ledger) -> tuple[list[int], list[int]]:
    """The orders that only `replaced` has, and those that have other entries there."""
    kept = {(number, seed): digest for number, seed, digest in restored.query(_IDENTITIES)}
    dropped, differing = [], []
    for number, seed, digest in replaced.query(_IDENTITIES):
        if (number, seed) not in kept:
            dropped.append(number)
        elif kept[number, seed] != digest:
            differing.append(number)
    return dropped, differing


def _record_dropped(restored: Ledger, replaced: Ledger, rows: Sequence[OrderRow]) -> None:
    """Those that this restore drops, and those of earlier restores unless it brings them back."""
    stream = restored.stream
    counted_from = min(stream, replaced.stream)
    dropped = [
        (number, stream if void_in and void_in >= counted_from else void_in)
        for number, void_in in replaced.query("SELECT number, void_in FROM dropped")
    ]
    for row in rows:
        sealed = row.mode != "manual" and not row.free_game
        dropped.append((row.number, stream if sealed else None))
    restored.db.executemany(
        "INSERT OR REPLACE INTO dropped SELECT ?1, ?2"
        " WHERE NOT EXISTS (SELECT 1 FROM orders WHERE number = ?1)",
        dropped,
    )


def _mark(restored: Ledger, order: Order, later: Order) -> None:
    """Gives `order` the marks of earlier restores, and one for the packs that this takes back."""
    if not order.begun and not order.void:
        order.extend([e for e in later.entries if isinstance(e, Reseal) and e not in order.entries])
    lost = len(later.draws) - (len(order.draws) if order.seed == later.seed else 0)
    if (packs := max(lost, later.lost_in_restore)) > order.lost_in_restore:
        order.add(LostInRestore(packs=packs))
    restored.update(order)


def _order_line(row: OrderRow, money: bool) -> str:
    packs = packs_text(row.packs)
    amount = format_money(row.amount, row.currency) if money else ""
    return "  ".join(filter(None, (f"#{row.number}", row.buyer, packs, amount, row.status.label)))


def _listed(numbers: Sequence[int]) -> str:
    listed = ", ".join(f"#{number}" for number in numbers[:_MAX_LISTED])
    return listed if len(numbers) <= _MAX_LISTED else f"{listed} … #{numbers[-1]}"
