"""Finding orders by ref or source, so that a purchase is entered only once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from turtlebox.common.text import fold
from turtlebox.ledger.store import Ledger, encode

MIN_DIGITS = 3

_TAIL = re.compile(rf"(?:尾号|[#*.…]+)?\s*(\d{{{MIN_DIGITS},}})")
_LONGEST_TAIL = 6
# Where several shop orders paid for one order, a refund of one leaves the others standing.
_SETTLED = """status = 'void' OR (refunded > 0 AND (refunded >= amount OR NOT EXISTS (
    SELECT 1 FROM payments AS more WHERE more.number = orders.number AND part != 0
)))"""


class Entered(NamedTuple):
    """An order in the ledger. `settled`: it has been voided or refunded."""

    number: int
    ref: str
    buyer: str
    packs: int
    stream: int
    source: str
    settled: bool


def typed_digits(text: str) -> str:
    """The digits, if `text` is a ref or its end, as buyers call it out: 3751, #3751, 尾号3751."""
    found = _TAIL.fullmatch(fold(text))
    return found[1] if found else ""


def is_whole_ref(ref: str) -> bool:
    return bool(ref) and not 0 < len(typed_digits(ref)) <= _LONGEST_TAIL


def shop_refs(ledger: Ledger, numbers: Iterable[int]) -> dict[int, list[str]]:
    """The shop orders that paid for each order. The typed end of a ref is not one."""
    found = ledger.query(
        """WITH wanted AS (SELECT value FROM json_each(?))
        SELECT number, 0, ref, source LIKE 'shop:%' FROM main.orders WHERE number IN wanted
        UNION SELECT number, abs(part), ref, source LIKE 'shop:%' FROM payments
        WHERE number IN wanted ORDER BY 1, 2""",
        (encode(list(numbers)),),
    )
    refs = defaultdict[int, list[str]](list)
    for number, _, ref, from_shop in found:
        if ref and (from_shop or is_whole_ref(ref)) and ref not in refs[number]:
            refs[number].append(ref)
    return refs


def all_sources(ledger: Ledger) -> list[str]:
    return ledger.column(
        "SELECT source FROM orders WHERE source != '' UNION SELECT source FROM payments"
    )


def all_refs(ledger: Ledger) -> list[str]:
    return ledger.column("SELECT ref FROM orders WHERE ref != ''")


def entered_since(ledger: Ledger, stream: int) -> list[Entered]:
    return _entered(ledger, "stream >= ?", stream)


def entered_with_ref(ledger: Ledger, ref: str) -> list[Entered]:
    return _entered(ledger, "ref = ?", ref)


def entered_from(ledger: Ledger, prefix: str) -> list[Entered]:
    """The orders that were made of, or linked to, a row whose source is `prefix` and a stream.

    A linked order is given with the row's packs, which need not be its own.
    """
    span = f"{prefix}:", f"{prefix};"
    linked = ledger.query(
        f"""SELECT DISTINCT number, payments.ref, buyer, json_extract(row, '$.packs'), stream,
        payments.source, {_SETTLED}
        FROM payments JOIN orders USING (number) WHERE payments.source BETWEEN ? AND ?""",
        span,
    )
    return list(map(Entered._make, linked)) or _entered(ledger, "source > ? AND source < ?", *span)


def entered_from_lists(ledger: Ledger) -> list[Entered]:
    """This stream's orders from rows without a ref, with that source even after a link."""
    found = ledger.query(
        """SELECT orders.number, ref, buyer, packs, stream,
        iif(source LIKE 'row:%', source, json_extract(json, '$.source')) AS listed,
        status = 'void' OR refunded > 0
        FROM orders JOIN entries ON entries.number = orders.number AND step = 0
        WHERE stream = ? AND json_valid(json) AND listed LIKE 'row:%' ORDER BY 1""",
        (ledger.stream,),
    )
    return list(map(Entered._make, found))


def number_with_source(ledger: Ledger, sources: Sequence[str]) -> int | None:
    """An order that has one of these sources now."""
    number: int | None = ledger.value(
        """WITH wanted AS (SELECT value FROM json_each(?))
        SELECT number FROM orders WHERE source IN wanted
        UNION ALL SELECT number FROM payments WHERE source IN wanted""",
        (encode(sources),),
    )
    return number


def numbers_bought_from(ledger: Ledger, source: str) -> list[int]:
    """The orders whose purchase had this source, even if an import has changed it since."""
    return ledger.column(
        "SELECT number FROM entries"
        " WHERE step = 0 AND json_valid(json) AND json_extract(json, '$.source') = ?",
        (source,),
    )


def _entered(ledger: Ledger, condition: str, *values: object) -> list[Entered]:
    found = ledger.query(
        f"SELECT number, ref, buyer, packs, stream, source, {_SETTLED}"
        f" FROM orders WHERE {condition}",
        values,
    )
    return [Entered(*columns) for columns in found]
