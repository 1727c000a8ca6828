"""What a restore takes back, and the marks that it leaves: she has seen seeds and hauls."""

from collections.abc import Sequence

from msgspec import Raw, Struct

from turtlebox.common.formatting import packs_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr, tr_count
from turtlebox.game.draws import new_seed
from turtlebox.game.entries import LostInRestore, Reseal
from turtlebox.ledger import refs, todo
from turtlebox.ledger.mark import ORDERS, Numbers, highest, numbers_in, reserve
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger, encode

_MAX_LISTED = 12
# The first seed tells one order from another ledger's order of the same number.
_SEEDS = """
    SELECT number, iif(json_valid(json), json_extract(json, '$.seed'), json), digest, parcel
    FROM orders JOIN entries USING (number) WHERE step = 0 ORDER BY number
"""
_SHOPS_WORD = """
    SELECT kind, key, number, facts FROM todo
    WHERE kind = 'refund' OR (kind IN ('row', 'goods') AND NOT answered) ORDER BY id
"""
# The second part of a suggestion's wish is the lucky number, which was given for the old seal.
_FORGET_LUCKY_NUMBERS = """
    UPDATE todo SET facts = json_replace(facts, '$.wish[1]', '') WHERE kind = 'suggestion'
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
        if count := len(self.dropped):
            heading = tr_count(
                "{n:,} order is not in the backup:", "{n:,} orders are not in the backup:", count
            )
            lines += [heading, *(_order_line(row, money) for row in self.dropped[:most])]
            if most and count > most:
                lines.append(tr("… and {more:,} more.", more=count - most))
        if self.unknown:
            lines.append(tr("Not in the backup: {orders}.", orders=_listed(self.unknown)))
        if self.changed:
            lines.append(tr("Back to an earlier state: {orders}.", orders=_listed(self.changed)))
        return lines


class Replacement:
    """A backup's ledger beside the one that it replaces. `marked` numbers have been given out."""

    def __init__(self, restored: Ledger, replaced: Ledger, marked: Numbers) -> None:
        self._restored = restored
        self._replaced = replaced
        self._given = highest(marked, numbers_in(replaced.db))
        self._differing: list[int] = []  # The orders that have other entries in the two.
        self._same_parcels: set[int] = set()
        kept = {(number, seed): rest for number, seed, *rest in restored.query(_SEEDS)}
        dropped = []
        for number, seed, digest, parcel in replaced.query(_SEEDS):
            if (number, seed) not in kept:
                dropped.append(replaced.row(number))
                continue
            kept_digest, kept_parcel = kept[number, seed]
            if kept_digest != digest:
                self._differing.append(number)
            if kept_parcel == parcel:
                self._same_parcels.add(parcel)
        changed = [each for each in self._differing if restored.row(each) != replaced.row(each)]
        known = max(restored.last_number, replaced.last_number)
        self.losses = Losses(dropped, changed, list(range(known + 1, self._given[ORDERS] + 1)))

    def record(self, version: int) -> None:
        """Makes the ledger of a backup of this version ready to take the other's place."""
        restored = self._restored
        with restored.transaction():
            if version < 3:
                self._renumber_parcels()
            reserve(restored.db, self._given, void_in=restored.stream)
            self._record_dropped()
            for number in self._differing:
                self._mark(number)
            self._keep_the_shops_word()
            not_begun = "SELECT number FROM orders WHERE opened = 0 AND status != 'void'"
            for number in restored.column(not_begun):
                restored.append([number], Reseal(seed=new_seed()))
            restored.db.execute(_FORGET_LUCKY_NUMBERS)

    def _renumber_parcels(self) -> None:
        """The upgrade has just numbered them from 1. A number stays with the parcel that had it."""
        restored, last = self._restored, self._given.get("parcels", 0)
        numbers = restored.column("SELECT number FROM parcels")
        taken = [each for each in numbers if each <= last and each not in self._same_parcels]
        for table, name in ("parcels", "number"), ("parcels", "postage_with"), ("orders", "parcel"):
            restored.db.execute(
                f"UPDATE {table} SET {name} = {name} + ?"
                f" WHERE {name} IN (SELECT value FROM json_each(?))",
                (max([last, *numbers]), encode(taken)),
            )
        reserve(restored.db, {"parcels": restored.value("SELECT max(number) FROM parcels") or 0})

    def _record_dropped(self) -> None:
        """Those that this restore drops, and those of earlier ones unless it brings them back."""
        stream = self._restored.stream
        counted_from = min(stream, self._replaced.stream)
        dropped = [
            (number, stream if void_in and void_in >= counted_from else void_in)
            for number, void_in in self._replaced.query("SELECT number, void_in FROM dropped")
        ]
        for row in self.losses.dropped:
            sealed = row.mode != "manual" and not row.free_game
            dropped.append((row.number, stream if sealed else None))
        self._restored.db.executemany(
            "INSERT OR REPLACE INTO dropped SELECT ?1, ?2"
            " WHERE NOT EXISTS (SELECT 1 FROM orders WHERE number = ?1)",
            dropped,
        )

    def _mark(self, number: int) -> None:
        """Gives an order the marks of earlier restores, and one for the packs taken back now."""
        restored, replaced = self._restored, self._replaced
        same_haul = restored.row(number).turtles == replaced.row(number).turtles
        if same_haul and not replaced.value(_MARKED, (number,)):
            return
        order, later = restored.order(number), replaced.order(number)
        if not order.begun and not order.void:
            reseals = [entry for entry in later.entries if isinstance(entry, Reseal)]
            order.extend([entry for entry in reseals if entry not in order.entries])
        lost = len(later.draws) - (len(order.draws) if order.seed == later.seed else 0)
        if (packs := max(lost, later.lost_in_restore)) > order.lost_in_restore:
            order.add(LostInRestore(packs=packs))
        restored.update(order)

    def _keep_the_shops_word(self) -> None:
        """A restore takes back no refund in the shop, nor a paid row that waits in To do."""
        restored, dropped = self._restored, set(self.losses.numbers)
        known = set(restored.column("SELECT key FROM todo WHERE kind = 'refund'"))
        for kind, key, number, facts in self._replaced.query(_SHOPS_WORD):
            if kind == todo.Kind.REFUND:
                if key not in known and number not in dropped:
                    todo.ask_about_refund(restored, key, number, Raw(facts))
            elif not refs.entered_from(restored, key):
                todo.ask(restored, kind, key, facts=Raw(facts))


def _order_line(row: OrderRow, money: bool) -> str:
    packs = packs_text(row.packs)
    amount = format_money(row.amount, row.currency) if money else ""
    return "  ".join(filter(None, (f"#{row.number}", row.buyer, packs, amount, row.status.label)))


def _listed(numbers: Sequence[int]) -> str:
    listed = ", ".join(f"#{number}" for number in numbers[:_MAX_LISTED])
    return listed if len(numbers) <= _MAX_LISTED else f"{listed} … #{numbers[-1]}"
