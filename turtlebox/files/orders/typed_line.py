"""Reads an order typed on one line: `小雨 12 红`, `2. 阿布 蓝色 5包`, `Sam Lee, 10, red, 19.90`."""

import re
import unicodedata
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr
from turtlebox.files.orders.cells import PACK_UNITS, read_amount, read_count
from turtlebox.files.orders.wishes import Wish, WishReader
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Rules

NUMBERING = re.compile(r"\s*(?:[(（]?\d{1,5}(?:[)）]|[.．。](?!\d))|\d{1,3}、|[①-⑳])\s*")

_CELL_BREAK = re.compile(r"\s*[,;|、\t]\s*")  # Unlike a space, this is never part of a name.
_GAP = r"[\s,;|、+:/]"
_EDGE = " \t,;|、+:/，；：＋\u3000"
_NUMERAL = "[零一二两三四五六七八九十百]"
_COUNT = re.compile(
    rf"(?<!\d)\d+\s*(?:{PACK_UNITS})|(?<!{_NUMERAL}){_NUMERAL}+{PACK_UNITS}"
    r"|(?:(?<![a-z\d])x|×|(?<=\s)\*)\s*\d+(?![\d.])"
    rf"|(?P<bare>(?<![\d.#¥$€£])\d+(?:\.0)?(?![\d元块]|\.\d)|(?<=[\s,]){_NUMERAL}+(?![^\s,]))"
)
_CERTAIN_UNIT = re.compile(r"包|袋|pack|bag|[x×*]")  # 个 and 只 are common in names: 一只小鱼.
_DIGITS_AND_UNIT = re.compile(r"\d\s*(?:包|袋|packs?\b|bags?\b)")
_MARK = r"(?:[¥$€£]|rmb|cny)"
_AMOUNT = re.compile(
    r"(?:实付|已付|金额|paid)?:?\s*(?<![a-z\d])"
    rf"(?P<sum>{_MARK}?\s*\d+(?:[.,]\d+)*\s*(?:[元块]|{_MARK})?)"
    rf"(?={_GAP}|$)"
)
_SUM_BEFORE = re.compile(r"(?:\d\s*[-~/+.,送赠加到至*×x]|\s-)$")
_SUM_AFTER = re.compile(r"\s*[(,]?\s*(?:[-*×x+~/]|加?[送赠]|加)\s*[\d一二两三]")
_VERB = re.compile(rf"(?:{_GAP}(?:我?[要买来拍]|再来|加|wants?|buys?)|(?<=..)[要买]|\s*[-—=]+)$")
_POLITE = re.compile(r"谢谢(?:主播|老板)?|已付款?|已转账?|\b(?:thanks?(?: you)?|please|pls|paid)\b")
_NOT_PAID = re.compile(
    r"取消|退[款了单]|已退|[未没待]付|不要了|作废|免[单费]|cancel|refund|unpaid|not paid"
)
_REF = re.compile(r"(?=\D*\d)[\w#-]{1,32}", re.ASCII)
_USUAL_PACKS = 50


class Doubt(Enum):
    NUMBERS = auto()
    NAME_OR_PACKS = auto()
    NAME_OR_WISH = auto()
    AMOUNT = auto()
    EXTRA_WORDS = auto()

    @property
    def text(self) -> str:
        return {
            Doubt.NUMBERS: tr("Check the packs: the line has more than one number"),
            Doubt.NAME_OR_PACKS: tr("Check the packs: the number may be part of the name"),
            Doubt.NAME_OR_WISH: tr("Check the name: the colour in it may be the wish"),
            Doubt.AMOUNT: tr("Check the amount: it is far from the list price"),
            Doubt.EXTRA_WORDS: tr("Check the line: it says more than an order"),
        }[self]


class TypedLine(NamedTuple):
    """`packs` and `amount` are None where the line gives none.

    `ask_wish`: the words in `note` are not a wish that the rules allow.
    With a `doubt`, another reading is likely too; the fields hold the likeliest.
    """

    buyer: str
    packs: int | None = None
    wishes: tuple[str, ...] = ()
    ask_wish: bool = False
    note: str = ""
    amount: int | None = None
    ref: str = ""
    doubt: Doubt | None = None


class _Count(NamedTuple):
    """A number that may be the packs. The highest `rank` is."""

    rank: int
    start: int
    end: int
    packs: int
    bare: bool
    joined: bool  # To the name, with no space.
    own_cell: bool


def has_count(text: str, *, with_unit: bool = False) -> bool:
    """Whether a line may be an order, under any rules."""
    text = _plain(NUMBERING.sub("", text, count=1) if NUMBERING.match(text) else text)
    counts = [found for found in _COUNT.finditer(text) if found[0] != text.strip()]
    return any(not (with_unit and found["bare"]) for found in counts)


class LineReader:
    """Takes name, count, wishes and amount in any order, with or without spaces. Never raises."""

    def __init__(self, rules: Rules, prices: PriceList) -> None:
        self._rules = rules
        self._prices = prices
        self._tiers = {tier.packs for tier in prices.tiers}
        self._wishes = WishReader(rules)
        self._read_wish = lru_cache(256)(self._wishes.in_column)
        phrase = self._wishes.phrase
        self._wish = re.compile(phrase)
        self._wish_last = re.compile(
            rf"(?:{_GAP}+|{_GAP}*[(\[【](?=.*[)\]】]$))({phrase})[)\]】]?$"
        )
        self._wish_first = re.compile(rf"({phrase}){_GAP}+(?=.)")
        self._wish_joined = re.compile(rf"(?<=..)({phrase})$")

    def read(self, text: str, packs: int | None = None, *, in_list: bool = False) -> TypedLine:
        """A bare number stays in the name (`小鱼 88`), unless it is a tier or has a wish.

        `packs` decides how many wishes are allowed if the line has no count.
        `in_list`: each line is an order, so any bare number is the count.
        """
        numbering = NUMBERING.match(text)
        text = text[numbering.end() if numbering else 0 :].strip(" \t,;|，；\u3000")
        counts = self._counts(_plain(text))
        if counts:
            count = counts[0] if counts[0].own_cell else counts[-1]
            line = self._read_around(text, count)
            has_more = line.wishes or line.amount is not None or self._wish.search(fold(line.note))
            plain_count = not count.bare or count.own_cell or has_more
            if line.buyer and (
                plain_count or in_list or (count.packs in self._tiers and not line.ask_wish)
            ):
                doubt = self._count_doubt(text, count, rivals=len(counts) > 1, sure=bool(has_more))
                return line._replace(doubt=doubt or line.doubt)
        buyer, words, _ = self._split_wish(text, joined=False)
        return self._with_wish(TypedLine(buyer), words, packs or 1)

    def _counts(self, plain: str) -> list[_Count]:
        """The candidates of the highest rank."""
        counts = []
        for found in _COUNT.finditer(plain):
            before, after, bare = plain[: found.start()], plain[found.end() :], bool(found["bare"])
            joined = bool(re.search(r"[^\s,;|、+:/=—(\[【]$|\d[+:/=]$", before))
            wish_follows = bool(self._wish.match(after))
            ends = wish_follows or not re.match(r"\w", after)
            certain = _CERTAIN_UNIT.search(found[0])
            if bare:
                stands_apart = not joined or wish_follows or self._wish_last.search(before)
                rank = 2 if ends and stands_apart else 0
            elif ends:
                rank = 4 if not joined else 3 if certain or found[0][0].isdecimal() else 0
            else:
                rank = 1 if certain and found[0][0].isdecimal() else 0
            own_cell = bool(
                re.search(r"[,;|、\t] *$", before) and re.match(r" *(?:[,;|、\t]|$)", after)
            )
            if rank and (packs := read_count(found[0])) is not None:
                counts.append(_Count(rank, *found.span(), packs, bare, joined, own_cell))
        if len(counts) > 1 and counts[0].bare and not counts[0].start:
            del counts[0]  # A ref, or the digits that a buyer goes by.
        best = max((count.rank for count in counts), default=0)
        return [count for count in counts if count.rank == best]

    def _count_doubt(self, text: str, count: _Count, *, rivals: bool, sure: bool) -> Doubt | None:
        plain = _plain(text)
        before, written = plain[: count.start], plain[count.start : count.end]
        if count.bare and count.own_cell and 0 < count.packs <= MAX_PACKS:
            return None
        summed = _SUM_BEFORE.search(before) and not (count.own_cell and count.packs)
        numbered = re.match(r"\d\d?\s+\S", before)
        rivals = rivals or len(_DIGITS_AND_UNIT.findall(plain)) > 1
        if rivals or summed or numbered or _SUM_AFTER.match(plain, count.end):
            return Doubt.NUMBERS
        if count.bare and count.joined and count.start == 1:  # 小7红
            return Doubt.NAME_OR_PACKS
        if count.packs in self._tiers and written[0] not in "0一二两三四五六七八九":
            return None
        limit = max(self._tiers) if count.bare and not sure else max(_USUAL_PACKS, *self._tiers)
        # In 张三十包 the name may end in a numeral.
        numerals = count.joined and re.match(f"{_NUMERAL}{{2}}", written)
        if numerals or written[0] == "0" or ((count.bare or count.joined) and count.packs > limit):
            return Doubt.NAME_OR_PACKS
        return None

    def _read_around(self, text: str, count: _Count) -> TypedLine:
        before, after = text[: count.start].rstrip(_EDGE + "([（【"), text[count.end :]
        if verb := _VERB.search(_plain(before)):
            before = before[: verb.start()]
        after, amount, doubt = self._take_amount(after, count, marked=False)
        if amount is None:
            before, amount, doubt = self._take_amount(before, count, marked=True, doubt=doubt)
        if _NOT_PAID.search(_plain(after)):
            doubt = Doubt.EXTRA_WORDS
        before, after = (
            before.strip(_EDGE),
            _without(_POLITE, after).strip(_EDGE + ".。!！~～()[]（）【】"),
        )
        if not before or (after and self._is_wish(before) and not self._wishes.in_note(after)):
            before, after = after, before  # The name comes last.
        buyer, words, unsure = self._split_wish(before, joined=count.joined)
        if unsure and not after:
            doubt = doubt or Doubt.NAME_OR_WISH
        ref, cells = "", list(_CELL_BREAK.finditer(_plain(buyer)))
        if cells and _REF.fullmatch(buyer[: cells[0].start()]):
            ref, buyer = buyer[: cells[0].start()], buyer[cells.pop(0).end() :]
        words = f"{words} {after}".strip()
        unknown = words and count.bare and not count.own_cell and not self._wishes.in_note(words)
        line = TypedLine(buyer, count.packs, amount=amount, ref=ref, doubt=doubt)
        line = self._with_wish(line, words, count.packs)
        if (
            cells
            or (unknown and line.ask_wish)
            or re.search(r"\d", self._wish.sub("", fold(words)))
        ):
            return line._replace(doubt=doubt or Doubt.EXTRA_WORDS)
        nameless = not count.start and self._is_wish(buyer)
        return line._replace(buyer="") if nameless else line

    def _take_amount(
        self, text: str, count: _Count, *, marked: bool, doubt: Doubt | None = None
    ) -> tuple[str, int | None, Doubt | None]:
        """The text without its amount. `marked`: only one with a currency or decimals counts."""
        for found in _AMOUNT.finditer(_plain(text)):
            bare = found["sum"].strip().isdecimal()
            if marked and (bare or not found.start() or not re.match(_GAP, found[0])):
                continue
            with suppress(BadInputError):
                amount = read_amount(found["sum"], self._prices.currency)
                price = self._prices.price(count.packs)
                may_be_other = marked or (bare and not count.own_cell)
                if may_be_other and not price <= 2 * amount <= 3 * price:
                    return _cut(text, found), None, Doubt.AMOUNT
                return _cut(text, found), amount, doubt
        return text, None, doubt

    def _split_wish(self, text: str, *, joined: bool) -> tuple[str, str, bool]:
        """The name, the wish beside it, and whether a colour that stays in the name may be one."""
        plain = _plain(text)
        if found := self._wish_last.search(plain) or self._wish_first.match(plain):
            words = text[found.start(1) : found.end(1)]
            surname = words.isascii() and words.istitle() and not _CELL_BREAK.search(found[0])
            if surname:  # Amy White
                return text, "", True
            return _cut(text, found).strip(_EDGE), words, False
        if found := self._wish_joined.search(plain):
            spelt_out = len(found[0]) > 1
            if joined and spelt_out and not found[0].isascii():  # 团子红色10包
                return text[: found.start()], text[found.start() :], False
            return text, "", joined or "色" in found[0]
        return text, "", False

    def _is_wish(self, text: str) -> bool:
        return bool(self._wish.fullmatch(_plain(text)))

    def _with_wish(self, line: TypedLine, words: str, packs: int) -> TypedLine:
        allowed = self._rules.deal_for(packs).wishes
        wish = self._read_wish(words, allowed) if words else Wish()
        note = self._wishes.excerpt(words) if wish.ask else ""
        return line._replace(wishes=wish.colours, ask_wish=wish.ask, note=note)


def _plain(text: str) -> str:
    """Folded for matching, with every character in its place, so that spans fit `text`."""
    whole = unicodedata.normalize("NFKC", text).lower()
    if len(whole) == len(text):
        return whole
    return "".join(fold(char) if len(fold(char)) == 1 else char for char in text)


def _cut(text: str, found: re.Match[str]) -> str:
    return f"{text[: found.start()]} {text[found.end() :]}"


def _without(pattern: re.Pattern[str], text: str) -> str:
    while found := pattern.search(_plain(text)):
        text = _cut(text, found)
    return text
