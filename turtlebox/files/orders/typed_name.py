"""Finds the buyer's name on a typed line, and says when it may be no name at all."""

import re
from typing import NamedTuple

from turtlebox.files.orders.typed_count import Count, Doubt
from turtlebox.files.orders.words import HAN, matcher, pattern, plain, words

_GAP = r"\s,;|、+:/()\[\]【】—。!\-"
_WORD = re.compile(rf"[^{_GAP}]+")
_FIRST_WORD = re.compile(r"[^\s,;|、:]+")
_BREAK = re.compile(r"[,;|、\t:?。!]")
_BRACKETS = {"(": ")", "[": "]", "【": "】"}
_ASKING_LAST = re.compile(rf"(?<=..)(?:{pattern('asking')}){{1,3}}$")
_VERB_LAST = re.compile(rf"(?<=..){pattern('before_counts')}{{1,2}}$|{pattern('before_counts')}$")
_NEVER_A_NAME = re.compile(r"色|^[给帮]?我[也想要来]*$|^i\b")
_PARTICLES = frozenset({"de", "da", "di", "del", "van", "von", "der", "la", "le", "bin"})
_LABEL = re.compile(rf"{pattern('labels')}$|^第.{{1,3}}$|[\d两三五十百][包袋只个]$")
# More Chinese characters against a count are likelier a sentence, unless a wish follows.
_LONGEST_JOINED = 3
_LONGEST_BEFORE_WISH = 5


class Name(NamedTuple):
    """Where the name is. It is empty if `start` is `end`."""

    start: int = 0
    end: int = 0
    doubt: Doubt | None = None


def name_doubt(name: str) -> Doubt | None:
    """Whether a name reads like a change, a notice or talk."""
    text = plain(name)
    if not name:
        return Doubt.NO_NAME
    if matcher("not_names", "not_paid").search(text) or _LABEL.search(text):
        return Doubt.NOT_AN_ORDER
    parts = [part for part in name.split() if any(map(str.isalpha, part))]
    if len(parts) < 2 and not _BREAK.search(text):
        return None
    capitals = all(part[0].isupper() or part in _PARTICLES for part in parts)
    is_full_name = capitals or (len(parts) == 2 and name.islower())  # Sam Lee, sam lee
    is_broken = re.search(f"[{HAN}]|{_BREAK.pattern}", text)
    return None if is_full_name and not is_broken else Doubt.EXTRA_WORDS


class NameFinder:
    """`wish` is `WishReader.phrase`. `known` matches each wish and word of asking."""

    def __init__(self, wish: str, known: re.Pattern[str]) -> None:
        self._known = known
        self._wish = re.compile(wish)
        self._before_names = re.compile(rf"{wish}|{pattern('calling')}")
        self._wish_last = re.compile(rf"(?<=..)(?:{wish})$")

    def alone(self, text: str) -> Name:
        """On a line without a count."""
        name = self._unknown_words(text) or self._first_word(text, wish_follows=True)
        return self._without_joined_words(text, name, joined=False, wish_follows=True)

    def around(self, before: str, after: str, count: Count, *, wish_follows: bool) -> Name:
        """The place is in `before`, a space and `after`."""
        if name := self._unknown_words(before):
            joined = count.joined and name.end == len(before)
            return self._without_joined_words(
                before, name, joined=joined, wish_follows=wish_follows
            )
        name = self._unknown_words(after)
        only_wishes = not _WORD.search(self._wish.sub("", plain(before)))
        if not (name and only_wishes and re.search(r"\w", after[name.start : name.end])):
            return self._first_word(before, wish_follows=wish_follows)
        # The name comes last. Against the count, as in 39包邮, it is hardly one.
        doubt = None if name.start else Doubt.NOT_AN_ORDER
        return Name(len(before) + 1 + name.start, len(before) + 1 + name.end, doubt)

    def _unknown_words(self, text: str) -> Name | None:
        """From the first word that is no wish or greeting, to the last that is not known."""
        folded = plain(text)
        parts = list(_WORD.finditer(folded))
        if not (unknown := _without(self._known, parts)):
            return None
        first = (_without(self._before_names, parts[: parts.index(unknown[0])]) or unknown)[0]
        start, end, doubt = first.start(), unknown[-1].end(), None
        for word in parts:
            written = text[word.start() : word.end()]
            beside = folded[end : word.start()] == " " or folded[word.end() : start] == " "
            if beside and written.isascii() and written.istitle() and self._wish.fullmatch(word[0]):
                start, end = min(start, word.start()), max(end, word.end())
                doubt = Doubt.NAME_OR_WISH  # Amy White
        for opening, closing in _BRACKETS.items():  # 团子(小号), 【小号】团子
            start -= folded[:start].endswith(opening) and closing in folded[start : end + 1]
            end += opening in folded[start:end] and folded[end : end + 1] == closing
        return Name(start, end, doubt)

    def _first_word(self, text: str, *, wish_follows: bool) -> Name:
        """Where every word is known. The first may be a name all the same: 红, 天蓝, 哈哈."""
        first = _FIRST_WORD.search(plain(text))
        if not first or _NEVER_A_NAME.search(first[0]):
            return Name()
        sure = self._wish.fullmatch(first[0]) and (len(first[0]) == 1 or wish_follows)
        return Name(*first.span(), None if sure else Doubt.NO_NAME)

    def _without_joined_words(
        self, text: str, name: Name, *, joined: bool, wish_follows: bool
    ) -> Name:
        """Parts the name from words written against it. `joined`: the count is too."""
        word, doubt = plain(text)[name.start : name.end], None if wish_follows else name.doubt
        if (asking := _ASKING_LAST.search(word)) and not asking[0].isascii():
            sure = len(asking[0]) > 1 or asking[0] in words("never_in_names")
            if joined or len(asking[0]) > 1:
                sure = sure and not _VERB_LAST.search(word[: asking.start()])  # 刘芳多要5包
                word = word[: asking.start()]
                doubt = doubt if sure else Doubt.EXTRA_WORDS  # 好运来10包
        if (wish := self._wish_last.search(word)) and word[wish.start() - 1] != " ":
            spelt_out = "色" in wish[0] or (len(wish[0]) > 2 and not wish[0].isascii())
            if joined and spelt_out:  # 团子红色10包
                word = word[: wish.start()]
            elif "色" in wish[0] or (joined and not wish_follows):
                doubt = Doubt.NAME_OR_WISH
        is_marked = wish_follows or len(word) < name.end - name.start or word[:1].isdecimal()
        longest = _LONGEST_BEFORE_WISH if is_marked else _LONGEST_JOINED
        is_sentence = len(re.findall(f"[{HAN}]", word)) > longest or matcher("openings").match(word)
        if joined and ((verb := _VERB_LAST.search(word)) or is_sentence):
            doubt = Doubt.NOT_AN_ORDER
            word = word[: verb.start()] if verb and verb.start() > 1 else word
        return Name(name.start, name.start + len(word.rstrip(" =")), doubt)


def _without(known: re.Pattern[str], parts: list[re.Match[str]]) -> list[re.Match[str]]:
    """The words of a text that are not wholly made of `known` ones."""
    rest = known.sub(lambda found: " " * len(found[0]), parts[0].string) if parts else ""
    return [word for word in parts if rest[word.start() : word.end()].strip()]
