"""Finds the wished colours in what a buyer wrote, and says when the buyer must be asked."""

import re
from typing import NamedTuple

from turtlebox.common.text import fold
from turtlebox.game.colours import BUILT_IN
from turtlebox.game.rules import Rules

_OTHER_SPELLINGS = {
    "red": "紅 大红",
    "orange": "橘 桔 橙黄 橘黄",
    "yellow": "黃",
    "green": "綠",
    "blue": "藍",
    "purple": "violet",
    "pink": "粉红 粉紅",
    "brown": "褐 咖 咖啡色",
}
# Wishes that no turtle may fulfil.
_OTHER_COLOURS = ("黑", "灰", "金", "银", "彩色", "black", "grey", "gray", "gold", "silver")
_NOT_COLOURS = re.compile(
    "小红书|红包|明白|粉丝|白天|白嫖|网红|蓝牙|表白|告白|口红|铁粉|老粉|新粉|黄金|青岛|绿色通道"
    "|特别|非常|不错|red (?:packet|envelope|note)s?"
)
_WISHING = r"许愿|許願|心愿|幸运|幸運|lucky|wish"
_WISH = re.compile(_WISHING)
_REFUSAL = (
    r"不|别|除|讨厌|拒绝|避开|以外|之外|勿|没有|非|\b(?:no|not|never|except|but|hate|dont)\b|n['’]t"
)
_REFUSED = re.compile(_REFUSAL)
_CHANGED = re.compile(r"改|换|算了|上次|instead|change|last time")
_BARE_REFUSAL = re.compile(r"\s*(?:就?不要|不行|除外|不喜欢|no|not)了?\s*")
_NO_WISH = re.compile(
    rf"(?:(?:{_WISHING})颜?色?\W*)?(?:无|没有|不许愿|不选|随机|随便|随意|都行|都可以|任意|none|no|any|random|n/a)\W*"
)
# A colour's single character is a colour after the first of these and before the second.
_BEFORE = re.compile(
    r"(?:^|[^一-鿿]|许愿?|許願|心愿|幸运|色|[要选来个猜押换改成是就我给和或者跟与了别欢厌浅深淡天草包袋款])$"
)
_AFTER = re.compile(
    r"$|[^一-鿿]|[的吧呀啊哦哈呢啦了哟嘛就和或跟与都也不别除]|谢|还是|以外|之外|可以|加油|许愿|一下"
)
_SURELY = re.compile(r"色|乌龟|小?龟")
_CLAUSE = re.compile(r"[,;。!?]|\.(?!\d)")
_PART = re.compile(r"[,;!?，；。！？]+\s*(?=.)|(?<=[一-鿿])\s+|\s+(?=[一-鿿])")
_PRIVATE = re.compile(
    r"\+?\d(?:[\s*-]*\d){4,}x?|\S+@\S+"
    r"|地址|收[件货]|寄[到给往]|送到|发到|电话|手机|姓名|我叫|身份证|联系|先生|女士|小姐"
    r"|[省市区县镇村路街巷栋幢室]|\d+号"
    r"|\b(?:address|ship|send|deliver|phone|call|name|street|road|avenue)\b"
)
_MAX_NOTE = 120


class Wish(NamedTuple):
    """`ask`: there is a wish, but it is unclear, or the rules do not allow it."""

    colours: tuple[str, ...] = ()
    ask: bool = False


class WishReader:
    """Reads wishes for the colours of one rule set. `allowed` is the deal's number of wishes.

    `phrase` is a pattern for folded text that is a wish and nothing else, such as `许愿红和蓝`.
    """

    def __init__(self, rules: Rules) -> None:
        spellings: dict[str, str | None] = dict.fromkeys(_OTHER_COLOURS)
        possible = {colour.id for colour in rules.table_colours}
        for id, built_in in BUILT_IN.items():
            for spelling in (id, built_in.chinese, *_OTHER_SPELLINGS.get(id, "").split()):
                spellings[spelling] = id if id in possible else None
        for colour in rules.colours:
            for spelling in colour.spellings:
                spellings[spelling] = None if colour.hidden else colour.id
        self._spellings = spellings
        one = "|".join(
            rf"(?<![a-z\d]){re.escape(each)}(?![a-z])"
            if each.isascii() and not each.isalpha()
            else rf"(?<![a-z]){each}(?![a-z])"
            if each.isascii()
            else re.escape(each)
            for each in sorted(spellings, key=len, reverse=True)
            if not each.isdecimal()  # It could not be told from a count.
        )
        self._one = re.compile(one)
        self._run = re.compile(f"(?:{one})+")
        self.phrase = (
            rf"(?:(?:{_WISHING})(?:颜?色| colou?r)?[\s:]*)?(?:不要|not |no )?(?:{one})色?"
            rf"(?:(?:[\s,、+/&和跟与或]|and|or){{0,3}}(?:{one})色?){{0,4}}"
        )

    def in_column(self, cell: str, allowed: int = 1) -> Wish:
        """A cell that is meant to hold a colour: whatever else it holds needs asking."""
        text = fold(cell)
        if colour := self._spellings.get(text):
            return Wish((colour,))
        if _NO_WISH.fullmatch(text):
            return Wish()
        return self.in_text(cell, allowed) or Wish(ask=True)

    def in_note(self, note: str, allowed: int = 1) -> Wish | None:
        """None if the note says nothing of a wish."""
        if wish := self.in_text(note, allowed):
            return wish
        text = fold(note)
        if not _WISH.search(text):
            return None
        return Wish(ask=not _NO_WISH.fullmatch(text))

    def in_text(self, text: str, allowed: int = 1) -> Wish | None:
        """None if the text names no colour."""
        found: list[str | None] = []
        refused = False
        for clause in _CLAUSE.split(_NOT_COLOURS.sub("某某", fold(text))):
            colours = self._colours(clause)
            found += colours
            refused |= bool(_REFUSED.search(clause) if colours else _BARE_REFUSAL.fullmatch(clause))
        if not found:
            return None
        wished = tuple(dict.fromkeys(filter(None, found)))
        changed = len(wished) > 1 and _CHANGED.search(fold(text))
        if refused or changed or len(wished) > allowed or None in found:
            return Wish(ask=True)
        return Wish(wished)

    def excerpt(self, note: str) -> str:
        """What a note says about the wish. Notes also carry names, phones and addresses."""
        parts = _PART.split(note)
        private = any(_PRIVATE.search(fold(part)) for part in parts)
        wishing = [part for part in parts if self._is_about_wish(fold(part))]
        if not private and len(parts) in (1, len(wishing)):
            return note[:_MAX_NOTE]
        words = re.compile(
            rf"(?:{_REFUSAL})[要想喜欢了]*|(?:{_WISHING})色?|{self._run.pattern}色?|或者?|还是|\bor\b"
        )
        if private:
            found = ((words.findall(fold(part)), " " * part.isascii()) for part in wishing)
            wishing = [gap.join(each) for each, gap in found]
        return " ".join([*wishing, "…"])[:_MAX_NOTE]

    def _is_about_wish(self, text: str) -> bool:
        return bool(self._colours(text) or _WISH.search(text) or _BARE_REFUSAL.fullmatch(text))

    def _colours(self, clause: str) -> list[str | None]:
        colours = []
        for run in self._run.finditer(clause):
            names = self._one.findall(run[0])
            if (
                any(len(name) > 1 for name in names)
                or _SURELY.match(clause, run.end())
                or (
                    _BEFORE.search(clause[max(run.start() - 2, 0) : run.start()])
                    and _AFTER.match(clause, run.end())
                )
            ):
                colours += [self._spellings[name] for name in names]
        return colours
