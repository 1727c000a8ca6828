"""Reads an order typed on one line: `小雨 12 红`, `2. 阿布 蓝色 5包`, `Sam Lee, 10, red, 19.90`."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold
from turtlebox.files.orders.cells import read_amount
from turtlebox.files.orders.typed_count import Count, CountFinder, Doubt, has_number
from turtlebox.files.orders.wishes import Wish, WishReader
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Rules

NUMBERING = re.compile(r"\s*(?:[(（]?\d{1,5}(?:[)）]|[.．。](?!\d))|\d{1,3}、|[①-⑳])\s*")

_CELL_BREAK = re.compile(r"\s*[,;|、\t]\s*")  # Unlike a space, this is never part of a name.
_GAP = r"[\s,;|、+:/]"
_EDGE = " \t,;|、+:/，；：＋\u3000"
_OPENING = "([（【"
_PUNCTUATION = ".。!！~～()[]（）【】"
_MARK = r"(?:[¥$€£]|rmb|cny)"
_AMOUNT = re.compile(
    r"(?:实付|已付|金额|paid)?:?\s*(?<![a-z\d])"
    rf"(?P<sum>{_MARK}?\s*\d+(?:[.,]\d+)*\s*(?:[元块]|{_MARK})?)"
    rf"(?={_GAP}|$)"
)
_VERB = re.compile(rf"(?:{_GAP}(?:我?[要买来拍]|再来|加|wants?|buys?)|(?<=..)[要买]|\s*[-—=]+)$")
_POLITE = re.compile(
    r"谢谢(?:主播|老板)?|已付款?|已转账?|\b(?:thanks?(?: you)?|please|pls|(?<!not )paid)\b"
)
_NOT_PAID = re.compile(
    r"取消|退[款了单]|已退|[未没待]付|不要了|作废|免[单费]|cancel|refund|unpaid|not paid"
)
_REF = re.compile(r"(?=\D*\d)[\w#-]{1,32}", re.ASCII)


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


def has_count(text: str, *, with_unit: bool = False) -> bool:
    """Whether a line may be an order, under any rules."""
    return has_number(_plain(_without_numbering(text)), with_unit=with_unit)


class LineReader:
    """Takes name, count, wishes and amount in any order, with or without spaces. Never raises."""

    def __init__(self, rules: Rules, prices: PriceList) -> None:
        self._rules = rules
        self._prices = prices
        self._wishes = WishReader(rules)
        self._read_wish = lru_cache(256)(self._wishes.in_column)
        phrase = self._wishes.phrase
        self._counts = CountFinder({tier.packs for tier in prices.tiers}, phrase)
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
        text = _without_numbering(text)
        plain = _plain(text)
        if (count := self._counts.find(plain)) and (line := self._read_around(text, count)).buyer:
            says_more = line.wishes or line.amount is not None or self._wish.search(fold(line.note))
            may_be_name = count.bare and not (count.own_cell or says_more)
            if in_list or not may_be_name or count.packs in self._counts.tiers:
                doubt = self._counts.doubt(plain, count, with_wish=bool(says_more))
                return line._replace(doubt=doubt or line.doubt)
        buyer, words, _ = self._split_wish(text, joined=False)
        line = TypedLine(buyer, doubt=self._counts.doubt_without_count(plain))
        return self._with_wish(line, words, packs or 1)

    def _read_around(self, text: str, count: Count) -> TypedLine:
        before, after = text[: count.start].rstrip(_EDGE + _OPENING), text[count.end :]
        if verb := _VERB.search(_plain(before)):
            before = before[: verb.start()]
        after, amount, doubt = self._take_amount(after, count, in_name=False)
        if amount is None and not doubt:
            before, amount, doubt = self._take_amount(before, count, in_name=True)
        before, after = before.strip(_EDGE), _without(_POLITE, after).strip(_EDGE + _PUNCTUATION)
        if not before or (after and self._is_wish(before) and not self._wishes.in_note(after)):
            before, after = after, before  # The name comes last.
        buyer, words, may_be_wish = self._split_wish(before, joined=count.joined)
        if count.start == 0 and self._is_wish(buyer):
            return TypedLine("")
        ref, buyer = _split_ref(buyer)
        words = f"{words} {after}".strip()
        line = self._with_wish(
            TypedLine(buyer, count.packs, amount=amount, ref=ref), words, count.packs
        )
        if may_be_wish and not after:
            doubt = doubt or Doubt.NAME_OR_WISH
        if self._has_extra_words(line, words, count):
            doubt = doubt or Doubt.EXTRA_WORDS
        return line._replace(doubt=doubt)

    def _has_extra_words(self, line: TypedLine, words: str, count: Count) -> bool:
        # With no unit and no colour, `今晚 8 点开播` is hardly an order.
        loose = count.bare and not count.own_cell
        return bool(
            (loose and line.ask_wish and not self._wishes.in_note(words))
            or _CELL_BREAK.search(_plain(line.buyer))
            or _NOT_PAID.search(fold(words))
            or re.search(r"\d", self._wish.sub("", fold(words)))
        )

    def _take_amount(
        self, text: str, count: Count, *, in_name: bool
    ) -> tuple[str, int | None, Doubt | None]:
        """The text without its amount. `in_name`: only one with a currency or decimals counts."""
        for found in _AMOUNT.finditer(_plain(text)):
            bare = found["sum"].strip().isdecimal()
            if in_name and (bare or not found.start() or not re.match(_GAP, found[0])):
                continue
            with suppress(BadInputError):
                amount = read_amount(found["sum"], self._prices.currency)
                price = self._prices.price(count.packs)
                may_be_other = in_name or (bare and not count.own_cell)
                if may_be_other and not price <= 2 * amount <= 3 * price:
                    return _cut(text, found), None, Doubt.AMOUNT
                return _cut(text, found), amount, None
        return text, None, None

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


def _split_ref(name: str) -> tuple[str, str]:
    """A first cell such as `A1` is a ref."""
    found = _CELL_BREAK.search(_plain(name))
    if found and _REF.fullmatch(name[: found.start()]):
        return name[: found.start()], name[found.end() :]
    return "", name


def _without_numbering(text: str) -> str:
    numbering = NUMBERING.match(text)
    return text[numbering.end() if numbering else 0 :].strip(" \t,;|，；\u3000")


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
