"""Finds the wished colours in what a buyer wrote, and what of a note may be kept."""

import re
from typing import NamedTuple

from turtlebox.common.text import fold
from turtlebox.files.orders.words import HAN, matcher, one_of, pattern, words
from turtlebox.game.colours import BUILT_IN
from turtlebox.game.rules import Rules

_WISHING = rf"{pattern('wishing')}(?:颜?色| colou?r)?"
_REFUSAL = rf"{pattern('refusing')}|n['’]t"
_REFUSED = re.compile(_REFUSAL)
_BARE_REFUSAL = re.compile(r"\s*(?:就?不要|不行|除了?|除外|不喜欢|别给?我?|no|not)了?\s*")
NO_WISH = rf"(?:(?:{_WISHING}|颜色)\W*)?{pattern('no_wish')}(?: colou?r)?"
_NO_WISH = re.compile(rf"{NO_WISH}\W*")
# A colour's single character is a colour after the first of these and before the second.
_BEFORE = re.compile(
    rf"(?:^|[^{HAN}]|许愿?|許願|心愿|幸运|色|[要选来个猜押换改成是就我给和或者跟与了别欢厌包袋款])$"
)
_AFTER = re.compile(
    rf"$|[^{HAN}]|[的吧呀啊哦哈呢啦了哟嘛就和或跟与都也不别除]|谢|还是|以外|之外|可以|加油|许愿|一下"
)
_SURELY = re.compile(r"色|乌龟|小?龟")
_CLAUSE = re.compile(r"[,;。!?]|\.(?!\d)")
_PART = re.compile(rf"[,;!?，；。！？]+\s*(?=.)|(?<=[{HAN}])\s+|\s+(?=[{HAN}])")
_PRIVATE = re.compile(
    rf"\+?\d(?:[\s*-]*\d){{4,}}x?|[零幺一二三四五六七八九]{{7}}|\S+@\S+|\d[号期层座]|\d-\d+-\d"
    rf"|{pattern('private')}"
)
_INTRODUCTION = re.compile(rf"我[是叫][{HAN}]+?(?=[想要许]|[^{HAN}]|$)")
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
        spellings: dict[str, str | None] = dict.fromkeys(words("other_colours"))
        possible = {colour.id for colour in rules.table_colours}
        for id, built_in in BUILT_IN.items():
            for spelling in (id, built_in.chinese, *words(id)):
                spellings[spelling] = id if id in possible else None
        for colour in rules.colours:
            for spelling in colour.spellings:
                spellings[spelling] = None if colour.hidden else colour.id
        self._spellings = spellings
        # A colour named in digits could not be told from a count.
        colour_name = one_of(each for each in spellings if not each.isdecimal())
        shade = rf"(?:{pattern('shades')} ?)??"
        one = f"{shade}{colour_name}\ufe0f?"
        self._one = re.compile(f"{shade}({colour_name})")
        self._run = re.compile(f"(?:{one})+")
        self._shade_name = re.compile(rf"(?<![{HAN}])[{HAN}]{{2,3}}?({colour_name})(?![{HAN}])")
        self.phrase = (
            rf"(?:{_WISHING}[\s:是要选]*)?(?:不要|not |no )?{one}色?"
            rf"(?:(?:[\s,、+/&和跟与或]|and|or){{0,3}}{one}色?){{0,4}}"
        )
        self._just_a_wish = re.compile(
            rf"{self.phrase}|{pattern('asking', 'thanks', 'padding', 'paid')}|\W"
        )

    def in_column(self, cell: str, allowed: int = 1) -> Wish:
        """A cell that is meant to hold a colour: whatever else it holds needs asking."""
        text = fold(cell)
        if colour := self._spellings.get(text):
            return Wish((colour,))
        if _NO_WISH.fullmatch(text):
            return Wish()
        return self.in_spec(cell, allowed) or Wish(ask=True)

    def in_spec(self, spec: str, allowed: int = 1) -> Wish | None:
        """Shops make up names for shades, so here any short word that ends in a colour is one."""
        text = matcher("not_colours").sub("某某", fold(spec))
        return self._in_text(text, allowed) or self._in_text(
            " ".join(self._shade_name.findall(text)), allowed
        )

    def in_note(self, note: str, allowed: int = 1) -> Wish | None:
        """None if the note says nothing of a wish."""
        text = fold(note)
        text = _INTRODUCTION.sub(",", text)
        wishing = matcher("wishing").search(text)
        if not wishing and re.search(r"\w", text):
            text = matcher("hearts").sub("", text)  # Beside other words, a heart is only a heart.
        if wish := self._in_text(text, allowed):
            return wish
        return Wish(ask=not re.search(NO_WISH, text[wishing.start() :])) if wishing else None

    def says_more(self, note: str) -> bool:
        """Whether a note holds anything but a wish and the words of asking."""
        return bool(self._just_a_wish.sub("", fold(note)))

    def without_private(self, note: str) -> str:
        """A note as it may be kept.

        Beside a phone number or an address, any word may be the recipient's name. So then only
        the wish, remarks on the parcel and the name that the buyer goes by are kept.
        """
        if not _PRIVATE.search(fold(note)):
            return note[:_MAX_NOTE]
        about_wish = re.compile(
            rf"(?:{_REFUSAL})[要想喜欢了]*|{_WISHING}|{self._run.pattern}色?|或者?|还是|\bor\b"
        )
        kept = []
        for part in _PART.split(note):
            text = fold(part)
            if matcher("introducing").match(text) and not _PRIVATE.search(text):
                kept.append(part)
                continue
            kept.append("".join(matcher("remarks").findall(text)))
            text = matcher("remarks").sub(",", text)
            if (
                self._colours(text)
                or matcher("wishing").search(text)
                or _BARE_REFUSAL.fullmatch(text)
            ):
                kept.append((" " if text.isascii() else "").join(about_wish.findall(text)))
        return " ".join([*filter(None, kept), "…"])[:_MAX_NOTE]

    def _in_text(self, text: str, allowed: int) -> Wish | None:
        """None if the folded text names no colour."""
        text = matcher("remarks").sub(",", matcher("not_colours").sub("某某", text))
        if self._colours(in_words := matcher("hearts").sub("", text)):
            text = in_words
        found: list[str | None] = []
        refused = False
        for clause in _CLAUSE.split(text):
            colours = self._colours(clause)
            found += colours
            refused |= bool(_REFUSED.search(clause) if colours else _BARE_REFUSAL.fullmatch(clause))
        if not found:
            return None
        wished = tuple(dict.fromkeys(filter(None, found)))
        undecided = len(wished) > 1 and matcher("undecided").search(text)
        if refused or undecided or len(wished) > allowed or None in found:
            return Wish(ask=True)
        return Wish(wished)

    def _colours(self, clause: str) -> list[str | None]:
        colours = []
        for run in self._run.finditer(clause):
            names = list(self._one.finditer(run[0]))
            if (
                any(len(name[0]) > 1 or not name[0].isalpha() for name in names)
                or _SURELY.match(clause, run.end())
                or (
                    _BEFORE.search(clause[max(run.start() - 2, 0) : run.start()])
                    and _AFTER.match(clause, run.end())
                )
            ):
                colours += [self._spellings[name[1]] for name in names]
        return colours
