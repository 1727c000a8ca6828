"""The number of packs in a product's spec."""

import re

from turtlebox.common.text import fold
from turtlebox.files.orders.cells import PACK_UNITS, read_count
from turtlebox.game.rules import Deal, Rules

# Not the packs: a price with postage, and what a deal promises.
_OTHER_NUMBER = re.compile(
    rf"[\d.]+\s*包邮|(?:保底|封顶|最少|至少|最多|at least|up to)"
    rf"\s*[\d一二两三四五六七八九十百]+\s*{PACK_UNITS}?"
)
_COUNTED = re.compile(rf"(?<![\d.,第])(\d{{1,3}},\d{{3}}|\d+)\s*-?\s*{PACK_UNITS}")
_COUNTED_IN_CHINESE = re.compile(rf"(?<![第每加])([零一二两三四五六七八九十百千]+){PACK_UNITS}")
_BARE = re.compile(r"(?:^|(?:数量|包数|规格|packs|quantity)\s*:)\s*(\d+)\s*(?:$|;)")
# A gift, a multiple or a range: `买10送2包`, `10包*2`, `10-20包`, `10包+2`.
_ARITHMETIC = re.compile(
    rf"(?:\d|{PACK_UNITS})\s*[(,]?\s*(?:[*×+~]|x(?=\s*\d)|加?[送赠]|加|至|到)\s*[\d一二两三四五六七八九十]"
    r"|(?:[2-9两二三四五六七八九十]|\d\d)\s*[份组套单]"
    r"|\d\s*[-/x]\s*\d+\s*" + PACK_UNITS
)


def packs_in(spec: str) -> int | None:
    """None where the spec has no count, or more than one: the operator is asked."""
    text = _OTHER_NUMBER.sub(" ", re.sub(r"(?<=\D),", ", ", fold(spec)))
    counts = _COUNTED.findall(text) or _COUNTED_IN_CHINESE.findall(text) or _BARE.findall(text)
    if len(counts) != 1 or _ARITHMETIC.search(text):
        return None
    return read_count(counts[0]) or None


def terms_differ(rules: Rules, packs: int, times: int) -> bool:
    """Whether `packs` at one table get other terms than as `times` orders of a deal."""
    if times == 1 or (each := rules.deal_for(packs // times)) not in rules.deals:
        return False
    whole = rules.deal_for(packs)
    return each.wishes != whole.wishes or [n * times for n in _promised(each)] != _promised(whole)


def _promised(deal: Deal) -> list[int]:
    return [deal.free_packs, deal.minimum, deal.max_bonus or 0, deal.maximum or 0]


def product_key(product: str, spec: str) -> str:
    """What a pack count is remembered by. Many products share a spec such as 默认."""
    return f"{fold(product)}\n{fold(spec)}"
