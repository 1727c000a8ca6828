"""Finds which number on a typed line is the count of packs. All text here is folded."""

import re
from collections.abc import Collection
from enum import IntEnum, auto
from string import ascii_lowercase

from msgspec import Struct

from turtlebox.common.text import Worded, tr_later
from turtlebox.files.orders.cells import PACK_UNITS, read_count
from turtlebox.files.orders.words import pattern, words

_NUMERAL = "[零一二两三四五六七八九十百]"
_CANDIDATE = re.compile(
    rf"(?<!\d)\d+\s*{PACK_UNITS}|(?<!{_NUMERAL}){_NUMERAL}+{PACK_UNITS}"  # 10包, 十包
    rf"|(?:{pattern('numbers')}|\ba) {PACK_UNITS}"  # ten packs
    r"|(?:(?<![a-z\d])x|×|(?<=\s)\*)\s*\d+(?![\d.])"  # x10
    rf"|(?P<bare>(?<![\d.#¥$€£])\d+(?:\.0)?(?![\d元块]|\.\d)|(?<=[\s,]){_NUMERAL}+(?![^\s,]))"
)
_MULTIPLE = re.compile(
    rf"(?<![\d.第])(?P<sets>\d\d?|{_NUMERAL}|{pattern('numbers')})"
    rf" ?{pattern('multiples')}(?![^\W\d])"
    rf"|(?<![\w.])(?P<first>\d) ?[x×*] ?(?=\d+ ?{PACK_UNITS})"  # 2 x 10 packs
    r"|(?<![a-z])[x×*✖]\ufe0f? ?(?P<last>\d\d?)(?![\d.])"  # 10包x2
)
_COUNT_BEFORE = re.compile(rf"\s\d+ $|\d$|(?:\d ?|{_NUMERAL})(?:包|袋|pack|bag)|\s\d+{PACK_UNITS}")
_AFTER_ASKING = re.compile(rf"[\s,:]{pattern('asking')}$")
_CERTAIN_UNIT = re.compile(r"包|袋|pack|bag|[x×*]")  # 个 and 只 are common in names: 一只小鱼.
_DIGITS_AND_UNIT = re.compile(r"\d\s*(?:包|袋|packs?\b|bags?\b)")
_ENDS_IN_WORD = re.compile(r"[^\s,;|、+:/=—(\[【]$|\d[+:/=]$")
_CELL_STARTS = re.compile(r"[,;|、\t] *$")
_CELL_ENDS = re.compile(r" *(?:[,;|、\t]|$)")
_SUM_BEFORE = re.compile(r"(?:\d\s*[-~/+.,送赠加到至*×x]|\s-)$")
_SUM_AFTER = re.compile(r"\s*[(,]?\s*(?:[-*×x+~/]|加?[送赠]|加)\s*[\d一二两三]")
_MAY_BE_NUMBERING = re.compile(r"\d\d?\s+\S")
_MISTYPED_UNIT = re.compile(r"\s(\d{1,4})[^\W\d](?!\w)")  # An input method's 6宝 for 6包.
_MAY_END_NAME = re.compile(f"{_NUMERAL}{{2}}")
_CHEER = re.compile(r": *(?:1+|6+)\W*$")  # Viewers answer with 1, and cheer with 666.
_USUAL_PACKS = 50


class Doubt(Worded):
    """Why a line may mean something other than it was read as."""

    NUMBERS = auto(), tr_later("Check the packs: the line has more than one number")
    NAME_OR_PACKS = auto(), tr_later("Check the packs: the number may be part of the name")
    NAME_OR_WISH = auto(), tr_later("Check the name: the colour in it may be the wish")
    AMOUNT = auto(), tr_later("Check the amount: it is far from the list price")
    CURRENCY = auto(), tr_later("Check the amount: it is in another currency")
    EXTRA_WORDS = auto(), tr_later("Check the line: it says more than an order")
    NOT_AN_ORDER = auto(), tr_later("Check the line: it may be a change or a notice")
    NO_NAME = auto(), tr_later("Check the name: the line seems to have none")
    SIZE = auto(), tr_later("Check the packs: the line does not say how many")
    TABLES = auto(), tr_later("Check the packs: they will be separate orders, to keep the deal")


class _Form(IntEnum):
    """How a number is written. A later form is likelier to be the count."""

    BEFORE_WORD = auto()  # 10包团子
    BARE = auto()  # 团子 10
    AFTER_WORD = auto()  # 团子10包
    APART = auto()  # 团子 10包


class Count(Struct, gc=False):
    """`joined`: no space parts it from the word before. `own_cell`: commas or tabs surround it."""

    packs: int
    start: int
    end: int
    form: _Form
    joined: bool
    own_cell: bool
    has_rival: bool = False

    @property
    def bare(self) -> bool:
        return self.form is _Form.BARE


def has_number(text: str, *, with_unit: bool) -> bool:
    """Whether, beside other text, there is a number that may be a count."""
    found = (each for each in _CANDIDATE.finditer(text) if each[0] != text.strip())
    return any(not (with_unit and each["bare"]) for each in found)


def take_multiple(text: str) -> tuple[tuple[int, int], int]:
    """Where the line says how many times it wants the order, and that number; 0 if it does not."""
    for found in _MULTIPLE.finditer(text):
        before = text[: found.start()]
        if found["last"] and not _COUNT_BEFORE.search(before):
            continue  # With no count before it, x10 is the count.
        if before.strip() or text[found.end() : found.end() + 1].isdecimal() or found["first"]:
            return found.span(), _number(found[found.lastgroup or 0]) or 0
    return (0, 0), 0


def _number(text: str) -> int | None:
    in_english = ["a", *words("numbers")] if text[0] in ascii_lowercase else []
    word = text.partition(" ")[0]
    return max(in_english.index(word), 1) if word in in_english else read_count(text)


class CountFinder:
    """`wish` is `WishReader.phrase`: a number may be joined to a wish, as in `小雨12红`.

    `known` matches each wish and word of asking, which may follow a count's unit.
    """

    def __init__(self, tiers: Collection[int], wish: str, known: re.Pattern[str]) -> None:
        self.tiers = tiers
        self._starts_with_known = known.match
        self._starts_with_wish = re.compile(wish).match
        self._ends_with_known = re.compile(rf"\s{wish}$|{_AFTER_ASKING.pattern}").search

    def find(self, text: str) -> Count | None:
        counts = [count for each in _CANDIDATE.finditer(text) if (count := self._count(each))]
        if len(counts) > 1 and counts[0].bare and counts[0].start == 0:
            del counts[0]  # A ref, or the digits that a buyer goes by.
        if not counts:
            return None
        form = max(count.form for count in counts)
        best = [count for count in counts if count.form is form]
        # In cells, the amount follows the count. Between spaces, a number in the name precedes it.
        count = best[0] if best[0].own_cell else best[-1]
        count.has_rival = len(best) > 1 or len(_DIGITS_AND_UNIT.findall(text)) > 1
        return count

    def doubt(self, text: str, count: Count, times: int, *, with_wish: bool) -> Doubt | None:
        as_multiple = text[count.start] in "x×*" or (times > 1 and count.bare)
        if as_multiple and count.packs not in self.tiers:  # 阿花 x2 may be two orders.
            return Doubt.NUMBERS
        if count.bare and count.own_cell:
            return None
        if _CHEER.search(text):
            return Doubt.NOT_AN_ORDER
        before, written = text[: count.start], text[count.start : count.end]
        summed = _SUM_BEFORE.search(before) and not (count.own_cell and count.packs)
        if count.has_rival or summed or _SUM_AFTER.match(text, count.end):
            return Doubt.NUMBERS
        if _MAY_BE_NUMBERING.match(before):
            return Doubt.NUMBERS
        usual = max(self.tiers) if count.bare and not with_wish else max(_USUAL_PACKS, *self.tiers)
        asked = _AFTER_ASKING.search(before)
        may_be_name = (
            written.startswith("0")  # Agent 007
            or (count.packs > usual and (count.bare or count.joined))  # 小鱼8810包
            or (count.joined and _MAY_END_NAME.match(written) and not asked)  # 张三十包
            or (count.joined and count.bare and count.start == 1)  # 小7红
        )
        return Doubt.NAME_OR_PACKS if may_be_name else None

    def doubt_without_count(self, text: str) -> Doubt | None:
        mistyped = any(int(digits) in self.tiers for digits in _MISTYPED_UNIT.findall(text))
        return Doubt.NAME_OR_PACKS if mistyped else None

    def _count(self, found: re.Match[str]) -> Count | None:
        before, after = found.string[: found.start()], found.string[found.end() :]
        joined = bool(_ENDS_IN_WORD.search(before[-2:]))
        form = self._form(found, before, after, joined=joined)
        if form is None or (packs := _number(found[0])) is None:
            return None
        own_cell = bool(_CELL_STARTS.search(before) and _CELL_ENDS.match(after))
        return Count(packs, found.start(), found.end(), form, joined, own_cell)

    def _form(self, found: re.Match[str], before: str, after: str, *, joined: bool) -> _Form | None:
        """None for a number that is part of a word."""
        wish_follows = self._starts_with_wish(after)
        ends = wish_follows or not after[:1].isalnum()
        if found["bare"]:
            apart = ends and (not joined or wish_follows or self._ends_with_known(before))
            return _Form.BARE if apart else None
        certain, in_digits = _CERTAIN_UNIT.search(found[0]), found[0][0].isdecimal()
        if not (ends or (certain and self._starts_with_known(after))):
            return _Form.BEFORE_WORD if certain and in_digits else None
        if joined:
            return _Form.AFTER_WORD if certain or in_digits else None
        return _Form.APART
