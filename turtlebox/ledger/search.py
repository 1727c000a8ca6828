"""Finding and sorting orders, a page at a time."""

import json
import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from turtlebox.common.text import drop_controls, fold
from turtlebox.ledger.rows import COLUMNS, OrderRow
from turtlebox.ledger.store import Ledger

# An order's place in a sort: the sorted value, then its number.
Key = tuple[int | str, int]

_SAMPLE_PAGES = 4
_MIN_TRACKING = 8  # Shorter texts would find tracking numbers by chance.
_ONE_ROW = f"SELECT {', '.join(f':{name} AS {name}' for name in COLUMNS)}"


class StatusFilter(Enum):
    """The status filter's choices, each with its SQL condition. An order may match several."""

    WAITING = "status = 'waiting'"
    HELD = "held"
    PLAYING = "status = 'playing'"
    FINISHED = "status = 'finished'"
    VOID = "status = 'void'"
    REFUNDED = "refunded"
    TO_SHIP = "NOT shipped AND status IN ('finished', 'void') AND ships AND opened"
    SHIPPED = "shipped"
    REAL_BAGS = "mode = 'manual'"
    PRIZE = "prizes != '{}'"
    FREE_GAME = "free_game"


class Filter(Struct, frozen=True, kw_only=True):
    """`text` is part of a buyer, ref or tracking number, or an order number. `buyer` is a name.

    `days` are the first and the last, by the clock where the order was entered.
    """

    text: str = ""
    buyer: str = ""
    buyer_id: int | None = None
    stream: int | None = None
    days: tuple[date, date] | None = None
    state: StatusFilter | None = None

    def condition(self) -> tuple[str, dict[str, object]]:
        """SQL to follow WHERE, and its values."""
        terms: list[str] = []
        values: dict[str, object] = {}
        if self.buyer:
            terms.append("buyer_key = :whole_name")
            values["whole_name"] = fold(self.buyer)
        if self.buyer_id is not None:
            terms.append("buyer_id = :of_buyer")
            values["of_buyer"] = self.buyer_id
        if self.stream is not None:
            terms.append("stream = :in_stream")
            values["in_stream"] = self.stream
        if self.days:
            terms.append("created BETWEEN :first_day AND :last_day")
            # "U" sorts just after the "T" that follows a date.
            values |= {"first_day": str(min(self.days)), "last_day": f"{max(self.days)}U"}
        if self.state:
            terms.append(self.state.value)
        if typed := drop_controls(self.text).strip():
            terms.append(_text_condition(typed, values))
        return " AND ".join(terms) or "1", values

    def matches(self, ledger: Ledger, row: OrderRow) -> bool:
        """Whether `row`, stored or not, passes. SQLite decides, so that lists never disagree."""
        condition, values = self.condition()
        return not (values or self.state) or bool(
            ledger.value(f"SELECT 1 FROM ({_ONE_ROW}) WHERE {condition}", row.to_columns() | values)
        )

    def rows(self, ledger: Ledger) -> Iterable[OrderRow]:
        """Oldest first."""
        condition, values = self.condition()
        return ledger.rows(f"WHERE {condition} ORDER BY number", values)


def _text_condition(typed: str, values: dict[str, object]) -> str:
    folded = fold(typed)
    # Only LIKE ignores the case of a ref's letters, but instr is quicker.
    lettered = re.search("[a-z]", folded)
    terms = [
        "instr(buyer_key, :part)",
        r"ref LIKE :like ESCAPE '\'" if lettered else "instr(ref, :part)",
    ]
    values |= {"part": folded, "like": "%" + re.sub(r"[%_\\]", r"\\\g<0>", folded) + "%"}
    if len(folded) >= _MIN_TRACKING:
        terms.append(r"parcel IN (SELECT number FROM parcels WHERE tracking LIKE :like ESCAPE '\')")
    if folded != typed and not typed.isascii():  # Refs are stored as they were typed.
        terms.append("instr(ref, :typed)")
        values["typed"] = typed
    if number := re.fullmatch(r"#? ?([0-9]{1,18})", folded):
        terms.append("number = :typed_number")
        values["typed_number"] = int(number[1])
    return f"({' OR '.join(terms)})"


class _Spellings(dict[int, str]):
    """For `str.translate`: each character in Latin letters, with a space after a syllable."""

    def __missing__(self, code: int) -> str:
        from anyascii import anyascii

        is_chinese = unicodedata.name(chr(code), "").startswith("CJK")
        self[code] = anyascii(chr(code)).lower() + " " * is_chinese
        return self[code]


_SPELLINGS = _Spellings()


@lru_cache(maxsize=1 << 16)
def name_order(name: str) -> str:
    """A sort key: Chinese by pinyin, a syllable at a time, among names in Latin letters."""
    return f"{name.translate(_SPELLINGS)}\t{name}"


class Sort(NamedTuple):
    """By a field of OrderRow."""

    field: str = "number"
    descending: bool = True

    def key(self, row: OrderRow) -> Key:
        value = row.to_columns()[self.field]
        return name_order(value) if self.field == "buyer_key" else value, row.number

    def precedes(self, one: Key, other: Key) -> bool:
        return one > other if self.descending else one < other


def find_keys(
    ledger: Ledger,
    wanted: Filter,
    sort: Sort,
    *,
    after: Key | None = None,
    through: Key | None = None,
    limit: int = -1,
) -> list[Key]:
    """The keys of the wanted orders, in sort order: those past `after`, up to `through`."""
    if sort.field == "buyer_key":
        return _keys_by_name(ledger, wanted, sort, after, through, limit)
    condition, values = wanted.condition()
    value = sort.field
    past, within, direction = ("<", ">=", "DESC") if sort.descending else (">", "<=", "ASC")
    for name, sign, key in (("after", past, after), ("through", within, through)):
        if key:
            condition += f" AND ({value}, number) {sign} (:{name}, :{name}_number)"
            values |= {name: key[0], f"{name}_number": key[1]}

    def select(only: str) -> str:
        where = f"{only} AND {condition}"
        return f"SELECT {value}, number FROM orders WHERE {where} ORDER BY number {direction}"

    if sort.field == "number":
        return list(ledger.query(f"{select('1')} LIMIT {limit}", values))
    # An index for each column would slow every write. Instead, sort a sample that is read in
    # tie-breaking order, then add only the rows that sort strictly before the sample's page ends.
    sample = list(ledger.query(f"{select('1')} LIMIT {_SAMPLE_PAGES * limit}", values))
    keys = sorted(sample, reverse=sort.descending)
    if len(sample) == _SAMPLE_PAGES * limit:
        better = select(f"+{value} {'>' if sort.descending else '<'} :bound")
        # The inner LIMIT keeps SQLite to that direction.
        best = f"SELECT * FROM ({better} LIMIT -1) ORDER BY 1 {direction}, 2 {direction}"
        found = ledger.query(f"{best} LIMIT {limit}", values | {"bound": keys[limit - 1][0]})
        keys = sorted({*keys, *found}, reverse=sort.descending)
    return keys if limit < 0 else keys[:limit]


def _keys_by_name(
    ledger: Ledger, wanted: Filter, sort: Sort, after: Key | None, through: Key | None, limit: int
) -> list[Key]:
    """SQLite cannot sort by pinyin, so this sorts the names, and reads the first ones' orders."""
    condition, values = wanted.condition()

    def page(names: list[str]) -> list[Key]:
        names.sort(key=name_order, reverse=sort.descending)
        if after:
            names = [n for n in names if not sort.precedes((name_order(n), after[1]), after)]
        found = ledger.query(
            "SELECT buyer_key, number FROM orders"
            f" WHERE buyer_key IN (SELECT value FROM json_each(:names)) AND {condition}",
            values | {"names": json.dumps(names if limit < 0 else names[: 2 * limit])},
        )
        keys: list[Key] = [(name_order(name), number) for name, number in found]
        keys.sort(reverse=sort.descending)
        return [key for key in keys if not after or sort.precedes(after, key)]

    keys = page(ledger.column("SELECT DISTINCT buyer_key FROM orders"))
    if len(keys) < limit:  # Few match. The plus makes SQLite scan, which is then quicker.
        keys = page(
            ledger.column(f"SELECT DISTINCT +buyer_key FROM orders WHERE {condition}", values)
        )
    keys = [key for key in keys if not (through and sort.precedes(through, key))]
    return keys if limit < 0 else keys[:limit]
