"""Translating and cleaning text. `language.py` sets the translator, so this needs no Qt.

Pass literal English to `tr`, `tr_count` and `tr_later`, where `scripts/translations.py` finds it.
"""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from functools import partial
from typing import Self

from turtlebox.common.errors import BadInputError

MAX_TEXT = 64
MAX_REF = 128

# Direction overrides and isolates can make one name read as another.
_DIRECTION_OVERRIDES = frozenset(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))
_CONTROL_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})

# Looks a text up, and gives nothing for a miss. None means English.
Translator = Callable[[str], str | None] | None

_translator: Translator = None
_override: ContextVar[Translator] = ContextVar("translator")


def use_translator(translator: Translator) -> None:
    global _translator
    _translator = translator


@contextmanager
def using_translator(translator: Translator) -> Iterator[None]:
    """Within the block, and on this thread only."""
    token = _override.set(translator)
    try:
        yield
    finally:
        _override.reset(token)


def tr(english: str, /, **values: object) -> str:
    """The text in the current language, with its `{fields}` filled in."""
    translate = _override.get(_translator)
    return ((translate and translate(english)) or english).format(**values)


def tr_count(one: str, many: str, n: int, /, **values: object) -> str:
    """Like `tr`, for text with a count in `{n}`. Only `many` is translated."""
    translate = _override.get(_translator)
    return ((translate and translate(many)) or (one if n == 1 else many)).format(n=n, **values)


def tr_later(english: str, /) -> Callable[..., str]:
    """`tr` for a text that is defined before the language is known. Call it with its fields."""
    return partial(tr, english)


class Worded(StrEnum):
    """Members are `auto(), tr_later(...)`: a name to store, and a `label` to show."""

    words: Callable[..., str]

    def __new__(cls, value: str, words: Callable[..., str] = str) -> Self:
        member = str.__new__(cls, value)
        member._value_, member.words = value, words
        return member

    @property
    def label(self) -> str:
        return self.words()


def drop_controls(text: str) -> str:
    """`text` in NFC, without control and direction-override characters."""
    if not text.isprintable():
        text = "".join(
            char
            for char in text
            if char not in _DIRECTION_OVERRIDES
            and unicodedata.category(char) not in _CONTROL_CATEGORIES
        )
    return unicodedata.normalize("NFC", text)


def clean_text(text: str, what: str, limit: int = MAX_TEXT) -> str:
    """A user's text as it is stored. Raises BadInputError, naming `what`, if it is too long."""
    text = drop_controls(text)
    if len(text) > limit:
        raise BadInputError(
            tr(
                "{what} can have at most {limit} characters; this has {length}.",
                what=what,
                limit=limit,
                length=len(text),
            )
        )
    return text


def fold(text: str) -> str:
    """`text` for comparing: case, full-width forms and outer spaces make no difference."""
    return unicodedata.normalize("NFKC", text).casefold().strip()
