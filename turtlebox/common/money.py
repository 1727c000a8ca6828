"""Money is an integer of minor units (fen, cents). This reads and writes it for people."""

import re
from decimal import Decimal
from typing import NamedTuple

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr

MAX_AMOUNT = 99_999_999_999


class Currency(NamedTuple):
    symbol: str
    digits: int


CURRENCIES = {
    "CNY": Currency("¥", 2),
    "USD": Currency("$", 2),
    "EUR": Currency("€", 2),
    "GBP": Currency("£", 2),
    "HKD": Currency("HK$", 2),
    "TWD": Currency("NT$", 2),
    "SGD": Currency("S$", 2),
    "MYR": Currency("RM", 2),
    "AUD": Currency("A$", 2),
    "CAD": Currency("CA$", 2),
    "THB": Currency("฿", 2),
    "JPY": Currency("JP¥", 0),
    "KRW": Currency("₩", 0),
    "VND": Currency("₫", 0),
}

_MARKS = [*CURRENCIES, *(each.symbol for each in CURRENCIES.values()), "US$", "RMB", "元", "块"]
_MARK = "|".join(re.escape(fold(mark)) for mark in sorted(_MARKS, key=len, reverse=True))
_AMOUNT = re.compile(rf"(?:{_MARK})?\s*([0-9.,' ]{{1,32}}?)\s*(?:{_MARK})?")
_PLAIN = re.compile(r"(\d*)(?:[.,](\d*))?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")


def currency_of(code: str) -> Currency:
    return CURRENCIES.get(code) or Currency(f"{code} ", 2)


def major_units(amount: int, currency: str) -> Decimal:
    """1990 fen as 19.90."""
    return Decimal(amount).scaleb(-currency_of(currency).digits)


def format_money(amount: int, currency: str) -> str:
    sign = "-" if amount < 0 else ""
    return f"{sign}{currency_of(currency).symbol}{major_units(abs(amount), currency):,}"


def split_money(amount: int, parts: int) -> list[int]:
    """Equal parts, of which the first have the odd fen."""
    return [(amount + left) // parts for left in reversed(range(parts))]


def check_amount(amount: int) -> int:
    if not 0 <= amount <= MAX_AMOUNT:
        raise BadInputError(tr("An amount cannot be negative, or longer than 11 digits."))
    return amount


def parse_money(text: str, currency: str) -> int:
    """Reads `19.9`, `¥1,299.90`, `1.299,90` or `１９．９元`.

    Raises BadInputError rather than round, or guess what `1.234` means.
    """
    digits = currency_of(currency).digits
    found = _AMOUNT.fullmatch(fold(text).replace("。", ".").replace("’", "'"))
    whole, fraction = _split(found[1], digits) if found else ("", "")
    if not (whole or fraction) or fraction[digits:].strip("0"):
        raise BadInputError(
            tr(
                "“{text}” is not an amount. Write it like {example}.",
                text=text[:40],
                example=major_units(1990, currency),
            )
        )
    return check_amount(int((whole or "0") + fraction[:digits].ljust(digits, "0")))


def _split(number: str, digits: int) -> tuple[str, str]:
    """The digits before and after the decimal mark; both empty if `number` has no such form."""
    grouped = _GROUPED.fullmatch(number)
    # A lone full stop is a decimal mark wherever the currency has decimals.
    if grouped and not (digits and number.count(".") == 1 and "," not in number and not grouped[3]):
        return re.sub(r"\D", "", grouped[1]), grouped[3] or ""
    plain = _PLAIN.fullmatch(number)
    return (plain[1], plain[2] or "") if plain else ("", "")
