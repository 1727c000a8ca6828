"""Finding parcels by what is scanned or typed."""

import re

from turtlebox.common.text import drop_controls, fold
from turtlebox.ledger.parcels import Parcel, ParcelStatus, parcel_numbered, unshipped_parcels
from turtlebox.ledger.refs import MIN_DIGITS, typed_digits
from turtlebox.ledger.search import Filter
from turtlebox.ledger.store import Ledger

_LABEL = re.compile(r"p ?([0-9]{1,18})")
_WAYBILL = re.compile(r"(?=(?:\D*\d){7})[a-z0-9-]{9,64}")
_MAX_SHIPPED = 50


def is_waybill(typed: str) -> bool:
    """Whether it could be a tracking number. So could a whole ref."""
    return bool(_WAYBILL.fullmatch("".join(fold(drop_controls(typed)).split())))


def find_parcels(ledger: Ledger, typed: str) -> list[Parcel]:
    """By a label's barcode, a parcel's or an order's number, the end of a ref, or part of a name.

    Shipped parcels are searched only if no other is found.
    """
    text = fold(drop_controls(typed))
    if label := _LABEL.fullmatch(text):
        return _numbered(ledger, int(label[1]))
    if not text:
        return []
    if found := [parcel for parcel in unshipped_parcels(ledger) if _fits(parcel, text)]:
        return found
    condition, values = Filter(text=text).condition()
    linked = "SELECT number FROM payments WHERE instr(lower(row), :part)"
    numbers = ledger.column(
        "SELECT DISTINCT parcel FROM main.orders WHERE parcel"
        f" AND ({condition} OR number IN ({linked})) ORDER BY 1 DESC LIMIT {_MAX_SHIPPED}",
        values,
    )
    parcels = [parcel_numbered(ledger, number) for number in numbers]
    found = [each for each in parcels if each.status is ParcelStatus.SHIPPED and _fits(each, text)]
    return found or (_numbered(ledger, int(text)) if _LABEL.fullmatch(f"p{text}") else [])


def _numbered(ledger: Ledger, number: int) -> list[Parcel]:
    is_there = ledger.value("SELECT 1 FROM parcels WHERE number = ?", (number,))
    return [parcel_numbered(ledger, number)] if is_there else []


def _fits(parcel: Parcel, text: str) -> bool:
    end = typed_digits(text) or text
    refs = [*parcel.refs, *(order.ref for order in parcel.orders)]
    names = " / ".join([parcel.buyer, *parcel.shop_names])
    return (
        text in map(str, (parcel.number, *parcel.merged))
        or any(text == f"#{order.number}" for order in parcel.orders)
        or (len(end) >= MIN_DIGITS and any(fold(ref).endswith(end) for ref in refs))
        or ((len(text) >= MIN_DIGITS or not text.isdecimal()) and text in fold(names))
    )
