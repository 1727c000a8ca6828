"""Typed values out of parsed TOML or JSON. Every refusal names the key and what is allowed."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import MAX_TEXT, drop_controls, fold, tr

_MAX_SHOWN = 72
_MAX_PASTED = 1 << 20
_FENCE = re.compile(r"^```[a-zA-Z]*[ \t\r]*$", re.MULTILINE)
_STRING_OR_ODD_SPACE = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|[\xa0\u3000]')

Word = TypeVar("Word", bound=str)


def tidy_pasted(text: str) -> str:
    """Drops what a web page or a chat adds: code fences, and odd spaces outside strings."""
    if len(text) > _MAX_PASTED:
        return text
    return _STRING_OR_ODD_SPACE.sub(lambda found: found[1] or " ", _FENCE.sub("", text))


def shown(value: object) -> str:
    """A value from a file, short and safe to put in a message."""
    if isinstance(value, int) and value.bit_length() > 64:  # Python will not print a huge one.
        return "…"
    try:
        text = ""
        for piece in json.JSONEncoder(ensure_ascii=False, default=str).iterencode(value):
            text += drop_controls(piece[: 2 * _MAX_SHOWN])
            if len(text) > _MAX_SHOWN:
                return f"{text[:_MAX_SHOWN]}…"
    except ValueError:
        return "…"
    return text


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a typo of."""
    return next(iter(get_close_matches(fold(word[:MAX_TEXT]), list(known), n=1)), None)


def with_hint(message: str, hint: str | None) -> str:
    return tr("{message} Did you mean {hint}?", message=message, hint=hint) if hint else message


def must_be(key: str, value: object, allowed: str) -> str:
    return tr("{key} must be {allowed}, not {value}.", key=key, allowed=allowed, value=shown(value))


def refuse(key: str, value: object, allowed: str) -> NoReturn:
    raise BadInputError(must_be(key, value, allowed))


class KeyReader:
    """One table of a file. `place` is its path, as in `colours[2]`; it is empty at the top."""

    def __init__(self, table: object, place: str = "") -> None:
        if not isinstance(table, dict):
            refuse(place, table, tr("a table of keys and values"))
        self._table: dict[str, Any] = table
        self.place = place

    def __contains__(self, key: str) -> bool:
        return key in self._table

    def path(self, key: str) -> str:
        return f"{self.place}.{key}" if self.place else key

    def get(self, key: str, default: object = None) -> Any:
        return self._table.get(key, default)

    def unknown(self, known: Collection[str]) -> str | None:
        """The first key that is not among `known`, cut short."""
        return next((key[:_MAX_SHOWN] for key in self._table if key not in known), None)

    def whole(self, key: str, default: int | None, least: int, most: int) -> int:
        value = self.get(key, default)
        if type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is not int or not least <= value <= most:
            allowed = tr("a whole number from {least} to {most:,}", least=least, most=most)
            if isinstance(value, str):
                allowed = tr("{allowed}, without quotes", allowed=allowed)
            refuse(self.path(key), value, allowed)
        return value

    def flag(self, key: str, default: bool | None) -> bool:
        value = self.get(key, default)
        if not isinstance(value, bool):
            refuse(self.path(key), value, tr("true or false, without quotes"))
        return value

    def text(self, key: str, default: str) -> str:
        """A name, cleaned as on entry. An empty one means the default."""
        value = self.get(key, default)
        if isinstance(value, str) and len(value) < _MAX_PASTED:
            value = drop_controls(value).strip()
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            allowed = tr("text in quotes, of at most {most} characters", most=MAX_TEXT)
            refuse(self.path(key), value, allowed)
        return value or default

    def choice(self, key: str, default: Word | None, words: Sequence[Word]) -> Word:
        value = self.get(key, default)
        for word in words:
            if isinstance(value, str) and fold(value[:MAX_TEXT]) == word:
                return word
        first = '", "'.join(words[:-1])
        refuse(self.path(key), value, tr('"{one}" or "{other}"', one=first, other=words[-1]))

    def tables(self, key: str, least: int, most: int) -> list["KeyReader"]:
        """The tables of a list such as [[colours]]. Their paths count from 1."""
        path, listed = self.path(key), self.get(key, ())
        if not isinstance(listed, list | tuple):
            refuse(path, listed, tr("a list, with each under its own [[{key}]]", key=key))
        if not least <= len(listed) <= most:
            refuse(path, len(listed), tr("{least} to {most} in number", least=least, most=most))
        return [KeyReader(table, f"{path}[{number}]") for number, table in enumerate(listed, 1)]
