"""The words of typed orders and notes. They are data, in `resources/order-words.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from turtlebox.common.disk import resource
from turtlebox.common.text import fold

HAN = "一-鿿"


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(resource("order-words.toml").read_text(encoding="utf-8"))


@cache
def words(name: str) -> list[str]:
    """A list's words, folded. A colour's id names the list of its other spellings."""
    listed = _lists()["colours"].get(name) or _lists()[name]
    return [fold(word) for word in re.split(r"[,\n]", listed) if word.strip()]


def one_of(spellings: Iterable[str]) -> str:
    """A pattern for the longest that fits. One in Latin letters must be a whole word."""
    ordered = sorted(set(spellings), key=lambda word: (-len(word), word))
    latin = [re.escape(word) for word in ordered if word.isascii() and word[0].isalpha()]
    others = [re.escape(word) for word in ordered if not (word.isascii() and word[0].isalpha())]
    whole_words = [f"(?<![a-z])(?:{'|'.join(latin)})(?![a-z])"] if latin else []
    starts = re.escape("".join({word[0] for word in ordered}))  # Saves trying each word in turn.
    return f"(?:(?=[{starts}])(?:{'|'.join(others + whole_words)}))"


@cache
def pattern(*names: str) -> str:
    """A pattern for any word of these lists, in folded text."""
    return one_of(word for name in names for word in words(name))


@cache
def matcher(*names: str) -> re.Pattern[str]:
    return re.compile(pattern(*names))


@lru_cache(maxsize=256)
def plain(text: str) -> str:
    """Folded for matching, with every character in its place, so that spans fit `text`."""
    folded = unicodedata.normalize("NFKC", text).lower()
    if len(folded) != len(text):
        folded = "".join(fold(char) if len(fold(char)) == 1 else char for char in text)
    for traditional in _simplified().keys() & folded:
        folded = folded.replace(traditional, _simplified()[traditional])
    return folded


@cache
def _simplified() -> dict[str, str]:
    return {pair[0]: pair[1] for pair in words("traditional")}
