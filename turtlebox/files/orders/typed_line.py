"""Reads an order typed on one line: `小雨 12 红`, `2. 阿布 蓝色 5包`, `Sam Lee, 10, red, 19.90`.

The count is found first, and then the name. All the rest must be words that are known, or the
line has a doubt.
"""

import re
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold
from turtlebox.files.orders.cells import MONEY, is_foreign, read_amount
from turtlebox.files.orders.specs import terms_differ
from turtlebox.files.orders.typed_count import Count, CountFinder, Doubt, has_number, take_multiple
from turtlebox.files.orders.typed_name import Name, NameFinder, name_doubt
from turtlebox.files.orders.wishes import NO_WISH, Wish, WishReader
from turtlebox.files.orders.words import HAN, matcher, pattern, plain
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Rules

NUMBERING = re.compile(r"\s*(?:[(（]?\d{1,5}(?:[)）]|[.．。](?!\d))|\d{1,3}、|[①-⑳])\s*")
TIME = re.compile(
    r"[\[(]?(?<![\d:])"
    r"(?:(?:\d{1,4}[-/.年]\d\d?(?:[-/.月]\d{1,4})?日?|\d\d?月\d\d?日|[今昨]天|today at),?\s*)?"
    r"(?:[上下]午|晚上)?\s*(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?(?![\d包袋])(?: ?[ap]m\b)?[\])]?"
)

_MENTION = re.compile(rf"@{pattern('calling')}|(?<![^\s,:])@([^\s,:]+)")
_AMOUNT = re.compile(
    rf"(?<![a-z\d.])(?:(?![{HAN}])(?:{MONEY})\s*)?\d+(?:[.,]\d+)*(?:\s*(?:{MONEY}))?"
    r"(?=[\s,;|、+:/)]|$)"
)
_MEANINGFUL = re.compile(r"[\w?❌❎✖🚫❓]")  # Other signs and emoji are decoration.
_CELL_BREAK = re.compile(r"\s*[,;|、\t，；]\s*")  # Unlike a space, this is never part of a name.
_REF = re.compile(r"(?=\D*\d)[\w#-]{1,32}", re.ASCII)
_EDGES = " ,;|:，；：、"
_USUAL_PACKS = 10


class TypedLine(Struct, gc=False):
    """`packs` and `amount` are None where the line gives none. `packs` is the whole of `times`.

    `ask_wish`: the words in `note` are not a wish that the rules allow.
    `tables`: as so many orders, it keeps the terms that the buyer expects.
    With a `doubt`, the line needs a decision; the fields hold the likeliest reading.
    """

    buyer: str
    packs: int | None = None
    wishes: tuple[str, ...] = ()
    ask_wish: bool = False
    note: str = ""
    amount: int | None = None
    ref: str = ""
    doubt: Doubt | None = None
    times: int = 1
    tables: int = 1

    @property
    def packs_each(self) -> int | None:
        return self.packs and self.packs // self.tables


def has_count(text: str, *, with_unit: bool = False) -> bool:
    """Whether a line may be an order, under any rules."""
    return has_number(TIME.sub(" ", plain(_without_numbering(text))), with_unit=with_unit)


class LineReader:
    """Takes name, count, wishes and amount in any order, with or without spaces. Never raises."""

    def __init__(self, rules: Rules, prices: PriceList) -> None:
        self._rules = rules
        self._prices = prices
        self._wishes = WishReader(rules)
        # A list says the same few things over and over.
        self._read_words = lru_cache(1024)(self._read_words_anew)
        self._take_amount = lru_cache(1024)(self._take_amount_anew)
        phrase = self._wishes.phrase
        self._known = re.compile(
            rf"(?P<remark>{pattern('remarks')})|(?P<wish>{phrase})|{NO_WISH}"
            rf"|{pattern('thanks')}(?:\W*{pattern('hearts')})*"
            rf"|{pattern('asking', 'calling', 'padding', 'paid')}"
        )
        self._counts = CountFinder({tier.packs for tier in prices.tiers}, phrase, self._known)
        self._names = NameFinder(phrase, self._known)

    def read(
        self, text: str, packs: int | None = None, *, in_list: bool = False, speaker: str = ""
    ) -> TypedLine:
        """A bare number stays in the name (`小鱼 88`), unless it is a tier or has a wish.

        `packs` is the size of an order if the line has no count.
        `in_list`: each line is an order, so any bare number is the count.
        `speaker` wrote the line in a chat, so it needs no name.
        """
        text, mentioned = _without_times_and_mentions(_without_numbering(text))
        if not speaker:
            line = self._read(text, packs, in_list)
            if not (mentioned and line.doubt is Doubt.NO_NAME):
                return line
        said = self._read(f"某: {text}", packs, in_list)  # With a stand-in for the name.
        if fold(said.buyer) == f"某: {fold(speaker)}":  # She wrote her own name.
            return self._read(text, packs, in_list)
        said.buyer = speaker or mentioned
        if matcher("calling").fullmatch(fold(speaker)):
            said.doubt = said.doubt or Doubt.NOT_AN_ORDER
        return said

    def _read(self, text: str, packs: int | None, in_list: bool) -> TypedLine:
        span, times = take_multiple(plain(text))
        text = _cut(text, span) if times else text
        count = self._counts.find(plain(text))
        line = count and self._read_around(text, count, times, in_list)
        line = line or self._read_without_count(text, packs or _USUAL_PACKS, times or 1)
        if line.packs and terms_differ(self._rules, line.packs, line.times):
            line.doubt, line.tables = line.doubt or Doubt.TABLES, line.times
        return line

    def _read_around(self, text: str, count: Count, times: int, in_list: bool) -> TypedLine | None:
        """None if the count turns out to be part of the name."""
        packs = count.packs * (times or 1)
        before, after = text[: count.start], text[count.end :]
        after, amount, doubt = self._take_amount(after, packs, sure=count.own_cell)
        if amount is None and not doubt:
            before, amount, doubt = self._take_amount(before, packs, in_name=True)
        wish_follows = self._read_words(after, packs)[0] != Wish()
        name = self._names.around(before, after, count, wish_follows=wish_follows)
        line = self._with_name(f"{before} {after}", name, packs)
        says_more = bool(line.wishes or line.ask_wish or amount is not None)
        is_tier = count.packs in self._counts.tiers
        may_be_name = not (count.own_cell or says_more or times or in_list or is_tier)
        lacks_name = not line.buyer and not (is_tier and line.wishes)  # 3751 红
        if count.bare and (may_be_name or lacks_name):
            return None
        doubt = self._counts.doubt(plain(text), count, times, with_wish=says_more) or doubt
        line.packs, line.times, line.amount = packs, times or 1, amount
        line.doubt = doubt or line.doubt
        return line

    def _read_without_count(self, text: str, size: int, times: int) -> TypedLine:
        packs = size * times
        text, amount, doubt = self._take_amount(text, packs, in_name=True)
        line = self._with_name(text, self._names.alone(text), packs)
        if amount is not None or times > 1:
            doubt = doubt or Doubt.SIZE
        line.doubt = doubt or self._counts.doubt_without_count(plain(text)) or line.doubt
        line.amount = amount
        if times > 1:
            line.packs, line.times, line.tables = packs, times, times
        return line

    def _with_name(self, text: str, name: Name, packs: int) -> TypedLine:
        """`text` is without its count and amount."""
        ref, buyer = _split_ref(text[name.start : name.end])
        wish, note, left_over = self._read_words(_cut(text, (name.start, name.end)), packs)
        doubt = name.doubt or name_doubt(buyer) or (Doubt.EXTRA_WORDS if left_over else None)
        return TypedLine(buyer, None, wish.colours, wish.ask, note, ref=ref, doubt=doubt)

    def _read_words_anew(self, text: str, packs: int) -> tuple[Wish, str, bool]:
        """The wish, the note, and whether any word is unknown."""
        folded, allowed = plain(text), self._rules.deal_for(packs).wishes
        if _MEANINGFUL.search(self._known.sub("", folded)):
            wish = self._wishes.in_note(text, allowed) or Wish()
            return wish, self._wishes.without_private(" ".join(text.split()).strip(_EDGES)), True
        found: dict[str | None, list[str]] = {"wish": [], "remark": [], None: []}
        for each in self._known.finditer(folded):
            found[each.lastgroup].append(text[each.start() : each.end()])
        wished = " ".join(found["wish"])
        wish = self._wishes.in_column(wished, allowed) if wished else Wish()
        return wish, " ".join([wished] * wish.ask + found["remark"]), False

    def _take_amount_anew(
        self, text: str, packs: int, *, sure: bool = False, in_name: bool = False
    ) -> tuple[str, int | None, Doubt | None]:
        """The text without its amount. `in_name`: only one with a currency or decimals counts."""
        for found in _AMOUNT.finditer(plain(text)):
            bare = found[0].isdecimal()
            if in_name and (bare or not re.match(r".+[\s,;|、+:/]$", plain(text)[: found.start()])):
                continue
            with suppress(BadInputError):
                rest = _cut(text, found.span())
                if is_foreign(found[0], self._prices.currency):
                    return rest, None, Doubt.CURRENCY
                amount = read_amount(found[0], self._prices.currency)
                price = self._prices.price(packs)
                if sure or price <= 2 * amount <= 3 * price:
                    return rest, amount, None
                return rest, None if bare else amount, Doubt.AMOUNT
        return text, None, None


def _without_times_and_mentions(text: str) -> tuple[str, str]:
    """Also gives the one who was mentioned, who is the buyer if the line names no other."""
    mentioned = ""
    while ":" in plain(text) and (found := TIME.search(plain(text))):
        text = _cut(text, found.span())
    while "@" in plain(text) and (found := _MENTION.search(plain(text))):
        mentioned = text[found.start(1) : found.end(1)] if found[1] else mentioned
        text = _cut(text, found.span())
    return text.strip(), mentioned


def _split_ref(name: str) -> tuple[str, str]:
    """A first cell such as `A1` is a ref."""
    found = _CELL_BREAK.search(name)
    if found and _REF.fullmatch(name[: found.start()]):
        return name[: found.start()], name[found.end() :]
    return "", name


def _without_numbering(text: str) -> str:
    numbering = NUMBERING.match(text)
    return text[numbering.end() if numbering else 0 :].strip(" \t,;|，；\u3000")


def _cut(text: str, span: tuple[int, int]) -> str:
    return f"{text[: span[0]]} {text[span[1] :]}"
