"""What one cell says, however a shop, a spreadsheet or a person wrote it."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from string import ascii_lowercase

from turtlebox.common.money import CURRENCIES, currency_of, parse_money
from turtlebox.common.text import drop_controls, fold

PACK_UNITS = (
    r"(?:小?包|袋|个|個|只|抽|(?:blind ?)?(?:packs?|bags?|pcs|pks?|pieces?|turtles?)(?![a-z]))"
)

MONEY = (
    rf"(?:us|hk|nt|jp|ca|s|a)?[¥$€£฿₩₫]|rmb?|{'|'.join(CURRENCIES).lower()}"
    r"|(?:人民|新?台|[港马日韩澳加新])币|[美欧日港韩澳加]?元|英镑|泰铢|[块円刀]"
)

_MONEY = re.compile(rf"(?:{MONEY})(?![a-z])")
_EMPTY = re.compile(r"[-/－／—–]{1,3}|:?-{3,}:?")
_FORMULA_TEXT = re.compile(r'="((?:[^"]|"")*)"')
_SPACING = re.compile(r"[\t\r\n\xa0]+")
_INVISIBLE = " \u3000\u200b\u200e\u200f\ufeff"
_EXPONENT = re.compile(r"\d{1,3}(?:[.,]\d{1,20})?e[+-]?\d{1,2}")
_ROUNDED = re.compile(r"\d(?:[.,]\d+E\+?|E\+)\d+", re.IGNORECASE)
_NUMBER_AS_REF = re.compile(r"(\d+)\.0+|(\d{1,3}(?:[,. ]\d{3}){2,})")
_COUNT = re.compile(
    rf"[x×*]?\s*(\d{{1,9}}|\d{{1,3}}(?:,\d{{3}})+)(?:[.,]0{{1,2}})?\s*(?:{PACK_UNITS}|件|份)?"
)
_CHINESE_COUNT = re.compile(rf"([零一二两三四五六七八九十百]{{1,6}}){PACK_UNITS}?")
_CHINESE_NUMBER = re.compile(r"(?:([1-9])百(?:0(?=\d)|(?=\d十|$)))?(?:([1-9]?)(十))?([1-9])?")
_CHINESE_DIGITS = str.maketrans("零一二两三四五六七八九", "01223456789")
_TIME = re.compile(r"(\d{1,4})\D(\d\d?)\D(\d{1,4})\D+?(\d\d?)[:时点](\d\d)(?:[:分](\d\d))?")
_WITH_COURIER = re.compile(r"([A-Za-z\d]{8,})-([^\d,;-][^,;]*)")  # 抖店: YT123-圆通快递,goods
_MARK = re.compile(r"[^\d\s.,'’。]+")
_ALSO_WRITTEN = {
    "CNY": ("元", "块", "rmb", "人民币"),
    "HKD": ("元", "港币"),
    "TWD": ("元", "块", "新台币"),
    "USD": ("us$", "美元"),
}


def clean(cell: str) -> str:
    """Without the padding and wrapping that keep it text; empty for `-`, `--` and `/`."""
    if cell.isalnum() and cell.isascii():
        return cell
    cell = cell.strip()
    if not cell.isprintable():
        cell = _SPACING.sub(" ", cell)
    cell = drop_controls(cell).strip(_INVISIBLE)
    if wrapped := _FORMULA_TEXT.fullmatch(cell):
        cell = wrapped[1].replace('""', '"').strip()
    return "" if _EMPTY.fullmatch(cell) else cell


def read_ref(cell: str) -> str:
    if cell.isascii() and cell.isalnum():
        return cell
    ref = unicodedata.normalize("NFKC", cell).lstrip("'`‘’").strip()
    if number := _NUMBER_AS_REF.fullmatch(ref):
        return re.sub(r"\D", "", number[1] or number[2])
    return "" if _EMPTY.fullmatch(ref) else ref


def is_rounded(ref: str) -> bool:
    return bool(_ROUNDED.fullmatch(ref))


@lru_cache(maxsize=1024)
def read_count(cell: str) -> int | None:
    """`10`, `１０`, `10.0`, `10包` or `十包`; None for anything but a whole number."""
    text = _without_exponent(fold(cell).lstrip("'"))
    if found := _COUNT.fullmatch(text):
        return int(found[1].replace(",", ""))
    found = _CHINESE_COUNT.fullmatch(text)
    number = found and _CHINESE_NUMBER.fullmatch(found[1].translate(_CHINESE_DIGITS))
    if not number:
        return None
    hundreds, tens, has_tens, ones = number.groups()
    return int(hundreds or 0) * 100 + (int(tens or 1) * 10 if has_tens else 0) + int(ones or 0)


def read_amount(cell: str, currency: str) -> int:
    """Raises BadInputError."""
    return parse_money(_without_exponent(fold(cell).lstrip("'")), currency)


def read_time(cell: str) -> datetime | None:
    """A date with its time, local unless the cell has an offset. None for anything else."""
    text = fold(cell).lstrip("'")
    if not (found := _TIME.search(text)):
        return None
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(text.upper()).astimezone()
    first, second, third, hour, minute, seconds = map(int, found.groups("0"))
    if re.search("[ap]m|[上下]午", text):
        hour = hour % 12 + (12 if re.search("pm|下午", text) else 0)
    year = third + 2000 if third < 100 else third
    dates = [(first, second, third), (year, first, second), (year, second, first)]
    times = []
    for date in dates[:1] if first > 1970 else dates[1:]:
        with suppress(ValueError, OverflowError, OSError):
            times.append(datetime(*date, hour, minute, seconds).astimezone())
    # Shop files are recent, which tells 3/4 from 4/3.
    return min(times, key=lambda time: abs(time - datetime.now().astimezone()), default=None)


def read_shipment(courier: str, tracking: str) -> tuple[str, str]:
    """The courier and tracking number. A number that a spreadsheet has rounded is left out."""
    if found := _WITH_COURIER.match(tracking):
        return courier or found[2], found[1]
    number = read_ref(tracking).removeprefix("No:")
    return courier, "" if is_rounded(number) else number


def currency_in(text: str) -> str:
    """The sign or name of any money in a text, folded."""
    found = _MONEY.search(fold(text))
    return found[0] if found else ""


def is_foreign(cell: str, currency: str) -> bool:
    """Whether an amount bears a mark, or a currency's cell a name, that is not this currency's."""
    symbol = currency_of(currency).symbol.strip().lower()
    own = {
        currency.lower(),
        symbol,
        symbol.lstrip(ascii_lowercase),
        *_ALSO_WRITTEN.get(currency, ()),
    }
    return not own.issuperset(_MARK.findall(_without_exponent(fold(cell))))


def _without_exponent(text: str) -> str:
    if "e" in text and _EXPONENT.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')).normalize():f}"
    return text
